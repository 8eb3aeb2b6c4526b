//! Distances for collision checks.

use super::declare::{Family::Geometry, Op};
use super::fixed::QUAT_ORDER;
use super::param::{Param, Part};
use crate::{QuatOrder, Tensor};

const LIBRARY: &[&str] =
    &["common/elementary.wgsl", "common/vector.wgsl", "lie/quaternion.wgsl", "robot/geometry.wgsl"];

const DISTANCE: Param = number("result").written("result");
const GRADIENT: Param = point("grad").written("grad").supplied_unless(VALUES_ONLY.name).spec("optional");
const VALUES_ONLY: Param = Param::boolean("values_only", false).storage_only();

const fn number(name: &'static str) -> Param {
    Param::array(name, "").spec("real")
}

const fn point(name: &'static str) -> Param {
    Param::array(name, "3").spec("vector3")
}

ops! {
    /// The signed distance ‖c₁ − c₂‖ − r₁ − r₂ of two spheres, negative on overlap
    sphere_sphere_dist(
        c1: &Tensor<T> = point("c1"),
        r1: &Tensor<T> = number("r1"),
        c2: &Tensor<T> = point("c2"),
        r2: &Tensor<T> = number("r2"),
        result: &Tensor<T> = DISTANCE,
    ) -> SphereSphereDist {
        /// Receives the gradient in c₁: the unit vector from c₂ to c₁, or 0 if they are within 1e-12.
        grad: &Tensor<T> = GRADIENT,
        /// Whether a dynamic call leaves the gradient out. A typed call has it only if given `grad`.
        values_only: bool = VALUES_ONLY,
    } Op::fixed(Geometry, LIBRARY);

    /// The signed distance of a sphere from a box, negative on overlap
    ///
    /// The box is centred on the origin with half-extents h, and the centre c is in its frame. Where c is inside the box
    /// or within 1e-12 of it, the gradient is the nearest face's normal. The first axis wins a tie, and + wins over −.
    sphere_box_dist(
        c: &Tensor<T> = point("c"),
        r: &Tensor<T> = number("r"),
        h: &Tensor<T> = point("h"),
        result: &Tensor<T> = DISTANCE,
    ) -> SphereBoxDist {
        /// Receives the gradient in c.
        grad: &Tensor<T> = GRADIENT,
        /// Whether a dynamic call leaves the gradient out. A typed call has it only if given `grad`.
        values_only: bool = VALUES_ONLY,
    } Op::fixed(Geometry, LIBRARY);

    /// Moves a sphere (x, y, z, radius) to (R(q)·centre + p, radius)
    transform_sphere(
        q: &Tensor<T> = Param::array("q", "4").part(Part::EndsInQuaternion).spec("quaternion"),
        p: &Tensor<T> = point("p"),
        sphere: &Tensor<T> = Param::array("sphere", "4"),
        result: &Tensor<T> = Param::array("result", "4").written("result").may_be(&["sphere"]),
    ) -> TransformSphere {
        /// Where quaternions keep w.
        quat_order: QuatOrder = QUAT_ORDER,
    } Op::fixed(Geometry, LIBRARY);

    /// Tangents of a unit vector n, for which (`result`, b, n) is a right-handed orthonormal frame
    ///
    /// With s = copysign(1, z) and k = −1/(s + z) for n = (x, y, z), they are (1 + skx², skxy, −sx) and
    /// (kxy, s + ky², −y), as in Duff et al. (2017).
    frame_from_vector(
        n: &Tensor<T> = point("n"),
        result: &Tensor<T> = point("result").written("result"),
        b: &Tensor<T> = point("b").written("b"),
    ) -> FrameFromVector {}
    Op::fixed(Geometry, LIBRARY);

    /// The squared distance between the segments p₁→q₁ and p₂→q₂, and their closest points
    ///
    /// The points are c₁ = p₁ + s(q₁ − p₁) and c₂ = p₂ + t(q₂ − p₂), with s and t in [0, 1]. A segment may be a point.
    /// Parallel segments have many closest pairs, and give one of them.
    segment_segment_closest(
        p1: &Tensor<T> = point("p1"),
        q1: &Tensor<T> = point("q1"),
        p2: &Tensor<T> = point("p2"),
        q2: &Tensor<T> = point("q2"),
        result: &Tensor<T> = DISTANCE,
        s: &Tensor<T> = number("s").written("s"),
        t: &Tensor<T> = number("t").written("t"),
        c1: &Tensor<T> = point("c1").written("c1"),
        c2: &Tensor<T> = point("c2").written("c2"),
    ) -> SegmentSegmentClosest {}
    Op::fixed(Geometry, LIBRARY);
}
