//! Factorizations and solves.

mod batch;
mod cholesky;
mod exchange;
mod ldlt;
mod lu;
mod qr;
mod substitute;
mod teams;

use super::declare::{Convention::Team, Family::Factor, Op};
use super::param::{ACTIVE, INFO, Kind, Param, Part};
use super::shapes::Sizes;
use crate::{DType, Error, Result, Rhs, Scalar, ShiftBy, Tensor, Trans, Uplo};

const POSITIVE_DEFINITE: Param = Param::array("A", "n n").part(Part::SymmetricToFactor).updated("l").step("lda");
const RIGHT_HAND_SIDE: Param = Param::array("B", "n nrhs").rhs().updated("x").main().step("ldb");
const UPLO: Param = Param::flag("uplo", Uplo::CHOICES);
const RHS: Param = Param::flag("rhs", Rhs::CHOICES);
const SQUARE: Param = Param::array("A", "n n").step("lda");
const RECTANGULAR: Param = Param::array("A", "m n").step("lda");
const PIVOTS: Param = Param::array("piv", "n").of(DType::U32).spec("piv");
const BLOCK_PIVOTS: Param = PIVOTS.of(DType::I32);
const PIVOT: Param = Param::boolean("pivot", true);
const ORDERS: Param = Param::array("orders", "").of(DType::U32).optional();
const CHOLESKY: &[&str] = &["export/cholesky.wgsl"];
const LU: &[&str] = &["export/lu.wgsl"];
const LDLT: &[&str] = &["export/ldlt.wgsl"];
const SUBSTITUTE: &[&str] = &["export/substitute.wgsl"];
const QR: &[&str] = &["export/qr.wgsl"];
const LIMITS: &[(&str, usize)] = &[("m", 512), ("n", 512)];

const fn output(name: &'static str, shape: &'static str) -> Param {
    Param::array(name, shape).written(name).spec("buffer")
}

