//! Oracles for quaternions.

use super::group::{Quaternion, column};
use super::jacobians::{Tangent, cross_matrix};
use super::{Judge, MANY, Oracle, in_both_orders};
use faer::Mat;

const BOTH_SIZES: &[&str] = &["inputs=edges", "ld=4 inputs=edges"];

pub const ORACLES: &[Oracle] = &[
    in_both_orders("quat_mul", |judge| {
        let (a, b) = (judge.quaternion("a"), judge.quaternion("b"));
        is(judge, &a.times(&b), &(a.rotation() * b.rotation()));
    }),
    in_both_orders("quat_conj", |judge| {
        let q = judge.quaternion("q");
        is(judge, &q.conjugate(), &q.rotation().transpose().to_owned());
    }),
    Oracle {
        quick: &["inputs=unnormalized canonical/quat_order=false/xyzw,true/wxyz"],
        ..of_any_length("quat_normalize", quat_normalize)
    },
    in_both_orders("quat_exp", |judge| {
        let phi = &judge.inputs["phi"];
        is(judge, &Quaternion::exp(phi), &Tangent::angular(phi).exp());
    }),
    in_both_orders("quat_log", |judge| judge.is_log(&judge.outputs["result"], &judge.quaternion("q"))),
    in_both_orders("quat_rotate", quat_rotate),
    in_both_sizes("quat_to_rot", |judge| {
        let got = judge.outputs["result"].submatrix(0, 0, 3, 3).to_owned();
        judge.agree("result", &got, &judge.quaternion("q").rotation());
        judge.is_rotation(&got);
    }),
    in_both_sizes("rot_to_quat", |judge| {
        let r = judge.inputs["R"].submatrix(0, 0, 3, 3).to_owned();
        let got = judge.quaternion("result");
        is(judge, &judge.facing(&Quaternion::of_rotation(&r), &got.v), &r);
        judge.equal("result", &got.canonical().stored(judge.trial));
    }),
    of_any_length("quat_to_basis", quat_to_basis),
    in_both_orders("quat_retract", |judge| {
        let (q, phi) = (judge.quaternion("q"), &judge.inputs["phi"]);
        is(judge, &q.times(&Quaternion::exp(phi)).normalized(), &(q.rotation() * Tangent::angular(phi).exp()));
    }),
    in_both_frames("quat_error", |judge| {
        let between = error(judge, &judge.quaternion("q"), &judge.quaternion("q_des"));
        judge.is_log(&judge.outputs["result"], &between);
    }),
    in_both_orders("quat_angle", quat_angle),
];

const fn of_any_length(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        quick: &["inputs=unnormalized quat_order=xyzw,wxyz"],
        full: &["inputs=unnormalized,sweep,edges batch=1001"],
        make_singular: Some(|problem| problem.set("q", Mat::zeros(4, 1))),
        ..in_both_orders(op, judge)
    }
}

const fn in_both_sizes(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    let quick = &["inputs=sweep,edges", "ld=4 quat_order=wxyz"];
    Oracle { quick, structural: BOTH_SIZES, bench: &[MANY, "ld=4 batch=4194304"], ..in_both_orders(op, judge) }
}

pub(super) const fn in_both_frames(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { quick: &["inputs=sweep,edges frame/quat_order=local/xyzw,world/wxyz"], ..in_both_orders(op, judge) }
}

/// The rotation from `desired` to `q`, in the trial's frame.
pub(super) fn error(judge: &Judge, q: &Quaternion, desired: &Quaternion) -> Quaternion {
    if judge.trial.is("frame", "world") { q.times(&desired.conjugate()) } else { desired.conjugate().times(q) }
}

/// The result is the quaternion `expected`, and turns vectors as `rotation` does.
fn is(judge: &mut Judge, expected: &Quaternion, rotation: &Mat<f64>) {
    judge.result_is(&expected.stored(judge.trial));
    judge.agree("its rotation", &judge.quaternion("result").rotation(), rotation);
}

fn quat_normalize(judge: &mut Judge) {
    let q = judge.quaternion("q");
    let unit = if judge.trial.is("canonical", "true") { q.canonical() } else { q }.normalized();
    judge.result_is(&unit.stored(judge.trial));
    judge.agree("its length", &column(&[judge.outputs["result"].norm_l2()]), &column(&[1.0]));
    judge.info(0);
}

fn quat_rotate(judge: &mut Judge) {
    let (q, p, got) = (judge.quaternion("q"), &judge.inputs["p"], &judge.outputs["result"]);
    let turned = cross_matrix(&q.v) * p;
    let expected = p + 2.0 * q.w * &turned + 2.0 * cross_matrix(&q.v) * &turned;
    judge.close("result", got, &expected, |_, _| p.norm_l2());
    let sandwich = q.times(&Quaternion { v: p.clone(), w: 0.0 }).times(&q.conjugate());
    judge.close("result, against q ⊗ p ⊗ q*,", got, &sandwich.v, |_, _| p.norm_l2());
}

fn quat_to_basis(judge: &mut Judge) {
    let got = Mat::from_fn(3, 3, |i, j| judge.outputs[["x_axis", "y_axis", "z_axis"][j]][(i, 0)]);
    judge.agree("the axes", &got, &judge.quaternion("q").normalized().rotation());
    judge.is_rotation(&got);
    judge.info(0);
}

fn quat_angle(judge: &mut Judge) {
    let between = error(judge, &judge.quaternion("q"), &judge.quaternion("q_des")).canonical();
    judge.result_is(&column(&[between.angle()]));
    let trace = between.rotation().diagonal().column_vector().sum();
    judge.agree("its cosine", &column(&[judge.outputs.scalar("result").cos()]), &column(&[(trace - 1.0) / 2.0]));
}
