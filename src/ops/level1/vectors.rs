//! Scaled sums, copies and plane rotations of vectors.

use super::reduce::Named;
use super::{X, Y, map};
use crate::gpu::View;
use crate::ops::declare::{Family::Level1, Op};
use crate::ops::param::{ALPHA, BETA, Kind, Param};
use crate::{Scalar, Tensor};

const ROTATIONS: &[&str] = &["level1/rotations.wgsl"];
const PARAM: Param = Param::array("param", "5");

const fn number(name: &'static str) -> Param {
    Param::array(name, "")
}

/// The entries of a modified rotation's `param`, each as one number per problem.
fn fields(param: &View) -> [Named; 5] {
    [("flag", 0), ("h11", 1), ("h21", 2), ("h12", 3), ("h22", 4)].map(|(name, at)| {
        let mut field = param.clone().slice(-1, at..at + 1);
        field.axes.pop();
        (name, field)
    })
}

ops! {
    /// y ← αx + y
    axpy(x: &Tensor<T> = X.unread_if_zero("alpha"), y: &Tensor<T> = Y.updated("y").may_be(&["x"])) -> Axpy {
        /// The factor of x.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| 2 * size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "axpy", &["alpha", "x", "y"], &["y"]))
    };

    /// z ← αx + βy
    ///
    /// z may be x or y.
    axpby(
        x: &Tensor<T> = X.unread_if_zero("alpha"),
        y: &Tensor<T> = Y.unread_if_zero("beta"),
        z: &Tensor<T> = Param::array("z", "n").step("incz").written("z").may_be(&["x", "y"]),
    ) -> Axpby {
        /// The factor of x.
        alpha: impl Scalar<T> = ALPHA,
        /// The factor of y.
        beta: impl Scalar<T> = BETA,
    } Op {
        flops: |size| 3 * size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "axpby", &["alpha", "x", "beta", "y"], &["z"]))
    };

    /// y ← x
    copy(x: &Tensor<T> = X, y: &Tensor<T> = Y.written("y").may_be(&["x"])) -> CopyCall {}
    Op::usual(Level1, |call, launcher| map::copy(launcher, call.view("x"), call.view("y")));

    /// x ← αx
    ///
    /// α = 0 gives zeros, whatever x held.
    scal(x: &Tensor<T> = X.updated("x").unread_if_zero("alpha")) -> Scal {
        /// The factor.
        alpha: impl Scalar<T> = ALPHA,
    } Op {
        flops: |size| size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "scaled", &["alpha", "x"], &["x"]))
    };

    /// Exchanges x and y
    swap(x: &Tensor<T> = X.updated("x"), y: &Tensor<T> = Y.updated("y")) -> Swap {}
    Op::usual(Level1, |call, launcher| map::launch(call, launcher, "exchanged", &["x", "y"], &["x", "y"]));

    /// xᵢ ← α
    set_const(x: &Tensor<T> = X.written("x")) -> SetConst {
        /// The value.
        alpha: impl Scalar<T> = ALPHA,
    } Op::usual(Level1, |call, launcher| map::copy(launcher, call.view("alpha"), call.view("x")));

    /// xᵢ ← min(max(xᵢ, lᵢ), uᵢ)
    ///
    /// An infinite bound is no bound. As in NumPy, NaN in any operand gives NaN.
    clip(
        x: &Tensor<T> = X.updated("x"),
        l: &Tensor<T> = Param::array("l", "n").step("incl"),
        u: &Tensor<T> = Param::array("u", "n").step("incu"),
    ) -> Clip {}
    Op::usual(Level1, |call, launcher| map::launch(call, launcher, "clip", &["x", "l", "u"], &["x"]));

    /// (xᵢ, yᵢ) ← (c·xᵢ + s·yᵢ, c·yᵢ − s·xᵢ)
    rot(
        x: &Tensor<T> = X.updated("x"),
        y: &Tensor<T> = Y.updated("y"),
        c: impl Scalar<T> = Param::new("c", Kind::Scalar(None)).spec("cosine"),
        s: impl Scalar<T> = Param::new("s", Kind::Scalar(None)),
    ) -> Rot {} Op {
        library: ROTATIONS,
        flops: |size| 6 * size["n"],
        ..Op::usual(Level1, |call, launcher| map::launch(call, launcher, "rot", &["x", "y", "c", "s"], &["x", "y"]))
    };

    /// The rotation (c, s) that takes (a, b) to (r, 0)
    ///
    /// As in reference BLAS, r has the sign of the larger of a and b, and (0, 0) gives c = 1 and s = r = 0.
    rotg(
        a: &Tensor<T> = number("a"),
        b: &Tensor<T> = number("b"),
        c: &Tensor<T> = number("c").written("c"),
        s: &Tensor<T> = number("s").written("s"),
        r: &Tensor<T> = number("r").written("r").may_be(&["a"]),
    ) -> Rotg {} Op::elementwise(Level1, ROTATIONS);

    /// (xᵢ, yᵢ) ← H·(xᵢ, yᵢ), a modified Givens rotation
    ///
    /// `param` is (flag, h11, h21, h12, h22), in BLAS form too. Flag −1 uses all four entries, 0 implies h11 = h22 = 1,
    /// 1 implies h12 = 1 and h21 = −1, and −2 changes nothing. As in reference BLAS, any other flag acts as −1 or 1, by its sign.
    rotm(x: &Tensor<T> = X.updated("x"), y: &Tensor<T> = Y.updated("y"), param: &Tensor<T> = PARAM) -> Rotm {} Op {
        flops: |size| 6 * size["n"],
        ..Op::usual(Level1, |call, launcher| {
            let vectors = call.named(&["x", "y"]);
            map::apply(launcher, ROTATIONS, "rotm", &[&vectors[..], &fields(&call.view("param"))].concat(), &vectors)
        })
    };

    /// The modified Givens rotation that zeroes the second entry of (√d1·x1, √d2·y1)
    ///
    /// As in reference BLAS, it updates d1, d2 and x1, and gives `param` for `rotm`. The entries that the flag implies are 0.
    rotmg(
        d1: &Tensor<T> = number("d1").updated("d1"),
        d2: &Tensor<T> = number("d2").updated("d2"),
        x1: &Tensor<T> = number("x1").updated("x1"),
        y1: &Tensor<T> = number("y1"),
        param: &Tensor<T> = PARAM.written("param").main().spec("optional"),
    ) -> Rotmg {} Op::usual(Level1, |call, launcher| {
        let inputs = call.named(&["d1", "d2", "x1", "y1"]);
        map::apply(launcher, ROTATIONS, "rotmg", &inputs, &[&inputs[..3], &fields(&call.view("param"))].concat())
    });
}
