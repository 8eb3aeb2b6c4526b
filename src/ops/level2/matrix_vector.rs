//! A large matrix times one column. Tiles each read their part of the matrix once, and their sums are added in a tree
//! that depends on the sizes and the layout alone.

use crate::gpu::View;
use crate::kernels::{Kernel, Launcher};
use crate::ops::level3::{Form, Product, Structure};
use crate::{Result, Uplo};

const THREADS: usize = 128;
/// The lanes that read one stretch of a row together.
const WIDEST: usize = 32;
/// The 4×4 blocks that one lane takes.
const MOST_STEPS: usize = 8;

/// How a workgroup covers its tile: the lanes down and across, and the blocks that each takes in either direction.
struct Tile {
    block: usize,
    lanes: [usize; 2],
    steps: [usize; 2],
}

impl Tile {
    /// For sums along the axis `along` of a matrix that is contiguous along its rows.
    fn of_rectangle(shape: [usize; 2], along: usize) -> Self {
        let blocks = shape.map(|len| len.div_ceil(4).next_power_of_two());
        let across = blocks[1].min(WIDEST.max(THREADS / blocks[0]));
        let (lanes, mut steps) = ([blocks[0].min(THREADS / across), across], [1, 1]);
        steps[along] = (blocks[along] / lanes[along]).min(MOST_STEPS);
        Self { block: 4, lanes, steps }
    }

    fn of_triangle(n: usize) -> Self {
        Self { block: 4, lanes: [8, 16], steps: if n <= 64 { [2, 1] } else { [4, 2] } }
    }

    fn side(&self, axis: usize) -> usize {
        self.block * self.lanes[axis] * self.steps[axis]
    }
}

/// C may be B if A is triangular.
pub(in crate::ops) fn launch(product: Product, launcher: &mut Launcher, form: &Form) -> Result<()> {
    let [m, _, k] = product.sizes();
    let distance = |axis| {
        Some(product.a.axis(axis)).filter(|axis| axis.len > 1).map_or(usize::MAX, |axis| axis.stride.unsigned_abs())
    };
    let by_columns = distance(-2) < distance(-1);
    let (shape, along) = if by_columns { ([k, m], 0) } else { ([m, k], 1) };
    let triangle = match form.a {
        Structure::Symmetric(uplo) | Structure::Triangular(uplo, _) => Some(uplo.flipped_if(by_columns)),
        Structure::General | Structure::Diagonal => None,
    };
    let summed = match form.a {
        Structure::Symmetric(_) => vec!["rows", "columns"],
        _ => vec![["columns", "rows"][along]],
    };
    let tile = if triangle.is_some() { Tile::of_triangle(m) } else { Tile::of_rectangle(shape, along) };
    let lab = launcher.hints.lab.unwrap_or(0);
    let digit = |place: u32| 1 << (lab / 10usize.pow(place) % 10);
    let tile = if lab >= 10000 && m.min(k) >= 1024 {
        Tile { block: lab / 10000 % 10, lanes: [digit(3), digit(2)], steps: [digit(1), digit(0)] }
    } else {
        tile
    };
    let tiles = [0, 1].map(|axis| shape[axis].div_ceil(tile.side(axis)));
    let groups = if triangle.is_some() { tiles[0] * (tiles[0] + 1) / 2 } else { tiles[0] * tiles[1] };
    let kernel = Kernel::new("level2/gemv.wgsl", product.alpha.axes.len())
        .constant("side", tile.block)
        .constant("summed", summed)
        .constant("triangle", triangle.map(Uplo::word))
        .constant("lanes", tile.lanes.to_vec())
        .constant("steps", tile.steps.to_vec())
        .size("rows", shape[0])
        .size("columns", shape[1])
        .groups(groups, tile.lanes[0] * tile.lanes[1]);
    let stored = Product { a: product.a.clone().transposed_if(by_columns), ..product.clone() };
    let form = Form { a: form.a, ..form.plain() };
    if tiles[along] == 1 {
        return stored.run(launcher, kernel, &form, false);
    }

    // A triangle leaves some sums as the zeros that they start as. A single row is padded, so that no axis of it looks contiguous.
    let shaped = |shape: [usize; 2]| [product.alpha.shape(), shape.to_vec()].concat();
    let partials =
        launcher.gpu.allocate(launcher.real, &shaped([tiles[along], m.max(2)]))?.slice(-1, 0..m).swap(-2, -1);
    let (one, zero) = (product.scalar(1.0), product.scalar(0.0));
    Product { alpha: one, beta: zero, c: partials.clone(), ..stored }.run(launcher, kernel, &form, false)?;
    if lab >= 100000 {
        return Ok(());
    }
    let ones = View::filled(1.0, launcher.real, &shaped([tiles[along], 1]));
    Product { a: partials, b: ones, ..product }.launch_as(launcher, &form.plain())
}
