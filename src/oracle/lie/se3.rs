//! Oracles for poses and their Jacobians.

use super::group::{Pose, Quaternion, column, stacked};
use super::jacobians::{Tangent, hessian};
use super::quaternion::{error, in_both_frames};
use super::so3::along;
use super::{Derivative, Differences, Judge, Oracle, differentiated, in_both_orders, oracle};
use crate::oracle::{Problem, entries};
use faer::Mat;

pub const ORACLES: &[Oracle] = &[
    in_both_orders("se3_exp", |judge| retracts(judge, &Pose::identity())),
    in_both_orders("se3_log", |judge| is_difference(judge, &Pose::identity(), &judge.pose("pose"))),
    in_both_orders("se3_compose", |judge| {
        let (a, b) = (judge.pose("a"), judge.pose("b"));
        is(judge, &a.times(&b));
        same_frame(judge, "a⁻¹·result", &a.to(&judge.pose("result")), &b);
    }),
    in_both_orders("se3_inverse", |judge| {
        let pose = judge.pose("pose");
        is(judge, &pose.to(&Pose::identity()));
        same_frame(judge, "pose·result", &pose.times(&judge.pose("result")), &Pose::identity());
    }),
    in_both_orders("se3_retract", |judge| retracts(judge, &judge.pose("pose"))),
    in_both_orders("se3_difference", |judge| is_difference(judge, &judge.pose("a"), &judge.pose("b"))),
    Oracle {
        derivative: differentiated(|judge, differences| {
            let slopes = corner(&retract_slopes(judge, differences, "v"));
            judge.close_to_slopes("result", &judge.outputs["result"], &slopes, 1.0);
        }),
        ..oracle("se3_q_block", |judge| {
            judge.agree_in_part("result", &judge.outputs["result"], &corner(&jacobian(judge, "v")), |_, _| true);
        })
    },
    Oracle {
        derivative: differentiated(|judge, differences| has_slopes(judge, differences, "q")),
        ..oracle("se3_retract_jacobian_q", |judge| has_blocks(judge, &jacobian(judge, "q")))
    },
    Oracle {
        derivative: differentiated(|judge, differences| has_slopes(judge, differences, "v")),
        ..oracle("se3_retract_jacobian_v", |judge| has_blocks(judge, &jacobian(judge, "v")))
    },
    Oracle {
        quick: &["inputs=sweep,edges,turns jacobian=v,q batch=24"],
        full: &[
            "inputs/batch=sweep/2001,edges/501,far/101,turns/101 jacobian=v,q",
            "staged=true device=webgpu batch=301",
        ],
        bench: &["jacobian=v,q batch=1048576"],
        derivative: Some(Derivative { cases: &["jacobian=v,q batch=24"], judge: hessian_slopes }),
        ..oracle("se3_retract_hessian", |judge| {
            has_blocks(judge, &hessian(&judge.inputs["rho"], &judge.inputs["phi"], chosen(judge)));
        })
    },
    in_both_frames("pose_error", |judge| {
        let (pose, desired, got) = (judge.pose("pose"), judge.pose("pose_des"), &judge.outputs["result"]);
        judge.agree_in_part("the offset", &half(got, 0), &(&pose.p - &desired.p), |_, _| true);
        judge.is_log(&half(got, 1), &error(judge, &pose.q, &desired.q));
    }),
];

fn half(tangent: &Mat<f64>, which: usize) -> Mat<f64> {
    tangent.subrows(3 * which, 3).to_owned()
}

fn corner(jacobian: &Mat<f64>) -> Mat<f64> {
    jacobian.submatrix(0, 3, 3, 3).to_owned()
}

fn chosen(judge: &Judge) -> &'static str {
    judge.trial.call.word("jacobian").unwrap_or_default()
}

fn jacobian(judge: &Judge, which: &str) -> Mat<f64> {
    Tangent::new(&judge.inputs["rho"], &judge.inputs["phi"]).jacobian(which)
}

fn has_blocks(judge: &mut Judge, expected: &Mat<f64>) {
    judge.agree_in_part("result", &judge.outputs["result"], expected, |i, j| i % 6 < 3 && j >= 3);
}

fn is(judge: &mut Judge, expected: &Pose) {
    judge.agree_in_part("result", &judge.outputs["result"], &expected.stored(judge.trial), |i, _| i < 3);
}

fn same_frame(judge: &mut Judge, what: &str, got: &Pose, expected: &Pose) {
    judge.agree_in_part(what, &got.matrix(), &expected.matrix(), |_, j| j == 3);
}

fn retracts(judge: &mut Judge, base: &Pose) {
    let (rho, phi) = (&judge.inputs["rho"], &judge.inputs["phi"]);
    is(judge, &base.retract(rho, phi));
    same_frame(judge, "the step back", &judge.pose("result").retract(&-rho, &-phi), base);
}

fn is_difference(judge: &mut Judge, from: &Pose, to: &Pose) {
    let (rho, phi, between) = (&judge.outputs["rho"], &judge.outputs["phi"], from.to(to));
    let expected = Pose { q: judge.facing(&between.q, phi), ..between }.log();
    judge.agree_in_part("(ρ, φ)", &stacked(rho, phi), &expected, |i, _| i < 3);
    same_frame(judge, "the retraction", &from.retract(rho, phi), to);
}

/// The inputs ρ and φ, with `step` added.
fn stepped(judge: &Judge, step: &Mat<f64>) -> Problem {
    Problem::of([("rho", &judge.inputs["rho"] + half(step, 0)), ("phi", &judge.inputs["phi"] + half(step, 1))])
}

/// The slopes of `se3_retract` in its base pose (`q`) or its tangent (`v`), as tangents at its result.
fn retract_slopes(judge: &Judge, differences: &Differences, which: &str) -> Mat<f64> {
    let base = Pose { p: column(&[0.3, -0.8, 0.5]), q: Quaternion::exp(&column(&[-1.1, 0.4, 0.9])) };
    let moved = |k, step| {
        let [in_pose, in_tangent] = ["q", "v"].map(|part| along(6, k, if part == which { step } else { 0.0 }));
        let mut inputs = stepped(judge, &in_tangent);
        inputs.set("pose", base.retract(&half(&in_pose, 0), &half(&in_pose, 1)).stored(judge.trial));
        inputs
    };
    let read = |outputs: &Problem| Pose::read(judge.trial, &outputs["result"]);
    differences.slopes("se3_retract", 6, moved, |behind, ahead| read(behind).to(&read(ahead)).log())
}

fn has_slopes(judge: &mut Judge, differences: &Differences, which: &str) {
    judge.close_to_slopes("result", &judge.outputs["result"], &retract_slopes(judge, differences, which), 1.0);
}

fn hessian_slopes(judge: &mut Judge, differences: &Differences) {
    let change = |behind: &Problem, ahead: &Problem| {
        let change = &ahead["result"] - &behind["result"];
        column(&entries(&change).map(|at| change[at]).collect::<Vec<_>>())
    };
    let op = format!("se3_retract_jacobian_{}", chosen(judge));
    let slopes = differences.slopes(&op, 6, |k, step| stepped(judge, &along(6, k, step)), change);
    let slices = Mat::from_fn(36, 6, |row, j| slopes[(row % 6 * 6 + j, row / 6)]);
    judge.close_to_slopes("result", &judge.outputs["result"], &slices, 1.0);
}
