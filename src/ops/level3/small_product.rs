//! A product that one team computes: how its lanes share C, and where they find A and B.

use super::kernels::{squares, team_of};
use super::product::{Form, Product};
use crate::Result;
use crate::gpu::DType;
use crate::kernels::{Hints, Kernel, Launcher, Operand, VECTOR_BYTES};

/// The height and width of a lane's block of C, and the terms of A and B that workgroup memory holds at a time, if any.
/// That memory limits how many teams a core runs, so a slab is kept to a few KiB for every 32 lanes.
fn block_and_depth(product: &Product, real: DType) -> [usize; 3] {
    let [m, n, k] = product.sizes();
    let has_vectors = (product.c.axis(-2).stride.unsigned_abs() | n).is_multiple_of(VECTOR_BYTES / real.size());
    // Lanes with a column each touch neighbouring addresses, however the rows are aligned.
    let column = |depth| [m.min(2 * n), 1, if k <= 16 { k } else { depth }];
    let slabs = |height: usize, width, depth| [height.min(m.div_ceil(4)), width, depth];
    match (real, m.max(n).max(k / 2), has_vectors) {
        (DType::F32, ..=3, _) => [1, n, 0],
        (DType::F32, 4, true) => [2, 4, 0],
        (_, ..=8, true) => [2, 2, 0],
        (DType::F32, ..=12, true) => [3, 4, 0],
        (DType::F32, ..=16, true) | (_, 16, true) => slabs(2, 4, 16),
        (DType::F32, ..=32, true) | (_, 32, true) => slabs(4, 4, 16),
        (DType::F32, ..=32, _) => column(12),
        (_, ..=32, _) => column(8),
        (_, ..=48, _) => slabs(6, 4, 16),
        (DType::F32, ..) => slabs(4, 8, 16),
        _ => slabs(8, 8, 8),
    }
}

pub(super) fn launch(mut product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let (rows, columns) = (product.c.axis(-2), product.c.axis(-1));
    if form.is_plain() && columns.len > 1 && rows.stride.abs() < columns.stride.abs() {
        product = product.transposed();
    }
    let [m, n, k] = product.sizes();
    let [height, width, depth] = if form.is_plain() { block_and_depth(&product, launcher.real) } else { [4, 4, 0] };
    let (height, width, depth) = (height.min(m), width.min(n), depth.min(k));
    let blocks = if form.is_plain() { m.div_ceil(height) * n.div_ceil(width) } else { squares(&product, form, 4) };
    let kernel = Kernel::new("level3/gemm_small.wgsl", product.alpha.axes.len())
        .constant("m", m)
        .constant("n", n)
        .constant("k", k)
        .constant("height", height)
        .constant("width", width)
        .constant("depth", depth)
        .constant("plus_transpose", form.plus_transpose);
    let kernel = if depth > 0 {
        let lanes = if blocks > 24 && height < m { blocks.next_multiple_of(32) } else { blocks };
        // Each line of a slab is padded by up to two vectors, and so is the whole.
        let lines = m.next_multiple_of(height) + n.next_multiple_of(width) + 1;
        let hints = Hints { threads: Some(if m * n <= 36 { 64 } else { 32 }), staged: Some(false), ..Hints::default() };
        kernel.fixed_team(lanes).team_bytes(lines * (depth * launcher.real.size() + 2 * VECTOR_BYTES)).prefer(hints)
    } else {
        team_of(kernel, blocks)
    };
    let factor = |operand: Operand| if depth > 0 { operand } else { operand.stageable() };
    product.run_reaching(launcher, kernel, form, |[a, b, c]| {
        let (a, b) = (factor(a.in_blocks([height, depth])), factor(b.in_blocks([depth, width])));
        [a, b, c.in_blocks([height, width]).stageable()]
    })
}
