//! The kernels for a matrix product that fits the device.

use super::product::{Form, Product, Structure};
use crate::Result;
use crate::gpu::DType;
use crate::kernels::{Hints, Kernel, Launcher};

/// Up to this size on every side, one team computes a whole problem. A tile would be nearly half empty.
pub(super) const SMALL: usize = 48;
/// The largest size at which a hint may still ask for that.
const LARGEST_FOR_A_TEAM: usize = 64;
const THIN_THREADS: usize = 256;

/// The squares of `side` that cover the part of C that is written.
pub(super) fn squares(product: &Product, form: &Form, side: usize) -> usize {
    let [down, across, _] = product.sizes().map(|len| len.div_ceil(side));
    if form.triangle.is_some() { down * (down + 1) / 2 } else { down * across }
}

pub(super) fn team_of(kernel: Kernel, blocks: usize) -> Kernel {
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
        return super::small_product::launch(product, launcher, form);
    } else {
        super::tiled::kernel(&product, launcher, form, None)?
    };
    product.run(launcher, kernel, form, in_team)
}
