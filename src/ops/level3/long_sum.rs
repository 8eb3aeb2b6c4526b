//! Products with few entries and long sums. Slices of k are multiplied side by side, and then added in a tree.

use super::product::{Form, Product, Structure};
use crate::Result;
use crate::gpu::View;
use crate::kernels::Launcher;

const SHORTEST: usize = 1024;
/// More entries than this fill a GPU by themselves.
const MOST_ENTRIES: usize = 512 * 512;

/// The terms in one slice, if the product is best sliced. It depends on the sizes alone, and so does the result.
/// The slices' products take a quarter as much memory as A and B at most.
pub(super) fn slice_depth(m: usize, n: usize, k: usize) -> Option<usize> {
    let depth = if m.max(n) <= 16 { 32 } else { (4 * m.min(n)).next_power_of_two().max(256) };
    (k >= SHORTEST.max(4 * depth).max(2 * m.max(n)) && m * n <= MOST_ENTRIES).then_some(depth)
}

pub(super) fn launch(product: Product, launcher: &mut Launcher, form: &Form, depth: usize) -> Result<()> {
    let ([m, n, k], batch) = (product.sizes(), product.alpha.shape());
    let shaped = |shape: &[usize]| [&batch, shape].concat();
    let (whole, slices) = (k / depth, k.div_ceil(depth));
    let partials = launcher.gpu.allocate(launcher.real, &shaped(&[slices, m * n]))?;
    for (range, terms) in [(0..whole, 0..whole * depth), (whole..slices, whole * depth..k)] {
        let depth = terms.len().clamp(1, depth);
        let scalar = |value| product.scalar(value).repeat(-1, range.len());
        Product {
            alpha: scalar(1.0),
            a: product.a.clone().slice(-1, terms.clone()).split(-1, depth).swap(-3, -2),
            b: product.b.clone().slice(-2, terms).split(-2, depth),
            beta: scalar(0.0),
            c: partials.clone().slice(-2, range.clone()).split(-1, n),
        }
        .launch_as(launcher, &Form { triangle: form.triangle, ..Form::default() })?;
    }
    let total = launcher.gpu.allocate(launcher.real, &shaped(&[m * n]))?;
    Product {
        alpha: product.scalar(1.0),
        a: partials.swap(-2, -1),
        b: View::filled(1.0, launcher.real, &shaped(&[slices, 1])),
        beta: product.scalar(0.0),
        c: total.clone().repeat(-1, 1),
    }
    .launch(launcher)?;
    Product::adding(product.alpha, total.split(-1, n), product.beta, product.c)
        .launch_as(launcher, &Form { a: Structure::Diagonal, ..form.clone() })
}
