//! Matrix-matrix products.

mod kernels;
mod long_sum;
mod product;
mod small_product;
mod split;
mod tiled;
mod triangular;

pub(in crate::ops) use product::{Form, Product, Structure};
pub(in crate::ops) use triangular::{Triangular, clear_info};

use super::checked::Checked;
use super::declare::{Family::Level3, Op};
use super::param::{ACTIVE, ALPHA, BETA, INFO, Param, Part};
use super::shapes::Sizes;
use crate::gpu::View;
use crate::kernels::Launcher;
use crate::{Diag, Result, Scalar, Side, Tensor, Trans, Uplo};

pub(super) const TRANS: Param = Param::flag("trans", Trans::CHOICES);
pub(super) const UPLO: Param = Param::flag("uplo", Uplo::CHOICES);
pub(super) const DIAG: Param = Param::flag("diag", Diag::CHOICES);
pub(super) const TRANS_A: Param = Param::flag("transA", Trans::CHOICES).spec("trans");
pub(super) const TRANS_B: Param = Param::flag("transB", Trans::CHOICES).spec("trans");
const SIDE: Param = Param::flag("side", Side::CHOICES);
const MIRROR: Param = Param::boolean("mirror", false);

/// A matrix that α multiplies.
pub(super) const fn factor(name: &'static str, shape: &'static str) -> Param {
    Param::array(name, shape).step(if name.as_bytes()[0] == b'A' { "lda" } else { "ldb" }).unread_if_zero("alpha")
}

const RIGHT_FACTOR: Param = factor("B", "k n").shaped_when("transB", "transpose", "n k");
const SQUARE_A: Param = factor("A", "m m").shaped_when("side", "right", "n n");
const TALL_A: Param = factor("A", "n k").shaped_when("trans", "transpose", "k n");
const C: Param = Param::array("C", "m n").updated("c").step("ldc").unread_if_zero("beta");
const SYMMETRIC_C: Param = Param { shape: "n n", ..C }.part(Part::Symmetric);
const OVERWRITTEN_B: Param = factor("B", "m n").updated("b");

ops! {
    /// C ← α·op(A)·op(B) + βC
    ///
    /// op(A) is m×k and op(B) is k×n. Where k is 1,024 or more and long beside m and n, slices of k are multiplied side by
    /// side and added in a tree, with scratch of about a quarter of A and B at most. Large f32 products use
    /// NVIDIA's matrix units, within the same error bound, and with scratch as large as A and B.
    gemm(
        a: &Tensor<T> = factor("A", "m k").shaped_when("transA", "transpose", "k m"),
        b: &Tensor<T> = RIGHT_FACTOR,
        c: &Tensor<T> = C,
    ) -> Gemm {
        /// Whether op(A) is A or Aᵀ.
        trans_a: Trans = TRANS_A,
        /// Whether op(B) is B or Bᵀ.
        trans_b: Trans = TRANS_B,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of C.
        beta: impl Scalar<T> = BETA,
    } Op {
        aliases: &["matmul"],
        flops: |size| 2 * size["m"] * size["n"] * size["k"],
        ..Op::usual(Level3, |call, launcher| general_product(call).launch(launcher))
    };

    /// C ← α·op(A)·op(B) + βC, in one triangle of C
    ///
    /// op(A) is n×k and op(B) is k×n.
    gemmtr(
        a: &Tensor<T> = TALL_A.shaped_when("transA", "transpose", "k n"),
        b: &Tensor<T> = RIGHT_FACTOR,
        c: &Tensor<T> = SYMMETRIC_C.part(Part::Triangular),
    ) -> Gemmtr {
        /// The triangle of C that is updated. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether op(A) is A or Aᵀ.
        trans_a: Trans = TRANS_A,
        /// Whether op(B) is B or Bᵀ.
        trans_b: Trans = TRANS_B,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of C.
        beta: impl Scalar<T> = BETA,
    } Op {
        aliases: &["gemmt"],
        flops: triangle_flops,
        ..Op::usual(Level3, |call, launcher| general_product(call).launch_as(launcher, &Form::triangle(uplo(call))))
    };

    /// C ← αAAᵀ + βC, or αAᵀA + βC, in one triangle of the symmetric C
    syrk(a: &Tensor<T> = TALL_A, c: &Tensor<T> = SYMMETRIC_C) -> Syrk {
        /// The triangle of C that is read and updated.
        uplo: Uplo = UPLO,
        /// Whether the product is AAᵀ, with A n×k, or AᵀA, with A k×n.
        trans: Trans = TRANS,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of C.
        beta: impl Scalar<T> = BETA,
        /// Whether the result is also copied to the other triangle.
        mirror: bool = MIRROR,
    } Op { flops: triangle_flops, ..Op::usual(Level3, |call, launcher| rank_update(call, launcher, "A")) };

    /// C ← α(ABᵀ + BAᵀ) + βC, or α(AᵀB + BᵀA) + βC, in one triangle of the symmetric C
    syr2k(
        a: &Tensor<T> = TALL_A,
        b: &Tensor<T> = factor("B", "n k").shaped_when("trans", "transpose", "k n"),
        c: &Tensor<T> = SYMMETRIC_C,
    ) -> Syr2k {
        /// The triangle of C that is read and updated.
        uplo: Uplo = UPLO,
        /// Whether the products are ABᵀ and BAᵀ, with A and B n×k, or AᵀB and BᵀA, with A and B k×n.
        trans: Trans = TRANS,
        /// The factor of the products.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of C.
        beta: impl Scalar<T> = BETA,
        /// Whether the result is also copied to the other triangle.
        mirror: bool = MIRROR,
    } Op {
        flops: |size| 2 * triangle_flops(size),
        ..Op::usual(Level3, |call, launcher| rank_update(call, launcher, "B"))
    };

    /// C ← αAB + βC, or αBA + βC, for a symmetric A
    symm(a: &Tensor<T> = SQUARE_A.part(Part::Symmetric), b: &Tensor<T> = factor("B", "m n"), c: &Tensor<T> = C) -> Symm {
        /// Whether the product is AB or BA.
        side: Side = SIDE,
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of C.
        beta: impl Scalar<T> = BETA,
    } Op {
        flops: |size| 2 * one_sided_flops(size),
        ..Op::usual(Level3, |call, launcher| {
            let [b, c] = ["B", "C"].map(|name| call.view(name).transposed_if(call.is("side", Side::Right)));
            product(call, call.view("A"), b, c).launch_as(launcher, &Form::structured(Structure::Symmetric(uplo(call))))
        })
    };

    /// B ← α·op(A)·B, or αB·op(A), for a triangular A
    ///
    /// An A of order above 64 takes scratch as large as B.
    trmm(a: &Tensor<T> = SQUARE_A.part(Part::Triangular), b: &Tensor<T> = OVERWRITTEN_B) -> Trmm {
        /// Whether op(A) stands left or right of B.
        side: Side = SIDE,
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether op(A) is A or Aᵀ.
        trans_a: Trans = TRANS_A,
        /// Whether A's diagonal is read, or taken to be ones.
        diag: Diag = DIAG,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: one_sided_flops,
        ..Op::usual(Level3, |call, launcher| triangular(call, "transA", call.view("B")).multiply(launcher))
    };

    /// B ← α·op(A)⁻¹B, or αB·op(A)⁻¹, for a triangular A
    ///
    /// `info` is 0; or k, if A's k-th diagonal entry is the first that is zero, subnormal or not finite; or else one more
    /// than A's order, if the result is not finite. Unless it is 0, B holds no solution.
    trsm(a: &Tensor<T> = SQUARE_A.part(Part::Triangular), b: &Tensor<T> = OVERWRITTEN_B, info: &Tensor<i32> = INFO) -> Trsm {
        /// Whether op(A)⁻¹ stands left or right of B.
        side: Side = SIDE,
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether op(A) is A or Aᵀ.
        trans_a: Trans = TRANS_A,
        /// Whether A's diagonal is read, or taken to be ones.
        diag: Diag = DIAG,
        /// The factor of B.
        alpha: impl Scalar<T> = ALPHA,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        flops: one_sided_flops,
        ..Op::usual(Level3, |call, launcher| triangular(call, "transA", call.view("B")).solve(launcher, call.optional("info")))
    };

    /// C ← α·diag(d)·B, or αB·diag(d)
    dimm(
        d: &Tensor<T> = Param::array("d", "m").shaped_when("right", "true", "n").step("incd").unread_if_zero("alpha"),
        b: &Tensor<T> = factor("B", "m n"),
        c: &Tensor<T> = Param::array("C", "m n").written("c").step("ldc").may_be(&["B"]),
    ) -> Dimm {
        /// Whether d scales the columns of B, and not its rows.
        right: bool = Param::boolean("right", false),
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| 2 * size["m"] * size["n"],
        ..Op::usual(Level3, |call, launcher| {
            let [b, c] = ["B", "C"].map(|name| call.view(name).transposed_if(call.is("right", true)));
            let a = call.view("d").repeat(-1, b.axis(-2).len);
            product(call, a, b, c).launch_as(launcher, &Form::structured(Structure::Diagonal))
        })
    };
}

