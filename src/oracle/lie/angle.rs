//! Oracles for angles on the circle.

use super::group::column;
use super::{Class, Judge, Oracle, SOLVERS};
use crate::oracle::Draw;
use rand::{RngExt, seq::IndexedRandom};
use std::f64::consts::{PI, TAU};

pub const ORACLES: &[Oracle] = &[
    oracle("angle_wrap", |judge| {
        let x = judge.inputs.scalar("x");
        is_angle(judge, &[x], 1.0);
        if x.abs() < PI.min(judge.trial.call.dtype.round(PI)) {
            judge.equal("result", &judge.inputs["x"]);
        }
    }),
    oracle("angle_diff", |judge| {
        let difference = judge.inputs.scalar("a") - judge.inputs.scalar("b");
        is_angle(judge, &[difference], difference.abs());
    }),
    Oracle { bench: &["inputs=moderate t=0.3 batch=4194304,33554432"], ..oracle("angle_lerp", angle_lerp) },
    Oracle {
        classes: &[Class::A],
        reference: "the host's maths library",
        ..oracle("clamp_unit", |judge| judge.equal("result", &column(&[judge.inputs.scalar("x").clamp(-1.0, 1.0)])))
    },
];

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A, Class::B, Class::C],
        reference: "mpmath, and the host's sine and cosine",
        quick: &["inputs=moderate,edges,far batch=301"],
        full: &["inputs=moderate,edges,far batch=20001"],
        structural: &["inputs=edges"],
        bench: &["inputs=moderate batch=4194304,33554432"],
        shape,
        ..Oracle::new(op, SOLVERS, judge)
    }
}

fn shape(draw: &mut Draw) {
    for param in draw.trial.arrays().filter(|param| !param.is_written() && param.name != "t") {
        let rng = &mut *draw.rng;
        let sizes = match draw.trial.inputs() {
            "edges" => {
                let nudge = 1.0 + f64::from(rng.random_range(-2..=2)) * draw.trial.call.dtype.epsilon() / 2.0;
                [0.0, 1e-20, 1.0, PI, TAU, 128.0, PI * f64::from(rng.random_range(1..100))].map(|x| x * nudge).into()
            }
            "far" => vec![10f64.powf(rng.random_range(0.0..38.0))],
            _ => [1.0, 4.0, 30.0].map(|most| rng.random_range(0.0..most)).to_vec(),
        };
        let size = *sizes.choose(rng).unwrap_or(&0.0);
        draw.problem[param.name][(0, 0)] = if rng.random() { size } else { -size };
    }
}

/// The host's sine and cosine reduce any argument exactly.
fn wrapped(x: f64) -> f64 {
    x.sin().atan2(x.cos())
}

/// The result is in (−π, π], and is one of `angles` modulo 2π, in units of ε·max(1, `size`).
fn is_angle(judge: &mut Judge, angles: &[f64], size: f64) {
    let (got, pi) = (judge.outputs.scalar("result"), judge.trial.call.dtype.round(PI));
    let miss = angles.iter().map(|&angle| wrapped(got - wrapped(angle)).abs()).reduce(f64::min).unwrap_or(f64::NAN);
    judge.close("the turn from the right angle", &column(&[miss]), &column(&[0.0]), |_, _| size.max(1.0));
    judge.equal("result", &column(&[if got <= -pi { pi } else { got.min(pi) }]));
}

fn angle_lerp(judge: &mut Judge) {
    let [a, b, t] = ["a", "b", "t"].map(|name| judge.inputs.scalar(name));
    let (turn, size) = (wrapped(b - a), a.abs().max(b.abs()).max(1.0));
    // Opposite angles may be joined either way round.
    let is_opposite = PI - turn.abs() <= SOLVERS * judge.trial.call.dtype.epsilon() * size;
    let other = if is_opposite { turn - TAU.copysign(turn) } else { turn };
    is_angle(judge, &[a + t * turn, a + t * other], size);
}
