//! Work that is ready to be recorded.

use super::Gpu;
use crate::Result;

#[derive(Clone, Debug)]
pub(crate) struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

#[derive(Clone, Debug)]
pub(crate) struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroup,
    pub grid: [u32; 2],
}

/// Checked and compiled calls, to be replayed any number of times with no compilation and no allocation.
///
/// Collect several into one to submit them together.
#[derive(Clone, Debug, Default)]
pub struct Prepared {
    pub(crate) dispatches: Vec<Dispatch>,
}

impl Prepared {
    /// Records the work into the caller's compute pass. It replaces the pass's pipeline and bind group 0.
    pub fn record_in(&self, pass: &mut wgpu::ComputePass) {
        for Dispatch { pipeline, bindings, grid } in &self.dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(grid[0], grid[1], 1);
        }
    }

    /// Records the work into the caller's encoder, as one compute pass.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        self.record_in(&mut encoder.begin_compute_pass(&Default::default()));
    }

    /// Whether both run the same pipelines over the same grids, as calls do whose hints make no difference.
    pub fn has_kernels_of(&self, other: &Prepared) -> bool {
        let [mine, theirs] = [self, other].map(|work| work.dispatches.iter().map(|step| (&step.pipeline, step.grid)));
        mine.eq(theirs)
    }

    /// Submits the work without waiting for it. Later submissions and reads see its results.
    pub fn submit(&self, gpu: &Gpu) -> Result<()> {
        gpu.encode(|encoder| self.record(encoder))
    }
}

impl FromIterator<Prepared> for Prepared {
    fn from_iter<I: IntoIterator<Item = Prepared>>(steps: I) -> Self {
        Self { dispatches: steps.into_iter().flat_map(|step| step.dispatches).collect() }
    }
}
