//! Oracles for quaternions, SO(3), SE(3), pose errors and angles.

mod group;
mod inputs;
mod jacobians;

pub mod angle;
pub mod quaternion;
pub mod se3;
pub mod so3;

use super::{Class, Derivative, Differences, Judge, Oracle, SOLVERS};
use faer::Mat;
use group::{Pose, Quaternion};
use std::f64::consts::PI;

const MANY: &str = "batch=4194304";

/// An op with no quaternion among its operands.
const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A, Class::B, Class::C],
        reference: "SciPy, Pinocchio and mpmath, and the formula",
        quick: &["inputs=sweep,edges,turns"],
        full: &["inputs/batch=sweep/4001,edges/1001,far/301,turns/301"],
        structural: &["inputs=edges"],
        bench: &[MANY],
        shape: inputs::shape,
        ..Oracle::new(op, SOLVERS, judge)
    }
}

const fn in_both_orders(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { quick: &["inputs=sweep,edges,turns", "quat_order=wxyz"], ..oracle(op, judge) }
}

const fn differentiated(judge: fn(&mut Judge, &Differences)) -> Option<Derivative> {
    Some(Derivative { cases: &["batch=24"], judge })
}

impl Judge<'_> {
    fn quaternion(&self, name: &str) -> Quaternion {
        Quaternion::read(self.trial, self.inputs.get(name).unwrap_or_else(|| &self.outputs[name]))
    }

    fn pose(&self, name: &str) -> Pose {
        Pose::read(self.trial, self.inputs.get(name).unwrap_or_else(|| &self.outputs[name]))
    }

    /// Past a half turn, the rounding of ‖φ‖ itself grows with it.
    fn half_turns(&self) -> f64 {
        self.inputs.get("phi").map_or(1.0, |phi| (phi.norm_l2() / PI).max(1.0))
    }

    /// The unit of errors in lengths: max(1, ‖ρ‖, ‖p‖) over the inputs.
    fn length(&self) -> f64 {
        let lengths = self.trial.arrays().filter(|param| matches!(param.spec, "vector3" | "pose"));
        let lengths = lengths.filter_map(|param| self.inputs.get(param.name));
        lengths.map(|operand| operand.subrows(0, 3).norm_l2()).fold(1.0, f64::max) * self.half_turns()
    }

    /// Compares something that has no length in it.
    fn agree(&mut self, what: &str, got: &Mat<f64>, expected: &Mat<f64>) {
        let unit = self.half_turns();
        self.close(what, got, expected, |_, _| unit);
    }

    fn result_is(&mut self, expected: &Mat<f64>) {
        self.agree("result", &self.outputs["result"], expected);
    }

    /// Compares something in which `has_length` tells the entries that grow with the inputs' lengths.
    fn agree_in_part(&mut self, what: &str, got: &Mat<f64>, expected: &Mat<f64>, has_length: fn(usize, usize) -> bool) {
        let (length, unit) = (self.length(), self.half_turns());
        self.close(what, got, expected, |i, j| if has_length(i, j) { length } else { unit });
    }

    /// Whichever of ±q has w ≥ 0. Within 30 ε of a half turn either will do, so it is the one on the side of `got`.
    fn facing(&self, q: &Quaternion, got: &Mat<f64>) -> Quaternion {
        let q = q.canonical();
        let is_half_turn = PI - q.angle() <= SOLVERS * self.trial.call.dtype.epsilon();
        if is_half_turn && q.v.col(0).transpose() * got.col(0) < 0.0 { q.scaled(-1.0) } else { q }
    }

    /// `got` is the rotation vector of q.
    fn is_log(&mut self, got: &Mat<f64>, q: &Quaternion) {
        self.agree("the rotation vector", got, &self.facing(q, got).log());
        self.agree("its exponential", &Quaternion::exp(got).rotation(), &q.normalized().rotation());
    }

    fn is_rotation(&mut self, got: &Mat<f64>) {
        self.agree("RᵀR", &(got.transpose() * got), &Mat::identity(3, 3));
    }
}
