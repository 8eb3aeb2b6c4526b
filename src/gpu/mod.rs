//! The adapter, buffers, recording and read-back.

pub mod adapter;
mod element;
mod matrix_units;
mod overlap;
mod plans;
mod prepared;
mod strided;
mod tensor;
mod transfer;

pub use element::{DType, Element, Real, Values};
pub(crate) use matrix_units::MatrixUnits;
pub use plans::{Hints, PlanEntry, PlanTable, Tier};
pub use prepared::Prepared;
pub(crate) use prepared::{Dispatch, Pipeline};
pub use strided::{Axis, Strided};
pub(crate) use strided::{block, coalesce, element_count, halves};
pub(crate) use tensor::View;
pub use tensor::{Storage, Tensor};

use crate::{Error, Result};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

const POLLING: Duration = Duration::from_micros(100);

/// Threads that ask for the same pipeline share one compilation, and other pipelines compile meanwhile.
type PipelineSlot = Arc<OnceLock<Result<Pipeline>>>;

/// Gives the WGSL for a shader's path and variables, or nothing where it would change none.
type Renderer = Box<dyn Fn(&str, minijinja::Value) -> Result<Option<String>> + Send + Sync>;

/// A device, its queue, and the pipelines compiled for it so far. Share one between threads.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    limits: wgpu::Limits,
    plans: Arc<PlanTable>,
    cache_folder: Option<PathBuf>,
    pub(crate) matrix_units: Option<MatrixUnits>,
    pub(crate) renderer: Option<(Renderer, Arc<Gpu>)>,
    pub(crate) pipelines: Mutex<HashMap<Vec<u8>, PipelineSlot>>,
    /// Buffers that nothing writes, by their contents.
    uniforms: Mutex<HashMap<Vec<u8>, wgpu::Buffer>>,
}

impl Gpu {
    /// What f64 ops need. WGSL reaches an f64's bits only through a u64.
    pub const F64_FEATURES: wgpu::Features = wgpu::Features::SHADER_F64.union(wgpu::Features::SHADER_INT64);

    /// The features that glass uses where a device has them: f64 ops, faster kernels, timing, and the disk cache.
    pub const OPTIONAL_FEATURES: wgpu::Features = Self::F64_FEATURES
        .union(wgpu::Features::SUBGROUP)
        .union(wgpu::Features::TIMESTAMP_QUERY)
        .union(wgpu::Features::PIPELINE_CACHE);

    /// Opens the best adapter.
    pub fn open() -> Result<Self> {
        Self::on(&adapter::find(None)?)
    }

    /// Opens `adapter` with all its limits, and those of [`Self::OPTIONAL_FEATURES`] and [`Self::MATRIX_FEATURES`] that it has.
    pub fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        Self::restricted(adapter, Self::OPTIONAL_FEATURES | Self::MATRIX_FEATURES, adapter.limits())
    }

    /// Opens `adapter` with only what WebGPU promises: its default limits, and neither subgroups nor f64.
    pub fn bare(adapter: &wgpu::Adapter) -> Result<Self> {
        Self::restricted(adapter, wgpu::Features::empty(), wgpu::Limits::default())
    }

    /// Opens `adapter` with `limits`, and those of `features` that it has.
    pub fn restricted(adapter: &wgpu::Adapter, features: wgpu::Features, limits: wgpu::Limits) -> Result<Self> {
        let request = wgpu::DeviceDescriptor {
            required_features: adapter.features() & features,
            required_limits: limits,
            // SAFETY: this admits only the experimental features that are asked for, and accepts that they may have bugs.
            experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&request)).map_err(Error::device)?;
        let mut gpu = Self::from_device(device, queue);
        gpu.use_matrix_units(adapter);
        Ok(gpu)
    }

    /// Works on the caller's own device. WebGPU's default limits are enough, and no feature is required.
    pub fn from_device(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = device.adapter_info();
        Self {
            plans: PlanTable::shipped(&info),
            info,
            limits: device.limits(),
            device,
            queue,
            cache_folder: None,
            matrix_units: None,
            renderer: None,
            pipelines: Mutex::default(),
            uniforms: Mutex::default(),
        }
    }

    /// The same device with no disk cache, whose WGSL comes from `render`. Unchanged pipelines are shared. For tests.
    #[doc(hidden)]
    pub fn rendering_with(self: &Arc<Self>, render: Renderer) -> Self {
        Self {
            renderer: Some((render, self.clone())),
            matrix_units: self.matrix_units,
            ..Self::from_device(self.device.clone(), self.queue.clone())
        }
    }

    /// The same device, planning as another adapter would. Only [`Call::plan`](crate::Call::plan) may be used on it.
    #[doc(hidden)]
    pub fn posing_as(&self, info: wgpu::AdapterInfo, limits: wgpu::Limits) -> Self {
        let is_eager = self.matrix_units.is_some_and(|units| units.is_eager);
        Self {
            matrix_units: (info.vendor == plans::NVIDIA).then_some(MatrixUnits { is_eager, ..MatrixUnits::OF_NVIDIA }),
            plans: PlanTable::shipped(&info),
            info,
            limits,
            ..Self::from_device(self.device.clone(), self.queue.clone())
        }
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The wgpu queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The adapter's name, type and driver.
    pub fn info(&self) -> &wgpu::AdapterInfo {
        &self.info
    }

    /// The measured plans in use: at first, those that glass ships for the adapter's vendor.
    pub fn plans(&self) -> &PlanTable {
        &self.plans
    }

    /// Uses other measured plans, such as those that `glass tune` saved. Among equally near entries the first wins.
    pub fn set_plans(&mut self, plans: PlanTable) {
        self.plans = Arc::new(plans);
    }

    /// Keeps compiled pipelines in `folder`, so that later processes start sooner. Nobody else should have write access.
    pub fn cache_pipelines_in(&mut self, folder: impl Into<PathBuf>) {
        self.cache_folder = Some(folder.into());
    }

    pub(crate) fn cache_folder(&self) -> Option<&Path> {
        self.cache_folder.as_deref()
    }

    pub(crate) fn limits(&self) -> &wgpu::Limits {
        &self.limits
    }

    /// Whether shaders on this device can compute in `dtype`.
    pub fn supports(&self, dtype: DType) -> bool {
        dtype != DType::F64 || self.device.features().contains(Self::F64_FEATURES)
    }

    /// The number of lanes that can always shuffle with each other, on a device with subgroups.
    pub fn subgroup_size(&self) -> Option<usize> {
        self.device.features().contains(wgpu::Features::SUBGROUP).then_some(self.info.subgroup_min_size as usize)
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        // Sleeping and waking takes longer than a small call does.
        let start = Instant::now();
        while start.elapsed() < POLLING {
            if self.device.poll(wgpu::PollType::Poll).map_err(Error::device)?.is_queue_empty() {
                return Ok(());
            }
        }
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(Error::device)
    }

    /// Runs wgpu calls, and returns as a value the error that wgpu would otherwise panic on.
    pub fn guarded<T>(&self, calls: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let value = calls(&self.device);
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            None => Ok(value),
            Some(error @ wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory(error.to_string())),
            Some(error) => Err(Error::device(error)),
        }
    }

    /// Submits the commands that `record` encodes, without waiting for them.
    pub fn encode(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        self.guarded(|device| {
            let mut encoder = device.create_command_encoder(&Default::default());
            record(&mut encoder);
            self.queue.submit([encoder.finish()]);
        })
    }
}
