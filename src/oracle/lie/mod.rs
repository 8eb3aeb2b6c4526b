//! Oracles for quaternions, SO(3), SE(3), pose errors and angles.

use super::{Judge, Oracle, SOLVERS};
use faer::Mat;

const ORDERS: &[&str] = &["quat_order=xyzw,wxyz"];

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    let bench = &["batch=4194304"];
    Oracle { reference: "the formula", quick: ORDERS, structural: ORDERS, bench, ..Oracle::new(op, SOLVERS, judge) }
}

pub const ORACLES: &[Oracle] = &[oracle("quat_mul", quat_mul), oracle("quat_to_rot", quat_to_rot)];

fn xyzw(judge: &Judge, q: &Mat<f64>) -> [f64; 4] {
    std::array::from_fn(|i| q[((i + usize::from(judge.trial.is("quat_order", "wxyz"))) % 4, 0)])
}

fn quat_mul(judge: &mut Judge) {
    let ([x, y, z, w], b) = (xyzw(judge, &judge.inputs["a"]), xyzw(judge, &judge.inputs["b"]));
    let left = faer::mat![[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]];
    let column = |q: [f64; 4]| Mat::from_fn(4, 1, |i, _| q[i]);
    judge.close("result", &column(xyzw(judge, &judge.outputs["result"])), &(left * column(b)), |_, _| 1.0);
}

fn quat_to_rot(judge: &mut Judge) {
    let [x, y, z, w] = xyzw(judge, &judge.inputs["q"]);
    let v = faer::mat![[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]];
    let expected = Mat::<f64>::identity(3, 3) + 2.0 * w * &v + 2.0 * &v * &v;
    judge.close("result", &judge.outputs["result"], &expected, |_, _| 1.0);
}
