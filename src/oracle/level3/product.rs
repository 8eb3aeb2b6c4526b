//! Draws and judges every op that is a sum of products.

use crate::oracle::problem::map;
use crate::oracle::{Draw, Judge};
use faer::Mat;

/// The most multiplications that are also checked by a triple loop.
const LONGEST_LOOP: usize = 1 << 15;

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
    let written = |entry: &dyn Fn(usize, usize) -> f64| {
        Mat::from_fn(got.nrows(), got.ncols(), |i, j| if trial.writes(param, (i, j)) { entry(i, j) } else { 0.0 })
    };
    let (mut expected, mut bound) = (kept.clone(), map(&kept, f64::abs));
    for (a, b) in products {
        expected += alpha * sliced_product(a, b);
        bound += alpha.abs() * (map(a, f64::abs) * map(b, f64::abs));
    }
    judge.close(output, got, &written(&|i, j| expected[(i, j)]), |i, j| bound[(i, j)]);
    if products.iter().all(|(a, b)| a.nrows() * a.ncols() * b.ncols() <= LONGEST_LOOP && trial.inputs() != "positive") {
        let terms = |i, j| products.iter().flat_map(move |(a, b)| (0..a.ncols()).map(move |l| a[(i, l)] * b[(l, j)]));
        let looped = written(&|i, j| alpha * terms(i, j).sum::<f64>() + kept[(i, j)]);
        judge.close(output, got, &looped, |i, j| bound[(i, j)]);
    }
    if trial.is("mirror", "true") {
        judge.equal(output, &got.transpose().to_owned());
    }
}

/// Halves long sums, so that the reference is as good in f64 as the result must be.
fn sliced_product(a: &Mat<f64>, b: &Mat<f64>) -> Mat<f64> {
    fn halve(a: faer::MatRef<f64>, b: faer::MatRef<f64>) -> Mat<f64> {
        if a.ncols() <= 256 {
            return a * b;
        }
        let ((left, right), (top, bottom)) = (a.split_at_col(a.ncols() / 2), b.split_at_row(a.ncols() / 2));
        halve(left, top) + halve(right, bottom)
    }
    halve(a.as_ref(), b.as_ref())
}
