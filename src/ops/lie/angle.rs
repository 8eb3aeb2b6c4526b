//! Angles on the circle.

use super::{ANGLE, Lie, Op, Param, REAL_RESULT};
use crate::registry::Kind;
use crate::{Scalar, Tensor};

const fn real(name: &'static str) -> Param {
    Param::array(name, "")
}

ops! {
    /// x minus the nearest multiple of 2π, in (−π, π]
    ///
    /// The ends are π as the precision rounds it, and an angle between them comes back unchanged. Infinity gives NaN.
    angle_wrap(x: &Tensor<T> = real("x"), result: &Tensor<T> = REAL_RESULT.may_be(&["x"])) -> AngleWrap {}
    Op { flops: |_| 10, ..Op::elementwise(Lie, ANGLE) };

    /// The shortest turn from b to a: angle_wrap(a − b)
    angle_diff(
        a: &Tensor<T> = real("a"),
        b: &Tensor<T> = real("b"),
        result: &Tensor<T> = REAL_RESULT.may_be(&["a", "b"]),
    ) -> AngleDiff {}
    Op { flops: |_| 11, ..Op::elementwise(Lie, ANGLE) };

    /// The angle at the share t of the shortest turn from a to b: angle_wrap(a + t·angle_diff(b, a))
    angle_lerp(
        a: &Tensor<T> = real("a"),
        b: &Tensor<T> = real("b"),
        t: impl Scalar<T> = Param::new("t", Kind::Scalar(None)),
        result: &Tensor<T> = REAL_RESULT.may_be(&["a", "b"]),
    ) -> AngleLerp {}
    Op { flops: |_| 23, ..Op::elementwise(Lie, ANGLE) };

    /// x clamped to [−1, 1], as before an arc cosine
    ///
    /// NaN stays NaN.
    clamp_unit(x: &Tensor<T> = real("x"), result: &Tensor<T> = REAL_RESULT.may_be(&["x"])) -> ClampUnit {}
    Op { flops: |_| 2, ..Op::elementwise(Lie, ANGLE) };
}
