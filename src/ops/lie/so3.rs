//! Rotation matrices and their Jacobians.

use super::{LOG, Lie, MATRIX, Op, PHI, SO3, rotation, vector};
use crate::Tensor;

ops! {
    /// The cross-product matrix of v, which takes x to v × x
    skew(v: &Tensor<T> = vector("v"), result: &Tensor<T> = MATRIX) -> Skew {}
    Op { flops: |_| 3, ..Op::fixed(Lie, &["common/vector.wgsl"]) };

    /// The rotation matrix Exp(φ) of a rotation vector
    ///
    /// With θ = ‖φ‖ and Φ = skew(φ), it is I + (sin θ/θ)·Φ + ((1 − cos θ)/θ²)·Φ².
    so3_exp(phi: &Tensor<T> = PHI, result: &Tensor<T> = MATRIX) -> So3Exp {}
    Op { flops: |_| 65, ..Op::fixed(Lie, SO3) };

    /// The rotation vector of a rotation matrix, with ‖φ‖ ≤ π
    ///
    /// Within 30 ε of a half turn, it may have either sign.
    so3_log(r: &Tensor<T> = rotation("R"), result: &Tensor<T> = vector("result").written("result")) -> So3Log {}
    Op { flops: |_| 70, ..Op::fixed(Lie, LOG) };

    /// Jr(φ), for which Exp(φ + δ) ≈ Exp(φ)·Exp(Jr·δ)
    ///
    /// With θ = ‖φ‖ and Φ = skew(φ), it is I − ((1 − cos θ)/θ²)·Φ + ((θ − sin θ)/θ³)·Φ².
    so3_right_jacobian(phi: &Tensor<T> = PHI, result: &Tensor<T> = MATRIX) -> So3RightJacobian {}
    Op { flops: |_| 63, ..Op::fixed(Lie, SO3) };

    /// Jl(φ) = Jr(φ)ᵀ, for which Exp(φ + δ) ≈ Exp(Jl·δ)·Exp(φ)
    so3_left_jacobian(phi: &Tensor<T> = PHI, result: &Tensor<T> = MATRIX) -> So3LeftJacobian {}
    Op { flops: |_| 63, ..Op::fixed(Lie, SO3) };

    /// Jr(φ)⁻¹, for which Log(Exp(φ)·Exp(δ)) ≈ φ + Jr⁻¹·δ
    ///
    /// With θ = ‖φ‖ and Φ = skew(φ), it is I + Φ/2 + (1/θ² − cot(θ/2)/(2θ))·Φ²: finite at π, and singular at 2π.
    so3_right_jacobian_inv(phi: &Tensor<T> = PHI, result: &Tensor<T> = MATRIX) -> So3RightJacobianInv {}
    Op { flops: |_| 68, ..Op::fixed(Lie, SO3) };

    /// Jl(φ)⁻¹, for which Log(Exp(δ)·Exp(φ)) ≈ φ + Jl⁻¹·δ
    ///
    /// It is the transpose of Jr(φ)⁻¹, and like it singular at ‖φ‖ = 2π.
    so3_left_jacobian_inv(phi: &Tensor<T> = PHI, result: &Tensor<T> = MATRIX) -> So3LeftJacobianInv {}
    Op { flops: |_| 68, ..Op::fixed(Lie, SO3) };
}
