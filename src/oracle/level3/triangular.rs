//! Draws and judges triangular solves.

use super::product::operated;
use crate::oracle::problem::{by_tiles, map};
use crate::oracle::{Draw, Judge, Problem};
use faer::Mat;
use glass::DType;
use rand::RngExt;

/// The rows of `inputs=random` are diagonally dominant, which bounds the condition number by this.
const CONDITION: f64 = 6.0;

fn largest(dtype: DType) -> f64 {
    if dtype == DType::F32 { f32::MAX.into() } else { f64::MAX }
}

pub fn shape(draw: &mut Draw) {
    let (inputs, largest) = (draw.trial.inputs(), largest(draw.trial.call.dtype));
    let a = &mut draw.problem["A"];
    let n = a.nrows();
    for (i, j) in by_tiles(a.shape()) {
        a[(i, j)] = if i == j { a[(i, j)] + a[(i, j)].signum() } else { 0.5 * a[(i, j)] / n as f64 };
    }
    let [first, second] = [(); 2].map(|()| draw.rng.random_range(0..n.max(1)));
    match inputs {
        "singular" => [first, second].into_iter().for_each(|k| a[(k, k)] = 0.0),
        "ill-conditioned" => [first, second].into_iter().for_each(|k| a[(k, k)] *= 1e-4),
        "uneven" => (first % 2..n).step_by(2).for_each(|k| a[(k, k)] *= 64.0),
        "overflowing" | "overflowing-once" => a[(first, first)] = 100.0 / largest,
        "largest" => a[(first, first)] = 0.9 * largest,
        _ => {}
    }
    let rhs = if draw.problem.get("B").is_some() { "B" } else { "x" };
    if ["overflowing", "largest"].contains(&inputs) {
        draw.problem[rhs] = map(&draw.problem[rhs], |entry| 1e10 * (entry + 2.0));
    }
    // The other columns stay finite, so they cannot raise the flag in this one's place.
    if inputs == "overflowing-once" {
        let b = &mut draw.problem[rhs];
        let column = draw.rng.random_range(0..b.ncols());
        *b = Mat::from_fn(n, b.ncols(), |_, j| if j == column { 1e10 } else { 0.0 });
    }
}

pub fn make_singular(problem: &mut Problem) {
    problem["A"].diagonal_mut().fill(0.0);
}

/// Judges `info` and the solution that has replaced `rhs`.
pub fn solve(judge: &mut Judge, trans: &str, rhs: &str) {
    let trial = judge.trial;
    let on_right = trial.is("side", "right");
    let from_left = |matrix: &Mat<f64>| if on_right { matrix.transpose().to_owned() } else { matrix.clone() };
    let alpha = judge.inputs.get("alpha").map_or(1.0, |alpha| alpha[(0, 0)]);
    let (a, b, x) = (
        from_left(&operated(judge, "A", trans)),
        alpha * from_left(&judge.inputs[rhs]),
        from_left(&judge.outputs[rhs]),
    );
    let n = a.nrows();
    if alpha == 0.0 || b.ncols() == 0 {
        judge.info(0);
        return judge.equal(rhs, &from_left(&b));
    }
    if let Some(k) = (0..n).find(|&k| a[(k, k)] == 0.0) {
        return judge.info(k + 1);
    }
    if trial.inputs().starts_with("overflowing") {
        return judge.info(n + 1);
    }
    judge.info(0);
    // Substitution is backward stable entry by entry. Its n roundings per entry add up like a random walk.
    let growth = (n as f64).sqrt();
    let bound = map(&a, f64::abs) * map(&x, f64::abs);
    judge.close("AX", &(&a * &x), &b, |i, j| growth * bound[(i, j)]);
    if trial.inputs() == "random" {
        let mut expected = b;
        if trial.is("uplo", "upper") ^ trial.is(trans, "transpose") ^ on_right {
            a.solve_upper_triangular_in_place(&mut expected);
        } else {
            a.solve_lower_triangular_in_place(&mut expected);
        }
        let norms: Vec<f64> = expected.col_iter().map(|column| column.norm_max()).collect();
        judge.close("X", &x, &expected, |_, j| CONDITION * norms[j]);
    }
}
