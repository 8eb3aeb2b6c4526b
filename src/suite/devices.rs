//! The devices that cases run on: the adapter as it is, and as a caller with fewer features or less room has it.

use glass::{Error, Gpu, Result, wgpu};
use std::sync::OnceLock;

/// The values of a setup's `device`.
pub const RESTRICTED: [&str; 2] = ["webgpu", "cramped"];

pub struct Devices {
    adapter: wgpu::Adapter,
    pub usual: Gpu,
    restricted: [OnceLock<Result<Gpu>>; 2],
}

impl Devices {
    pub fn open(adapter: wgpu::Adapter) -> Result<Self> {
        Ok(Self { usual: Gpu::on(&adapter)?, adapter, restricted: Default::default() })
    }

    /// `webgpu` has WebGPU's default limits and no subgroups. `cramped` has bindings and grids that small work outgrows.
    pub fn get(&self, name: Option<&str>) -> Result<&Gpu> {
        let Some(name) = name else { return Ok(&self.usual) };
        let index = RESTRICTED.iter().position(|known| *known == name).expect("the setup names a restricted device");
        let open = || {
            let (features, required_limits) = match name {
                "webgpu" => (Gpu::F64_FEATURES, wgpu::Limits::default()),
                _ => (
                    Gpu::OPTIONAL_FEATURES,
                    wgpu::Limits {
                        max_storage_buffer_binding_size: 16 << 10,
                        max_compute_workgroups_per_dimension: 8,
                        ..self.adapter.limits()
                    },
                ),
            };
            let required_features = features & self.adapter.features();
            let request = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
            let opened = pollster::block_on(self.adapter.request_device(&request));
            opened
                .map(|(device, queue)| Gpu::from_device(device, queue))
                .map_err(|error| Error::Device(error.to_string()))
        };
        self.restricted[index].get_or_init(open).as_ref().map_err(Clone::clone)
    }
}
