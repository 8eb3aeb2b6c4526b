//! Matrix-matrix products.

mod product;

use super::declare::{Family::Level3, Op};
use super::param::{ALPHA, BETA, Param};
use crate::{Scalar, Tensor, Trans};
use product::Product;

ops! {
    /// C ← α·op(A)·op(B) + βC
    ///
    /// op(A) is m×k and op(B) is k×n.
    gemm(
        a: &Tensor<T> = Param::array("A", "m k").shaped_when("transA", "transpose", "k m").step("lda").unread_if_zero("alpha"),
        b: &Tensor<T> = Param::array("B", "k n").shaped_when("transB", "transpose", "n k").step("ldb").unread_if_zero("alpha"),
        c: &Tensor<T> = Param::array("C", "m n").updated("c").step("ldc").unread_if_zero("beta"),
    ) -> Gemm {
        /// Whether op(A) is A or Aᵀ.
        trans_a: Trans = Param::flag("transA", Trans::CHOICES).spec("trans"),
        /// Whether op(B) is B or Bᵀ.
        trans_b: Trans = Param::flag("transB", Trans::CHOICES).spec("trans"),
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of C.
        beta: impl Scalar<T> = BETA,
    } Op {
        aliases: &["matmul"],
        flops: |size| 2 * size["m"] * size["n"] * size["k"],
        ..Op::usual(Level3, |call, launcher| {
            let a = call.view("A").transposed_if(call.is("transA", Trans::Transpose));
            let b = call.view("B").transposed_if(call.is("transB", Trans::Transpose));
            Product { alpha: call.view("alpha"), a, b, beta: call.view("beta"), c: call.view("C") }.launch(launcher)
        })
    };
}
