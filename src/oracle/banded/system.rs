//! Draws block-tridiagonal systems, and assembles them as dense matrices.

use crate::oracle::problem::{block, entries, stacked};
use crate::oracle::{Draw, Problem};
use faer::{Mat, Side};
use rand::RngExt;

/// A bound on the condition number of the systems that `inputs=random` gives.
pub const CONDITION: f64 = 40.0;

/// The blocks (Eₖ, Fₖ) of a Cholesky factor.
pub fn factors(draw: &mut Draw) -> (Vec<Mat<f64>>, Vec<Mat<f64>>) {
    let (blocks, d) = (draw.trial.sizes["K"], draw.trial.sizes["d"]);
    let spread: f64 = if draw.trial.inputs() == "ill-conditioned" { 1e-5 } else { 0.1 };
    let mut pair = || {
        let root = draw.with_spectrum(d, |position| spread.powf(position)).llt(Side::Lower).unwrap().L().to_owned();
        (&root * draw.random(d, d) * (0.3 / (d as f64).sqrt()), root)
    };
    (0..blocks).map(|_| pair()).unzip()
}

/// Sets L, D and, if the op has it, R to a symmetric system. The blocks that no op uses stay random.
pub fn draw(draw: &mut Draw) {
    let (e, f) = factors(draw);
    let (blocks, d) = (draw.trial.sizes["K"], draw.trial.sizes["d"]);
    let left = |k: usize| if k == 0 { e[0].clone() } else { &e[k] * f[k - 1].transpose() };
    let main = |k: usize| &f[k] * f[k].transpose() + f64::from(k > 0) * &e[k] * e[k].transpose();
    draw.problem["L"] = stacked((0..blocks).map(left), d);
    draw.problem["D"] = stacked((0..blocks).map(main), d);
    if draw.problem.get("R").is_some() {
        draw.problem["R"] = stacked((0..blocks).map(|k| left((k + 1) % blocks).transpose().to_owned()), d);
    }
    let row = draw.rng.random_range(0..(blocks * d).max(1));
    match draw.trial.inputs() {
        "indefinite" => draw.problem["D"][(row, row % d)] *= -1.0,
        // The first block of L is not used, but must be finite.
        "infinite-corner" => draw.problem["L"][(row % d, 0)] = f64::INFINITY,
        "zero-diagonal" => draw.problem["D"][(row, row % d)] = 0.0,
        _ => {}
    }
}

/// The matrix with these stacks of blocks left of, on and right of its diagonal.
pub fn dense(left: Option<&Mat<f64>>, main: &Mat<f64>, right: Option<&Mat<f64>>) -> Mat<f64> {
    let (n, d) = main.shape();
    Mat::from_fn(n, n, |i, j| {
        let slot = [left, Some(main), right].get((j / d + 1).wrapping_sub(i / d)).copied().flatten();
        slot.map_or(0.0, |blocks| blocks[(i, j % d)])
    })
}

pub fn dense_of(problem: &Problem) -> Mat<f64> {
    dense(problem.get("L"), &problem["D"], problem.get("R"))
}

/// A stack of square blocks, each changed by `change`.
pub fn each_block(blocks: &Mat<f64>, change: impl Fn(Mat<f64>) -> Mat<f64>) -> Mat<f64> {
    let (n, d) = blocks.shape();
    stacked((0..n / d.max(1)).map(|k| change(block(blocks, k, d))), d)
}

/// A vector of K blocks as one column.
pub fn column(vector: &Mat<f64>) -> Mat<f64> {
    let values: Vec<f64> = entries(vector).map(|at| vector[at]).collect();
    Mat::from_fn(values.len(), 1, |i, _| values[i])
}
