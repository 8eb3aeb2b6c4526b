//! One value from each vector, and running sums.

use super::reduce::Fold;
use super::{X, Y, scan};
use crate::ops::declare::{Family::Level1, Op};
use crate::ops::param::Param;
use crate::{DType, Tensor};

const RESULT: Param = Param::array("result", "").written("result");
const SUMS: Param = Y.written("y").may_be(&["x"]);

ops! {
    /// Σ xᵢ
    ///
    /// The terms are added in a tree that depends on n alone, so the error grows with log n.
    reduce(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Reduce {} Op {
        flops: |size| size["n"],
        ..Op::usual(Level1, |call, launcher| Fold::sum("values").of(&["x"], call, launcher))
    };

    /// The smallest xᵢ
    ///
    /// It is NaN if any element is, and +∞ for an empty vector.
    reduce_min(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> ReduceMin {}
    Op::usual(Level1, |call, launcher| Fold::extreme("smallest").of(&["x"], call, launcher));

    /// The largest xᵢ
    ///
    /// It is NaN if any element is, and −∞ for an empty vector.
    reduce_max(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> ReduceMax {}
    Op::usual(Level1, |call, launcher| Fold::extreme("largest").of(&["x"], call, launcher));

    /// Σ xᵢyᵢ
    ///
    /// The terms are added as in `reduce`.
    dot(x: &Tensor<T> = X, y: &Tensor<T> = Y, result: &Tensor<T> = RESULT) -> Dot {} Op {
        flops: |size| 2 * size["n"],
        ..Op::usual(Level1, |call, launcher| Fold::sum("products").of(&["x", "y"], call, launcher))
    };

    /// The Euclidean norm, √Σ xᵢ²
    ///
    /// Nothing overflows or underflows where the result is a normal number. x is read once.
    nrm2(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Nrm2 {} Op {
        aliases: &["vector_norm"],
        flops: |size| 2 * size["n"],
        ..Op::usual(Level1, |call, launcher| Fold::NORM.of(&["x"], call, launcher))
    };

    /// Σ abs(xᵢ)
    ///
    /// The terms are added as in `reduce`.
    asum(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Asum {} Op {
        flops: |size| size["n"],
        ..Op::usual(Level1, |call, launcher| Fold::sum("magnitudes").of(&["x"], call, launcher))
    };

    /// Σ abs(xᵢ − yᵢ)
    ///
    /// The terms are added as in `reduce`.
    nrm1_diff(x: &Tensor<T> = X, y: &Tensor<T> = Y, result: &Tensor<T> = RESULT) -> Nrm1Diff {} Op {
        flops: |size| 2 * size["n"],
        ..Op::usual(Level1, |call, launcher| Fold::sum("distances").of(&["x", "y"], call, launcher))
    };

    /// The largest abs(xᵢ)
    ///
    /// It is NaN if any element is, and 0 for an empty vector.
    infnorm(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Infnorm {}
    Op::usual(Level1, |call, launcher| Fold::extreme("magnitude").of(&["x"], call, launcher));

    /// The index of the largest abs(xᵢ), from 0
    ///
    /// The lowest index wins a tie, and NaN is ignored. A vector that is empty or all NaN gives 0.
    iamax(x: &Tensor<T> = X, result: &Tensor<u32> = RESULT.of(DType::U32)) -> Iamax {}
    Op::usual(Level1, |call, launcher| Fold::position("magnitude").of(&["x"], call, launcher));

    /// yᵢ ← x₀ + … + xᵢ
    ///
    /// y may be x. The error grows with log n. A vector of more than 1024 elements is read twice.
    prefix_sum_inclusive(x: &Tensor<T> = X, y: &Tensor<T> = SUMS) -> PrefixSumInclusive {} Op {
        flops: |size| size["n"],
        ..Op::usual(Level1, |call, launcher| scan::launch(launcher, call.view("x"), call.view("y"), true))
    };

    /// yᵢ ← x₀ + … + xᵢ₋₁, and y₀ ← 0
    ///
    /// In all else it is like `prefix_sum_inclusive`.
    prefix_sum_exclusive(x: &Tensor<T> = X, y: &Tensor<T> = SUMS) -> PrefixSumExclusive {} Op {
        flops: |size| size["n"],
        ..Op::usual(Level1, |call, launcher| scan::launch(launcher, call.view("x"), call.view("y"), false))
    };
}
