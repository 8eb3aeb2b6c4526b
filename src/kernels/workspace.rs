//! Working matrices that a team shares: in workgroup memory as far as they fit, and otherwise in a scratch buffer.

use super::kernel::Sharing;
use super::{Hints, Kernel, Launcher, Operand, Tier};
use crate::{Error, Result};
use serde::Serialize;
use std::ops::Range;

const MOST_LANES: usize = 256;
/// Mesa 22 silently ends an invocation's loops after 65,535 trips in all.
const MOST_TRIPS: usize = 60_000;
/// Bounds the commands of an iteration that is cut for that reason. It then reports that it has not converged.
const MOST_ROUNDS: usize = 256;
/// What a team needs beside its matrices.
const FLAG_BYTES: usize = 8;
/// Workgroup memory that is left for the plan, and for rounding up the size of each array.
const SPARE_BYTES: usize = 512;

/// As `shaders/workspace/memory.wgsl` sees it.
#[derive(Clone, Hash, Serialize)]
struct Matrix {
    name: &'static str,
    is_vector: bool,
    rows: usize,
    /// Odd, so that neighbouring rows start in different banks.
    pitch: usize,
    /// Its place in the scratch buffer, if it is there.
    offset: Option<usize>,
    is_copy: bool,
    /// Whether it is a copy that has found no room.
    is_dropped: bool,
}

impl Matrix {
    fn new(name: &'static str, rows: usize, columns: usize) -> Self {
        Self { name, is_vector: false, rows, pitch: columns | 1, offset: None, is_copy: false, is_dropped: false }
    }
}

/// What a kernel that includes `workspace/kernel.wgsl` works in, and how much it does there.
pub(crate) struct Workspace {
    matrices: Vec<Matrix>,
    lanes: usize,
    shared_work: usize,
    serial_work: usize,
}

impl Workspace {
    /// For a team whose steps mostly have `rows` rows to share out.
    pub fn new(rows: usize) -> Self {
        let lanes = if rows <= 32 { rows } else { 2 * rows }.next_power_of_two().min(MOST_LANES);
        Self { matrices: Vec::new(), lanes, shared_work: 0, serial_work: 0 }
    }

    /// Those added first are the first to get workgroup memory.
    pub fn matrix(mut self, name: &'static str, rows: usize, columns: usize) -> Self {
        self.matrices.push(Matrix::new(name, rows, columns));
        self
    }

    /// A copy of operands, which never takes scratch. With no room for it, the kernel reads its own `NAME_source(i, j)`.
    pub fn copy(mut self, name: &'static str, rows: usize, columns: usize) -> Self {
        self.matrices.push(Matrix { is_copy: true, ..Matrix::new(name, rows, columns) });
        self
    }

