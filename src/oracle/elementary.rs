//! Oracles for the elementary functions. Their error ratios are in units in the last place.

use super::{Class, Draw, Judge, Oracle};
use rand::{RngExt, seq::IndexedRandom};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, SQRT_2};

const ULPS: f64 = 4.0;

pub const ORACLES: &[Oracle] = &[
    oracle("sin", |judge| unary(judge, f64::sin)),
    oracle("cos", |judge| unary(judge, f64::cos)),
    oracle("exp", |judge| unary(judge, f64::exp)),
    oracle("log", |judge| unary(judge, f64::ln)),
    oracle("log1p", |judge| unary(judge, f64::ln_1p)),
    oracle("sinh", |judge| unary(judge, f64::sinh)),
    oracle("tanh", |judge| unary(judge, f64::tanh)),
    oracle("atan2", |judge| in_ulps(judge, judge.inputs.scalar("y").atan2(judge.inputs.scalar("x")))),
];

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A],
        reference: "the host's maths library",
        quick: &["inputs=moderate,any,edges,special batch=1000"],
        full: &["inputs=moderate,any,edges batch=100000"],
        structural: &["inputs=moderate"],
        bench: &["inputs=usual batch=4194304,67108864", "batch=67108864"],
        shape,
        ..Oracle::new(op, ULPS, judge)
    }
}

fn shape(draw: &mut Draw) {
    for name in ["x", "y"] {
        if draw.problem.get(name).is_some() {
            let size = size(draw);
            draw.problem[name][(0, 0)] = if draw.rng.random() { size } else { -size };
        }
    }
}

fn size(draw: &mut Draw) -> f64 {
    let (dtype, rng) = (draw.trial.call.dtype, &mut draw.rng);
    let (smallest, largest) = dtype.normal_range();
    let choices = match draw.trial.inputs() {
        "any" => vec![rng.random_range(1.0..2.0) * rng.random_range(smallest.log2()..largest.log2() - 1.0).exp2()],
        // Up to ten turns. The default kind also has angles that take the long reduction.
        "usual" => vec![rng.random_range(0.0..64.0)],
        "special" => vec![0.0, 1.0, smallest, largest, f64::INFINITY, f64::NAN],
        // Where a reduction cancels, a formula changes or the result leaves the range.
        "edges" => {
            let (near, far) = (f64::from(rng.random_range(1..170)), f64::from(rng.random_range(1..1 << 24)));
            let switches = [0.625, 1.0, 128.0, SQRT_2, FRAC_1_SQRT_2, SQRT_2 - 1.0, 1.0 - FRAC_1_SQRT_2];
            let ends = [largest.ln(), largest.ln() + LN_2, -smallest.ln()];
            let multiples = [near * FRAC_PI_2, near * FRAC_PI_2 / 2.0, far * FRAC_PI_2, near * LN_2 / 2.0];
            let nudge = 1.0 + f64::from(rng.random_range(-4..=4)) * dtype.epsilon() / 2.0;
            switches.into_iter().chain(ends).chain(multiples).map(|edge| edge * nudge).collect()
        }
        _ => [1e-3, 1.0, 2.0, 4.0, 20.0, 200.0].map(|most| rng.random_range(0.0..most)).into(),
    };
    *choices.choose(rng).expect("every kind has a choice")
}

fn unary(judge: &mut Judge, function: fn(f64) -> f64) {
    in_ulps(judge, function(judge.inputs.scalar("x")));
}

fn in_ulps(judge: &mut Judge, expected: f64) {
    let leading_bit = f64::from_bits(expected.to_bits() & f64::INFINITY.to_bits());
    judge.scalar("result", expected, leading_bit);
}
