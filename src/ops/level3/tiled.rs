//! The product of any sizes by plain multiply-adds, a tile of C to a workgroup.

use super::kernels::squares;
use super::product::{Form, Product};
use crate::gpu::DType;
use crate::kernels::{Kernel, Launcher};
use crate::{Error, Result};

pub(super) const SMALLEST_TILE: usize = 32;
/// The most terms that are added one after another.
const RUNNING_SUM: usize = 256;

/// With `redone`, only the squares of that side which the operand `refused` marks are computed.
pub(super) fn kernel(product: &Product, launcher: &Launcher, form: &Form, redone: Option<usize>) -> Result<Kernel> {
    let ([m, n, k], limits, hints) = (product.sizes(), launcher.gpu.limits(), launcher.hints);
    let software = launcher.gpu.info().device_type == wgpu::DeviceType::Cpu;
    let workgroups = |tile| squares(product, form, tile) * product.alpha.count();
    // Large tiles need fewer loads, but must still give every core some work.
    let usual_tile = match launcher.real {
        _ if software || m.min(n) <= SMALLEST_TILE || workgroups(64) < 128 => SMALLEST_TILE,
        DType::F32 if m.min(n) > 64 && workgroups(128) >= 256 => 128,
        _ => 64,
    };
    let tile = hints.tile.filter(|&tile| tile > 0).unwrap_or(usual_tile);
    let block = hints.block.unwrap_or(if tile == SMALLEST_TILE { 4 } else { 8 });
    if ![(32, 4), (64, 4), (64, 8), (128, 8)].contains(&(tile, block)) {
        return Err(Error::argument("tile", "and block must be 32 and 4, 64 and 4, 64 and 8, or 128 and 8"));
    }
    let tile = redone.map_or(tile, |side| side.min(tile));
    let (mut tiles, mut quads, mut run, mut most_buffers) = ([tile; 2], [block / 4; 2], RUNNING_SUM, 2);
    let mut depth = 8 * (tile / block).pow(2) / tile;
    if let Some(lab) = hints.lab.map(|lab| lab % 100_000_000).filter(|&lab| lab >= 10_000_000) {
        let digit = |at: u32| lab / 10usize.pow(at) % 10;
        (quads, tiles) = ([digit(7), digit(6)], [32 * digit(5), 32 * digit(4)]);
        (depth, run, most_buffers) = (4 * digit(3), 256 << digit(2), digit(1));
    }
    let threads = tiles[0] * tiles[1] / (16 * quads[0] * quads[1]);
    let panel_bytes = depth * (tiles[0] + tiles[1]) * launcher.real.size();
    let room = limits.max_compute_workgroup_storage_size as usize;
    Error::check_limit("bytes of workgroup memory", panel_bytes as u64, room as u64)?;
    let buffers = (room / panel_bytes).min(most_buffers);
    let groups = if form.triangle.is_some() {
        squares(product, form, tiles[0])
    } else {
        m.div_ceil(tiles[0]) * n.div_ceil(tiles[1])
    };
    Ok(Kernel::new("level3/gemm_tiled.wgsl", product.alpha.axes.len())
        .constant("tile", tiles)
        .constant("quads", quads)
        .constant("depth", depth)
        .constant("ragged", !k.is_multiple_of(depth))
        .constant("running_sum", (k > run).then_some(run))
        .constant("buffers", buffers)
        .constant("skewed", room >= buffers * (panel_bytes + 256))
        .constant("redone", redone)
        .size("m", m)
        .size("n", n)
        .size("k", k)
        .groups(groups, threads))
}
