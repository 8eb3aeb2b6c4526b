//! Draws and judges every op that is a sum of products.

use crate::oracle::problem::{by_tiles, map};
use crate::oracle::{Draw, Judge};
use faer::{Accum, Mat, MatRef, linalg::matmul::matmul, unzip, zip};
use rand::RngExt;

/// The most multiplications that are also checked by a triple loop.
const LONGEST_LOOP: usize = 1 << 15;
/// The reference adds this many terms at a time.
const LONGEST_RUN: usize = 256;
/// Results with more entries than this have no long sums, and a copy for each level of the tree would be slow.
const LARGEST_TREE: usize = 1 << 22;

pub fn shape(draw: &mut Draw) {
    let names = Vec::from_iter(["A", "B", "x"].into_iter().filter(|name| draw.problem.get(name).is_some()));
    let (inputs, chosen) = (draw.trial.inputs(), draw.rng.random_range(0..names.len().max(1)));
    for (index, name) in names.into_iter().enumerate() {
        // Each row holds the terms of a sum, unless the call transposes the factor.
        let factor = draw.problem[name].as_mut();
        let mut rows = if name == "A" { factor } else { factor.transpose_mut() };
        let mut any_row = || draw.rng.random_range(0..rows.nrows());
        match inputs {
            // With no cancellation, a running sum's error would grow with its length.
            "positive" => zip!(rows).for_each(|unzip!(entry)| *entry = entry.abs()),
            "graded" => rows.row_iter_mut().for_each(|mut row| row *= 2f64.powi(draw.rng.random_range(-55..55))),
            // One entry dwarfs the rest of its row, but meets only zeros, so the small ones must keep their digits.
            "lopsided" => {
                let (row, last) = (any_row(), rows.ncols() - 1);
                rows.as_mut().col_mut(last).fill(0.0);
                if index == chosen {
                    // The lanes that count the small ones are then not those that report the count.
                    rows.as_mut().row_mut(row).subcols_mut(last / 2, last - last / 2).fill(0.0);
                    rows[(row, last)] = 2f64.powi(draw.rng.random_range(24..56));
                }
            }
            // The same in every row of both factors.
            "crossed" => {
                rows.as_mut().col_mut(index % 2).fill(2f64.powi(40));
                rows.as_mut().col_mut(1 - index % 2).fill(0.0);
            }
            // Half of the rows have no term in common with half of the other factor's, so those sums are exactly zero.
            "disjoint" => {
                for row in rows.row_iter_mut().step_by(2) {
                    row.iter_mut().skip(index % 2).step_by(2).for_each(|entry| *entry = 0.0);
                }
            }
            "non-finite" => {
                for (row, value) in [f64::NAN, f64::INFINITY].map(|value| (any_row(), value)) {
                    let column = draw.rng.random_range(0..rows.ncols());
                    rows[(row, column)] = value;
                }
            }
            _ => {}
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
        if trial.inputs() == "non-finite" {
            // NaN and the infinities must each be just that, so they become three numbers that no result reaches.
            let named = |matrix: &Mat<f64>| map(matrix, |x| if x.is_nan() { 1e200 } else { x.clamp(-1e100, 1e100) });
            let bound = map(&bound, |x| if x.is_finite() { x } else { 0.0 });
            judge.close(output, &named(got), &named(&reference), |i, j| bound[(i, j)]);
        } else {
            judge.close(output, got, &reference, |i, j| bound[(i, j)]);
        }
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
