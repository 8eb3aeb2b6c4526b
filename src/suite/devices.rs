//! The devices that cases run on: the adapter as it is, and as a caller with fewer features or less room has it.

use super::stagger;
use glass::shaders::{render, templates};
use glass::{Gpu, Result, wgpu};
use std::sync::{Arc, OnceLock};

/// The values of a setup's `device`.
const NAMES: [&str; 5] = ["webgpu", "cramped", "split", STAGGERED, "split-staggered"];
pub const STAGGERED: &str = "staggered";

pub struct Devices {
    adapter: wgpu::Adapter,
    pub usual: Arc<Gpu>,
    /// Whether even the usual device has only what WebGPU promises.
    bare: bool,
    named: [OnceLock<Result<Arc<Gpu>>>; NAMES.len()],
    lost: Arc<OnceLock<String>>,
}

impl Devices {
    /// With `bare`, no device has more than WebGPU promises: its default limits, and neither subgroups nor f64.
    pub fn open(adapter: wgpu::Adapter, bare: bool) -> Result<Self> {
        let usual = if bare { Gpu::bare(&adapter) } else { Gpu::on(&adapter) };
        let lost = Arc::default();
        Ok(Self { usual: watched(usual?, &lost), adapter, bare, named: Default::default(), lost })
    }

    /// Other devices like those that [`Self::open`] gave, with queues and pipelines of their own.
    pub(super) fn reopened(&self) -> Result<Self> {
        Self::open(self.adapter.clone(), self.bare)
    }

    pub fn are_software(&self) -> bool {
        self.usual.info().device_type == wgpu::DeviceType::Cpu
    }

    /// The same adapter with its matrix units emulated, so that every access of every kernel is checked.
    pub fn without_matrix_units(self) -> Result<Self> {
        let device = self.usual.device();
        let features = device.features() - wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX;
        let usual = watched(Gpu::restricted(&self.adapter, features, device.limits())?, &self.lost);
        Ok(Self { usual, named: Default::default(), ..self })
    }

    /// `webgpu` has WebGPU's default limits and no subgroups. `cramped` has bindings and grids that small work outgrows.
    /// `split` gives even small f32 products to matrix units, which it emulates where there are none.
    /// `staggered` is the usual device, with kernels whose subgroups drift apart between barriers.
    pub fn get(&self, name: Option<&str>) -> Result<&Arc<Gpu>> {
        let Some(name) = name else { return Ok(&self.usual) };
        let index = NAMES.iter().position(|known| *known == name).expect("the setup names a known device");
        let open = || {
            let usual = self.usual.device();
            let (features, limits) = match name {
                STAGGERED => return Ok(staggered(&self.usual)),
                "split-staggered" => return Ok(staggered(&self.usual.without_matrix_units().eager_to_split().into())),
                "split" => return Ok(self.usual.eager_to_split().into()),
                "webgpu" => (usual.features() & Gpu::F64_FEATURES, wgpu::Limits::default()),
                _ => (usual.features(), cramped(usual.limits())),
            };
            Ok(watched(Gpu::restricted(&self.adapter, features, limits)?, &self.lost))
        };
        self.named[index].get_or_init(open).as_ref().map_err(Clone::clone)
    }

    /// Why one of the devices was lost, if one was.
    pub(super) fn lost(&self) -> Option<&String> {
        self.lost.get()
    }

    /// The same devices, each as `change` makes it from its name and itself.
    pub(super) fn map(&self, change: impl Fn(Option<&str>, &Arc<Gpu>) -> Gpu) -> Self {
        let named = NAMES.map(|name| self.get(Some(name)).map(|gpu| change(Some(name), gpu).into()).into());
        Self {
            adapter: self.adapter.clone(),
            usual: change(None, &self.usual).into(),
            bare: self.bare,
            named,
            lost: self.lost.clone(),
        }
    }

    /// Devices that plan calls as NVIDIA's cards do under Vulkan, and can run none.
    #[cfg(test)]
    pub(super) fn posing_as_nvidia(&self) -> Self {
        let info = wgpu::AdapterInfo {
            vendor: 0x10de,
            device_type: wgpu::DeviceType::DiscreteGpu,
            subgroup_min_size: 32,
            subgroup_max_size: 32,
            ..self.usual.info().clone()
        };
        let limits = wgpu::Limits {
            max_compute_workgroup_storage_size: 48 << 10,
            max_compute_invocations_per_workgroup: 1024,
            max_compute_workgroup_size_x: 1024,
            max_storage_buffer_binding_size: (2 << 30) - 4,
            max_storage_buffers_per_shader_stage: 1 << 16,
            ..self.usual.device().limits()
        };
        self.map(|name, gpu| match name {
            Some("webgpu") => gpu.posing_as(info.clone(), Default::default()),
            Some("cramped") => gpu.posing_as(info.clone(), cramped(limits.clone())),
            _ => gpu.posing_as(info.clone(), limits.clone()),
        })
    }
}

fn cramped(limits: wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits { max_storage_buffer_binding_size: 16 << 10, max_compute_workgroups_per_dimension: 8, ..limits }
}

fn staggered(gpu: &Arc<Gpu>) -> Arc<Gpu> {
    let (templates, info) = (templates(|_, text| text.into()), gpu.info().clone());
    let render = move |shader: &str, variables| Ok(stagger::staggered(&render(&templates, shader, variables)?, &info));
    gpu.rendering_with(Box::new(render)).into()
}

fn watched(gpu: Gpu, lost: &Arc<OnceLock<String>>) -> Arc<Gpu> {
    let lost = lost.clone();
    gpu.device()
        .set_device_lost_callback(move |reason, message| drop(lost.set(format!("{reason:?} {message}").trim().into())));
    gpu.into()
}
