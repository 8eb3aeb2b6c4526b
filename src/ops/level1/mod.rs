//! Vectors and elementwise ops.

pub(super) mod map;
mod reduce;

use super::declare::{Family::Level1, Op};
use super::param::{ALPHA, Param};
use crate::{Scalar, Tensor};

const X: Param = Param::array("x", "n").step("incx");
const Y: Param = Param::array("y", "n").step("incy");

ops! {
    /// y ← αx + y
    axpy(x: &Tensor<T> = X.unread_if_zero("alpha"), y: &Tensor<T> = Y.updated("y").may_be(&["x"])) -> Axpy {
        /// The factor of x.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| 2 * size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "axpy", &["alpha", "x", "y"], &["y"]))
    };

    /// y ← x
    copy(x: &Tensor<T> = X, y: &Tensor<T> = Y.written("y").may_be(&["x"])) -> CopyCall {}
    Op::usual(Level1, |call, launcher| map::launch(call, launcher, "copy", &["x"], &["y"]));

    /// Σ xᵢyᵢ
    ///
    /// The terms are added in a tree that depends on n alone, so the error grows with log n.
    dot(x: &Tensor<T> = X, y: &Tensor<T> = Y, result: &Tensor<T> = Param::array("result", "").written("result")) -> Dot {}
    Op {
        flops: |size| 2 * size["n"],
        ..Op::usual(Level1, |call, launcher| reduce::launch(launcher, call.view("x"), Some(call.view("y")), call.view("result")))
    };
}
