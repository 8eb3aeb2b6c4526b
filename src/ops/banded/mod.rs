//! Block-tridiagonal systems and box-constrained quadratic programs.

mod blocks;
mod box_qp;
mod direct;
mod iterative;
mod strips;

pub use strips::Strips;

use super::declare::{Family::Banded, Op};
use super::param::{ACTIVE, INFO, Kind, Param, Part};
use super::shapes::Sizes;
use crate::{DType, Error, Result, Scalar, Tensor, Trans, Uplo};

const fn blocks(name: &'static str) -> Param {
    Param::array(name, "K d d")
}

const fn tolerance(name: &'static str, default: Option<f64>) -> Param {
    Param::new(name, Kind::Scalar(default)).optional()
}

const LEFT_TO_FACTOR: Param = blocks("L").updated("e");
const MAIN_TO_FACTOR: Param = blocks("D").part(Part::SymmetricToFactor).updated("f").main();
const RIGHT_HAND_SIDE: Param = Param::array("b", "K d").updated("x");
const UPLO: Param = Param::flag("uplo", Uplo::CHOICES);
const SLOT: Param = Param::new("slot", Kind::Integer(Some(1)));
const TRANS: Param = Param::flag("trans", Trans::CHOICES);
const SCALE: Param = Param::scalar("scale", 1.0);
const MAX_ITERS: Param = Param::new("max_iters", Kind::Integer(None)).optional();
const ITERATIONS: Param = Param::array("iterations", "").of(DType::U32).written("iterations");

const BLOCK_LIMITS: &[(&str, usize)] = &[("d", 128), ("K", 65_536)];
const MOST_ITERATIONS: usize = 1 << 20;

