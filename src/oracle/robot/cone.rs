//! Oracles for the second-order cone.

use super::{Wide, dot, unit_of, wide, wide_entries};
use crate::oracle::{Class, Derivative, Differences, Draw, Judge, Oracle};
use faer::Mat;
use rand::{RngExt, seq::IndexedRandom};

const KINDS: &str = "m=3 inputs=random,boundary,heavy,light";

pub const ORACLES: &[Oracle] = &[
    oracle("soc_tail_norm", tail_norm),
    oracle("soc_violation", violation),
    Oracle {
        classes: &[Class::B, Class::C],
        quick: &[
            "m=1,7",
            KINDS,
            // In place, a turn at the stage that stores too much spoils the inputs of the next workgroup.
            "m=16 storage=aliased staged=true threads=65,128 batch=301",
        ],
        derivative: Some(Derivative { cases: &["m=3,7 inputs=smooth"], judge: projection_is_gradient }),
        ..oracle("soc_project", projection)
    },
    Oracle {
        classes: &[Class::A, Class::C],
        reference: "mpmath, and the formula in 106 bits",
        quick: &["m=1,7", "m=3 inputs=random,boundary,settled,remote,heavy,light"],
        full: &["m=2,4,16,33,256 inputs=random,settled,remote"],
        bench: &["m=3,4 batch=4194304"],
        ..oracle("al_soc_value", lagrangian)
    },
];

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        reference: "the formula in 106 bits",
        quick: &["m=1,7", KINDS],
        full: &["m=2,4,16,33,256 inputs=random,boundary,heavy", "m=7 scale=mixed"],
        structural: &["m=5"],
        bench: &["m=3,4,16 batch=4194304"],
        shape,
        ..super::oracle(op, judge)
    }
}

fn shape(draw: &mut Draw) {
    let name = if draw.problem.get("w").is_some() { "w" } else { "lambda" };
    let (inputs, weight) = (draw.trial.inputs(), draw.weight());
    if inputs == "boundary" && draw.rng.random_ratio(1, 4) {
        draw.alter(&[name], |_| 0.0);
    }
    let radius = draw.problem[name].get(1.., ..).norm_l2();
    let nearly = 1.0 + draw.trial.call.dtype.epsilon() * draw.rng.random_range(-3.0..3.0);
    let heads = match inputs {
        "boundary" | "settled" => vec![radius * nearly, -radius * nearly, 0.0, radius + 1.0],
        "smooth" => vec![2.0 * radius, 0.4 * radius, -0.4 * radius, -2.0 * radius],
        _ => vec![2.0 * radius.max(0.1) * draw.rng.random_range(-1.0..1.0)],
    };
    draw.problem[name][(0, 0)] = *heads.choose(draw.rng).expect("every kind has a head");
    draw.alter(&["rho"], |exponent| 10f64.powf(exponent));
    draw.alter(&["w", "lambda", "rho"], |value| value * weight);
    match inputs {
        "settled" => draw.alter(&["g"], |g| g * 1e-6),
        "remote" => draw.alter(&["g"], |g| g * 1e6),
        _ => {}
    }
}

fn norm(v: &[Wide]) -> Wide {
    let unit = wide(unit_of(v.iter().map(|entry| entry.0.abs()).fold(0.0, f64::max)));
    let scaled: Vec<_> = v.iter().map(|entry| entry / unit).collect();
    dot(&scaled, &scaled).sqrt() * unit
}

fn project(w: &[Wide]) -> Vec<Wide> {
    let radius = norm(&w[1..]);
    if radius <= w[0] {
        return w.to_vec();
    }
    if radius <= -w[0] {
        return vec![wide(0.0); w.len()];
    }
    let height = (w[0] + radius) / wide(2.0);
    [height].into_iter().chain(w[1..].iter().map(|entry| height * (entry / radius))).collect()
}

fn tail_norm(judge: &mut Judge) {
    let radius = norm(&wide_entries(&judge.inputs["w"])[1..]).0;
    judge.scalar("result", radius, radius);
}

fn violation(judge: &mut Judge) {
    let w = wide_entries(&judge.inputs["w"]);
    judge.scalar("result", (norm(&w[1..]) - w[0]).0.max(0.0), norm(&w).0);
}

fn projection(judge: &mut Judge) {
    let w = wide_entries(&judge.inputs["w"]);
    let (nearest, size) = (project(&w), norm(&w).0);
    let bound = |i: usize, _| if i == 0 { size } else { w[i].0.abs() };
    judge.close("result", &judge.outputs["result"], &Mat::from_fn(w.len(), 1, |i, _| nearest[i].0), bound);
}

/// At g = 0, the gradient of the augmented Lagrangian is −Π(λ).
fn projection_is_gradient(judge: &mut Judge, differences: &Differences) {
    let mut inputs = judge.inputs.clone();
    inputs.set("lambda", inputs["w"].clone());
    inputs.set("g", Mat::zeros(inputs["w"].nrows(), 1));
    inputs.set("rho", Mat::ones(1, 1));
    let slopes = -differences.jacobian("al_soc_value", "result", "g", &inputs).transpose();
    judge.close_to_slopes("result", &judge.outputs["result"], &slopes, 1.0 + inputs["w"].squared_norm_l2());
}

fn lagrangian(judge: &mut Judge) {
    let (g, rho) = (wide_entries(&judge.inputs["g"]), judge.inputs.scalar("rho"));
    let less = |a: &[Wide], b: &[Wide]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>();
    // In units of ρ, nothing overflows.
    let lambda: Vec<_> = wide_entries(&judge.inputs["lambda"]).iter().map(|entry| entry / wide(rho)).collect();
    let nearest = project(&less(&lambda, &g));
    let value = (dot(&nearest, &nearest) - dot(&lambda, &lambda)).0 / 2.0;
    // The effect of rounding g and λ, to second order.
    let (size, epsilon) = (norm(&lambda).0, judge.trial.call.dtype.epsilon());
    let effect = norm(&nearest).0 * norm(&g).0 + (norm(&less(&nearest, &lambda)).0 + epsilon * size) * size;
    judge.scalar("result", rho * value, rho * (value.abs() + effect));
}
