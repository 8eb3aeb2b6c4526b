//! The hard matrices of LAPACK's tests, and the checks that the family shares.

use crate::oracle::problem::{entries, map};
use crate::oracle::{Draw, Judge};
use faer::Mat;
use faer::linalg::solvers::DenseSolveCore;
use rand::RngExt;

pub const SIZES: &str = "n=2,3,4,5,6,7,8,9,12,13,16,17,21,31,32,33,48,64";
pub const FEWER_SIZES: &str = "n=2,4,7,8,12,16,17,32,33,64";
pub const HARD: &str = "n=3,13,32 inputs=ill-conditioned,clustered,graded,zero-diagonal,zero-pivot,zero-column,rank-deficient,diagonal,signs,huge,tiny";
pub const SCALES: &str = "n=8 scale=1e-3,1e3,mixed";
pub const LARGE_LAYOUTS: &str = "n=32 storage=padded,aligned,column-major";
pub const BLOCKED: &str = "n=96,97,100,256,512 batch=2";
pub const BLOCKED_HARD: &str = "n=100 batch=3 inputs=ill-conditioned,zero-diagonal,zero-column,huge,tiny";
pub const BLOCKED_LAYOUTS: &str = "n=100 batch=6 active=given storage=padded,column-major,reversed,nested";
pub const BLOCKED_BENCH: &str = "n/batch=128/2048,256/512,512/128";

/// A matrix of the kind that the setup's `inputs` names.
pub fn matrix(draw: &mut Draw, m: usize, n: usize, symmetric: bool) -> Mat<f64> {
    let (kind, dtype, rank) = (draw.trial.inputs(), draw.trial.call.dtype, m.min(n));
    let mut with_values = |value: fn(f64) -> f64| {
        let left = draw.orthogonal(m);
        let right = if symmetric { left.clone() } else { draw.orthogonal(n) };
        let signed =
            |j: usize| value(j as f64 / (rank.max(2) - 1) as f64) * if j.is_multiple_of(2) { 1.0 } else { -1.0 };
        Mat::from_fn(m, rank, |i, j| left[(i, j)] * signed(j)) * right.subcols(0, rank).transpose()
    };
    let mut a = match kind {
        "ill-conditioned" => with_values(|position| 1e-6f64.powf(position)),
        "clustered" => with_values(|position| if position < 0.5 { 1.0 } else { 1e-3 }),
        "rank-deficient" => with_values(|position| f64::from(position < 0.5)),
        "huge" | "tiny" => with_values(|position| 10f64.powf(-position)),
        _ => draw.random(m, n),
    };
    let (k, tiny) = (draw.rng.random_range(0..rank.max(1)), dtype.normal_range().0 / dtype.epsilon());
    for (i, j) in entries(&a) {
        let entry = a[(i, j)];
        a[(i, j)] = match kind {
            "graded" => entry * 1e-4f64.powf((i + j) as f64 / m.max(n) as f64),
            "zero-diagonal" if i == j => 0.0,
            "zero-pivot" if i + j == 0 => 0.0,
            "zero-column" if if m < n { i == k } else { j == k || (symmetric && i == k) } => 0.0,
            "nan" if (i, j) == (0, k) => f64::NAN,
            "infinite" if (i, j) == (0, k) => f64::INFINITY,
            "diagonal" if i != j => 0.0,
            "dominant" if i == j => (n as f64 + entry.abs()).copysign(entry),
            "signs" => entry.signum(),
            "near-ties" if j == 0 => entry.signum() + 32.0 * dtype.epsilon() * entry,
            "huge" => entry / tiny,
            "tiny" => entry * 1e3 * tiny,
            // Every pivot is a normal number, but the inverse overflows.
            "overflowing" if i >= j => f64::from(i == j) * tiny,
            _ => entry,
        };
    }
    a
}

/// Draws the square matrix A, and what else the setup gives.
pub fn square(draw: &mut Draw) {
    let n = draw.trial.sizes["n"];
    draw.problem["A"] = matrix(draw, n, n, false);
    options(draw);
}

