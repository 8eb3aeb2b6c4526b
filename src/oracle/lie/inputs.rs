//! Draws rotations and poses. The setup's `inputs` is one of:
//!
//! - `random`: angles up to 3, clear of the logarithm's jump;
//! - `sweep`: angles from 0 to π, and from 1e-9 to π evenly in their logarithm;
//! - `edges`: angles on both sides of every switch between formulas, about plain axes too;
//! - `far`: as `sweep`, with lengths from 1e-3 to 1e3;
//! - `turns`: angles past π;
//! - `unnormalized`: quaternions of any length.

use super::group::{Quaternion, column, stacked};
use super::jacobians::Tangent;
use crate::oracle::Draw;
use faer::Mat;
use glass::DType;
use rand::{RngExt, seq::IndexedRandom};
use std::f64::consts::{PI, TAU};

pub fn shape(draw: &mut Draw) {
    let trial = draw.trial;
    let inputs: Vec<_> = trial.arrays().filter(|param| !param.is_written()).collect();
    // Of two rotations, it is the one between them that has the chosen angle.
    let paired = inputs.iter().filter(|param| matches!(param.spec, "quaternion" | "pose")).count() == 2;
    let mut base = None;
    for param in inputs {
        let phi = rotation_vector(draw);
        let length = if trial.inputs() == "far" { 10f64.powf(draw.rng.random_range(-3.0..3.0)) } else { 1.0 };
        let mut quaternion = |draw: &mut Draw| {
            let q = match base.take() {
                Some(base) => Quaternion::times(&base, &Quaternion::exp(&phi)),
                None if paired => base.insert(Quaternion::exp(&(PI * draw.random(3, 1)))).clone(),
                None => Quaternion::exp(&phi),
            };
            q.scaled(signed_length(draw)).stored(trial)
        };
        let value = match param.spec {
            "quaternion" => quaternion(draw),
            "pose" => stacked(&(length * draw.random(3, 1)), &quaternion(draw)),
            "rotation" => {
                let mut transform = draw.problem[param.name].clone();
                transform.submatrix_mut(0, 0, 3, 3).copy_from(Tangent::angular(&phi).exp());
                transform
            }
            "rotation_vector" => phi,
            _ => length * &draw.problem[param.name],
        };
        draw.problem.set(param.name, value);
    }
}

fn signed_length(draw: &mut Draw) -> f64 {
    let most = if draw.trial.call.dtype == DType::F32 { 1e38 } else { 1e308f64 };
    let length = if draw.trial.inputs() == "unnormalized" { most.powf(draw.rng.random_range(-0.8..1.0)) } else { 1.0 };
    if draw.rng.random() { length } else { -length }
}

fn rotation_vector(draw: &mut Draw) -> Mat<f64> {
    let (epsilon, kind) = (draw.trial.call.dtype.epsilon(), draw.trial.inputs());
    let mut axis = draw.random(3, 1);
    let rng = &mut *draw.rng;
    let angles = match kind {
        "sweep" | "far" => vec![rng.random_range(0.0..=PI), rng.random_range(1e-9f64.ln()..PI.ln()).exp()],
        "edges" => {
            let plain = column(&[0; 3].map(|_| f64::from(rng.random_range(-1..=1))));
            axis = if rng.random() && plain.norm_max() > 0.0 { plain } else { axis };
            let series_end = 10f64.sqrt();
            let switches = [2.0 * epsilon.sqrt(), PI / 2.0, TAU / 3.0, PI, series_end, 2.0 * series_end];
            let nudge = 1.0 + f64::from(rng.random_range(-4..=4)) * epsilon;
            let short_of_half = PI - 10f64.powi(-rng.random_range(1..16));
            [0.0, 1e-30, 1e-19, 1e-9, short_of_half].into_iter().chain(switches.map(|angle| angle * nudge)).collect()
        }
        "turns" => [6.0, 20.0, 1000.0].map(|most| rng.random_range(PI..most)).into(),
        _ => vec![rng.random_range(0.0..3.0)],
    };
    angles.choose(rng).unwrap_or(&0.0) / axis.norm_l2() * axis
}
