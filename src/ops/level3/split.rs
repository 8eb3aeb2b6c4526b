//! Large f32 products on matrix units, with each entry split into two f16 numbers.

use super::kernels::{SMALL, squares};
use super::product::{Form, Product, Size, Structure};
use super::tiled;
use crate::Result;
use crate::gpu::{DType, MatrixUnits, View, halves};
use crate::kernels::{Kernel, Launcher, Operand};

/// The side of a workgroup's tile of C, in the units' matrices.
const MATRICES: usize = 8;
/// The subgroups that share a tile, down and across.
const SUBGROUPS: [usize; 2] = [4, 2];
/// Five of scratch, then C, α, β and `active`.
const MOST_BUFFERS: u32 = 9;
/// The rows that one workgroup splits.
const SPLIT_ROWS: usize = 16;

/// A factor as the matrix units read it, and the range of each of its rows.
#[derive(Clone)]
struct Split {
    halves: View,
    ranges: View,
}

/// The device's matrix units, if the product is best run on them. It depends on the sizes alone.
pub(super) fn units_for(product: &Product, launcher: &Launcher, form: &Form) -> Option<MatrixUnits> {
    let ([m, n, k], units, limits) = (product.sizes(), launcher.gpu.matrix_units?, launcher.gpu.limits());
    // The passes that split the factors must be short beside the product, and its tiles must fill the card.
    let is_large = m.min(n).min(k) >= 512 && squares(product, form, MATRICES * units.side) >= 128;
    let pays = if units.is_eager { m.max(n).max(k) > SMALL } else { is_large };
    let has_room = limits.max_compute_workgroup_storage_size as usize >= 192 * units.side.pow(2)
        && (limits.max_storage_buffers_per_shader_stage >= MOST_BUFFERS)
        && limits.max_storage_buffer_binding_size >= 128 << 20;
    (launcher.real == DType::F32 && pays && has_room).then_some(units)
}

/// The most terms in the kernel's one running sum, and the most entries of a factor that the scratch holds.
fn capacity(units: MatrixUnits) -> (usize, usize) {
    if units.is_eager { (576, 1 << 17) } else { (4096, 1 << 25) }
}

/// The rows and the terms of a split factor.
fn padded(rows: usize, terms: usize, units: MatrixUnits) -> [usize; 2] {
    [rows.next_multiple_of(MATRICES * units.side), terms.next_multiple_of(4 * units.side)]
}

/// The entries of one problem's larger split factor, and the most that the scratch and a binding hold.
fn entries_and_room(product: &Product, launcher: &Launcher, units: MatrixUnits) -> (usize, usize) {
    let ([m, n, k], binding) = (product.sizes(), launcher.gpu.limits().max_storage_buffer_binding_size);
    (padded(m.max(n), k, units).iter().product(), capacity(units).1.min(binding as usize / 8))
}

pub(super) fn size_to_cut(product: &Product, launcher: &Launcher, units: MatrixUnits) -> Option<Size> {
    let ([m, n, k], (entries, room)) = (product.sizes(), entries_and_room(product, launcher, units));
    if k > capacity(units).0 {
        Some(Size::K)
    } else {
        (entries > room).then_some(if m > n { Size::M } else { Size::N })
    }
}

pub(super) fn launch(product: Product, launcher: &mut Launcher, form: &Form, units: MatrixUnits) -> Result<()> {
    let (batch, (entries, room)) = (product.alpha.shape(), entries_and_room(&product, launcher, units));
    let longest = (0..batch.len()).max_by_key(|&axis| batch[axis]);
    let Some(axis) = longest.filter(|_| product.alpha.count() > room / entries) else {
        return multiply(product, launcher, form, units);
    };
    halves(batch[axis]).into_iter().try_for_each(|half| {
        let part = |view: &View| view.clone().slice(axis as isize, half.clone());
        let [alpha, a, b, beta, c] = [&product.alpha, &product.a, &product.b, &product.beta, &product.c].map(part);
        let form = Form { active: form.active.as_ref().map(part), ..form.clone() };
        launch(Product { alpha, a, b, beta, c }, launcher, &form, units)
    })
}

fn multiply(product: Product, launcher: &mut Launcher, form: &Form, units: MatrixUnits) -> Result<()> {
    let ([m, n, k], batch, tile) = (product.sizes(), product.alpha.shape(), MATRICES * units.side);
    let columns = product.b.clone().swap(-2, -1);
    let left = split(launcher, ["left", "left ranges"], product.a.clone(), form.a, units)?;
    let is_gram = form.a == Structure::General
        && (&columns.storage, columns.offset, &columns.axes) == (&product.a.storage, product.a.offset, &product.a.axes);
    let right = if is_gram {
        left.clone()
    } else {
        split(launcher, ["right", "right ranges"], columns, Structure::General, units)?
    };
    let refused = launcher.reused_words("refused", &[&batch[..], &[m.div_ceil(tile), n.div_ceil(tile)]].concat())?;
    let kernel = Kernel::new("level3/gemm_split.wgsl", batch.len())
        .constant("side", units.side)
        .constant("emulated", units.is_emulated)
        .constant("tile", tile)
        .constant("subgroups", SUBGROUPS)
        .size("m", m)
        .size("n", n)
        .size("k", k)
        .operand(Operand::read("left").wide(), left.halves)
        .operand(Operand::read("right").wide(), right.halves)
        .operand(Operand::read("left_range"), left.ranges)
        .operand(Operand::read("right_range"), right.ranges)
        .operand(Operand::write("refused"), refused.clone())
        .groups(squares(&product, form, tile), SUBGROUPS[0] * SUBGROUPS[1] * units.lanes);
    // SAFETY: no index depends on the data. The split factors and their ranges are padded to whole tiles and panels, no
    // panel is fetched past the last, and the indices into C are clamped.
    let kernel = unsafe { kernel.trusted() };
    let unread = |factor: &View| View::filled(0.0, DType::F32, &factor.shape());
    Product { a: unread(&product.a), b: unread(&product.b), ..product.clone() }.run(launcher, kernel, form, false)?;
    let plain = tiled::kernel(&product, launcher, form, Some(tile))?.operand(Operand::read("refused"), refused);
    product.run(launcher, plain, form, false)
}

fn split(
    launcher: &mut Launcher,
    purposes: [&'static str; 2],
    factor: View,
    structure: Structure,
    units: MatrixUnits,
) -> Result<Split> {
    let shape = factor.shape();
    let (batch, &[m, k]) = shape.split_last_chunk().expect("a factor is a matrix");
    let [rows, terms] = padded(m, k, units);
    let halves = launcher.reused_words(purposes[0], &[batch, &[rows * terms]].concat())?;
    let ranges = launcher.reused_words(purposes[1], &[batch, &[rows]].concat())?;
    let kernel = Kernel::new("level3/split_factor.wgsl", batch.len())
        .constant("side", units.side)
        .constant("tile", MATRICES * units.side)
        .size("m", m)
        .size("k", k)
        .operand(Operand::read("a").wide(), factor)
        .operand(Operand::write("halves").wide(), halves.clone())
        .operand(Operand::write("range"), ranges.clone())
        .groups(rows / SPLIT_ROWS, 256);
    launcher.run(structure.describe(kernel))?;
    Ok(Split { halves, ranges })
}
