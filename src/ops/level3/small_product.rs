//! A product that one team computes: how its lanes share C, and where they find A and B.

use super::kernels::{squares, team_of};
use super::product::{Form, Product, Structure};
use crate::Result;
use crate::kernels::{Hints, Kernel, Launcher, Operand};

pub(super) fn launch(product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let [m, n, k] = product.sizes();
    let is_plain = form.a == Structure::General && form.triangle.is_none();
    let lab = launcher.hints.lab.map(|lab| lab % 100000).filter(|&lab| is_plain && lab > 10);
    let (height, width, depth) = lab.map_or((4, 4, 0), |lab| (lab / 1000, lab / 100 % 10, lab % 100));
    let (height, width, depth) = (height.min(m), width.min(n), depth.min(k));
    let blocks = if is_plain { m.div_ceil(height) * n.div_ceil(width) } else { squares(&product, form, 4) };
    let kernel = Kernel::new("level3/gemm_small.wgsl", product.alpha.axes.len())
        .constant("m", m)
        .constant("n", n)
        .constant("k", k)
        .constant("height", height)
        .constant("width", width)
        .constant("depth", depth)
        .constant("ahead", launcher.hints.block.unwrap_or(1))
        .constant("plus_transpose", form.plus_transpose);
    let kernel = if depth > 0 {
        let lanes = if blocks > 24 && height < m { blocks.next_multiple_of(32) } else { blocks };
        let hints = Hints { threads: Some(32), staged: Some(false), ..Hints::default() };
        kernel.fixed_team(lanes).team_bytes((m + n) * (depth + 4) * launcher.real.size()).prefer(hints)
    } else {
        team_of(kernel, blocks)
    };
    let factor = |operand: Operand| if depth > 0 { operand } else { operand.stageable() };
    product.run_reaching(launcher, kernel, form, |[a, b, c]| {
        let (a, b) = (factor(a.in_blocks([height, depth])), factor(b.in_blocks([depth, width])));
        [a, b, c.in_blocks([height, width]).stageable()]
    })
}