/// Refuses sizes that are not in ascending order. Those that the call lacks are passed over.
fn require_ascending(sizes: &Sizes, names: &[&'static str]) -> Result<()> {
    let known: Vec<_> = names.iter().filter_map(|&name| Some((name, sizes.get(name)?))).collect();
    match known.array_windows().find(|[(_, size), (_, most)]| size > most) {
        Some(&[(name, size), (bound, most)]) => {
            Err(Error::argument(name, format_args!("must be <= {bound} ({most}), but it is {size}")))
        }
        None => Ok(()),
    }
}

fn lu_flops(size: &Sizes) -> usize {
    2 * size["n"].pow(3) / 3
}

fn solve_flops(size: &Sizes) -> usize {
    2 * size["n"].pow(2) * size["nrhs"]
}

fn qr_flops(size: &Sizes) -> usize {
    let (long, short) = (size["m"].max(size["n"]), size["m"].min(size["n"]));
    2 * short.pow(2) * (3 * long - short) / 3
}

ops! {
    /// Cholesky factorization in place: A = LLᵀ
    ///
    /// With the upper triangle, the factor is Lᵀ. `info` is 0, or k if the k-th pivot is not a positive normal number;
    /// that matrix is then left as it was.
    potrf(a: &Tensor<T> = POSITIVE_DEFINITE, info: &Tensor<i32> = INFO) -> Potrf {
        /// The triangle that holds A and receives the factor. The other is not used.
        uplo: Uplo = UPLO,
        /// Each problem's own order, for a batch of mixed sizes. Its matrix is the leading block of A, and the rest
        /// is left as it is. An order above n makes `info` −1.
        orders: &Tensor<u32> = ORDERS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        aliases: &["cholesky"],
        limits: LIMITS,
        flops: |size| size["n"].pow(3) / 3,
        ..Op::usual(Factor, cholesky::launch).exporting(Team, CHOLESKY)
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
        limits: LIMITS,
        flops: |size| size["n"].pow(3) / 3 + solve_flops(size),
        ..Op::usual(Factor, cholesky::launch).exporting(Team, CHOLESKY)
    };

    /// Solves LLᵀX = B from the factor that `potrf` gives: B ← X
    ///
    /// `info` is k if L's k-th diagonal entry is zero or not finite, and B is then kept. It is n + 1 if X is not finite.
    potrs(l: &Tensor<T> = SQUARE.part(Part::Triangular), b: &Tensor<T> = RIGHT_HAND_SIDE, info: &Tensor<i32> = INFO) -> Potrs {
        /// The triangle that holds the factor: L if lower, and Lᵀ if upper.
        uplo: Uplo = UPLO,
        /// Whether B holds vectors or matrices.
        rhs: Rhs = RHS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { limits: LIMITS, flops: solve_flops, ..Op::usual(Factor, substitute::potrs).exporting(Team, CHOLESKY) };

    /// LU factorization with partial pivoting, in place: PA = LU
    ///
    /// L is unit lower triangular. Step k exchanges the whole rows k and `piv[k]`, which is the first row from k on
    /// with the largest magnitude in column k. The outputs are those of SciPy's `lu_factor`. `info` is 0, or k if the
    /// k-th pivot is the first that is zero, subnormal or not finite; the division by such a pivot is skipped.
    getrf(a: &Tensor<T> = SQUARE.updated("lu"), piv: &Tensor<u32> = PIVOTS.written("piv").spec("buffer"), info: &Tensor<i32> = INFO) -> Getrf {
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { aliases: &["lu_factor"], limits: LIMITS, flops: lu_flops, ..Op::usual(Factor, lu::factor).exporting(Team, LU) };

    /// Solves op(A)·X = B from the factors that `getrf` gives: B ← X
    ///
    /// `info` is −1 if a pivot is not below n, or k if U's k-th diagonal entry is zero or not finite, and B is then
    /// kept. It is n + 1 if X is not finite.
    getrs(lu: &Tensor<T> = SQUARE, piv: &Tensor<u32> = PIVOTS, b: &Tensor<T> = RIGHT_HAND_SIDE, info: &Tensor<i32> = INFO) -> Getrs {
        /// Whether op(A) is A or Aᵀ.
        trans: Trans = Param::flag("trans", Trans::CHOICES),
        /// Whether B holds vectors or matrices.
        rhs: Rhs = RHS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { aliases: &["lu_solve"], limits: LIMITS, flops: solve_flops, ..Op::usual(Factor, substitute::getrs).exporting(Team, SUBSTITUTE) };

    /// Solves AX = B: A ← LU, B ← X
    ///
    /// The factors, `piv` and `info` are as for `getrf`, and a singular problem keeps its B. `info` is n + 1 if X is
    /// not finite.
    gesv(a: &Tensor<T> = SQUARE.updated("lu"), piv: &Tensor<u32> = PIVOTS.written("piv").spec("buffer"), b: &Tensor<T> = RIGHT_HAND_SIDE, info: &Tensor<i32> = INFO) -> Gesv {
        /// Whether B holds vectors or matrices.
        rhs: Rhs = RHS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        aliases: &["solve"],
        limits: LIMITS,
        flops: |size| lu_flops(size) + solve_flops(size),
        ..Op::usual(Factor, lu::factor).exporting(Team, LU)
    };

    /// Exchanges rows k and `piv[k]` of a matrix or a vector, for each k from `k0` up to but not including `k1`
    ///
    /// If one of those pivots is not below m, `info` is −1 and A is kept.
    laswp(a: &Tensor<T> = RECTANGULAR.rhs().updated("a"), piv: &Tensor<u32> = Param { shape: "k", ..PIVOTS }, info: &Tensor<i32> = INFO) -> Laswp {
        /// The first step.
        k0: usize = Param::new("k0", Kind::Integer(Some(0))).spec("count"),
        /// The end of the steps. The default takes every pivot.
        k1: usize = Param::new("k1", Kind::Integer(None)).optional().spec("count"),
        /// Whether the steps run backwards, which undoes them.
        descending: bool = Param::boolean("descending", false),
        /// Whether A holds vectors or matrices. With two axes or more, the default is matrices.
        rhs: Rhs = RHS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("k", 512)],
        derive: |sizes| require_ascending(sizes, &["k0", "k1", "k", "m"]),
        ..Op::usual(Factor, exchange::laswp)
    };

    /// The inverse A⁻¹, with partial pivoting
    ///
    /// `info` is as for `getrf`, or n + 1 if the inverse is not finite. The result of such a problem is all NaN.
    inv(a: &Tensor<T> = SQUARE, result: &Tensor<T> = output("result", "n n").may_be(&["A"]), info: &Tensor<i32> = INFO) -> Inv {
        /// Whether rows are exchanged. Without that, only definite and diagonally dominant matrices are safe.
        pivot: bool = PIVOT,
        /// Each problem's own order, for a batch of mixed sizes. Its matrix is the leading block of A, and the result
        /// is the identity outside that block. An order above n makes `info` −1.
        orders: &Tensor<u32> = ORDERS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { aliases: &["inv_pivoted"], limits: LIMITS, flops: |size| 3 * lu_flops(size), ..Op::usual(Factor, lu::inv).exporting(Team, LU) };

    /// The determinant, from the pivoted LU factorization
    ///
    /// No partial product overflows or underflows. `info` is as for `getrf`, or n + 1 if the result overflows. A
    /// singular matrix gives 0, and one that is not finite NaN.
    det(a: &Tensor<T> = SQUARE, result: &Tensor<T> = output("result", "").spec("optional"), info: &Tensor<i32> = INFO) -> Det {
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { limits: LIMITS, flops: lu_flops, ..Op::usual(Factor, lu::determinant).exporting(Team, LU) };

    /// The determinant's sign, and the logarithm of its magnitude as the result
    ///
    /// `info` is as for `getrf`. A singular matrix gives 0 and −∞, and one that is not finite NaN for both.
    slogdet(
        a: &Tensor<T> = SQUARE,
        sign: &Tensor<T> = output("sign", "").spec("optional"),
        result: &Tensor<T> = output("result", "").spec("optional").main(),
        info: &Tensor<i32> = INFO,
    ) -> Slogdet {
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { limits: LIMITS, flops: lu_flops, ..Op::usual(Factor, lu::determinant).exporting(Team, LU) };

    /// Bunch–Kaufman factorization of a symmetric matrix, in place: PAPᵀ = LDLᵀ
    ///
    /// D has 1×1 and 2×2 blocks and takes the diagonal, with the unit L below it. Exchanges also apply to the finished
    /// columns, so L is the explicit factor, unlike that of LAPACK's `sytrf`. A 1×1 step exchanges k and `piv[k]`. A
    /// 2×2 step exchanges k + 1 and r, stores −(r + 1) in both `piv[k]` and `piv[k + 1]`, and keeps D's off-diagonal
    /// entry at (k + 1, k). `inertia` counts the positive, negative and zero eigenvalues. `info` is 0, or k if the k-th
    /// pivot is the first that is zero, subnormal or not finite; such a pivot counts as a zero and divides nothing.
    ldlt(
        a: &Tensor<T> = SQUARE.part(Part::SymmetricToFactor).updated("ld"),
        piv: &Tensor<i32> = BLOCK_PIVOTS.written("piv").spec("buffer"),
        inertia: &Tensor<u32> = output("inertia", "3").of(DType::U32).spec("optional"),
        info: &Tensor<i32> = INFO,
    ) -> Ldlt {
        /// The triangle that holds A and receives the factors, transposed if it is the upper. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether rows are exchanged. Without that, D is diagonal, `piv[k]` is k, and small pivots lose accuracy.
        pivot: bool = PIVOT,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { limits: LIMITS, flops: |size| lu_flops(size) / 2, ..Op::usual(Factor, ldlt::launch).exporting(Team, LDLT) };

    /// Solves AX = B from the factors that `ldlt` gives, with or without pivoting: B ← X
    ///
    /// `info` is −1 if a pivot is out of range or lacks its pair, or k if the block of D from its k-th row on is
    /// singular or not finite, and B is then kept. It is n + 1 if X is not finite.
    ldlt_solve(
        ld: &Tensor<T> = SQUARE.part(Part::Triangular),
        piv: &Tensor<i32> = BLOCK_PIVOTS,
        b: &Tensor<T> = RIGHT_HAND_SIDE,
        info: &Tensor<i32> = INFO,
    ) -> LdltSolve {
        /// The triangle that holds the factors.
        uplo: Uplo = UPLO,
        /// Whether B holds vectors or matrices.
        rhs: Rhs = RHS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op { limits: LIMITS, flops: solve_flops, ..Op::usual(Factor, substitute::ldlt_solve).exporting(Team, SUBSTITUTE) };

    /// Householder factorization in place: A = QR
    ///
    /// As in LAPACK, R takes the upper triangle, and Q is the product of the p = min(m, n) reflectors I − τvvᵀ. The
    /// k-th v is 1 in row k and column k of A below that. `info` is 0, or k if the k-th column of the output is the
    /// first that is not finite.
    geqrf(a: &Tensor<T> = RECTANGULAR.updated("qr"), tau: &Tensor<T> = output("tau", "p"), info: &Tensor<i32> = INFO) -> Geqrf {
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: LIMITS,
        flops: qr_flops,
        derive: |sizes| sizes.require("p", sizes["m"].min(sizes["n"])),
        ..Op::usual(Factor, qr::geqrf).exporting(Team, QR)
    };

    /// The first n columns of Q, in place, from the k reflectors that `geqrf` leaves in A and `tau`
    ///
    /// It needs m ≥ n ≥ k.
    orgqr(a: &Tensor<T> = RECTANGULAR.updated("q"), tau: &Tensor<T> = Param::array("tau", "k").spec("buffer")) -> Orgqr {
        /// Problems whose entry is 0 are left untouched.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: LIMITS,
        flops: qr_flops,
        derive: |sizes| require_ascending(sizes, &["k", "n", "m"]),
        ..Op::usual(Factor, qr::orgqr).exporting(Team, QR)
    };

    /// The X that minimises ‖AX − B‖ if m ≥ n, or the solution of least norm if m < n
    ///
    /// A must have full rank. `info` is k if its k-th column (row, if m < n) is the first that is not finite or that
    /// depends on those before it, with R's diagonal entry within 4ε of the largest in its column. It is
    /// min(m, n) + 1 if X is not finite. The X of such a problem is all NaN.
    gels(
        a: &Tensor<T> = RECTANGULAR,
        b: &Tensor<T> = Param::array("B", "m nrhs").rhs().step("ldb"),
        x: &Tensor<T> = Param::array("X", "n nrhs").rhs().written("x").spec("buffer"),
        info: &Tensor<i32> = INFO,
    ) -> Gels {
        /// Whether B and X hold vectors or matrices.
        rhs: Rhs = RHS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        aliases: &["lstsq"],
        limits: LIMITS,
        flops: |size| qr_flops(size) + 4 * size["m"] * size["n"] * size["nrhs"],
        ..Op::usual(Factor, qr::gels).exporting(Team, QR)
    };
}
