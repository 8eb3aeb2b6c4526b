//! Moves matrices between pools, where indices on the device name them, and packed scratch.

use crate::gpu::{Axis, DType, View, halves};
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::level3::clear_info;
use crate::{Error, Result};
use std::ops::Range;

const THREADS: usize = 256;
/// The runs that one pass of the sort merges.
const WAYS: usize = 8;
const INDEX_NAMES: [&str; 4] = ["first_indices", "second_indices", "third_indices", "fourth_indices"];

/// Matrices, and a list of those that the products use.
#[derive(Clone)]
pub(super) struct Pool {
    /// After the batch, its axes are the slots, the rows and the columns. Slots may overlap.
    values: View,
    indices: View,
    /// In `accumulate`, each index stands for this many neighbouring slots.
    spread: usize,
}

/// The most bytes of one pool's scratch, or of a matrix in it, that are sure to fit a binding.
pub(super) fn room(launcher: &Launcher) -> u64 {
    launcher.gpu.limits().max_storage_buffer_binding_size.min(u32::MAX.into()) / 2
}

/// `info` ← 1 if any index is outside its pool, and else 0.
pub(super) fn check(launcher: &mut Launcher, pools: &[&Pool], info: &View) -> Result<()> {
    for pool in pools {
        let span = pool.values.axis(-2).reach().saturating_add(pool.values.axis(-1).reach());
        Error::check_limit(
            "bytes that one matrix spans",
            span.saturating_mul(launcher.real.size()) as u64,
            room(launcher),
        )?;
    }
    clear_info(launcher, info.clone(), None)?;
    let mut kernel = Kernel::new("indexed/check.wgsl", info.axes.len() + 1)
        .constant("pools", INDEX_NAMES[..pools.len()].to_vec())
        .operand(Operand::update("info"), info.clone().repeat(-1, pools[0].count()))
        .prefer(Hints { threads: Some(THREADS), ..Hints::default() });
    for (name, pool) in INDEX_NAMES.into_iter().zip(pools) {
        kernel = kernel.size(name, pool.values.axis(-3).len).operand(Operand::read(name), pool.indices.clone());
    }
    launcher.run(kernel)
}

impl Pool {
    pub fn new(values: View, indices: View) -> Self {
        let slots = values.axis(-3).len.min(u32::MAX as usize);
        Self { values: values.slice(-3, 0..slots), indices, spread: 1 }
    }

    /// A flat list, in which a packed matrix of `shape` may start anywhere.
    pub fn flat(mut list: View, offsets: View, shape: [usize; 2]) -> Self {
        let Axis { len, stride } = list.axes.pop().expect("a list has an axis");
        let slots = Axis { len: (len + 1).saturating_sub(shape[0].saturating_mul(shape[1])), stride };
        let rows = Axis { len: shape[0], stride: stride.saturating_mul(shape[1] as isize) };
        list.axes.extend([slots, rows, Axis { len: shape[1], stride }]);
        Self::new(list, offsets)
    }

    /// A flat pool of rows as one of single entries, so that rows that overlap in part can be accumulated.
    pub fn by_entries(&self) -> Self {
        let (mut values, spread) = (self.values.clone(), self.values.axis(-1).len);
        let slots = &mut values.axes[self.indices.axes.len() - 1].len;
        *slots = if *slots == 0 { 0 } else { *slots + spread - 1 };
        Self { spread, ..Self::new(values.slice(-1, 0..1), self.indices.clone()) }
    }

    pub fn count(&self) -> usize {
        self.indices.axis(-1).len
    }

    pub fn matrix_shape(&self) -> [usize; 2] {
        [self.values.axis(-2).len, self.values.axis(-1).len]
    }

    /// The pool with only a range of its indices.
    pub fn part(&self, range: &Range<usize>) -> Self {
        Self { indices: self.indices.clone().slice(-1, range.clone()), ..self.clone() }
    }

