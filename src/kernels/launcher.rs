//! Turns kernels into dispatches that fit the device's limits.

use super::bindings;
use super::compile::Specialisation;
use super::kernel::Kernel;
use super::pending::{self, Pending};
use super::{Hints, KernelPlan, Operand, operand::Access, plan::Plan, uniforms::Uniforms};
use crate::Result;
use crate::gpu::{Axis, DType, Gpu, Prepared, View, coalesce, element_count, halves};
use minijinja::value::Serde;
use std::collections::BTreeMap;

/// Keeps the shaders' 32-bit problem and workgroup numbers from wrapping.
const MOST_WORKGROUPS: usize = 1 << 30;

/// Collects the dispatches of one call.
pub(crate) struct Launcher<'a> {
    pub gpu: &'a Gpu,
    /// The precision that shaders know as `real`.
    pub real: DType,
    pub hints: Hints,
    pending: Vec<Pending>,
    reused: BTreeMap<&'static str, View>,
    /// Where there is one, dispatches are noted here and nothing is compiled.
    pub notes: Option<Notes>,
}

/// The kernels of a call that is only planned, and the buffers that they would bind.
#[derive(Default)]
pub(crate) struct Notes {
    pub kernels: Vec<KernelPlan>,
    pub buffers: Vec<wgpu::Buffer>,
}

impl<'a> Launcher<'a> {
    pub fn new(gpu: &'a Gpu, real: DType, hints: Hints) -> Self {
        Self { gpu, real, hints, pending: Vec::new(), reused: BTreeMap::new(), notes: None }
    }

    pub fn finish(self) -> Result<Prepared> {
        pending::prepare(self.gpu, &self.pending)
    }

    /// Scratch of words, which the next request for the same `purpose` may overwrite.
    pub fn reused_words(&mut self, purpose: &'static str, shape: &[usize]) -> Result<View> {
        if self.reused.get(purpose).is_none_or(|words| words.count() < shape.iter().product()) {
            self.reused.insert(purpose, self.gpu.allocate(DType::U32, shape)?);
        }
        Ok(View::packed(self.reused[purpose].storage.clone(), shape))
    }

    /// The most workgroups in one dispatch, and so for one problem.
    pub fn most_workgroups(&self) -> usize {
        (self.gpu.limits().max_compute_workgroups_per_dimension as usize).pow(2).min(MOST_WORKGROUPS)
    }

    /// For a view whose `axes` span more than one binding, the index of the one among them that is best cut.
    pub fn axis_to_cut(&self, view: &View, axes: &[Axis]) -> Option<usize> {
        let elements = axes.iter().map(Axis::reach).fold(1, usize::saturating_add);
        let too_long = view.buffer().is_some() && elements > bindings::largest_span(self.gpu) / view.dtype().size();
        (0..axes.len()).max_by_key(|&at| axes[at].reach()).filter(|_| too_long)
    }

    /// Runs `kernel` after those already added. A batch may exceed a binding, but each problem's elements must fit one.
    pub fn run(&mut self, mut kernel: Kernel) -> Result<()> {
        if kernel.views[0].axes[..kernel.batch_rank].iter().any(|axis| axis.len == 0) {
            return Ok(());
        }
        let moves = self.relocations(&kernel)?;
        let (mut views, mut copies_back) = (std::mem::take(&mut kernel.views), Vec::new());
        for (index, scratch) in moves {
            let original = std::mem::replace(&mut views[index], scratch.clone());
            self.copy(original.clone(), scratch.clone())?;
            copies_back.extend(kernel.operands[index].writes.then_some((scratch, original)));
        }
        self.run_part(&kernel, views, kernel.batch_rank)?;
        copies_back.into_iter().try_for_each(|(scratch, original)| self.copy(scratch, original))
    }

    /// Copies between views of one shape and type.
    pub fn copy(&mut self, from: View, to: View) -> Result<()> {
        let kernel = Kernel::new("common/copy.wgsl", to.axes.len());
        self.run(kernel.operand(Operand::read("from"), from).operand(Operand::write("to"), to))
    }

    /// Halves the batch until it has two axes at most and fits the grid, and every operand fits a binding.
    fn run_part(&mut self, kernel: &Kernel, mut views: Vec<View>, batch_rank: usize) -> Result<()> {
        let batch_rank = coalesce(&mut views, batch_rank);
        let batch = &views[0].axes[..batch_rank];
        let count = element_count(batch.iter().map(|axis| axis.len));
        let cut = if batch_rank > 2 || count.saturating_mul(kernel.sharing.groups()) > self.most_workgroups() {
            (0..batch_rank).min_by_key(|&at| batch[at].len)
        } else {
            let too_long = views.iter().find(|view| self.axis_to_cut(view, &view.axes).is_some());
            too_long.and_then(|view| (0..batch_rank).max_by_key(|&at| view.axes[at].reach()))
        };
        let Some(axis) = cut else { return self.dispatch(kernel, &views, batch_rank, count) };
        let len = batch[axis].len;
        for half in halves(len) {
            let part = views.iter().map(|view| view.clone().slice(axis as isize, half.clone())).collect();
            self.run_part(kernel, part, batch_rank)?;
        }
        Ok(())
    }

    fn dispatch(&mut self, kernel: &Kernel, views: &[View], batch_rank: usize, count: usize) -> Result<()> {
        let access = |(operand, view): (&_, &View)| Access::new(*operand, view, batch_rank);
        let mut accesses: Vec<Access> = kernel.operands.iter().zip(views).map(access).collect();
        let bindings = bindings::bind(self.gpu, &mut accesses, views)?;
        let plan = Plan::choose(self.gpu, kernel, self.hints, self.real, &mut accesses, views)?;
        let groups = kernel.sharing.groups();

        let mut uniforms = Uniforms::new();
        uniforms.size("count", count);
        uniforms.size("inner_count", if batch_rank == 2 { views[0].axes[1].len } else { count });
        uniforms.size("groups", groups);
        kernel.sizes.iter().for_each(|&(name, value)| uniforms.size(name, value));
        for (access, view) in accesses.iter().zip(views) {
            uniforms.operand(access, view, access.binding.map(|index| &bindings[index]));
        }
        let specialisation = Specialisation {
            shader: kernel.shader,
            real: self.real,
            trusted: kernel.trusted,
            two_batch_axes: batch_rank == 2,
            plan: &plan,
            bindings: &bindings,
            uniforms: &uniforms,
            operands: &accesses,
            constants: &kernel.constants,
        };
        let workgroups = count.div_ceil(plan.teams) * groups;
        if let Some(notes) = &mut self.notes {
            let (Plan { tier, lanes, teams, .. }, variables) = (&plan, Serde(&specialisation).into());
            let (shader, threads) = (kernel.shader, teams * lanes);
            notes.kernels.push(KernelPlan { shader, tier: *tier, lanes: *lanes, threads, workgroups, variables });
            notes.buffers.extend(bindings.into_iter().map(|binding| binding.buffer));
            return Ok(());
        }

        let pipeline = specialisation.look_up(self.gpu)?;
        let rows = workgroups.div_ceil(self.gpu.limits().max_compute_workgroups_per_dimension as usize).max(1);
        let grid = [workgroups.div_ceil(rows) as u32, rows as u32];
        self.pending.push(Pending { pipeline, uniforms: uniforms.into_bytes(), bindings, grid });
        Ok(())
    }
}
