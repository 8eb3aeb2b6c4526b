//! Oracles for softmax and arg-reductions.

use crate::oracle::problem::map;
use crate::oracle::{Class, Derivative, Differences, Draw, Judge, LONG_VECTOR, Oracle, level1::draw_kind};
use faer::Mat;
use rand::RngExt;

const NO_CANDIDATE: f64 = u32::MAX as f64;
const LENGTHS: &str = "n=1,2,7,33,129,1024,1025,5000 batch=9 storage=packed,reversed";
const PAST_A_BINDING: &str = "n=20001 batch=3 device=cramped";

pub const ORACLES: &[Oracle] = &[
    Oracle {
        classes: &[Class::A, Class::B, Class::C],
        derivative: Some(Derivative { cases: &["n=5 alpha=each"], judge: softmax_is_gradient }),
        ..weighing("softmax", softmax)
    },
    weighing("logsumexp", logsumexp),
    selection("argmax", |judge| best(judge, 1.0)),
    selection("argmin", |judge| best(judge, -1.0)),
    selection("argmax_pair", |judge| best(judge, 1.0)),
    selection("argmin_pair", |judge| best(judge, -1.0)),
];

const fn weighing(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A, Class::C],
        reference: "SciPy, and the formula",
        quick: &[
            "n=12 alpha=each inputs=random,ties,peaked,heavy",
            "n=3 alpha=each inputs=special batch=501",
            "n=7,16,17 staged=true",
            "n=4 alpha=each inputs=special batch=501",
            "n=1030 alpha=each inputs=random,ties,peaked,masked,all-masked,spoiled batch=9",
        ],
        full: &[LENGTHS, PAST_A_BINDING, "n=1100001 batch=2 inputs=random,peaked", "n=12 alpha=0,-2 scale=1e3,mixed"],
        structural: &["n=12 alpha=each", "n=45"],
        bench: &[LONG_VECTOR, "n/batch=4/4194304,16/4194304,100/524288,1024/65536"],
        shape,
        ..super::oracle(op, judge)
    }
}

const fn selection(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::C],
        reference: "a plain loop",
        quick: &["n=3 batch=501 inputs=special", "n=1030 batch=3 inputs=random,ties"],
        full: &[LENGTHS, PAST_A_BINDING, "n=1100001 batch=2 inputs=random,ties"],
        structural: &["n=12"],
        bench: &[LONG_VECTOR, "n=16 batch=4194304"],
        shape,
        ..super::oracle(op, judge)
    }
}

fn shape(draw: &mut Draw) {
    draw_kind(draw);
    let (n, weight) = (draw.trial.sizes["n"], draw.weight());
    let one = (draw.rng.random_range(0..n), 0);
    match draw.trial.inputs() {
        // The differences overflow, and the exponents do not.
        "heavy" => {
            let largest = draw.trial.call.dtype.normal_range().1;
            draw.alter(&["x"], |x| x * largest);
            draw.alter(&["alpha"], |alpha| alpha * if one.0 % 2 == 0 { 1e3 / largest } else { weight });
        }
        "peaked" => {
            draw.alter(&["alpha"], f64::signum);
            let away = -30.0 * draw.problem.scalar("alpha");
            draw.alter(&["x"], |x| x + away);
            draw.problem["x"][one] = 0.0;
        }
        "masked" => draw.alter(&["x"], |x| if x < 0.5 { f64::NEG_INFINITY } else { x }),
        "all-masked" => draw.alter(&["x"], |_| f64::NEG_INFINITY),
        "spoiled" => draw.problem["x"][one] = if draw.rng.random() { f64::NAN } else { f64::INFINITY },
        _ => {}
    }
    if draw.problem.get("indices").is_some() {
        let mut index = || if draw.rng.random_ratio(1, 4) { u32::MAX } else { draw.rng.random() };
        draw.problem["indices"] = Mat::from_fn(n, 1, |_, _| index().into());
    }
}

/// αx*, and every α(xᵢ − x*).
fn exponents(judge: &Judge) -> (f64, Mat<f64>) {
    let (x, alpha) = (&judge.inputs["x"], judge.inputs.scalar("alpha"));
    if alpha == 0.0 {
        return (0.0, Mat::zeros(x.nrows(), 1));
    }
    let top = x.col(0).iter().copied().fold(f64::NAN, if alpha > 0.0 { f64::max } else { f64::min });
    let exponent = |x: f64| if x == top { 0.0 } else { 2.0 * (alpha * (x / 2.0 - top / 2.0)) };
    (alpha * top, map(x, exponent))
}

fn softmax(judge: &mut Judge) {
    let (exponents, got) = (exponents(judge).1, &judge.outputs["y"]);
    let weights = map(&exponents, f64::exp);
    if weights.sum().is_nan() {
        let numbers = got.col(0).iter().filter(|y| !y.is_nan()).count();
        return judge.same("the count of numbers in y", &Mat::full(1, 1, numbers as f64), &Mat::zeros(1, 1));
    }
    let expected = &weights / weights.sum();
    // Rounding an exponent changes its weight in proportion.
    judge.close("y", got, &expected, |i, _| expected[(i, 0)] * (1.0 + exponents[(i, 0)].abs().min(1e3)));
}

fn logsumexp(judge: &mut Judge) {
    let (top, exponents) = exponents(judge);
    let first = exponents.col(0).iter().position(|&exponent| exponent == 0.0);
    let others =
        Mat::from_fn(exponents.nrows(), 1, |i, _| if Some(i) == first { 0.0 } else { exponents[(i, 0)].exp() });
    let log = others.sum().ln_1p();
    // Rounding the exponents changes a small sum in proportion to its logarithm.
    judge.scalar("result", top + log, top.abs() + log * (1.0 + log.ln().abs().min(1e3)));
}

fn softmax_is_gradient(judge: &mut Judge, differences: &Differences) {
    let slopes = differences.jacobian("logsumexp", "result", "x", judge.inputs).transpose().to_owned();
    judge.close_to_slopes("αy", &(judge.inputs.scalar("alpha") * &judge.outputs["y"]), &slopes, 1.0);
}

fn best(judge: &mut Judge, sign: f64) {
    let indices = judge.inputs.get("indices");
    let keys = &judge.inputs[if indices.is_some() { "keys" } else { "x" }];
    let pairs = (0..keys.nrows()).map(|i| (keys[(i, 0)], indices.map_or(i as f64, |indices| indices[(i, 0)])));
    let beats = |a: (f64, f64), b: (f64, f64)| sign * a.0 > sign * b.0 || (a.0 == b.0 && a.1 < b.1);
    let (value, index) = pairs
        .filter(|(key, index)| !key.is_nan() && *index != NO_CANDIDATE)
        .reduce(|best, next| if beats(next, best) { next } else { best })
        .unwrap_or((f64::NAN, if indices.is_some() { NO_CANDIDATE } else { 0.0 }));
    judge.equal("result", &Mat::full(1, 1, index));
    if indices.is_none() {
        judge.scalar("value", value, 0.0);
    }
}
