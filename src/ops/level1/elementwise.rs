//! Arithmetic, comparisons and logic, element by element. The output may be an input.

use super::map;
use crate::kernels::Launcher;
use crate::ops::checked::Checked;
use crate::ops::declare::{Family::Level1, Op};
use crate::ops::param::{Kind, Param};
use crate::{Result, Scalar, Tensor};

const A: Param = Param::array("a", "n").step("inca");
const B: Param = Param::array("b", "n").step("incb");
const C: Param = Param::array("c", "n").step("incc").written("c").may_be(&["a", "b"]);
const S: Param = Param::new("s", Kind::Scalar(None)).spec("scalar");

/// c ← `function` of the other parameters.
fn launch(call: &Checked, launcher: &mut Launcher, function: &'static str) -> Result<()> {
    let inputs: Vec<_> =
        call.call.op.params.iter().filter(|param| !param.is_written()).map(|param| param.name).collect();
    map::launch(call, launcher, function, &inputs, &["c"])
}

const fn elementwise(launch: fn(&Checked, &mut Launcher) -> Result<()>) -> Op {
    Op { flops: |size| size["n"], ..Op::usual(Level1, launch) }
}

ops! {
    /// cᵢ ← aᵢ + bᵢ
    elementwise_add(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseAdd {}
    elementwise(|call, launcher| launch(call, launcher, "plus"));

    /// cᵢ ← aᵢ − bᵢ
    elementwise_sub(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseSub {}
    elementwise(|call, launcher| launch(call, launcher, "minus"));

    /// cᵢ ← aᵢ·bᵢ
    elementwise_mult(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseMult {}
    elementwise(|call, launcher| launch(call, launcher, "times"));

    /// cᵢ ← max(aᵢ, bᵢ), or NaN if either is
    elementwise_max(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseMax {}
    elementwise(|call, launcher| launch(call, launcher, "larger"));

    /// cᵢ ← min(aᵢ, bᵢ), or NaN if either is
    elementwise_min(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseMin {}
    elementwise(|call, launcher| launch(call, launcher, "smaller"));

    /// cᵢ ← abs(aᵢ)
    elementwise_abs(a: &Tensor<T> = A, c: &Tensor<T> = C) -> ElementwiseAbs {}
    elementwise(|call, launcher| launch(call, launcher, "magnitude"));

    /// cᵢ ← aᵢ·s
    elementwise_mult_scalar(a: &Tensor<T> = A, s: impl Scalar<T> = S, c: &Tensor<T> = C) -> ElementwiseMultScalar {}
    elementwise(|call, launcher| launch(call, launcher, "times"));

    /// cᵢ ← max(aᵢ, s), or NaN if either is
    elementwise_max_scalar(a: &Tensor<T> = A, s: impl Scalar<T> = S, c: &Tensor<T> = C) -> ElementwiseMaxScalar {}
    elementwise(|call, launcher| launch(call, launcher, "larger"));

    /// cᵢ ← min(aᵢ, s), or NaN if either is
    elementwise_min_scalar(a: &Tensor<T> = A, s: impl Scalar<T> = S, c: &Tensor<T> = C) -> ElementwiseMinScalar {}
    elementwise(|call, launcher| launch(call, launcher, "smaller"));

    /// cᵢ ← 1 if aᵢ < bᵢ, else 0
    elementwise_less_than(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseLessThan {}
    elementwise(|call, launcher| launch(call, launcher, "less_than"));

    /// cᵢ ← 1 if aᵢ > bᵢ, else 0
    elementwise_more_than(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseMoreThan {}
    elementwise(|call, launcher| launch(call, launcher, "more_than"));

    /// cᵢ ← 1 if aᵢ ≤ bᵢ, else 0
    elementwise_less_than_or_eq(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseLessThanOrEq {}
    elementwise(|call, launcher| launch(call, launcher, "at_most"));

    /// cᵢ ← 1 if aᵢ < s, else 0
    elementwise_less_than_scalar(a: &Tensor<T> = A, s: impl Scalar<T> = S, c: &Tensor<T> = C) -> ElementwiseLessThanScalar {}
    elementwise(|call, launcher| launch(call, launcher, "less_than"));

    /// cᵢ ← 1 if aᵢ ≠ 0 and bᵢ ≠ 0, else 0
    elementwise_and(a: &Tensor<T> = A, b: &Tensor<T> = B, c: &Tensor<T> = C) -> ElementwiseAnd {}
    elementwise(|call, launcher| launch(call, launcher, "both"));

    /// cᵢ ← 1 if aᵢ = 0, else 0
    elementwise_not(a: &Tensor<T> = A, c: &Tensor<T> = C) -> ElementwiseNot {}
    elementwise(|call, launcher| launch(call, launcher, "negation"));
}
