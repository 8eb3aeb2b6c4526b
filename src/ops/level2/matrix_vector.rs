//! A large matrix times one column. Tiles each read their part of the matrix once, and their sums are added in a tree
//! that depends on the sizes and the layout alone.

use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, VECTOR_BYTES};
use crate::ops::level3::{Form, Product, Structure};

const THREADS: usize = 128;
/// The blocks that one lane takes from a patch.
const MOST_STEPS: usize = 8;
/// The terms that one lane adds one after another.
const LONGEST_RUN: usize = 256;
/// A tile grows only while a problem has more lanes than this, which fill a large GPU.
const FEWEST_LANES: usize = 1 << 17;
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
    fn of_rectangle(shape: [usize; 2], along: usize, launcher: &Launcher) -> Self {
        let (side, limits) = (VECTOR_BYTES / launcher.real.size(), launcher.gpu.limits());
        let blocks = shape.map(|len| len.div_ceil(side).next_power_of_two());
        // Whole columns make few tiles, so each takes many lanes.
        let most = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let is_tall = along == 0 && blocks[0] >= 32 && blocks[1] >= 256;
        let threads = if is_tall { (4 * THREADS).min(1 << most.ilog2()) } else { THREADS };
        let usual = if along == 0 { 32 / side } else { (blocks[1] / MOST_STEPS).clamp(32, THREADS) };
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

    fn of_triangle(n: usize, along: usize, launcher: &Launcher) -> Self {
        let side = VECTOR_BYTES / launcher.real.size();
        if n <= SQUARE_TILE {
            Self::of_square(n)
        } else if along == 1 || n < 4 * SQUARE_TILE {
            Self::of_rectangle([n, n], along, launcher)
        } else {
            // Whole columns would give a few workgroups most of the work.
            Self { side, lanes: [32, 8], steps: [16 / side, 1], rounds: (n / 1024).clamp(1, 4) }
        }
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
    let (triangle, tile) = match form.a {
        Structure::Symmetric(uplo) => (Some(uplo), Tile::of_square(m)),
        Structure::Triangular(uplo, _) => (Some(uplo), Tile::of_triangle(m, along, launcher)),
        Structure::General | Structure::Diagonal => (None, Tile::of_rectangle(shape, along, launcher)),
    };
    let is_symmetric = matches!(form.a, Structure::Symmetric(_));
    let tiles = tile.count(shape, along);
    let kernel = Kernel::new("level2/gemv.wgsl", product.alpha.axes.len())
        .constant("side", tile.side)
        .constant("kept", if is_symmetric { vec![1 - along, along] } else { vec![1 - along] })
        .constant("triangle", triangle.map(|uplo| uplo.flipped_if(by_columns).word()))
        .constant("lanes", tile.lanes.to_vec())
        .constant("steps", tile.steps.to_vec())
        .constant("loops", tile.rounds > 1)
        .constant("interior", is_symmetric && m >= 8 * SQUARE_TILE)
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
    Product { a: partials, b: ones, ..product }.launch_as(launcher, &form.plain())
}
