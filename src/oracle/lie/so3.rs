//! Oracles for rotation matrices and their Jacobians.

use super::group::{Quaternion, column};
use super::jacobians::{Tangent, cross_matrix};
use super::{Differences, Judge, Oracle, differentiated, oracle};
use crate::oracle::Problem;
use faer::Mat;
use std::f64::consts::PI;

pub const ORACLES: &[Oracle] = &[
    oracle("skew", |judge| {
        judge.equal("result", &cross_matrix(&judge.inputs["v"]));
        judge.equal("result", &-judge.outputs["result"].transpose());
    }),
    oracle("so3_exp", |judge| {
        judge.result_is(&Tangent::angular(&judge.inputs["phi"]).exp());
        judge.is_rotation(&judge.outputs["result"]);
    }),
    oracle("so3_log", |judge| judge.is_log(&judge.outputs["result"], &Quaternion::of_rotation(&judge.inputs["R"]))),
    Oracle { derivative: differentiated(jacobian_slopes), ..oracle("so3_right_jacobian", jacobian) },
    Oracle { derivative: differentiated(jacobian_slopes), ..oracle("so3_left_jacobian", jacobian) },
    Oracle { derivative: differentiated(inverse_slopes), ..oracle("so3_right_jacobian_inv", inverse) },
    Oracle { derivative: differentiated(inverse_slopes), ..oracle("so3_left_jacobian_inv", inverse) },
];

fn is_left(judge: &Judge) -> bool {
    judge.trial.call.op.name.contains("left")
}

/// The tangent whose left Jacobian is the op's: Jr(φ) = Jl(−φ).
fn tangent(judge: &Judge) -> Tangent {
    Tangent::angular(&(if is_left(judge) { 1.0 } else { -1.0 } * &judge.inputs["phi"]))
}

fn jacobian(judge: &mut Judge) {
    judge.result_is(&tangent(judge).left_jacobian());
}

fn inverse(judge: &mut Judge) {
    // Past a half turn, the poles at whole turns magnify the rounding of ‖φ‖.
    let half = judge.inputs["phi"].norm_l2() / 2.0;
    let unit = if half <= PI / 2.0 { 1.0 } else { (half / (PI / 2.0) / half.sin()).powi(2) };
    judge.close("result", &judge.outputs["result"], &tangent(judge).left_jacobian_inv(), |_, _| unit);
}

/// Against the turn between two outputs of `so3_exp`, in the world frame or the body's.
fn jacobian_slopes(judge: &mut Judge, differences: &Differences) {
    let turn = |behind: &Problem, ahead: &Problem| {
        let (behind, ahead) = (behind["result"].transpose(), &ahead["result"]);
        Quaternion::of_rotation(&if is_left(judge) { ahead * behind } else { behind * ahead }).log()
    };
    let moved = |k, step| Problem::of([("phi", &judge.inputs["phi"] + along(3, k, step))]);
    let slopes = differences.slopes("so3_exp", 3, moved, turn);
    judge.close_to_slopes("result", &judge.outputs["result"], &slopes, 1.0);
}

/// Against `so3_log` of a rotation that is turned in the world frame or the body's.
fn inverse_slopes(judge: &mut Judge, differences: &Differences) {
    let rotation = Tangent::angular(&judge.inputs["phi"]).exp();
    let moved = |k, step| {
        let turn = Tangent::angular(&along(3, k, step)).exp();
        Problem::of([("R", if is_left(judge) { turn * &rotation } else { &rotation * turn })])
    };
    let slopes = differences.slopes("so3_log", 3, moved, |behind, ahead| &ahead["result"] - &behind["result"]);
    judge.close_to_slopes("result", &judge.outputs["result"], &slopes, 1.0);
}

/// A vector of `len` zeros, but for `step` in entry `k`.
pub(super) fn along(len: usize, k: usize, step: f64) -> Mat<f64> {
    let mut vector = column(&vec![0.0; len]);
    vector[(k, 0)] = step;
    vector
}
