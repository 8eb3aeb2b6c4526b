//! The kernels for a matrix product that fits the device.

use super::product::{Form, Product, Structure};
use crate::Result;
use crate::kernels::{Hints, Kernel, Launcher};

/// Up to this size on every side, one team computes a whole problem. A tile would be nearly half empty.
pub(super) const SMALL: usize = 48;
/// The same for a plain product, and the largest size at which a hint may ask for a team.
const LARGEST_FOR_A_TEAM: usize = 64;
const THIN_THREADS: usize = 256;
/// The side of a tile of a large outer product, in 4-byte words.
const OUTER_TILE: usize = 64;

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
    let ([m, n, k], blocks) = (product.sizes(), squares(&product, form, 4));
    let terms = k.min(1) * (1 + usize::from(form.plus_transpose));
    let kernel =
        |shader| Kernel::new(shader, product.alpha.axes.len()).constant("terms", terms).size("m", m).size("n", n);
    if k == 1 && form.a == Structure::General && !form.mirrored && m.min(n) >= 4 * OUTER_TILE {
        let tile = OUTER_TILE * 4 / launcher.real.size();
        // Odd lines are read entry by entry, and a lane must then have twice as many bytes in flight.
        let is_odd = [-2, -1].map(|at| product.c.axis(at)).iter().any(|axis| axis.stride > 1 && axis.stride % 2 == 1);
        let threads = if is_odd { THIN_THREADS / 2 } else { THIN_THREADS };
        let kernel = kernel("level2/ger.wgsl").constant("tile", tile).groups(squares(&product, form, tile), threads);
        return product.run(launcher, kernel, form, false);
    }
    let (kernel, in_team) = (kernel("level3/gemm_thin.wgsl").size("blocks", blocks), blocks <= THIN_THREADS / 2);
    let kernel =
        if in_team { team_of(kernel, blocks) } else { kernel.groups(blocks.div_ceil(THIN_THREADS), THIN_THREADS) };
    product.a = product.a.slice(-1, 0..k.min(1));
    product.run(launcher, kernel, form, in_team)
}

/// For any other product: a team or some tiles per problem.
pub(super) fn blocked(product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let [m, n, k] = product.sizes();
    let largest = m.max(n).max(k);
    let usual_limit = if form.is_plain() { LARGEST_FOR_A_TEAM } else { SMALL };
    let prefers_team =
        launcher.hints.tile.map_or(largest <= usual_limit, |tile| tile == 0 && largest <= LARGEST_FOR_A_TEAM);
    if form.plus_transpose || (prefers_team && !matches!(form.a, Structure::Triangular(..))) {
        return super::small_product::launch(product, launcher, form);
    }
    let kernel = super::tiled::kernel(&product, launcher, form, None)?;
    product.run(launcher, kernel, form, false)
}