/// Masks out some problems, and gives each an order with NaN beyond it. The order n + 1 is out of range.
pub fn options(draw: &mut Draw) {
    if draw.problem.get("active").is_some() {
        draw.problem["active"].fill(f64::from(draw.rng.random_bool(0.6)));
    }
    if draw.problem.get("orders").is_some() {
        let order = draw.rng.random_range(0..draw.trial.sizes["n"] + 2);
        draw.problem["orders"].fill(order as f64);
        let a = &mut draw.problem["A"];
        entries(a).filter(|&(i, j)| i.max(j) >= order).for_each(|at| a[at] = f64::NAN);
    }
}

/// Whether the kind of input may be singular to working precision without a zero column.
pub fn may_be_singular(judge: &Judge) -> bool {
    ["rank-deficient", "signs"].contains(&judge.trial.inputs())
}

/// The `info` of a matrix whose only defect may be a column of zeros.
pub fn first_zero_column(a: &Mat<f64>) -> usize {
    a.col_iter().position(|column| column.norm_max() == 0.0).map_or(0, |j| j + 1)
}

/// Judges `info` of a matrix whose only certain defects are columns of zeros, and returns whether it reports success.
pub fn succeeded(judge: &mut Judge, a: &Mat<f64>) -> bool {
    if !may_be_singular(judge) {
        judge.info(first_zero_column(a));
    }
    judge.outputs.scalar("info") == 0.0
}

pub fn all_nan(matrix: &Mat<f64>) -> bool {
    entries(matrix).all(|at| matrix[at].is_nan())
}

pub fn absolute(matrix: &Mat<f64>) -> Mat<f64> {
    map(matrix, f64::abs)
}

/// The first `rows` rows of the upper triangle.
pub fn upper(matrix: &Mat<f64>, rows: usize) -> Mat<f64> {
    Mat::from_fn(rows, matrix.ncols(), |i, j| if i <= j { matrix[(i, j)] } else { 0.0 })
}

pub fn unit_lower(matrix: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| if i > j { matrix[(i, j)] } else { f64::from(i == j) })
}

/// The matrix of the operand A, transposed if it lies in the upper triangle.
pub fn as_lower(judge: &Judge, matrix: &Mat<f64>) -> Mat<f64> {
    if judge.trial.is("uplo", "upper") { matrix.transpose().to_owned() } else { matrix.clone() }
}

/// The permutation matrix that makes these exchanges of rows in turn.
pub fn permutation(n: usize, exchanges: impl IntoIterator<Item = (usize, usize)>) -> Mat<f64> {
    let mut sources: Vec<usize> = (0..n).collect();
    exchanges.into_iter().for_each(|(one, other)| sources.swap(one, other));
    Mat::from_fn(n, n, |i, j| f64::from(sources[i] == j))
}

/// faer's inverse, and the condition number in the 1-norm.
pub fn inverse(a: &Mat<f64>) -> (Mat<f64>, f64) {
    let inverse = a.partial_piv_lu().inverse();
    let condition = one_norm(a) * one_norm(&inverse);
    (inverse, condition)
}

pub fn one_norm(matrix: &Mat<f64>) -> f64 {
    matrix.col_iter().map(|column| column.norm_l1()).fold(0.0, f64::max)
}

/// Judges `x` as the solution of AX = B. `size` is the largest entry of A, or of its factors' |L||U|.
pub fn solution(judge: &mut Judge, a: &Mat<f64>, size: f64, x: &Mat<f64>) {
    let (b, n) = (&judge.inputs["B"], a.nrows() as f64);
    let x_norms: Vec<f64> = x.col_iter().map(|column| column.norm_max()).collect();
    judge.close("AX", &(a * x), b, |_, j| n * size * x_norms[j]);
    if judge.trial.inputs() == "random" {
        let (inverse, condition) = inverse(a);
        let growth = size / a.norm_max();
        judge.close("X", x, &(inverse * b), |_, j| growth * condition * x_norms[j]);
    }
}

/// Judges a solve that must have refused its factors with `info`.
pub fn refusal(judge: &mut Judge, info: f64) {
    judge.equal("info", &Mat::full(1, 1, info));
    judge.equal("B", &judge.inputs["B"]);
}

/// With `inputs=bad-pivots`, puts one of `values` somewhere in every other problem's pivots.
pub fn spoil_pivots(draw: &mut Draw, values: &[f64]) {
    if draw.trial.inputs() == "bad-pivots" && draw.rng.random() {
        let at = draw.rng.random_range(0..draw.problem["piv"].nrows());
        draw.problem["piv"][(at, 0)] = values[draw.rng.random_range(0..values.len())];
    }
}
