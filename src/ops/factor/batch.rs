//! What every launch of the family shares: the batch with its mask and `info`, scratch, and the choice of a team.

use crate::gpu::{DType, View};
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::ops::level3::{Form, Product, Triangular};
use crate::{Diag, Result, ShiftBy, Side, Uplo};
use std::ops::Range;

/// Up to this order, one team holds a whole matrix.
pub(super) const SMALL: usize = 64;
/// The columns that one step of a blocked algorithm takes.
pub(super) const PANEL: usize = 32;
/// The most right-hand sides that the factoring team solves for itself.
pub(super) const FUSED_COLUMNS: usize = 16;
/// The part of a matrix that one lane may hold, which leaves it registers to work with.
const LANE_BYTES: usize = 512;
const COPY_THREADS: usize = 128;
/// The entries that each lane of a copy moves.
const COPY_ITEMS: usize = 4;

/// What a copy does beside moving a matrix.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Then {
    Nothing,
    /// Applies the call's `orders` and `shift`, and clears `info`.
    Start,
    /// Leaves the destination of a failed problem as it was.
    Keep,
    /// Fills the destination of a failed problem with NaN.
    Spoil,
}

/// A call on its way to the launcher.
pub(super) struct Batch<'a, 'gpu> {
    pub call: &'a Checked,
    pub launcher: &'a mut Launcher<'gpu>,
}

/// The rows and columns of a batch of matrices.
pub(super) fn shape(matrix: &View) -> (usize, usize) {
    (matrix.axis(-2).len, matrix.axis(-1).len)
}

pub(super) fn transposed(matrix: View) -> View {
    matrix.swap(-2, -1)
}

pub(super) fn panels(count: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (0..count).step_by(PANEL).map(move |first| first..count.min(first + PANEL))
}

impl<'a, 'gpu> Batch<'a, 'gpu> {
    pub fn new(call: &'a Checked, launcher: &'a mut Launcher<'gpu>) -> Self {
        Self { call, launcher }
    }

    /// A kernel over the batch, with the call's mask and `info`.
    pub fn kernel(&self, shader: &'static str) -> Kernel {
        Kernel::new(shader, self.call.batch.len())
            .operand(Operand::read("active"), self.call.optional("active"))
            .operand(Operand::update("info"), self.call.optional("info"))
    }

    /// A team for `count` rows of `len` entries. Two rows a lane halve the exchanges that a row costs.
    pub fn plan(&self, count: usize, len: usize) -> Hints {
        let mut lanes = if count <= 4 { 1 } else { count.next_power_of_two() / 2 };
        while lanes < count.min(256) && count.div_ceil(lanes) * len * self.launcher.real.size() > LANE_BYTES {
            lanes *= 2;
        }
        Hints { lanes: Some(lanes), ..Hints::default() }
    }

    /// Runs a kernel whose rows are too many for the small teams that the caller's hints may ask for.
    pub fn run_unhinted(&mut self, kernel: Kernel) -> Result<()> {
        let hints = std::mem::take(&mut self.launcher.hints);
        let result = self.launcher.run(kernel);
        self.launcher.hints = hints;
        result
    }

    /// An array of `shape` for each problem, whose last axis is aligned for vector accesses.
    pub fn scratch(&self, dtype: DType, shape: &[usize]) -> Result<View> {
        let (&len, outer) = shape.split_last().expect("scratch has an axis");
        let padded = [&self.call.batch, outer, &[len.next_multiple_of(4)]].concat();
        Ok(self.launcher.gpu.allocate(dtype, &padded)?.slice(-1, 0..len))
    }

    /// Matrices that hold one value throughout.
    pub fn filled(&self, value: f64, rows: usize, columns: usize) -> View {
        View::filled(value, self.launcher.real, &[&self.call.batch[..], &[rows, columns]].concat())
    }

    /// A copy in scratch. Blocked algorithms work on one, so that masked and failed problems can be left untouched.
    pub fn working_copy(&mut self, matrix: &View, lower: bool, then: Then) -> Result<View> {
        let copy = self.scratch(self.launcher.real, &<[usize; 2]>::from(shape(matrix)))?;
        self.copy(matrix, &copy, lower, then)?;
        Ok(copy)
    }

    pub fn copy(&mut self, source: &View, destination: &View, lower: bool, then: Then) -> Result<()> {
        let orders = self.call.optional("orders").filter(|_| matches!(then, Then::Start | Then::Keep));
        let shift = self.call.optional("shift").filter(|_| then == Then::Start);
        let kernel = self
            .copy_kernel(source, destination, lower, then)
            .constant("relative_shift", self.call.is("shift_by", ShiftBy::Diagonal))
            .operand(Operand::read("orders"), orders)
            .operand(Operand::read("shift"), shift);
        self.launcher.run(kernel)
    }

    /// The leading columns of the identity, in scratch.
    pub fn identity(&mut self, rows: usize, columns: usize) -> Result<View> {
        let identity = self.scratch(self.launcher.real, &[rows, columns])?;
        let kernel = self.copy_kernel(&self.filled(0.0, rows, columns), &identity, false, Then::Nothing);
        self.launcher.run(kernel.operand(Operand::read("orders"), View::filled(0.0, DType::U32, &self.call.batch)))?;
        Ok(identity)
    }

    fn copy_kernel(&self, source: &View, destination: &View, lower: bool, then: Then) -> Kernel {
        let (rows, columns) = shape(source);
        let then = match then {
            Then::Nothing => "nothing",
            Then::Start => "start",
            Then::Keep => "keep",
            Then::Spoil => "spoil",
        };
        self.kernel("factor/copy.wgsl")
            .constant("lower", lower)
            .constant("then", then)
            .constant("items", COPY_ITEMS)
            .size("rows", rows)
            .size("columns", columns)
            .operand(Operand::read("source"), source.clone())
            .operand(Operand::update("destination"), destination.clone())
            .groups((rows * columns).div_ceil(COPY_THREADS * COPY_ITEMS).max(1), COPY_THREADS)
    }

    fn scalar(&self, value: f64) -> View {
        View::filled(value, self.launcher.real, &self.call.batch)
    }

    /// B ← L⁻¹B
    pub fn solve_panel(&mut self, l: View, diag: Diag, b: View) -> Result<()> {
        let (alpha, active) = (self.scalar(1.0), self.call.optional("active"));
        Triangular { alpha, a: l, side: Side::Left, uplo: Uplo::Lower, diag, b, active }.solve(self.launcher, None)
    }

    /// C ← C − AB, in all of C or in one `triangle`.
    pub fn subtract_product(&mut self, a: View, b: View, c: View, triangle: Option<Uplo>) -> Result<()> {
        let form = Form { triangle, active: self.call.optional("active"), ..Form::default() };
        Product { alpha: self.scalar(-1.0), a, b, beta: self.scalar(1.0), c }.launch_as(self.launcher, &form)
    }
}
