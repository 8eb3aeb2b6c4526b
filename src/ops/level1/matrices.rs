//! Copies, transposes and diagonals of matrices.

use super::map;
use super::transpose::{self, Action};
use crate::gpu::{Axis, View};
use crate::kernels::Launcher;
use crate::ops::checked::Checked;
use crate::ops::declare::{Family::Level1, Op};
use crate::ops::param::{ALPHA, Kind, Param};
use crate::{Error, Result, Scalar, Tensor};

const X: Param = Param::array("X", "m n").step("ldx").unread_if_zero("alpha");
const Y: Param = Param::array("Y", "m n").step("ldy").may_be(&["X"]);
const SQUARE: Param = Param::array("A", "n n").step("lda");

fn diagonal(mut matrices: View) -> View {
    let columns = matrices.axes.pop().expect("they are matrices");
    let rows = matrices.axes.last_mut().expect("they are matrices");
    rows.stride = rows.stride.wrapping_add(columns.stride);
    matrices
}

fn add_to_diagonal(call: &Checked, launcher: &mut Launcher, count: usize) -> Result<()> {
    let entries = ("A", diagonal(call.view("A")).slice(-1, 0..count));
    map::apply(launcher, &[], "plus", &[("alpha", call.view("alpha")), entries.clone()], &[entries])
}

fn write_identity(launcher: &mut Launcher, matrices: View) -> Result<()> {
    let (batch, shape) = (matrices.axes.len() - 2, matrices.shape());
    if shape[..batch].iter().any(|&len| len > 1) && shape[batch] <= 64 {
        // A second pass over small matrices would touch most of their memory again, so one is made and then copied.
        let identity = launcher.gpu.allocate(launcher.real, &shape[batch..])?;
        write_identity(launcher, identity.clone())?;
        return map::copy(launcher, identity.broadcast(&shape[..batch], 2), matrices);
    }
    // Each row is a window on one vector, which has a 1 amid its zeros.
    let n = shape[batch];
    let zeros = launcher.gpu.allocate(launcher.real, &[2 * n + 1])?;
    map::copy(launcher, View::filled(1.0, launcher.real, &[]), zeros.clone().slice(0, n..n + 1))?;
    let rows = View { offset: n, axes: [-1, 1].map(|stride| Axis { len: n, stride }).into(), ..zeros };
    map::copy(launcher, rows.broadcast(&shape[..batch], 2), matrices)
}

ops! {
    /// Y ← αX + Y, for m×n blocks of larger matrices
    axpy_strided(x: &Tensor<T> = X, y: &Tensor<T> = Y.updated("y")) -> AxpyStrided {
        /// The factor of X.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| 2 * size["m"] * size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "axpy", &["alpha", "X", "Y"], &["Y"]))
    };

    /// Y ← αX, for m×n blocks of larger matrices
    copy_strided(x: &Tensor<T> = X, y: &Tensor<T> = Y.written("y")) -> CopyStrided {
        /// The factor of X.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| size["m"] * size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "scaled", &["alpha", "X"], &["Y"]))
    };

    /// A ← I
    set_identity(a: &Tensor<T> = SQUARE.written("a")) -> SetIdentity {}
    Op::usual(Level1, |call, launcher| write_identity(launcher, call.view("A")));

    /// A ← A + αI
    add_identity(a: &Tensor<T> = SQUARE.updated("a")) -> AddIdentity {
        /// What is added to the diagonal.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| size["n"],
        ..Op::usual(Level1, |call, launcher| add_to_diagonal(call, launcher, call.sizes["n"]))
    };

    /// Adds α to the first k entries of A's diagonal
    add_identity_partial(a: &Tensor<T> = SQUARE.updated("a"), k: usize = Param::new("k", Kind::Integer(None))) -> AddIdentityPartial {
        /// What is added to those entries.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| size["k"],
        derive: |size| match (size.get("k"), size.get("n")) {
            (Some(k), Some(n)) if k > n => Err(Error::argument("k", format_args!("must be at most n ({n}), but it is {k}"))),
            _ => Ok(()),
        },
        ..Op::usual(Level1, |call, launcher| add_to_diagonal(call, launcher, call.sizes["k"]))
    };

    /// B ← Aᵀ
    ///
    /// A is n×m and B is m×n. If they are square, B may be A.
    transpose(
        a: &Tensor<T> = Param::array("A", "n m").step("lda"),
        b: &Tensor<T> = Param::array("B", "m n").step("ldb").written("b").may_be(&["A"]),
    ) -> Transpose {} Op::usual(Level1, |call, launcher| {
        let (a, b) = (call.view("A"), call.view("B"));
        let action = if a == b { Action::Exchange } else { Action::Copy };
        transpose::launch(launcher, action, a, b)
    });

    /// A ← (A + Aᵀ)/2
    ///
    /// The result is exactly symmetric, and finite where A is.
    symmetrize(a: &Tensor<T> = SQUARE.updated("a")) -> Symmetrize {} Op {
        flops: |size| size["n"].pow(2),
        ..Op::usual(Level1, |call, launcher| transpose::launch(launcher, Action::Average, call.view("A"), call.view("A")))
    };
}
