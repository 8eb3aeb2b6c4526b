//! A product that one team computes: how its lanes share C, and where they find A and B.

use super::kernels::{squares, team_of};
use super::product::{Form, Product};
use crate::Result;
use crate::kernels::{Hints, Kernel, Launcher, Operand};

fn usual(product: &Product, launcher: &Launcher) -> (usize, usize, usize) {
    let ([m, n, _], is_double) = (product.sizes(), launcher.real.size() == 8);
    let is_wide = (product.c.axis(-2).stride.unsigned_abs() | n).is_multiple_of(if is_double { 2 } else { 4 });
    match (m.max(n), is_wide) {
        (..=4, true) if !is_double => (2, 4, 0),
        (..=8, true) => (2, 2, 0),
        (..=12, true) => (3, 4, 0),
        (..=16, true) => (2, 4, 16),
        (..=4, false) => (m, 1, 0),
        (..=32, false) => (m, 1, 16),
        (..=32, _) => (4, 4, 16),
        (..=48, _) => (6, 4, 16),
        _ if is_double => (8, 8, 8),
        _ => (4, 8, 16),
    }
}

pub(super) fn launch(mut product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let is_plain = form.is_plain();
    if is_plain && product.c.axis(-2).stride.abs() < product.c.axis(-1).stride.abs() {
        product = product.transposed();
    }
    let [m, n, k] = product.sizes();
    let lab = launcher.hints.lab.map(|lab| lab % 100000).filter(|&lab| is_plain && lab > 10);
    let usual = if is_plain { usual(&product, launcher) } else { (4, 4, 0) };
    let (height, width, depth) = lab.map_or(usual, |lab| (lab / 1000, lab / 100 % 10, lab % 100));
    let (height, width, depth) = (height.min(m), width.min(n), depth.min(k));
    let blocks = if is_plain { m.div_ceil(height) * n.div_ceil(width) } else { squares(&product, form, 4) };
    let kernel = Kernel::new("level3/gemm_small.wgsl", product.alpha.axes.len())
        .constant("m", m)
        .constant("n", n)
        .constant("k", k)
        .constant("height", height)
        .constant("width", width)
        .constant("depth", depth)
        .constant("ahead", lab.and(launcher.hints.block).unwrap_or(1))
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