    pub fn gather(&self, launcher: &mut Launcher, packed: &View, info: &View) -> Result<()> {
        self.for_each_window(launcher, info, &|kernel, window| {
            kernel
                .constant("direction", "gather")
                .operand(Operand::read("pool").wide_rows(), window)
                .operand(Operand::write("packed").wide_rows(), packed.clone())
        })
    }

    /// Each slot that is named ← its packed matrix + β·itself.
    pub fn scatter(&self, launcher: &mut Launcher, packed: &View, beta: &View, info: &View) -> Result<()> {
        self.for_each_window(launcher, info, &|kernel, window| {
            kernel
                .constant("direction", "scatter")
                .operand(Operand::update("pool").wide_rows(), window)
                .operand(Operand::read("packed").wide_rows(), packed.clone())
                .operand(Operand::read("beta"), beta.clone())
        })
    }

    /// Scratch for `accumulate` to sort up to `count` indices in.
    pub fn allocate_orders(&self, launcher: &Launcher, count: usize) -> Result<[View; 2]> {
        let mut shape = self.indices.shape();
        shape.splice(shape.len() - 1.., [count * self.spread]);
        Ok([launcher.gpu.allocate(DType::U32, &shape)?, launcher.gpu.allocate(DType::U32, &shape)?])
    }

    /// Adds the packed matrices to their slots, in the order of the list.
    pub fn accumulate(&self, launcher: &mut Launcher, packed: &View, orders: &[View; 2], info: &View) -> Result<()> {
        let (items, mut order) = (self.count() * self.spread, None);
        let runs = std::iter::successors(Some(1), |run| Some(run * WAYS)).take_while(|&run| run < items);
        for (run, merged) in runs.zip(orders.iter().cycle()) {
            launcher.run(
                self.kernel("indexed/merge.wgsl", items)
                    .constant("ways", WAYS)
                    .size("run", run)
                    .operand(Operand::read("order"), order.replace(merged.clone()))
                    .operand(Operand::update("merged"), merged.clone()),
            )?;
        }
        let packed_operand =
            if self.spread == 1 { Operand::read("packed").wide_rows() } else { Operand::read("packed") };
        self.for_each_window(launcher, info, &|kernel, window| {
            kernel
                .constant("direction", "accumulate")
                .operand(Operand::update("pool").wide_rows(), window)
                .operand(packed_operand, packed.clone())
                .operand(Operand::read("order"), order.clone())
        })
    }

    fn kernel(&self, shader: &'static str, lanes: usize) -> Kernel {
        let threads = lanes.next_power_of_two().clamp(32, THREADS);
        Kernel::new(shader, self.indices.axes.len() - 1)
            .size("items", self.count() * self.spread)
            .size("spread", self.spread)
            .operand(Operand::read("indices"), self.indices.clone())
            .groups(lanes.div_ceil(threads), threads)
    }

    /// Runs `indexed/move.wgsl` on as many windows of the slots as the size of a binding calls for.
    fn for_each_window(
        &self,
        launcher: &mut Launcher,
        info: &View,
        finish: &dyn Fn(Kernel, View) -> Kernel,
    ) -> Result<()> {
        let [rows, columns] = self.matrix_shape();
        let run = [4, 2, 1].into_iter().find(|&run| columns.is_multiple_of(run)).unwrap_or(1);
        let mut pending: Vec<_> = std::iter::once(0..self.values.axis(-3).len).collect();
        while let Some(slots) = pending.pop().filter(|_| self.values.count() > 0) {
            let window = self.values.clone().slice(-3, slots.clone());
            if launcher.axis_to_cut(&window, &window.axes[info.axes.len()..]).is_some() {
                pending.extend(halves(slots.len()).map(|half| slots.start + half.start..slots.start + half.end));
                continue;
            }
            let kernel = self
                .kernel("indexed/move.wgsl", self.count() * self.spread * rows * columns / run)
                .constant("run", run)
                .size("rows", rows)
                .size("columns", columns)
                .size("first", slots.start)
                .size("slots", slots.len())
                .operand(Operand::read("info"), info.clone());
            launcher.run(finish(kernel, window))?;
        }
        Ok(())
    }
}
