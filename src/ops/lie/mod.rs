//! Quaternions, SO(3), SE(3), pose errors and angles.

use super::declare::{Family::Lie, Op};
use super::fixed::QUAT_ORDER;
use super::param::{Param, Part};
use crate::{QuatOrder, Tensor};

const QUATERNION: &[&str] = &["common/vector.wgsl", "lie/quaternion.wgsl"];

const fn quaternion(name: &'static str) -> Param {
    Param::array(name, "4").part(Part::EndsInQuaternion).spec("quaternion")
}

ops! {
    /// The Hamilton product a ⊗ b
    quat_mul(
        a: &Tensor<T> = quaternion("a"),
        b: &Tensor<T> = quaternion("b"),
        result: &Tensor<T> = quaternion("result").written("result").may_be(&["a", "b"]),
    ) -> QuatMul {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op::fixed(Lie, QUATERNION);

    /// The rotation matrix of a unit quaternion
    quat_to_rot(
        q: &Tensor<T> = quaternion("q"),
        result: &Tensor<T> = Param::array("result", "3 3").spec("rotation").written("result"),
    ) -> QuatToRot {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op::fixed(Lie, QUATERNION);
}
