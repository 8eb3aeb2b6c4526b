//! Launches work that pairs entry (i, j) of one block with entry (j, i) of another. The two may be the same block.

use super::map;
use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand};

const TILE: usize = 32;
const TILE_THREADS: usize = 256;
/// Enough loads for one lane to have in flight, in bytes.
const LANE_BYTES: usize = 32;
/// Up to this many entries, the cache serves a block's scattered reads and no tile is needed.
const SMALL: usize = 256;
const ENTRIES_PER_ROW: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    /// b ← aᵀ
    Copy,
    /// And a ← bᵀ.
    Exchange,
    /// Both get the mean.
    Average,
}

pub(super) fn launch(launcher: &mut Launcher, action: Action, a: View, b: View) -> Result<()> {
    let by_columns = |view: &View| view.axis(-2).stride.unsigned_abs() < view.axis(-1).stride.unsigned_abs();
    let (rows, columns, flip) = (a.axis(-2).len, a.axis(-1).len, by_columns(&a));
    if a.count() == 0 {
        Ok(())
    } else if action == Action::Copy && (flip != by_columns(&b) || rows.min(columns) == 1) {
        map::copy(launcher, a.swap(-2, -1), b)
    } else {
        blocks(launcher, action, a.transposed_if(flip), b.transposed_if(flip))
    }
}

/// Halves the blocks until each fits a binding and the grid.
fn blocks(launcher: &mut Launcher, action: Action, a: View, b: View) -> Result<()> {
    let lens = [a.axis(-2).len, a.axis(-1).len];
    let core = |view: &View| launcher.axis_to_cut(view, &[view.axis(-2), view.axis(-1)]);
    let most_tiles = (launcher.gpu.limits().max_compute_workgroups_per_dimension as usize).pow(2);
    let too_many = (tiles(&a) > most_tiles).then_some(usize::from(lens[1] > lens[0]));
    let Some(axis) = core(&a).or(core(&b).map(|axis| 1 - axis)).or(too_many) else {
        return strips(launcher, action, a, b);
    };
    let middle = lens[axis].next_power_of_two() / 2;
    let halves = [0..middle, middle..lens[axis]];
    let parts = if a == b {
        vec![[halves[0].clone(), halves[0].clone()], [halves[1].clone(), halves[1].clone()], halves]
    } else {
        halves.map(|half| if axis == 0 { [half, 0..lens[1]] } else { [0..lens[0], half] }).into()
    };
    parts.into_iter().try_for_each(|[rows, columns]| {
        let a = a.clone().slice(-2, rows.clone()).slice(-1, columns.clone());
        blocks(launcher, action, a, b.clone().slice(-2, columns).slice(-1, rows))
    })
}

/// A narrow block would leave most of each tile empty, so it becomes a batch of small ones.
fn strips(launcher: &mut Launcher, action: Action, a: View, b: View) -> Result<()> {
    let (rows, columns) = (a.axis(-2).len, a.axis(-1).len);
    let (long, short) = (rows.max(columns), rows.min(columns));
    if long * short <= SMALL || short > TILE / 2 {
        return launcher.run(kernel(action, a, b));
    }
    let piece = SMALL / short.next_power_of_two();
    let whole = long / piece * piece;
    for (range, length) in [(0..whole, piece), (whole..long, long - whole)].into_iter().filter(|part| part.1 > 0) {
        let cut = |view: &View, is_tall: bool| match is_tall {
            true => view.clone().slice(-2, range.clone()).split(-2, length),
            false => view.clone().slice(-1, range.clone()).split(-1, length).swap(-3, -2),
        };
        launcher.run(kernel(action, cut(&a, rows > columns), cut(&b, rows < columns)))?;
    }
    Ok(())
}

fn tiles(a: &View) -> usize {
    a.axis(-2).len.div_ceil(TILE) * a.axis(-1).len.div_ceil(TILE)
}

fn kernel(action: Action, a: View, b: View) -> Kernel {
    let (batch_rank, rows, columns) = (a.axes.len() - 2, a.axis(-2).len, a.axis(-1).len);
    let kernel = if rows * columns <= SMALL {
        let team_rows = (rows * columns).div_ceil(ENTRIES_PER_ROW).next_power_of_two();
        Kernel::new("level1/transpose_small.wgsl", batch_rank).team(team_rows).constant("entries", ENTRIES_PER_ROW)
    } else {
        let loaded = TILE * TILE * a.dtype().size() * if action == Action::Copy { 1 } else { 2 };
        Kernel::new("level1/transpose_tiled.wgsl", batch_rank)
            .groups(tiles(&a), TILE_THREADS.min(loaded / LANE_BYTES))
            .constant("tile", TILE)
    };
    let is_copy = action == Action::Copy;
    kernel
        .constant("averages", action == Action::Average)
        .constant("is_one_block", a == b)
        .size("rows", rows)
        .size("columns", columns)
        .operand(if is_copy { Operand::read("a") } else { Operand::update("a") }, a)
        .operand(if is_copy { Operand::write("b") } else { Operand::update("b") }, b)
}