ops! {
    /// Block-tridiagonal product: yₖ = Lₖxₖ₋₁ + Dₖxₖ + Rₖxₖ₊₁
    ///
    /// There are K block rows of size d. The first block of L and the last of R are not used. `Strips` gives the
    /// operands of this family from one buffer of strips and from padded vectors.
    bdmv(
        left: &Tensor<T> = blocks("L"),
        main: &Tensor<T> = blocks("D"),
        right: &Tensor<T> = blocks("R"),
        x: &Tensor<T> = Param::array("x", "K d"),
        y: &Tensor<T> = Param::array("y", "K d").written("result"),
    ) -> Bdmv {} Op {
        limits: BLOCK_LIMITS,
        flops: |size| 6 * size["K"] * size["d"].pow(2),
        ..Op::usual(Banded, blocks::multiply)
    };

    /// Writes scale·op(dense) into one slot of a strip
    ///
    /// Slot s is the d columns from s·d on. The rest of the strip is left as it was.
    store_block(
        dense: &Tensor<T> = Param::array("dense", "d d").unread_if_zero("scale"),
        strip: &Tensor<T> = Param::array("strip", "d width").updated("result").starts_at_zero(),
    ) -> StoreBlock {
        /// 0 for the left slot, 1 for the main one and 2 for the right one.
        slot: usize = SLOT,
        /// Whether the block is transposed on the way.
        trans: Trans = TRANS,
        /// The factor of the block.
        scale: impl Scalar<T> = SCALE,
    } Op { limits: BLOCK_LIMITS, derive: strip_width, ..Op::usual(Banded, blocks::store) };

    /// Reads one slot of a strip: dense ← scale·op(slot)
    ///
    /// Slot s is the d columns from s·d on.
    load_block(
        strip: &Tensor<T> = Param::array("strip", "d width").unread_if_zero("scale"),
        dense: &Tensor<T> = Param::array("dense", "d d").written("result"),
    ) -> LoadBlock {
        /// 0 for the left slot, 1 for the main one and 2 for the right one.
        slot: usize = SLOT,
        /// Whether the block is transposed on the way.
        trans: Trans = TRANS,
        /// The factor of the slot.
        scale: impl Scalar<T> = SCALE,
    } Op { limits: BLOCK_LIMITS, derive: strip_width, ..Op::usual(Banded, blocks::load) };

    /// Block Cholesky factorization of a positive definite block-tridiagonal matrix, in place
    ///
    /// Lₖ ← Eₖ = LₖFₖ₋₁⁻ᵀ and Dₖ ← Fₖ, where FₖFₖᵀ = Dₖ − EₖEₖᵀ. The first block of L is not used, but must be finite.
    /// `info` is 0, or the number from 1 of the first block that is not positive definite or not finite. D from that
    /// block on, and L after it, are then left as they were.
    bdsv_factor(
        left: &Tensor<T> = LEFT_TO_FACTOR,
        main: &Tensor<T> = MAIN_TO_FACTOR,
        info: &Tensor<i32> = INFO,
    ) -> BdsvFactor {
        /// The triangle that holds Dₖ, and receives Fₖ or Fₖᵀ.
        uplo: Uplo = UPLO,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: BLOCK_LIMITS,
        flops: |size| 7 * size["K"] * size["d"].pow(3) / 3,
        ..Op::usual(Banded, direct::factor)
    };

    /// Solves a block-tridiagonal system in place, from the factors of `bdsv_factor`
    ///
    /// `info` is 0, or K + 1 if the solution is not finite.
    bdsv_solve(
        left: &Tensor<T> = blocks("E"),
        main: &Tensor<T> = blocks("F").part(Part::Triangular),
        b: &Tensor<T> = RIGHT_HAND_SIDE,
        info: &Tensor<i32> = INFO,
    ) -> BdsvSolve {
        /// The triangle that holds Fₖ or Fₖᵀ.
        uplo: Uplo = UPLO,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: BLOCK_LIMITS,
        flops: |size| 6 * size["K"] * size["d"].pow(2),
        ..Op::usual(Banded, direct::solve)
    };

    /// Solves a positive definite block-tridiagonal system in place: `bdsv_factor`, then `bdsv_solve`
    ///
    /// `info` is as for those two. A problem that cannot be factored keeps its b.
    bdsv(
        left: &Tensor<T> = LEFT_TO_FACTOR,
        main: &Tensor<T> = Param { is_main: false, ..MAIN_TO_FACTOR },
        b: &Tensor<T> = RIGHT_HAND_SIDE.main(),
        info: &Tensor<i32> = INFO,
    ) -> Bdsv {
        /// The triangle that holds Dₖ, and receives Fₖ or Fₖᵀ.
        uplo: Uplo = UPLO,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: BLOCK_LIMITS,
        flops: |size| size["K"] * size["d"].pow(2) * (7 * size["d"] + 18) / 3,
        ..Op::usual(Banded, direct::factor_and_solve)
    };

    /// Preconditioned conjugate gradients on a block-tridiagonal Sx = b, starting from x
    ///
    /// S is positive or negative definite. With z = P⁻¹r and ρ = rᵀz, which is a squared norm, it stops as soon as
    /// |ρ| ≤ abs_tol + rel_tol·|ρ₀|. P⁻¹ is given by its blocks, and by default is block Jacobi. The first block of L
    /// and the last of R are not used, but must be finite.
    ///
    /// `info` is 0, 1 if it has not converged, or 2 if pᵀSp vanished or changed sign, a value is not finite, or block
    /// Jacobi met a block that is not definite.
    pcg(
        left: &Tensor<T> = blocks("L"),
        main: &Tensor<T> = blocks("D"),
        right: &Tensor<T> = blocks("R"),
        b: &Tensor<T> = Param::array("b", "K d"),
        x: &Tensor<T> = Param::array("x", "K d").updated("x").starts_at_zero(),
        iterations: &Tensor<u32> = ITERATIONS,
        info: &Tensor<i32> = INFO,
    ) -> Pcg {
        /// The left blocks of P⁻¹. Without them they are zero.
        inverse_left: &Tensor<T> = blocks("inverse_left").optional(),
        /// The main blocks of P⁻¹. Without them they are Dₖ⁻¹, which takes scratch as large as D.
        inverse_main: &Tensor<T> = blocks("inverse_main").optional(),
        /// The right blocks of P⁻¹. Without them they are zero.
        inverse_right: &Tensor<T> = blocks("inverse_right").optional(),
        /// The absolute tolerance on ρ.
        abs_tol: impl Scalar<T> = tolerance("abs_tol", Some(0.0)),
        /// The tolerance on ρ beside ρ₀. The default is ε.
        rel_tol: impl Scalar<T> = tolerance("rel_tol", None),
        /// The most iterations. The default is 2Kd.
        max_iters: usize = MAX_ITERS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("d", 128), ("K", 1024), ("max_iters", MOST_ITERATIONS)],
        flops: |size| 8 * size["K"] * size["d"].pow(2) * size.get("max_iters").unwrap_or(1),
        ..Op::usual(Banded, iterative::launch)
    };

    /// Minimises ½xᵀPx + qᵀx over l ≤ x ≤ u, starting from x
    ///
    /// P is positive semidefinite, and bounds may be infinite. Each iteration is a projected Newton step. `residual` is
    /// ‖x − clamp(x − g)‖∞, with g = Px + q.
    ///
    /// `info` is 0; 1 if it has not converged, as an unbounded problem does not; 2 if a value is not finite, P proved
    /// not to be semidefinite or the objective to be unbounded; or 3 if some l > u. With 2 and 3, x is no solution.
    box_qp(
        p: &Tensor<T> = Param::array("P", "n n").part(Part::Symmetric),
        q: &Tensor<T> = Param::array("q", "n"),
        lower: &Tensor<T> = Param::array("l", "n"),
        upper: &Tensor<T> = Param::array("u", "n"),
        x: &Tensor<T> = Param::array("x", "n").updated("x").starts_at_zero(),
        iterations: &Tensor<u32> = ITERATIONS,
        residual: &Tensor<T> = Param::array("residual", "").written("residual"),
        info: &Tensor<i32> = INFO,
    ) -> BoxQp {
        /// The triangle that holds P.
        uplo: Uplo = UPLO,
        /// It has converged when the residual is at most this. By default, when each entry of g that no bound holds
        /// back is lost in rounding: at most 8ε(|P||x| + |q|).
        tol: impl Scalar<T> = tolerance("tol", None),
        /// The most iterations. The default is 4n + 50.
        max_iters: usize = MAX_ITERS,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("n", 128), ("max_iters", MOST_ITERATIONS)],
        flops: |size| size["n"].pow(3) / 3,
        ..Op::usual(Banded, box_qp::launch)
    };
}

/// A strip that the call leaves out is three slots wide.
fn strip_width(sizes: &mut Sizes) -> Result<()> {
    let (d, slot) = (sizes.get("d").unwrap_or(0), sizes["slot"]);
    let width = sizes.get("width").unwrap_or(d.saturating_mul(3));
    if slot.saturating_add(1).saturating_mul(d) > width {
        return Err(Error::argument("slot", format_args!("is {slot}, but the strip has {} slots", width / d)));
    }
    sizes.require("width", width)
}
