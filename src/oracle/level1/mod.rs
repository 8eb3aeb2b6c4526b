//! Oracles for vectors and elementwise ops.

pub(super) mod elementwise;
pub(super) mod matrices;
pub(super) mod reductions;
pub(super) mod vectors;

use super::problem::{entries, map};
use super::{BLAS, Draw, Judge, Oracle};
use faer::Mat;
use glass::DType;
use rand::seq::IndexedRandom;

const LENGTHS: &str = "n=2,4,5,7,8,31,32,33,127,128,129,513,1023,1024,1025,2048,5000 storage=packed,padded,reversed";
const LONG: &str = "n=1048576,3000001 batch=1";
const PAST_A_BINDING: &str = "n=20001 batch=1,3 device=cramped storage=packed,reversed";
const SCALES: &str = "n=3,1000 scale=1e-3,1e3,mixed";

/// An op on vectors. `axpy` and `dot` take the launchers through many more lengths.
const fn on_vectors(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        reference: "its formula in f64",
        quick: &["n=0,64"],
        full: &["n=1,3,1030 storage=packed,reversed", "n=20001 batch=1 device=cramped", SCALES],
        structural: &["n=16"],
        // This runs as one long vector, and is far quicker to draw and judge.
        bench: &["n=4096 batch=16384"],
        shape: draw_kind,
        ..Oracle::new(op, BLAS, judge)
    }
}

/// `positive` entries do not cancel, so that a running sum's error would grow with n. `ties` are a few whole numbers, and
/// `special` adds NaN, the infinities and subnormals.
pub(super) fn draw_kind(draw: &mut Draw) {
    let subnormal = if draw.trial.call.dtype == DType::F32 { 1e-40 } else { 1e-310 };
    let few =
        [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, subnormal, -subnormal, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -f64::NAN];
    for param in draw.trial.arrays().filter(|param| param.rank() > 0) {
        let Some(drawn) = draw.problem.get(param.name) else { continue };
        let mut among = |few: &[f64]| Mat::from_fn(drawn.nrows(), drawn.ncols(), |_, _| *few.choose(draw.rng).unwrap());
        let shaped = match draw.trial.inputs() {
            "positive" => map(drawn, f64::abs),
            "ties" => among(&few[..6]),
            "special" => among(&few),
            _ => return,
        };
        draw.problem.set(param.name, shaped);
    }
}

/// `formula` of the named inputs, entry by entry. A scalar holds for every entry of the output `name`.
fn entrywise<const N: usize>(
    judge: &Judge,
    name: &str,
    inputs: [&str; N],
    formula: impl Fn([f64; N]) -> f64,
) -> Mat<f64> {
    let (inputs, (rows, columns)) = (inputs.map(|name| &judge.inputs[name]), judge.outputs[name].shape());
    Mat::from_fn(rows, columns, |i, j| formula(inputs.map(|input| input[(i % input.nrows(), j % input.ncols())])))
}

/// The output `name` is the sum of two `terms`, to within their rounding.
fn sum_of<const N: usize>(judge: &mut Judge, name: &str, inputs: [&str; N], terms: impl Fn([f64; N]) -> [f64; 2]) {
    let expected = entrywise(judge, name, inputs, |values| terms(values).iter().sum());
    let bound = entrywise(judge, name, inputs, |values| terms(values).map(f64::abs).iter().sum());
    judge.close(name, &judge.outputs[name], &expected, |i, j| bound[(i, j)]);
}

/// The output `name` is exactly `formula`, rounded once, and is NaN just where that is.
fn exactly<const N: usize>(judge: &mut Judge, name: &str, inputs: [&str; N], formula: impl Fn([f64; N]) -> f64) {
    let mut expected = entrywise(judge, name, inputs, |values| judge.trial.call.dtype.round(formula(values)));
    let mut got = judge.outputs[name].clone();
    for at in entries(&got).filter(|&at| judge.outputs[name][at].is_nan()) {
        if expected[at].is_nan() {
            (got[at], expected[at]) = (0.0, 0.0);
        }
    }
    judge.same(name, &got, &expected);
}

/// NumPy's maximum, which keeps NaN.
fn larger(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { a.max(b) }
}

fn smaller(a: f64, b: f64) -> f64 {
    -larger(-a, -b)
}
