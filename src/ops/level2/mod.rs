//! Matrix-vector products. Each is a Level 3 routine with one column, which picks the kernel.

pub(super) mod matrix_vector;
pub(super) mod substitution;

use super::checked::Checked;
use super::declare::{Family::Level2, Op};
use super::level3::{DIAG, Form, Product, Structure, TRANS, UPLO, factor, operated, product, triangular, uplo};
use super::param::{ACTIVE, ALPHA, BETA, INFO, Param, Part};
use crate::gpu::View;
use crate::{Diag, Scalar, Tensor, Trans, Uplo};

const X: Param = Param::array("x", "n").step("incx").unread_if_zero("alpha");
const Y: Param = Param::array("y", "n").step("incy").unread_if_zero("alpha");
const UPDATED_Y: Param = Y.updated("y").unread_if_zero("beta");
const OVERWRITTEN_X: Param = Param::array("x", "n").step("incx").updated("x");
const TRIANGULAR_A: Param = Param::array("A", "n n").step("lda").part(Part::Triangular);
const UPDATED_A: Param = Param::array("A", "m n").step("lda").updated("a");
const UPDATED_SYMMETRIC_A: Param = Param { shape: "n n", ..UPDATED_A }.part(Part::Symmetric);

ops! {
    /// y ← α·op(A)·x + βy
    ///
    /// A is m×n, whatever `trans` is. As in reference BLAS, an empty A leaves y as it is. Long sums are added in a tree,
    /// with scratch of about 1% of A.
    gemv(
        a: &Tensor<T> = factor("A", "m n"),
        x: &Tensor<T> = X.shaped_when("trans", "transpose", "m"),
        y: &Tensor<T> = Param { shape: "m", ..UPDATED_Y }.shaped_when("trans", "transpose", "n"),
    ) -> Gemv {
        /// Whether op(A) is A or Aᵀ.
        trans: Trans = TRANS,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y.
        beta: impl Scalar<T> = BETA,
    } Op {
        flops: |size| 2 * size["m"] * size["n"],
        ..Op::usual(Level2, |call, launcher| {
            if call.view("A").count() == 0 {
                return Ok(());
            }
            product(call, operated(call, "A", "trans"), column(call, "x"), column(call, "y")).launch(launcher)
        })
    };

    /// y ← αAx + βy, for a symmetric A
    symv(a: &Tensor<T> = factor("A", "n n").part(Part::Symmetric), x: &Tensor<T> = X, y: &Tensor<T> = UPDATED_Y) -> Symv {
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y.
        beta: impl Scalar<T> = BETA,
    } Op {
        flops: |size| 2 * size["n"].pow(2),
        ..Op::usual(Level2, |call, launcher| {
            let form = Form::structured(Structure::Symmetric(uplo(call)));
            product(call, call.view("A"), column(call, "x"), column(call, "y")).launch_as(launcher, &form)
        })
    };

    /// A ← αxyᵀ + A
    ger(x: &Tensor<T> = Param { shape: "m", ..X }, y: &Tensor<T> = Y, a: &Tensor<T> = UPDATED_A) -> Ger {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| 2 * size["m"] * size["n"],
        ..Op::usual(Level2, |call, launcher| outer_product(call, "y").launch(launcher))
    };

    /// A ← αxxᵀ + A, in one triangle of the symmetric A
    syr(x: &Tensor<T> = X, a: &Tensor<T> = UPDATED_SYMMETRIC_A) -> Syr {
        /// The triangle of A that is updated. The other is not used.
        uplo: Uplo = UPLO,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| size["n"] * (size["n"] + 1),
        ..Op::usual(Level2, |call, launcher| outer_product(call, "x").launch_as(launcher, &Form::triangle(uplo(call))))
    };

    /// A ← α(xyᵀ + yxᵀ) + A, in one triangle of the symmetric A
    syr2(x: &Tensor<T> = X, y: &Tensor<T> = Y, a: &Tensor<T> = UPDATED_SYMMETRIC_A) -> Syr2 {
        /// The triangle of A that is updated. The other is not used.
        uplo: Uplo = UPLO,
        /// The factor of the products.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| 2 * size["n"] * (size["n"] + 1),
        ..Op::usual(Level2, |call, launcher| {
            outer_product(call, "y").launch_as(launcher, &Form { plus_transpose: true, ..Form::triangle(uplo(call)) })
        })
    };

    /// x ← op(A)·x, for a triangular A
    trmv(a: &Tensor<T> = TRIANGULAR_A, x: &Tensor<T> = OVERWRITTEN_X) -> Trmv {
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether op(A) is A or Aᵀ.
        trans: Trans = TRANS,
        /// Whether A's diagonal is read, or taken to be ones.
        diag: Diag = DIAG,
    } Op {
        flops: |size| size["n"].pow(2),
        ..Op::usual(Level2, |call, launcher| triangular(call, "trans", column(call, "x")).multiply(launcher))
    };

    /// x ← op(A)⁻¹x, for a triangular A
    ///
    /// `info` is 0; or k, if A's k-th diagonal entry is the first that is zero, subnormal or not finite; or else n + 1, if
    /// the result is not finite. Unless it is 0, x holds no solution. Past order 256 it takes scratch as large as x.
    trsv(a: &Tensor<T> = TRIANGULAR_A, x: &Tensor<T> = OVERWRITTEN_X, info: &Tensor<i32> = INFO) -> Trsv {
        /// The triangle that holds A. The other is not used.
        uplo: Uplo = UPLO,
        /// Whether op(A) is A or Aᵀ.
        trans: Trans = TRANS,
        /// Whether A's diagonal is read, or taken to be ones.
        diag: Diag = DIAG,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        flops: |size| size["n"].pow(2),
        ..Op::usual(Level2, |call, launcher| triangular(call, "trans", column(call, "x")).solve(launcher, call.optional("info")))
    };
}

fn column(call: &Checked, vector: &str) -> View {
    call.view(vector).repeat(-1, 1)
}

/// Adds x times the transpose of the vector `second` to A.
fn outer_product(call: &Checked, second: &str) -> Product {
    product(call, column(call, "x"), column(call, second).swap(-2, -1), call.view("A")).continued()
}
