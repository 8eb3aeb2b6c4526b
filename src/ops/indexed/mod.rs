//! Products of small matrices that lists on the device pick from pools.

mod pool;
mod products;

use super::checked::Checked;
use super::declare::{Family::Indexed, Op};
use super::level3::{TRANS, TRANS_A, TRANS_B};
use super::param::{ALPHA, BETA, INFO, Kind, Param};
use crate::gpu::{DType, View};
use crate::kernels::Launcher;
use crate::{Arg, Error, Layout, Result, Scalar, Tensor, Trans};
use pool::Pool;
use products::{Ending, Products};

const LAYOUT: Param = Param::flag("layout", Layout::CHOICES);
const ACCUMULATE: Param = Param::boolean("accumulate", false);

const fn indices(name: &'static str) -> Param {
    Param::array(name, "count").of(DType::U32)
}

const fn size(name: &'static str) -> Param {
    Param::new(name, Kind::Integer(None)).spec("count")
}

ops! {
    /// For each segment s: yₛ ← α·op(Aₛ)·xₛ + βyₛ, at offsets into flat lists
    ///
    /// Every Aₛ is a packed m×n matrix. Offsets count elements. The yₛ must not overlap, unless `accumulate` is set.
    /// `info` is 1 if any segment leaves its list, and y is then left as it was. One Aₛ may take half a binding at most.
    /// Scratch is at most five arrays of 2²² elements, or of one segment per problem if that is more.
    gemv_segmented(
        a: &Tensor<T> = Param::array("A", "na").unread_if_zero("alpha"),
        x: &Tensor<T> = Param::array("x", "nx").unread_if_zero("alpha"),
        y: &Tensor<T> = Param::array("y", "ny").updated("y"),
        a_offsets: &Tensor<u32> = indices("a_offsets"),
        x_offsets: &Tensor<u32> = indices("x_offsets"),
        y_offsets: &Tensor<u32> = indices("y_offsets"),
        m: usize = size("m"),
        n: usize = size("n"),
        info: &Tensor<i32> = INFO,
    ) -> GemvSegmented {
        /// Whether op(Aₛ) is Aₛ or its transpose.
        trans: Trans = TRANS,
        /// How the list holds each Aₛ.
        layout: Layout = LAYOUT,
        /// The factor of the products.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of each yₛ. It is not used under `accumulate`.
        beta: impl Scalar<T> = BETA,
        /// Whether each segment's result is added to y, in the order of s. The yₛ may then overlap.
        accumulate: bool = ACCUMULATE,
        /// A list of vectors Sₛ as long as yₛ. Each result gains cₛ·Sₛ.
        s: &Tensor<T> = Param::array("S", "ns").optional().spec("companion"),
        /// Where each Sₛ starts.
        s_offsets: &Tensor<u32> = indices("s_offsets").optional().spec("companion"),
        /// The factor cₛ of each Sₛ. Without it they are 1.
        c: &Tensor<T> = Param::array("c", "count").optional().spec("companion"),
    } Op { flops: |size| 2 * size["m"] * size["n"] * size["count"], ..Op::usual(Indexed, segments) };

    /// For each p: C\[icₚ\] ← op(A\[iaₚ\])·op(B\[ibₚ\]), in pools of d×d matrices
    ///
    /// The icₚ must be distinct, unless `accumulate` is set. `info` is 1 if any index is outside its pool, and C is then
    /// left as it was. One matrix may take half a binding at most. Scratch is at most five arrays of 2²² elements, or
    /// of one matrix per problem if that is more.
    gemm_batched_indexed(
        a: &Tensor<T> = Param::array("A", "na d d"),
        b: &Tensor<T> = Param::array("B", "nb d d"),
        c: &Tensor<T> = Param::array("C", "nc d d").updated("c"),
        ia: &Tensor<u32> = indices("ia"),
        ib: &Tensor<u32> = indices("ib"),
        ic: &Tensor<u32> = indices("ic"),
        info: &Tensor<i32> = INFO,
    ) -> GemmBatchedIndexed {
        /// Whether op(A) is A or Aᵀ.
        trans_a: Trans = TRANS_A,
        /// Whether op(B) is B or Bᵀ.
        trans_b: Trans = TRANS_B,
        /// Whether each product is added to its matrix of C, in the order of p. The icₚ may then repeat.
        accumulate: bool = ACCUMULATE,
    } Op { flops: |size| 2 * size["d"].pow(3) * size["count"], ..Op::usual(Indexed, matrices) };
}

fn segments(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let [m, n] = ["m", "n"].map(|name| if let Some(&Arg::Integer(len)) = call.call.get(name) { len } else { 0 });
    let (trans, by_columns) = (call.is("trans", Trans::Transpose), call.is("layout", Layout::ColumnMajor));
    let (x_len, y_len) = if trans { (m, n) } else { (n, m) };
    let pool = |list, offsets, shape| Pool::flat(call.view(list), call.view(offsets), shape);
    let addend = match ["S", "s_offsets", "c"].map(|name| call.optional(name)) {
        [None, None, None] => None,
        [Some(list), Some(offsets), weights] => {
            let weights = weights.unwrap_or_else(|| View::filled(1.0, launcher.real, &offsets.shape()));
            Some((Pool::flat(list, offsets, [1, y_len]), weights))
        }
        [Some(_), None, _] => return Err(Error::argument("s_offsets", "is missing, and S needs it")),
        [None, ..] => return Err(Error::argument("S", "is missing, and s_offsets and c belong to it")),
    };
    let y = pool("y", "y_offsets", [1, y_len]);
    Products {
        alpha: call.view("alpha"),
        factors: [pool("A", "a_offsets", if by_columns { [n, m] } else { [m, n] }), pool("x", "x_offsets", [1, x_len])],
        transposed: [trans != by_columns, true, true],
        addend,
        ending: if call.is("accumulate", true) {
            Ending::Accumulate(y.by_entries())
        } else {
            Ending::Blend(call.view("beta"))
        },
        c: y,
        info: call.view("info"),
    }
    .launch(launcher)
}

fn matrices(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let [a, b, c] =
        [["A", "ia"], ["B", "ib"], ["C", "ic"]].map(|[pool, list]| Pool::new(call.view(pool), call.view(list)));
    let scalar = |value| View::filled(value, launcher.real, &call.batch);
    Products {
        alpha: scalar(1.0),
        factors: [a, b],
        transposed: [call.is("transA", Trans::Transpose), call.is("transB", Trans::Transpose), false],
        addend: None,
        ending: if call.is("accumulate", true) { Ending::Accumulate(c.clone()) } else { Ending::Blend(scalar(0.0)) },
        c,
        info: call.view("info"),
    }
    .launch(launcher)
}
