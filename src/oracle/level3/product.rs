//! Draws and judges every op that is a sum of products.

use crate::oracle::problem::{by_tiles, map};
use crate::oracle::{Draw, Judge};
use faer::{Accum, Mat, MatRef, linalg::matmul::matmul};

/// The most multiplications that are also checked by a triple loop.
const LONGEST_LOOP: usize = 1 << 15;
/// The reference adds this many terms at a time.
const LONGEST_RUN: usize = 256;
/// Results with more entries than this have no long sums, and a copy for each level of the tree would be slow.
const LARGEST_TREE: usize = 1 << 22;

/// With no cancellation, a running sum's error would grow with its length.
pub fn shape(draw: &mut Draw) {
    for name in ["A", "B", "x"].into_iter().filter(|_| draw.trial.inputs() == "positive") {
        if let Some(matrix) = draw.problem.get(name) {
            draw.problem[name] = map(matrix, f64::abs);
        }
    }
}

/// The input `name`, transposed if the flag `trans` says so.
pub fn operated(judge: &Judge, name: &str, trans: &str) -> Mat<f64> {
    let matrix = &judge.inputs[name];
    if judge.trial.is(trans, "transpose") { matrix.transpose().to_owned() } else { matrix.clone() }
}

/// Judges `output` ← α·Σ products + β·`output`, where an op without β has 0.
pub fn blend(judge: &mut Judge, output: &str, products: &[(Mat<f64>, Mat<f64>)]) {
    let beta = judge.inputs.get("beta").map_or(0.0, |beta| beta[(0, 0)]);
    let (rows, columns) = judge.outputs[output].shape();
    let kept = judge.inputs.get(output).map_or(Mat::zeros(rows, columns), |old| beta * old);
    add(judge, output, products, kept);
}

/// Judges `output` ← α·Σ products + `kept`, where an op without α has 1.
pub fn add(judge: &mut Judge, output: &str, products: &[(Mat<f64>, Mat<f64>)], kept: Mat<f64>) {
    let (trial, got) = (judge.trial, &judge.outputs[output]);
    let alpha = judge.inputs.get("alpha").map_or(1.0, |alpha| alpha[(0, 0)]);
    let param = &trial.call.op.params[trial.call.op.position(output).expect("the op has this output")];
    let region = trial.written(param);
    let is_short = |(a, b): &(Mat<f64>, Mat<f64>)| a.nrows() * a.ncols() * b.ncols() <= LONGEST_LOOP;
    let looped = (products.iter().all(is_short) && trial.inputs() != "positive").then(|| {
        let terms = |i, j| products.iter().flat_map(move |(a, b)| (0..a.ncols()).map(move |l| a[(i, l)] * b[(l, j)]));
        Mat::from_fn(got.nrows(), got.ncols(), |i, j| alpha * terms(i, j).sum::<f64>() + kept[(i, j)])
    });
    let (mut bound, mut expected) = (map(&kept, f64::abs), kept);
    for (a, b) in products {
        add_product(&mut expected, alpha, a.as_ref(), b.as_ref());
        let (a, b) = (map(a, f64::abs), map(b, f64::abs));
        matmul(&mut bound, Accum::Add, a, b, alpha.abs(), faer::get_global_parallelism());
    }
    for mut reference in [expected].into_iter().chain(looped) {
        by_tiles(got.shape()).filter(|&at| !region.contains(at)).for_each(|at| reference[at] = 0.0);
        judge.close(output, got, &reference, |i, j| bound[(i, j)]);
    }
    if trial.is("mirror", "true") {
        judge.equal(output, &got.transpose().to_owned());
    }
}

/// Halves long sums, so that the reference is as good in f64 as the result must be.
fn add_product(sum: &mut Mat<f64>, alpha: f64, a: MatRef<f64>, b: MatRef<f64>) {
    if a.ncols() <= LONGEST_RUN {
        return matmul(sum, Accum::Add, a, b, alpha, faer::get_global_parallelism());
    }
    let ((left, right), (top, bottom)) = (a.split_at_col(a.ncols() / 2), b.split_at_row(a.ncols() / 2));
    add_product(sum, alpha, left, top);
    if sum.nrows() * sum.ncols() > LARGEST_TREE {
        return add_product(sum, alpha, right, bottom);
    }
    let mut second = Mat::zeros(sum.nrows(), sum.ncols());
    add_product(&mut second, alpha, right, bottom);
    *sum += second;
}
