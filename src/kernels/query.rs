//! What a call would run, found without compiling it.

use super::compile::{TEMPLATES, render};
use crate::gpu::Tier;
use crate::{Error, Result};
use wgpu::naga::{self, valid};

/// WebGPU rounds the size of each workgroup variable up to this many bytes.
const WORKGROUP_ROUNDING: u32 = 16;

/// How a call runs on one device.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CallPlan {
    /// The dispatches, in order.
    pub kernels: Vec<KernelPlan>,
    /// The device memory that the prepared call holds for intermediate results.
    pub scratch_bytes: u64,
}

/// One dispatch of a call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelPlan {
    /// The shader's file.
    pub shader: &'static str,
    /// How lanes talk.
    pub tier: Tier,
    /// The lanes of one team, which works on one problem or a part of one.
    pub lanes: usize,
    /// The workgroup size.
    pub threads: usize,
    /// The workgroups that have work to do.
    pub workgroups: usize,
    /// All that the shader's template sees.
    #[doc(hidden)]
    pub variables: minijinja::Value,
}

impl KernelPlan {
    /// The kernel's WGSL.
    pub fn source(&self) -> Result<String> {
        render(&TEMPLATES, self.shader, self.variables.clone())
    }

    /// The workgroup memory that the kernel uses, counted as for `max_compute_workgroup_storage_size`.
    pub fn workgroup_bytes(&self) -> Result<u32> {
        let module = naga::front::wgsl::parse_str(&self.source()?).map_err(Error::device)?;
        let mut validator = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all());
        let info = validator.validate(&module).map_err(Error::device)?;
        Ok(workgroup_bytes(&module, |variable| !info.get_entry_point(0)[variable].is_empty()))
    }
}

/// The workgroup memory of those of a module's variables that are used.
pub(super) fn workgroup_bytes(
    module: &naga::Module,
    is_used: impl Fn(naga::Handle<naga::GlobalVariable>) -> bool,
) -> u32 {
    let variables = module.global_variables.iter();
    let used =
        variables.filter(|(handle, variable)| variable.space == naga::AddressSpace::WorkGroup && is_used(*handle));
    let sizes = used.map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx()));
    sizes.map(|size| size.next_multiple_of(WORKGROUP_ROUNDING)).sum()
}
