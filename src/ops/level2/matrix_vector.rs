//! A large matrix times one column. Tiles each read their part of the matrix once, and their sums are added in a tree
//! that depends on the sizes and the layout alone.

use crate::gpu::{DType, View};
use crate::kernels::{Kernel, Launcher, VECTOR_BYTES};
use crate::ops::level3::{Form, Product, Structure};
use crate::{Result, Uplo};

const THREADS: usize = 128;
/// The blocks that one lane takes from a patch.
const MOST_STEPS: usize = 8;
/// The terms that one lane adds one after another.
const LONGEST_RUN: usize = 256;
/// A tile grows only while a problem has more lanes than this, which fill a large GPU.
const FEWEST_LANES: usize = 1 << 16;
/// Up to this order, a triangular matrix is one tile, and so is multiplied in place.
const SQUARE_TILE: usize = 128;

/// How a workgroup covers its tile. `shaders/level2/gemv.wgsl` explains the fields.
struct Tile {
    side: usize,
    lanes: [usize; 2],
    steps: [usize; 2],
    rounds: usize,
}

impl Tile {
    /// For sums along the axis `along` of a matrix that is contiguous along its rows.
    fn of_rectangle(shape: [usize; 2], along: usize, real: DType) -> Self {
        let side = VECTOR_BYTES / real.size();
        let blocks = shape.map(|len| len.div_ceil(side).next_power_of_two());
        let threads = if along == 0 && blocks[0] >= 32 && blocks[1] >= 256 { 2 * THREADS } else { THREADS };
        let usual = if along == 0 { 8 } else { (blocks[1] / MOST_STEPS).clamp(32, THREADS) };
        let across = blocks[1].min(usual.max(threads / blocks[0]));
        let (lanes, mut steps) = ([blocks[0].min(threads / across), across], [1, 1]);
        steps[along] = (blocks[along] / lanes[along]).min(MOST_STEPS);
        let mut tile = Self { side, lanes, steps, rounds: 1 };
        let is_plenty = |[down, across]: [usize; 2]| down * across * threads >= 2 * FEWEST_LANES;
        while tile.count(shape, along)[along] > 1
            && is_plenty(tile.count(shape, along))
            && side * steps[along] * tile.rounds < LONGEST_RUN
        {
            tile.rounds *= 2;
        }
        tile
    }

    fn of_square(n: usize) -> Self {
        Self { side: 4, lanes: [8, 16], steps: if n <= SQUARE_TILE / 2 { [2, 1] } else { [4, 2] }, rounds: 1 }
    }

    /// The tiles down and across.
    fn count(&self, shape: [usize; 2], along: usize) -> [usize; 2] {
        let rounds = |axis| if axis == along { self.rounds } else { 1 };
        [0, 1].map(|axis| shape[axis].div_ceil(self.side * self.lanes[axis] * self.steps[axis] * rounds(axis)))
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
    let (triangle, kept, tile) = match form.a {
        Structure::Symmetric(uplo) => (Some(uplo), vec![1 - along, along], Tile::of_square(m)),
        Structure::Triangular(uplo, _) if m <= SQUARE_TILE => (Some(uplo), vec![1 - along], Tile::of_square(m)),
        Structure::Triangular(uplo, _) => {
            (Some(uplo), vec![1 - along], Tile::of_rectangle(shape, along, launcher.real))
        }
        Structure::General | Structure::Diagonal => {
            (None, vec![1 - along], Tile::of_rectangle(shape, along, launcher.real))
        }
    };
    let lab = launcher.hints.lab.unwrap_or(0);
    let is_main = product.b.buffer().is_some();
    let code = if is_main { lab } else { launcher.hints.block.unwrap_or(0) };
    let digit = |place: u32| 1 << (code / 10usize.pow(place) % 10);
    let tile = if code >= 20000 && m.max(k) >= 1024 {
        let rounds = launcher.hints.tile.filter(|_| is_main).unwrap_or(1);
        Tile { side: code / 10000 % 10, lanes: [digit(3), digit(2)], steps: [digit(1), digit(0)], rounds }
    } else {
        tile
    };
    let tiles = tile.count(shape, along);
    let kernel = Kernel::new("level2/gemv.wgsl", product.alpha.axes.len())
        .constant("side", tile.side)
        .constant("kept", kept)
        .constant("triangle", triangle.map(|uplo: Uplo| uplo.flipped_if(by_columns).word()))
        .constant("lanes", tile.lanes.to_vec())
        .constant("steps", tile.steps.to_vec())
        .constant("loops", tile.rounds > 1)
        .constant("interior", is_main && launcher.hints.staged == Some(true))
        .size("rows", shape[0])
        .size("columns", shape[1])
        .size("rounds", tile.rounds)
        .size("tiles_across", tiles[1])
        .groups(tiles[0] * tiles[1], tile.lanes[0] * tile.lanes[1]);
    let stored = Product { a: product.a.clone().transposed_if(by_columns), ..product.clone() };
    let overwrites_b = matches!(form.a, Structure::Triangular(..)) && tiles != [1, 1];
    let form = Form { a: form.a, ..form.plain() };
    if tiles[along] == 1 && !overwrites_b {
        return stored.run(launcher, kernel, &form, false);
    }

    // A triangle leaves some sums as the zeros that they start as. A single row is padded, so that no axis of it looks contiguous.
    let shaped = |shape: [usize; 2]| [product.alpha.shape(), shape.to_vec()].concat();
    let partials =
        launcher.gpu.allocate(launcher.real, &shaped([tiles[along], m.max(2)]))?.slice(-1, 0..m).swap(-2, -1);
    let (one, zero) = (product.scalar(1.0), product.scalar(0.0));
    Product { alpha: one, beta: zero, c: partials.clone(), ..stored }.run(launcher, kernel, &form, false)?;
    let ones = View::filled(1.0, launcher.real, &shaped([tiles[along], 1]));
    if lab / 100000 == 1 {
        return Ok(());
    }
    Product { a: partials, b: ones, ..product }.launch_as(launcher, &form.plain())
}
