//! Factorizations and solves.

mod cholesky;

use super::declare::{Family::Factor, Op};
use super::param::{ACTIVE, INFO, Param, Part};
use crate::{Rhs, Scalar, ShiftBy, Tensor, Uplo};

const POSITIVE_DEFINITE: Param = Param::array("A", "n n").part(Part::SymmetricToFactor).updated("l").step("lda");
const RIGHT_HAND_SIDE: Param = Param::array("B", "n nrhs").rhs().updated("x").main().step("ldb");
const UPLO: Param = Param::flag("uplo", Uplo::CHOICES);
const RHS: Param = Param::flag("rhs", Rhs::CHOICES);

ops! {
    /// Cholesky factorization in place: A = LLᵀ
    ///
    /// With the upper triangle, the factor is Lᵀ. `info` is 0, or k if the k-th pivot is not a positive normal number;
    /// that matrix is then left as it was.
    potrf(a: &Tensor<T> = POSITIVE_DEFINITE, info: &Tensor<i32> = INFO) -> Potrf {
        /// The triangle that holds A and receives the factor. The other is not used.
        uplo: Uplo = UPLO,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        aliases: &["cholesky"],
        limits: &[("n", 64)],
        flops: |size| size["n"].pow(3) / 3,
        ..Op::usual(Factor, cholesky::launch)
    };

    /// Solves AX = B for symmetric positive definite A: A ← L, B ← X
    ///
    /// `info` is as for `potrf`, and a problem that cannot be factored keeps its A and B. It is n + 1 if X is not finite.
    posv(a: &Tensor<T> = POSITIVE_DEFINITE, b: &Tensor<T> = RIGHT_HAND_SIDE, info: &Tensor<i32> = INFO) -> Posv {
        /// The triangle that holds A and receives the factor. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether B holds vectors or matrices.
        rhs: Rhs = RHS,
        /// ρ, which shifts A's diagonal first.
        shift: impl Scalar<T> = Param::scalar("shift", 0.0),
        /// Whether the shift adds ρI or ρ·diag(A).
        shift_by: ShiftBy = Param::flag("shift_by", ShiftBy::CHOICES),
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("n", 64)],
        flops: |size| size["n"].pow(3) / 3 + 2 * size["n"].pow(2) * size["nrhs"],
        ..Op::usual(Factor, cholesky::launch)
    };
}
