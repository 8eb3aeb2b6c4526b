//! Quaternions.

use super::{ALGEBRA, FRAME, LOG, Lie, NORMALIZE, Op, PHI, Param, Part, QUAT_ORDER, SO3, quaternion, vector};
use crate::ops::param::INFO;
use crate::{Frame, Ld, QuatOrder, Tensor};

const LD: Param = Param::flag("ld", Ld::CHOICES).spec("flag").storage_only();

const fn rotation(name: &'static str) -> Param {
    super::rotation(name).shaped_when("ld", "4", "4 4").part(Part::Rotation)
}

ops! {
    /// The Hamilton product a ⊗ b: the rotation b, and then a
    quat_mul(
        a: &Tensor<T> = quaternion("a"),
        b: &Tensor<T> = quaternion("b"),
        result: &Tensor<T> = quaternion("result").written("result").may_be(&["a", "b"]),
    ) -> QuatMul {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 28, ..Op::fixed(Lie, ALGEBRA) };

    /// The conjugate (−v, w) of q = (v, w): the opposite rotation
    quat_conj(
        q: &Tensor<T> = quaternion("q"),
        result: &Tensor<T> = quaternion("result").written("result").may_be(&["q"]),
    ) -> QuatConj {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 3, ..Op::fixed(Lie, ALGEBRA) };

    /// q/‖q‖, for q of any length
    ///
    /// `info` is 1 if q is zero, subnormal or not finite. The result is then q.
    quat_normalize(
        q: &Tensor<T> = quaternion("q"),
        result: &Tensor<T> = quaternion("result").written("result").may_be(&["q"]),
        info: &Tensor<i32> = INFO,
    ) -> QuatNormalize {
        /// Also negates a quaternion with w < 0.
        canonical: bool = Param::boolean("canonical", false),
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 16, ..Op::fixed(Lie, NORMALIZE) };

    /// The unit quaternion of a rotation vector φ: (sin(θ/2)·φ/θ, cos(θ/2)) with θ = ‖φ‖
    quat_exp(phi: &Tensor<T> = PHI, result: &Tensor<T> = quaternion("result").written("result")) -> QuatExp {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 47, ..Op::fixed(Lie, SO3) };

    /// The rotation vector of a unit quaternion, with ‖φ‖ ≤ π
    ///
    /// q and −q give the same vector. Within 30 ε of a half turn, it may have either sign.
    quat_log(q: &Tensor<T> = quaternion("q"), result: &Tensor<T> = vector("result").written("result")) -> QuatLog {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 45, ..Op::fixed(Lie, LOG) };

    /// The vector p, rotated by a unit quaternion: R(q)·p
    quat_rotate(
        q: &Tensor<T> = quaternion("q"),
        p: &Tensor<T> = vector("p"),
        result: &Tensor<T> = vector("result").written("result").may_be(&["p"]),
    ) -> QuatRotate {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 30, ..Op::fixed(Lie, ALGEBRA) };

    /// The rotation matrix of a unit quaternion
    ///
    /// For q = (v, w) it is `I + 2w[v] + 2[v]²`. q is not normalized first.
    quat_to_rot(
        q: &Tensor<T> = quaternion("q"),
        result: &Tensor<T> = rotation("result").written("result"),
    ) -> QuatToRot {
        /// 4 if the rotation is the leading block of a 4×4 transform, whose other entries are not touched.
        ld: Ld = LD,
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 30, ..Op::fixed(Lie, ALGEBRA) };

    /// The unit quaternion of a rotation matrix, with w ≥ 0
    ///
    /// Shepperd's method solves for w first if the trace is positive, else for x if R₀₀ is strictly the largest diagonal
    /// entry, else for y if R₁₁ > R₂₂, else for z. At an exact half turn, that component is positive.
    rot_to_quat(
        r: &Tensor<T> = rotation("R"),
        result: &Tensor<T> = quaternion("result").written("result"),
    ) -> RotToQuat {
        /// 4 if the rotation is the leading block of a 4×4 transform, whose other entries are not touched.
        ld: Ld = LD,
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 25, ..Op::fixed(Lie, ALGEBRA) };

    /// The axes of the frame q/‖q‖: the columns of its rotation matrix
    ///
    /// `info` is 1 if q is zero, subnormal or not finite. The axes are then those of the identity.
    quat_to_basis(
        q: &Tensor<T> = quaternion("q"),
        x_axis: &Tensor<T> = vector("x_axis").written("x_axis"),
        y_axis: &Tensor<T> = vector("y_axis").written("y_axis"),
        z_axis: &Tensor<T> = vector("z_axis").written("z_axis"),
        info: &Tensor<i32> = INFO,
    ) -> QuatToBasis {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 46, ..Op::fixed(Lie, NORMALIZE) };

    /// A step in the body frame: q ⊗ quat_exp(φ), normalized
    quat_retract(
        q: &Tensor<T> = quaternion("q"),
        phi: &Tensor<T> = PHI,
        result: &Tensor<T> = quaternion("result").written("result").may_be(&["q"]),
    ) -> QuatRetract {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 87, ..Op::fixed(Lie, SO3) };

    /// The rotation vector that takes q_des to q
    ///
    /// In the local frame it is `quat_log(q_des* ⊗ q)`, so that retracting q_des by it gives q. In the world frame it is
    /// `quat_log(q ⊗ q_des*)`.
    quat_error(
        q: &Tensor<T> = quaternion("q"),
        q_des: &Tensor<T> = quaternion("q_des"),
        result: &Tensor<T> = vector("result").written("result"),
    ) -> QuatError {
        /// The frame in which the rotation vector is expressed.
        frame: Frame = FRAME,
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 73, ..Op::fixed(Lie, LOG) };

    /// The angle between two unit quaternions, in [0, π]
    quat_angle(
        q: &Tensor<T> = quaternion("q"),
        q_des: &Tensor<T> = quaternion("q_des"),
        result: &Tensor<T> = super::REAL_RESULT,
    ) -> QuatAngle {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op { flops: |_| 62, ..Op::fixed(Lie, LOG) };
}