fn triangle_flops(size: &Sizes) -> usize {
    size["n"] * (size["n"] + 1) * size["k"]
}

/// For A on the left. The sizes do not tell the side.
fn one_sided_flops(size: &Sizes) -> usize {
    size["m"].pow(2) * size["n"]
}

pub(super) fn uplo(call: &Checked) -> Uplo {
    if call.is("uplo", Uplo::Upper) { Uplo::Upper } else { Uplo::Lower }
}

/// The operand `name`, transposed if the flag `trans` says so.
pub(super) fn operated(call: &Checked, name: &str, trans: &str) -> View {
    call.view(name).transposed_if(call.is(trans, Trans::Transpose))
}

/// With the call's α, and its β or else 0.
pub(super) fn product(call: &Checked, a: View, b: View, c: View) -> Product {
    let beta = call.optional("beta").unwrap_or_else(|| View::filled(0.0, c.dtype(), &call.batch));
    Product { alpha: call.view("alpha"), a, b, beta, c }
}

pub(super) fn triangular(call: &Checked, trans: &str, b: View) -> Triangular {
    Triangular {
        alpha: call.optional("alpha").unwrap_or_else(|| View::filled(1.0, b.dtype(), &call.batch)),
        a: operated(call, "A", trans),
        side: if call.is("side", Side::Right) { Side::Right } else { Side::Left },
        uplo: uplo(call).flipped_if(call.is(trans, Trans::Transpose)),
        diag: if call.is("diag", Diag::Unit) { Diag::Unit } else { Diag::NonUnit },
        b,
        active: call.optional("active"),
    }
}

fn general_product(call: &Checked) -> Product {
    product(call, operated(call, "A", "transA"), operated(call, "B", "transB"), call.view("C"))
}

/// syrk if the `second` factor is A again, and else syr2k.
fn rank_update(call: &Checked, launcher: &mut Launcher, second: &str) -> Result<()> {
    let form = Form { mirrored: call.is("mirror", true), plus_transpose: second != "A", ..Form::triangle(uplo(call)) };
    let (a, b) = (operated(call, "A", "trans"), operated(call, second, "trans").swap(-2, -1));
    product(call, a, b, call.view("C")).launch_as(launcher, &form)
}
