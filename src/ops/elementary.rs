//! The functions of `shaders/common/elementary.wgsl`, element by element.

use super::declare::{Convention::Elementwise, Family::Elementary, Op};
use super::level1::map;
use super::param::Param;
use crate::Tensor;

const LIBRARY: &[&str] = &["common/elementary.wgsl"];

const X: Param = Param::array("x", "").spec("real");
const Y: Param = Param::array("y", "").spec("real");
const RESULT: Param = Param::array("result", "").spec("real").written("result").may_be(&["x", "y"]);

ops! {
    /// sin x, within 4 ulp for every x
    sin(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Sin {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_sin", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// cos x, within 4 ulp for every x
    cos(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Cos {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_cos", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// eˣ, within 4 ulp for every x
    exp(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Exp {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_exp", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// ln x, within 4 ulp for every x
    log(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Log {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_log", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// ln(1 + x), within 4 ulp for every x
    log1p(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Log1p {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_log1p", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// sinh x, within 4 ulp for every x
    sinh(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Sinh {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_sinh", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// tanh x, within 4 ulp for every x
    tanh(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Tanh {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_tanh", &["x"], &["result"]))
        .exporting(Elementwise, LIBRARY);

    /// The angle of the point (x, y) in [−π, π], within 4 ulp
    ///
    /// As in every elementary function, infinities and NaN give what they give in C, and subnormal arguments and
    /// results may count as zero.
    atan2(y: &Tensor<T> = Y, x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Atan2 {}
    Op::usual(Elementary, |call, launcher| map::launch(call, launcher, "precise_atan2", &["y", "x"], &["result"]))
        .exporting(Elementwise, LIBRARY);
}
