//! Large f32 products on matrix units, with each entry split into two f16 numbers.

use super::kernels::squares;
use super::product::{Form, Product, Structure};
use super::tiled;
use crate::Result;
use crate::gpu::{DType, MatrixUnits, View};
use crate::kernels::{Kernel, Launcher, Operand};

/// The kernel keeps one running sum, so a longer product is cut.
pub(super) const DEEPEST: usize = 4096;
/// The side of a workgroup's tile of C, in the units' matrices.
const MATRICES: usize = 8;
/// The rows that one workgroup splits.
const SPLIT_ROWS: usize = 16;

/// A factor as the matrix units read it, and the range of each of its rows.
#[derive(Clone)]
struct Split {
    halves: View,
    ranges: View,
}

/// The device's matrix units, if the product is best run on them. It depends on the sizes alone.
pub(super) fn units_for(product: &Product, launcher: &Launcher) -> Option<MatrixUnits> {
    let [m, n, k] = product.sizes();
    let lab = launcher.hints.lab.unwrap_or(0);
    let is_large = m.min(n) >= 128 && k >= 64 && (1..10_000_000).contains(&lab);
    launcher.gpu.matrix_units.filter(|_| launcher.real == DType::F32 && is_large)
}

pub(super) fn launch(product: Product, launcher: &mut Launcher, form: &Form, units: MatrixUnits) -> Result<()> {
    let ([m, n, k], batch, tile) = (product.sizes(), product.alpha.shape(), MATRICES * units.side);
    let lab = launcher.hints.lab.unwrap_or(0);
    let digit = |at: u32| lab / 10usize.pow(at) % 10;
    let columns = product.b.clone().swap(-2, -1);
    let left = split(launcher, product.a.clone(), form.a, units)?;
    let is_gram = form.a == Structure::General
        && (&columns.storage, columns.offset, &columns.axes) == (&product.a.storage, product.a.offset, &product.a.axes);
    let right = if is_gram { left.clone() } else { split(launcher, columns, Structure::General, units)? };
    let refused = launcher.gpu.allocate(DType::U32, &[&batch[..], &[m.div_ceil(tile), n.div_ceil(tile)]].concat())?;
    let kernel = Kernel::new("level3/gemm_split.wgsl", batch.len())
        .constant("side", units.side)
        .constant("tile", tile)
        .constant("subgroups", [digit(3), digit(2)])
        .size("m", m)
        .size("n", n)
        .size("k", k)
        .operand(Operand::read("left").wide(), left.halves)
        .operand(Operand::read("right").wide(), right.halves)
        .operand(Operand::read("left_range"), left.ranges)
        .operand(Operand::read("right_range"), right.ranges)
        .operand(Operand::write("refused"), refused.clone())
        .groups(squares(&product, form, tile), digit(3) * digit(2) * units.lanes);
    let unread = |factor: &View| View::filled(0.0, DType::F32, &factor.shape());
    Product { a: unread(&product.a), b: unread(&product.b), ..product.clone() }.run(launcher, kernel, form, false)?;
    let plain = tiled::kernel(&product, launcher, form, Some(tile))?.operand(Operand::read("refused"), refused);
    product.run(launcher, plain, form, false)
}

fn split(launcher: &mut Launcher, factor: View, structure: Structure, units: MatrixUnits) -> Result<Split> {
    let (shape, tile) = (factor.shape(), MATRICES * units.side);
    let (batch, &[m, k]) = shape.split_last_chunk().expect("a factor is a matrix");
    let (rows, terms) = (m.next_multiple_of(tile), k.next_multiple_of(4 * units.side));
    let halves = launcher.gpu.allocate(DType::U32, &[batch, &[rows * terms]].concat())?;
    let ranges = launcher.gpu.allocate(DType::U32, &[batch, &[rows]].concat())?;
    let kernel = Kernel::new("level3/split_factor.wgsl", batch.len())
        .constant("side", units.side)
        .constant("tile", tile)
        .size("m", m)
        .size("k", k)
        .operand(Operand::read("a").wide(), factor)
        .operand(Operand::write("halves").wide(), halves.clone())
        .operand(Operand::write("range"), ranges.clone())
        .groups(rows / SPLIT_ROWS, 256 << (launcher.hints.lab.unwrap_or(0) / 100_000 % 10));
    launcher.run(structure.describe(kernel))?;
    Ok(Split { halves, ranges })
}
