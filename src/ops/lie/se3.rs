//! Poses and their Jacobians.

use super::{FRAME, Lie, MATRIX, Op, PHI, Param, Part, QUAT_ORDER, SE3, SE3_DERIVATIVES, result_of, vector};
use crate::{Frame, Jacobian, QuatOrder, Tensor};

const RHO: Param = vector("rho");

const fn pose_param(name: &'static str) -> Param {
    Param::array(name, "7").part(Part::EndsInQuaternion).spec("pose")
}

ops! {
    /// The pose of a tangent (ρ, φ): the position Jl(φ)·ρ, and then the quaternion quat_exp(φ)
    se3_exp(
        rho: &Tensor<T> = RHO,
        phi: &Tensor<T> = PHI,
        result: &Tensor<T> = pose_param("result").written("result"),
    ) -> Se3Exp {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 120, ..Op::fixed(Lie, SE3) };

    /// The tangent (ρ, φ) of a pose, with ‖φ‖ ≤ π
    ///
    /// Within 30 ε of a half turn, φ may have either sign, and ρ goes with it.
    se3_log(
        pose: &Tensor<T> = pose_param("pose"),
        rho: &Tensor<T> = RHO.written("rho"),
        phi: &Tensor<T> = PHI.written("phi"),
    ) -> Se3Log {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 120, ..Op::fixed(Lie, SE3) };

    /// The product of two poses: b, which is given in the frame a, in the frame that a is given in
    se3_compose(
        a: &Tensor<T> = pose_param("a"),
        b: &Tensor<T> = pose_param("b"),
        result: &Tensor<T> = pose_param("result").written("result").may_be(&["a", "b"]),
    ) -> Se3Compose {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 61, ..Op::fixed(Lie, SE3) };

    /// The inverse of a pose (p, q): (−R(q)ᵀp, q*)
    se3_inverse(
        pose: &Tensor<T> = pose_param("pose"),
        result: &Tensor<T> = pose_param("result").written("result").may_be(&["pose"]),
    ) -> Se3Inverse {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 36, ..Op::fixed(Lie, SE3) };

    /// A step in the body frame: the pose times se3_exp(ρ, φ), with its quaternion normalized
    se3_retract(
        pose: &Tensor<T> = pose_param("pose"),
        rho: &Tensor<T> = RHO,
        phi: &Tensor<T> = PHI,
        result: &Tensor<T> = pose_param("result").written("result").may_be(&["pose"]),
    ) -> Se3Retract {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 193, ..Op::fixed(Lie, SE3) };

    /// The tangent (ρ, φ) that retracts the pose a to the pose b: se3_log(a⁻¹b)
    se3_difference(
        a: &Tensor<T> = pose_param("a"),
        b: &Tensor<T> = pose_param("b"),
        rho: &Tensor<T> = RHO.written("rho"),
        phi: &Tensor<T> = PHI.written("phi"),
    ) -> Se3Difference {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 184, ..Op::fixed(Lie, SE3) };

    /// The upper right block Q of the right Jacobian of SE(3)
    ///
    /// It is the derivative of Jr(φ) along ρ.
    se3_q_block(rho: &Tensor<T> = RHO, phi: &Tensor<T> = PHI, result: &Tensor<T> = MATRIX) -> Se3QBlock {}
    Op { flops: |_| 125, ..Op::fixed(Lie, SE3_DERIVATIVES) };

    /// The 6×6 derivative of se3_retract in its base pose
    ///
    /// It is `[E, skew(t)·E; 0, E]` with E = Exp(−φ) and t = −Jr(φ)·ρ, whatever the pose. Rows and columns are tangents
    /// in the body frame, linear part first.
    se3_retract_jacobian_q(
        rho: &Tensor<T> = RHO,
        phi: &Tensor<T> = PHI,
        result: &Tensor<T> = result_of("6 6"),
    ) -> Se3RetractJacobianQ {}
    Op { flops: |_| 150, ..Op::fixed(Lie, SE3_DERIVATIVES) };

    /// The 6×6 derivative of se3_retract in its tangent: the right Jacobian of SE(3)
    ///
    /// It is `[Jr, Q; 0, Jr]`, whatever the pose. Rows and columns are tangents in the body frame, linear part first.
    se3_retract_jacobian_v(
        rho: &Tensor<T> = RHO,
        phi: &Tensor<T> = PHI,
        result: &Tensor<T> = result_of("6 6"),
    ) -> Se3RetractJacobianV {}
    Op { flops: |_| 150, ..Op::fixed(Lie, SE3_DERIVATIVES) };

    /// The 6×6×6 derivative of a Jacobian J of se3_retract in w = (ρ, φ)
    ///
    /// Entry (k, i, j) is ∂Jᵢⱼ/∂wₖ. A transposed view of the result stores it at 36k + 6j + i.
    se3_retract_hessian(
        rho: &Tensor<T> = RHO,
        phi: &Tensor<T> = PHI,
        result: &Tensor<T> = result_of("6 6 6"),
    ) -> Se3RetractHessian {
        /// The Jacobian to differentiate.
        jacobian: Jacobian = Param::flag("jacobian", Jacobian::CHOICES),
    } Op { flops: |_| 550, ..Op::fixed(Lie, SE3_DERIVATIVES) };

    /// The 6-vector (p − p_des, quat_error(q, q_des))
    ///
    /// This is not the logarithm of SE(3): the frame affects only the rotation part.
    pose_error(
        pose: &Tensor<T> = pose_param("pose"),
        pose_des: &Tensor<T> = pose_param("pose_des"),
        result: &Tensor<T> = result_of("6"),
    ) -> PoseError {
        /// The frame in which the rotation vector is expressed.
        frame: Frame = FRAME,
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 76, ..Op::fixed(Lie, SE3) };
}
