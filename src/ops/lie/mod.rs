//! Quaternions, SO(3), SE(3), pose errors and angles.

pub(super) mod angle;
pub(super) mod quaternion;
pub(super) mod se3;
pub(super) mod so3;

pub use {angle::*, quaternion::*, se3::*, so3::*};

use super::declare::{Family::Lie, Op};
use super::fixed::QUAT_ORDER;
use super::param::{Param, Part};
use crate::Frame;

const ELEMENTARY: &str = "common/elementary.wgsl";
const VECTOR: &str = "common/vector.wgsl";
const QUATERNION: &str = "lie/quaternion.wgsl";
const SERIES: &str = "lie/series.wgsl";

const ALGEBRA: &[&str] = &[VECTOR, QUATERNION];
const NORMALIZE: &[&str] = &[ELEMENTARY, VECTOR, QUATERNION, "lie/normalize.wgsl"];
const LOG: &[&str] = &[ELEMENTARY, VECTOR, QUATERNION, "lie/log.wgsl"];
const SO3: &[&str] = &[ELEMENTARY, VECTOR, QUATERNION, SERIES, "lie/so3.wgsl"];
const SE3: &[&str] = &[ELEMENTARY, VECTOR, QUATERNION, SERIES, "lie/so3.wgsl", "lie/log.wgsl", "lie/se3.wgsl"];
const SE3_DERIVATIVES: &[&str] = &[ELEMENTARY, VECTOR, QUATERNION, SERIES, "lie/so3.wgsl", "lie/se3_derivatives.wgsl"];
const ANGLE: &[&str] = &[ELEMENTARY, "lie/angle.wgsl"];

const PHI: Param = vector("phi").spec("rotation_vector");
const MATRIX: Param = result_of("3 3");
const REAL_RESULT: Param = result_of("");
const FRAME: Param = Param::flag("frame", Frame::CHOICES);

const fn vector(name: &'static str) -> Param {
    Param::array(name, "3").spec("vector3")
}

const fn quaternion(name: &'static str) -> Param {
    Param::array(name, "4").part(Part::EndsInQuaternion).spec("quaternion")
}

const fn rotation(name: &'static str) -> Param {
    Param::array(name, "3 3").spec("rotation")
}

const fn result_of(shape: &'static str) -> Param {
    Param::array("result", shape).written("result")
}
