//! Finding and choosing adapters.

use crate::{Error, Result};
use wgpu::DeviceType;

/// Every Vulkan, Metal and Direct3D 12 adapter, best first. `WGPU_BACKEND` picks other backends.
pub fn all() -> Vec<wgpu::Adapter> {
    let descriptor = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    }
    .with_env();
    let backends = descriptor.backends;
    let mut adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    adapters.sort_by_cached_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu => 2,
        DeviceType::Other => 3,
        DeviceType::Cpu => 4,
    });
    adapters
}

/// The best adapter, or the one that `choice` names: its index in [`all`], or a part of its name in any letter case.
pub fn find(choice: Option<&str>) -> Result<wgpu::Adapter> {
    let adapters = all();
    Ok(adapters[choose(&adapters, choice)?].clone())
}

/// The index among `adapters` of the one that [`find`] takes.
pub fn choose(adapters: &[wgpu::Adapter], choice: Option<&str>) -> Result<usize> {
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    if adapters.is_empty() {
        return Err(Error::NoAdapter(
            "no GPU adapter was found. Install your card's Vulkan driver or, to compute on the CPU, Mesa's software \
             driver (on Debian and Ubuntu: apt install mesa-vulkan-drivers)"
                .into(),
        ));
    }
    let Some(choice) = choice else { return Ok(0) };
    // A number past the list is part of a name, as in `--adapter 4090`.
    let by_index = choice.parse().ok().filter(|index| *index < names.len());
    let by_name = || names.iter().position(|name| name.to_lowercase().contains(&choice.to_lowercase()));
    match by_index.or_else(|| by_name().filter(|_| choice.len() > 1)) {
        Some(index) => Ok(index),
        None => Err(Error::NoAdapter(format!("no adapter matches {choice:?}. Choose from: {}", names.join("; ")))),
    }
}
