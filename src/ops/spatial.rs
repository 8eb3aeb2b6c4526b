//! Featherstone's spatial algebra.

use super::declare::{Family::Spatial, Op};
use super::param::{ALPHA, BETA, Param};
use crate::{Scalar, SpatialAxis, Tensor};

const LIBRARY: &[&str] = &["common/vector.wgsl", "robot/spatial.wgsl"];

const MOTION: Param = vector("m");
const FORCE: Param = vector("f");
const ROTATION: Param = Param::array("E", "3 3").spec("rotation");
const ORIGIN: Param = Param::array("r", "3").spec("vector3");
const INERTIA: Param = Param::array("inertia", "10").spec("inertia");
const MATRIX: Param = Param::array("result", "6 6").written("result");
const Y: Param = vector("y").updated("result").unread_if_zero("beta");

const fn vector(name: &'static str) -> Param {
    Param::array(name, "6").spec("spatial")
}

const fn factor(param: Param) -> Param {
    param.unread_if_zero("alpha")
}

ops! {
    /// The matrix crm(m) = `[[ω], 0; [v], [ω]]` of a motion m = (ω, v)
    ///
    /// Spatial vectors have their angular part first. `[v]` is the cross-product matrix of v.
    motion_cross(m: &Tensor<T> = MOTION, result: &Tensor<T> = MATRIX) -> MotionCross {}
    Op::fixed(Spatial, LIBRARY);

    /// y ← α·crm(m)·x + βy, the cross product of two motions
    motion_cross_mul(
        m: &Tensor<T> = factor(MOTION),
        x: &Tensor<T> = factor(vector("x")).replaced_by("axis"),
        y: &Tensor<T> = Y.may_be(&["x"]),
    ) -> MotionCrossMul {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y. At 0, y is not read.
        beta: impl Scalar<T> = BETA,
        /// A unit vector to use in place of x, which is then not read and may be left out.
        axis: SpatialAxis = Param::flag("axis", SpatialAxis::CHOICES),
    } Op::fixed(Spatial, LIBRARY);

    /// The matrix crf(m) = −crm(m)ᵀ = `[[ω], [v]; 0, [ω]]`
    force_cross(m: &Tensor<T> = MOTION, result: &Tensor<T> = MATRIX) -> ForceCross {}
    Op::fixed(Spatial, LIBRARY);

    /// y ← α·crf(m)·f + βy, the cross product of a motion and a force f = (n, l)
    force_cross_mul(
        m: &Tensor<T> = factor(MOTION),
        f: &Tensor<T> = factor(FORCE),
        y: &Tensor<T> = Y.may_be(&["f"]),
    ) -> ForceCrossMul {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y. At 0, y is not read.
        beta: impl Scalar<T> = BETA,
    } Op::fixed(Spatial, LIBRARY);

    /// The matrix M(f) = `−[[n], [l]; [l], 0]`, for which M(f)·m = crf(m)·f
    force_cross_dual(f: &Tensor<T> = FORCE, result: &Tensor<T> = MATRIX) -> ForceCrossDual {}
    Op::fixed(Spatial, LIBRARY);

    /// The matrix X = `[E, 0; −E[r], E]` that takes motions from frame A to frame B
    ///
    /// E rotates A's coordinates into B's, and r is B's origin in A. Pinocchio's placement of B in A is `SE3(Eᵀ, r)`.
    motion_transform(
        e: &Tensor<T> = ROTATION,
        r: &Tensor<T> = ORIGIN,
        result: &Tensor<T> = MATRIX,
    ) -> MotionTransform {}
    Op::fixed(Spatial, LIBRARY);

    /// y ← αXm + βy, with X as in `motion_transform`
    motion_transform_mul(
        e: &Tensor<T> = factor(ROTATION),
        r: &Tensor<T> = factor(ORIGIN),
        m: &Tensor<T> = factor(MOTION),
        y: &Tensor<T> = Y.may_be(&["m"]),
    ) -> MotionTransformMul {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y. At 0, y is not read.
        beta: impl Scalar<T> = BETA,
        /// Whether to transform from B to A.
        inverse: bool = Param::boolean("inverse", false),
    } Op::fixed(Spatial, LIBRARY);

    /// The matrix X⁻ᵀ = `[E, −E[r]; 0, E]` that takes forces from frame A to frame B
    force_transform(e: &Tensor<T> = ROTATION, r: &Tensor<T> = ORIGIN, result: &Tensor<T> = MATRIX) -> ForceTransform {}
    Op::fixed(Spatial, LIBRARY);

    /// y ← αX⁻ᵀf + βy, with X as in `motion_transform`
    force_transform_mul(
        e: &Tensor<T> = factor(ROTATION),
        r: &Tensor<T> = factor(ORIGIN),
        f: &Tensor<T> = factor(FORCE),
        y: &Tensor<T> = Y.may_be(&["f"]),
    ) -> ForceTransformMul {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y. At 0, y is not read.
        beta: impl Scalar<T> = BETA,
        /// Whether to transform from B to A.
        inverse: bool = Param::boolean("inverse", false),
    } Op::fixed(Spatial, LIBRARY);

    /// The matrix `[I, [h]; −[h], mass·1]` of a rigid body
    ///
    /// The ten numbers are the mass, h = mass·(centre of mass), and Ixx, Ixy, Ixz, Iyy, Iyz, Izz about the frame's
    /// origin. Pinocchio's `toDynamicParameters` has Ixz and Iyy the other way round.
    spatial_inertia(inertia: &Tensor<T> = INERTIA, result: &Tensor<T> = MATRIX) -> SpatialInertia {}
    Op::fixed(Spatial, LIBRARY);

    /// y ← α·spatial_inertia(inertia)·m + βy, the momentum of a rigid body
    spatial_inertia_mul(
        inertia: &Tensor<T> = factor(INERTIA),
        m: &Tensor<T> = factor(MOTION),
        y: &Tensor<T> = Y.may_be(&["m"]),
    ) -> SpatialInertiaMul {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y. At 0, y is not read.
        beta: impl Scalar<T> = BETA,
    } Op::fixed(Spatial, LIBRARY);
}
