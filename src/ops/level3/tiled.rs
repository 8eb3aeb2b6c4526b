//! The product of any sizes by plain multiply-adds, a tile of C to a workgroup.

use super::kernels::squares;
use super::product::{Form, Product, Structure};
use crate::gpu::DType;
use crate::kernels::{Kernel, Launcher};
use crate::{Error, Result};

pub(super) const SMALLEST_TILE: usize = 32;

/// The most terms that are added one after another. Each run costs a pass over C, and its error grows with its length.
fn running_sum(k: usize) -> usize {
    match k {
        ..2048 => 256,
        2048..4096 => 512,
        _ => 1024,
    }
}

/// With `redone`, only the squares of that side which the operand `refused` marks are computed.
pub(super) fn kernel(product: &Product, launcher: &Launcher, form: &Form, redone: Option<usize>) -> Result<Kernel> {
    let ([m, n, k], info, hints) = (product.sizes(), launcher.gpu.info(), launcher.hints);
    let workgroups = |tile| squares(product, form, tile) * product.alpha.count();
    // Large tiles need fewer loads, but must still give every core some work.
    let usual_tile = match m.min(n) {
        _ if info.device_type == wgpu::DeviceType::Cpu => SMALLEST_TILE,
        side if side <= SMALLEST_TILE || workgroups(64) < 128 => SMALLEST_TILE,
        side if side > 64 && workgroups(128) >= 200 => 128,
        _ => 64,
    };
    let tile = hints.tile.filter(|&tile| tile > 0).unwrap_or(usual_tile);
    let room = launcher.gpu.limits().max_compute_workgroup_storage_size as usize;
    // A lane's blocks of 4×4, down and across, and the depth of a panel.
    let (quads, depth) = match (tile, hints.block.unwrap_or(if tile == SMALLEST_TILE { 4 } else { 8 })) {
        (32 | 64, 4) => ([1, 1], 16),
        (64, 8) => ([2, 1], 8),
        (128, 8) if launcher.real == DType::F32 => ([4, 2], 8),
        (128, 8) if room >= 32 << 10 => ([2, 2], 16),
        (128, 8) => ([2, 2], 8),
        _ => return Err(Error::argument("tile", "and block must be 32 and 4, 64 and 4, 64 and 8, or 128 and 8")),
    };
    let (tile, quads) = match redone {
        Some(side) if side < tile => (side, [2, 1]),
        _ => (tile, quads),
    };
    let panel_bytes = 2 * depth * tile * launcher.real.size();
    Error::check_limit("bytes of workgroup memory", panel_bytes as u64, room as u64)?;
    let buffers = (room / panel_bytes).min(2);
    // Lanes that fetch single runs write parts of one vector at the same time, which SPIR-V allows but WGSL does not.
    let fetches_runs = form.a == Structure::General && info.backend == wgpu::Backend::Vulkan;
    let kernel = Kernel::new("level3/gemm_tiled.wgsl", product.alpha.axes.len())
        .constant("tile", tile)
        .constant("quads", quads)
        .constant("depth", depth)
        .constant("thickness", if fetches_runs { 1 } else { 4 })
        .constant("ragged", !k.is_multiple_of(depth))
        .constant("running_sum", Some(running_sum(k)).filter(|&run| k > run))
        .constant("buffers", buffers)
        .constant("skewed", room >= buffers * (panel_bytes + 256))
        .constant("redone", redone)
        .size("m", m)
        .size("n", n)
        .size("k", k)
        .groups(squares(product, form, tile), (tile / 4).pow(2) / (quads[0] * quads[1]));
    // SAFETY: no index depends on the data. Those into the panels follow from the lane and the constants. Those into
    // operands are clamped to m, n and k, but for whole panels, of which none is fetched past the last.
    Ok(unsafe { kernel.trusted() })
}
