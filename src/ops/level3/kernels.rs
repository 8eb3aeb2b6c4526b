//! The kernels for a matrix product that fits the device.

use super::product::{Form, Product, Structure};
use crate::gpu::DType;
use crate::kernels::{Hints, Kernel, Launcher};
use crate::{Error, Result};

/// Up to this size on every side, one team computes a whole problem. A tile would be nearly half empty.
pub(super) const SMALL: usize = 48;
/// The largest size at which a hint may still ask for that.
const LARGEST_FOR_A_TEAM: usize = 64;
pub(super) const SMALLEST_TILE: usize = 32;
/// The most terms that the tiled kernel adds one after another.
const RUNNING_SUM: usize = 256;
const THIN_THREADS: usize = 256;

/// The squares of `side` that cover the part of C that is written.
fn squares(product: &Product, form: &Form, side: usize) -> usize {
    let [down, across, _] = product.sizes().map(|len| len.div_ceil(side));
    if form.triangle.is_some() { down * (down + 1) / 2 } else { down * across }
}

fn team_of(kernel: Kernel, blocks: usize) -> Kernel {
    kernel.team(blocks).prefer(Hints { lanes: Some(blocks), ..Hints::default() })
}

/// For a diagonal A, or k ≤ 1.
pub(super) fn thin(mut product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let lab = if product.sizes()[0] >= 256 && product.sizes()[2] == 1 { launcher.hints.lab.unwrap_or(0) } else { 0 };
    let (side, patch) =
        (if lab & 1 != 0 && launcher.real == DType::F64 { 2 } else { 4 }, if lab & 4 != 0 { 16 } else { 1 });
    let plain = form.plain();
    let ([m, n, k], blocks) =
        (product.sizes(), squares(&product, if lab & 2 != 0 { &plain } else { form }, side * patch) * patch * patch);
    let threads = if lab & 8 != 0 { 64 } else { THIN_THREADS };
    product.a = product.a.slice(-1, 0..k.min(1));
    let kernel = Kernel::new("level3/gemm_thin.wgsl", product.alpha.axes.len())
        .constant("terms", k.min(1) * (1 + usize::from(form.plus_transpose)))
        .size("m", m)
        .size("n", n)
        .constant("side", side)
        .constant("patch", patch)
        .constant("whole_square", lab & 2 != 0)
        .size("blocks", blocks);
    let in_team = blocks <= THIN_THREADS / 2;
    let kernel = if in_team { team_of(kernel, blocks) } else { kernel.groups(blocks.div_ceil(threads), threads) };
    product.run(launcher, kernel, form, in_team)
}

/// For any other product: a team or some tiles per problem.
pub(super) fn blocked(product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let [m, n, k] = product.sizes();
    let largest = m.max(n).max(k);
    let prefers_team = launcher.hints.tile.map_or(largest <= SMALL, |tile| tile == 0 && largest <= LARGEST_FOR_A_TEAM);
    let in_team = form.plus_transpose || (prefers_team && !matches!(form.a, Structure::Triangular(..)));
    let kernel = if in_team {
        let kernel = Kernel::new("level3/gemm_small.wgsl", product.alpha.axes.len())
            .constant("m", m)
            .constant("n", n)
            .constant("k", k)
            .constant("plus_transpose", form.plus_transpose);
        team_of(kernel, squares(&product, form, 4))
    } else {
        tiled(&product, launcher, form)?
    };
    product.run(launcher, kernel, form, in_team)
}

fn tiled(product: &Product, launcher: &Launcher, form: &Form) -> Result<Kernel> {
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
    let threads = (tile / block).pow(2);
    // Each lane fetches one 4×4 block of a panel of A or B.
    let depth = 8 * threads / tile;
    let panel_bytes = 2 * depth * tile * launcher.real.size();
    let room = limits.max_compute_workgroup_storage_size as usize;
    Error::check_limit("bytes of workgroup memory", panel_bytes as u64, room as u64)?;
    Ok(Kernel::new("level3/gemm_tiled.wgsl", product.alpha.axes.len())
        .constant("tile", tile)
        .constant("quads", block / 4)
        .constant("depth", depth)
        .constant("running_sum", (k > RUNNING_SUM).then_some(RUNNING_SUM))
        .constant("buffers", (room / panel_bytes).min(2))
        .size("m", m)
        .size("n", n)
        .size("k", k)
        .groups(squares(product, form, tile), threads))
}