    pub fn vectors(mut self, names: &[&'static str], rows: usize) -> Self {
        self.matrices.extend(names.iter().map(|&name| Matrix { is_vector: true, ..Matrix::new(name, rows, 1) }));
        self
    }

    /// What `workspace/solve.wgsl` needs for an n×n matrix with `more` rows below it.
    pub fn solver(self, n: usize, more: usize) -> Self {
        self.wide_solver(n, more, n)
    }

    /// As [`Self::solver`], with further columns that are the kernel's own.
    pub fn wide_solver(self, n: usize, more: usize, columns: usize) -> Self {
        self.vectors(&["root", "inverse_root"], n)
            .matrix("tall", n + more, columns)
            .work(n * n * (n + more), n * (n + 8))
    }

    /// Adds to the bounds on one step's loop trips: those that the lanes share, and those that each of them makes.
    pub fn work(mut self, shared: usize, serial: usize) -> Self {
        self.shared_work += shared;
        self.serial_work += serial;
        self
    }

    /// Runs a kernel of one step.
    pub fn run(self, launcher: &mut Launcher, kernel: Kernel) -> Result<()> {
        let rounds = self.rounds(launcher, 1);
        self.launch(launcher, kernel, rounds, false)
    }

    /// Runs a kernel that takes the steps from `params.first` to `params.last`, and can resume from its operands.
    pub fn run_steps(self, launcher: &mut Launcher, kernel: Kernel, steps: usize) -> Result<()> {
        let rounds = self.rounds(launcher, steps);
        self.launch(launcher, with_few_teams(kernel), rounds, false)
    }

    /// As [`Self::run_steps`], for a kernel that resumes from its workspace, and that may stop early.
    pub fn iterate(self, launcher: &mut Launcher, kernel: Kernel, steps: usize) -> Result<()> {
        if let Some(trips) = self.limited_trips(launcher) {
            Error::check_limit("loop trips in one iteration on a software adapter", trips as u64, MOST_TRIPS as u64)?;
        }
        let mut rounds = self.rounds(launcher, steps);
        rounds.truncate(MOST_ROUNDS);
        let lasts = rounds.len() > 1;
        self.launch(launcher, with_few_teams(kernel), rounds, lasts)
    }

    fn lanes(&self, hints: Hints) -> usize {
        let wanted = if hints.tier == Some(Tier::Thread) { 1 } else { hints.lanes.unwrap_or(self.lanes) };
        wanted.max((2 * self.shared_work).div_ceil(MOST_TRIPS).clamp(1, MOST_LANES))
    }

    /// A bound on one lane's loop trips in a step, on an adapter that limits them.
    fn limited_trips(&self, launcher: &Launcher) -> Option<usize> {
        let trips = self.shared_work / self.lanes(launcher.hints) + self.serial_work + 16;
        (launcher.gpu.info().device_type == wgpu::DeviceType::Cpu).then_some(trips)
    }

    /// The steps of each dispatch.
    fn rounds(&self, launcher: &Launcher, steps: usize) -> Vec<Range<usize>> {
        let length = self.limited_trips(launcher).map_or(steps, |trips| MOST_TRIPS / trips);
        let wanted = launcher.hints.block.map_or(steps, |block| block.max(steps.div_ceil(MOST_ROUNDS)));
        let length = length.min(wanted).max(1);
        (0..steps.max(1)).step_by(length).map(|first| first..steps.min(first + length)).collect()
    }

    fn launch(mut self, launcher: &mut Launcher, kernel: Kernel, rounds: Vec<Range<usize>>, lasts: bool) -> Result<()> {
        let room = launcher.gpu.limits().max_compute_workgroup_storage_size as usize;
        let room = room.saturating_sub(SPARE_BYTES);
        let room = if lasts || launcher.hints.staged == Some(false) { 0 } else { room };
        let (mut bytes, mut scratch_len) = (FLAG_BYTES, 0);
        for matrix in &mut self.matrices {
            let len = matrix.rows.max(1) * matrix.pitch;
            if bytes + len * launcher.real.size() <= room {
                bytes += len * launcher.real.size();
            } else if matrix.is_copy {
                matrix.is_dropped = true;
            } else {
                matrix.offset = Some(scratch_len);
                scratch_len += len;
            }
        }
        let shape = [&kernel.views[0].shape()[..kernel.batch_rank], &[scratch_len]].concat();
        let scratch = (scratch_len > 0).then(|| launcher.gpu.allocate(launcher.real, &shape)).transpose()?;
        let mut kernel =
            kernel.constant("workspace", self.matrices.clone()).operand(Operand::update("scratch"), scratch);
        kernel.sharing = Sharing::Workspace { lanes: self.lanes(launcher.hints) };
        kernel.team_bytes = bytes;
        rounds
            .iter()
            .try_for_each(|round| launcher.run(kernel.clone().size("first", round.start).size("last", round.end)))
    }
}

/// A long chain of steps is bound by latency, and every team of a workgroup waits for the others at each barrier.
fn with_few_teams(kernel: Kernel) -> Kernel {
    kernel.prefer(Hints { threads: Some(32), ..Hints::default() })
}
