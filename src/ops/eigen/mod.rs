//! Eigenvalues and singular values.

mod team;

use super::declare::{Family::Eigen, Op};
use super::param::{INFO, Param, Part};
use crate::{Scalar, Tensor, Uplo};

const LARGEST: usize = 64;
const THREE: &[&str] = &["common/vector.wgsl", "eigen/scalar.wgsl", "eigen/three.wgsl"];

const SYMMETRIC: Param = matrix("n n").part(Part::Symmetric);
const UPLO: Param = Param::flag("uplo", Uplo::CHOICES);
const VALUES_ONLY: Param = Param::boolean("values_only", false);

const fn matrix(shape: &'static str) -> Param {
    Param::array("A", shape).spec("array")
}

const fn output(name: &'static str, shape: &'static str) -> Param {
    Param::array(name, shape).spec("optional").written(name)
}

const fn vectors(name: &'static str, shape: &'static str) -> Param {
    output(name, shape).supplied_unless(VALUES_ONLY.name)
}

ops! {
    /// Eigenvalues and eigenvectors of a symmetric matrix: A = V·diag(w)·Vᵀ
    ///
    /// w is ascending, and V is orthogonal for every finite A. Errors in w are a small multiple of ε‖A‖. Subnormal
    /// entries may count as zero. `info` is 0; 1 if A is not finite, or 2 if the iteration did not converge, and the
    /// results are then NaN; or 3 if a value has overflowed to infinity.
    syev(a: &Tensor<T> = SYMMETRIC, w: &Tensor<T> = output("w", "n"), info: &Tensor<i32> = INFO) -> Syev {
        /// Receives the eigenvectors as its columns. A typed call without it computes only w.
        v: &Tensor<T> = vectors("v", "n n").may_be(&["A"]),
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether V is left out, which is faster and gives the same w.
        values_only: bool = VALUES_ONLY,
    } Op {
        aliases: &["eigh"],
        limits: &[("n", LARGEST)],
        flops: |size| 9 * size["n"].pow(3),
        ..Op::usual(Eigen, team::syev)
    };

    /// Raises a symmetric matrix's eigenvalues to a floor: V·diag(max(w, floor))·Vᵀ
    ///
    /// The result is whole and exactly symmetric. With a floor of 0 it is the nearest positive semidefinite matrix, to
    /// within rounding. `info` is as for `syev`, and also 1 if the floor is not finite.
    psd_project(
        a: &Tensor<T> = SYMMETRIC,
        result: &Tensor<T> = output("result", "n n").may_be(&["A"]),
        info: &Tensor<i32> = INFO,
    ) -> PsdProject {
        /// The least eigenvalue of the result.
        floor: impl Scalar<T> = Param::scalar("floor", 0.0).spec("scalar"),
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
    } Op {
        aliases: &["eig_clamp"],
        limits: &[("n", LARGEST)],
        flops: |size| 10 * size["n"].pow(3),
        ..Op::usual(Eigen, team::psd_project)
    };

    /// The thin singular value decomposition: A = U·diag(s)·Vᵀ
    ///
    /// There are r = min(m, n) values, descending and not negative. The columns of U and V are orthonormal whatever
    /// A's rank. Errors in s are a small multiple of ε‖A‖. `info` is as for `syev`.
    svd(a: &Tensor<T> = matrix("m n"), s: &Tensor<T> = output("s", "r"), info: &Tensor<i32> = INFO) -> Svd {
        /// Receives the left singular vectors as its columns. A typed call without it does not compute them.
        u: &Tensor<T> = vectors("u", "m r"),
        /// The same for the right singular vectors. It is V, not Vᵀ.
        v: &Tensor<T> = vectors("v", "n r"),
        /// Whether U and V are left out, which is faster and gives the same s.
        values_only: bool = VALUES_ONLY,
    } Op {
        limits: &[("m", LARGEST), ("n", LARGEST)],
        flops: |size| (14 * size["m"].max(size["n"]) + 8 * size["r"]) * size["r"].pow(2),
        derive: |size| size.require("r", size["m"].min(size["n"])),
        ..Op::usual(Eigen, team::svd)
    };

    /// `syev` for a 3×3 matrix, with det V = 1
    eig3(
        a: &Tensor<T> = matrix("3 3").part(Part::Symmetric),
        w: &Tensor<T> = output("w", "3"),
        v: &Tensor<T> = output("v", "3 3").may_be(&["A"]),
        info: &Tensor<i32> = INFO,
    ) -> Eig3 {
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO.storage_only(),
    } Op::fixed(Eigen, THREE);

    /// `svd` for a 3×3 matrix, accurate to a few ε‖A‖
    svd3(
        a: &Tensor<T> = matrix("3 3"),
        u: &Tensor<T> = output("u", "3 3"),
        s: &Tensor<T> = output("s", "3").main(),
        v: &Tensor<T> = output("v", "3 3"),
        info: &Tensor<i32> = INFO,
    ) -> Svd3 {
        /// Whether det U = det V = 1. The last value then has the sign of det A.
        rotations: bool = Param::boolean("rotations", false),
    } Op::fixed(Eigen, THREE);

    /// The rotation nearest to a 3×3 matrix: U·diag(1, 1, det U·det V)·Vᵀ
    ///
    /// Its determinant is 1 for every finite A. Where several rotations are equally near, it is one of them. `info` is
    /// 0, 1 or 2, as for `syev`.
    closest_rotation(
        a: &Tensor<T> = matrix("3 3"),
        result: &Tensor<T> = output("result", "3 3").may_be(&["A"]),
        info: &Tensor<i32> = INFO,
    ) -> ClosestRotation {} Op::fixed(Eigen, THREE);
}
