//! Tensor contractions, congruences, Riccati steps and the Gauss–Newton step.

mod forms;
mod gauss_newton;
mod riccati;
mod tensor;

use super::declare::{Family::Control, Op};
use super::param::{ACTIVE, ALPHA, INFO, Param, Part};
use crate::{Damping, Error, Scalar, Tensor, TensorAxis, Uplo};

const fn factor(name: &'static str, shape: &'static str) -> Param {
    Param::array(name, shape).unread_if_zero("alpha")
}

const fn accumulated(name: &'static str, shape: &'static str) -> Param {
    Param::array(name, shape).updated("result").starts_at_zero()
}

const UPLO: Param = Param::flag("uplo", Uplo::CHOICES);
const ACCUMULATE: Param = Param::boolean("accumulate", false);
const BETA: Param = Param::scalar("beta", 1.0);
const RHO: Param = Param::scalar("rho", 0.0);

const LARGEST: usize = 128;
const TENSOR_LIMITS: &[(&str, usize)] = &[("K", LARGEST), ("A", LARGEST), ("B", LARGEST)];

ops! {
    /// Sums T·v over one axis of a K×A×B tensor, and adds that to the result
    ///
    /// Over K the result is A×B, over A it is K×B, and over B it is K×A.
    tensor_vec_contract(
        t: &Tensor<T> = Param::array("T", "K A B"),
        v: &Tensor<T> = Param::array("v", "K").shaped_when("axis", "A", "A").shaped_when("axis", "B", "B"),
        result: &Tensor<T> = accumulated("result", "A B").shaped_when("axis", "A", "K B").shaped_when("axis", "B", "K A"),
    ) -> TensorVecContract {
        /// The axis that is summed over.
        axis: TensorAxis = Param::flag("axis", TensorAxis::CHOICES),
        /// Whether the sum is added to the result, or replaces it.
        accumulate: bool = Param::boolean("accumulate", true),
        /// Computes the lower triangle and mirrors it. It needs the axis K, and A = B.
        symmetric: bool = Param::boolean("symmetric", false),
    } Op {
        limits: TENSOR_LIMITS,
        flops: |size| 2 * size["K"] * size["A"] * size["B"],
        ..Op::usual(Control, tensor::contract)
    };

    /// sₖ = uᵀTₖw for each slice of a K×A×B tensor
    vec_tensor_vec(
        t: &Tensor<T> = Param::array("T", "K A B"),
        u: &Tensor<T> = Param::array("u", "A"),
        w: &Tensor<T> = Param::array("w", "B"),
        s: &Tensor<T> = accumulated("s", "K"),
    ) -> VecTensorVec {
        /// Whether the products are added to s, or replace it.
        accumulate: bool = ACCUMULATE,
    } Op {
        limits: TENSOR_LIMITS,
        flops: |size| 2 * size["K"] * (size["A"] + 1) * size["B"],
        ..Op::usual(Control, tensor::slice_forms)
    };

    /// Q ← αXᵀMX for symmetric M, plus βQ under `accumulate`
    ///
    /// The lower triangle is computed and mirrored, so Q is exactly symmetric.
    congruence_sym(
        x: &Tensor<T> = factor("X", "n k"),
        m: &Tensor<T> = factor("M", "n n").part(Part::Symmetric),
        q: &Tensor<T> = accumulated("Q", "k k").unread_if_zero("beta"),
    ) -> CongruenceSym {
        /// The triangle of M that is read.
        uplo: Uplo = UPLO,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// Whether the β term applies.
        accumulate: bool = ACCUMULATE,
        /// The factor of Q's lower triangle.
        beta: impl Scalar<T> = BETA,
    } Op {
        limits: &[("n", LARGEST), ("k", LARGEST)],
        flops: |size| size["n"] * size["k"] * (2 * size["n"] + size["k"]),
        ..Op::usual(Control, |call, launcher| forms::launch(call, launcher, call.view("X"), None, "Q"))
    };

    /// C ← αGMGᵀ for symmetric M, plus βC under `accumulate`
    ///
    /// The lower triangle is computed and mirrored, so C is exactly symmetric.
    congruence_accum(
        g: &Tensor<T> = factor("G", "p q"),
        m: &Tensor<T> = factor("M", "q q").part(Part::Symmetric),
        c: &Tensor<T> = accumulated("C", "p p").unread_if_zero("beta"),
    ) -> CongruenceAccum {
        /// The triangle of M that is read.
        uplo: Uplo = UPLO,
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// Whether the β term applies.
        accumulate: bool = ACCUMULATE,
        /// The factor of C's lower triangle.
        beta: impl Scalar<T> = BETA,
    } Op {
        limits: &[("p", LARGEST), ("q", LARGEST)],
        flops: |size| size["p"] * size["q"] * (2 * size["q"] + size["p"]),
        ..Op::usual(Control, |call, launcher| forms::launch(call, launcher, call.view("G").swap(-2, -1), None, "C"))
    };

    /// R ← αXᵀMY, plus βR under `accumulate`
    bilinear(
        x: &Tensor<T> = factor("X", "n p"),
        m: &Tensor<T> = factor("M", "n n"),
        y: &Tensor<T> = factor("Y", "n q"),
        r: &Tensor<T> = accumulated("R", "p q").unread_if_zero("beta"),
    ) -> Bilinear {
        /// The factor of the product.
        alpha: impl Scalar<T> = ALPHA,
        /// Whether the β term applies.
        accumulate: bool = ACCUMULATE,
        /// The factor of R.
        beta: impl Scalar<T> = BETA,
    } Op {
        limits: &[("n", LARGEST), ("p", LARGEST), ("q", LARGEST)],
        flops: |size| 2 * size["n"] * size["q"] * (size["n"] + size["p"]),
        ..Op::usual(Control, |call, launcher| forms::launch(call, launcher, call.view("X"), call.optional("Y"), "R"))
    };

    /// The feedback gain K = (R + BᵀPB + ρI)⁻¹BᵀPA, with no minus sign
    ///
    /// `info` is 0, k if the k-th pivot of the Cholesky factorization is not a positive normal number, or nu + 1 if K
    /// is not finite. K is then zero.
    riccati_gain(
        p: &Tensor<T> = Param::array("P", "nx nx").part(Part::Symmetric),
        a: &Tensor<T> = Param::array("A", "nx nx"),
        b: &Tensor<T> = Param::array("B", "nx nu"),
        r: &Tensor<T> = Param::array("R", "nu nu").part(Part::Symmetric),
        k: &Tensor<T> = Param::array("K", "nu nx").written("result"),
        info: &Tensor<i32> = INFO,
    ) -> RiccatiGain {
        /// The triangle that holds P and R.
        uplo: Uplo = UPLO,
        /// The regularisation ρ.
        rho: impl Scalar<T> = RHO,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("nx", LARGEST), ("nu", LARGEST)],
        flops: |size| 4 * size["nx"] * size["nu"] * (size["nx"] + size["nu"]) + size["nu"].pow(3) / 3,
        ..Op::usual(Control, riccati::gain)
    };

    /// The backward pass of LQR over N knots, whose control is u = −Kx − d
    ///
    /// The last of the N + 1 knots of Q and q gives P and p there. At each earlier knot, with H = R + BᵀPB + ρI and
    /// G = S + BᵀPA: K = H⁻¹G, d = H⁻¹(r + Bᵀp), P ← Q + AᵀPA − GᵀK and p ← q + Aᵀp − Gᵀd. P and p come back for every
    /// knot, and P is exactly symmetric.
    ///
    /// `info` is 0, or the number from 1 of the last knot where H is not positive definite or a result is not finite.
    /// Only the outputs of later knots then have a meaning.
    riccati_sweep(
        a: &Tensor<T> = Param::array("A", "N nx nx"),
        b: &Tensor<T> = Param::array("B", "N nx nu"),
        state_hessian: &Tensor<T> = Param::array("Q", "N+1 nx nx").part(Part::Symmetric),
        control_hessian: &Tensor<T> = Param::array("R", "N nu nu").part(Part::Symmetric),
        state_gradient: &Tensor<T> = Param::array("q", "N+1 nx"),
        control_gradient: &Tensor<T> = Param::array("r", "N nu"),
        gain: &Tensor<T> = Param::array("K", "N nu nx").written("K"),
        feedforward: &Tensor<T> = Param::array("d", "N nu").written("d"),
        value_hessian: &Tensor<T> = Param::array("P", "N+1 nx nx").written("P"),
        value_gradient: &Tensor<T> = Param::array("p", "N+1 nx").written("p"),
        info: &Tensor<i32> = INFO,
    ) -> RiccatiSweep {
        /// The cross term S of the cost uᵀSx.
        cross: &Tensor<T> = Param::array("S", "N nu nx").optional(),
        /// The triangle that holds Q and R.
        uplo: Uplo = UPLO,
        /// The regularisation ρ.
        rho: impl Scalar<T> = RHO,
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("nx", LARGEST), ("nu", LARGEST), ("N", 65_536)],
        flops: |size| size["N"] * (size["nx"] + size["nu"]).pow(2) * (8 * size["nx"] + size["nu"]) / 3,
        derive: |sizes| sizes.get("N").map_or(Ok(()), |knots| sizes.require("N+1", knots.saturating_add(1))),
        ..Op::usual(Control, riccati::sweep)
    };

    /// The damped Gauss–Newton step: solves (JᵀJ + λD)·dq = Jᵀr, with no minus sign
    ///
    /// J is m×n with m ≥ n. `info` is 0, k if the k-th pivot of the Cholesky factorization is not positive and finite, or
    /// n + 1 if the step is not finite. The step is then zero.
    gn_step(
        j: &Tensor<T> = Param::array("J", "m n"),
        r: &Tensor<T> = Param::array("r", "m"),
        dq: &Tensor<T> = Param::array("dq", "n").written("x"),
        info: &Tensor<i32> = INFO,
    ) -> GnStep {
        /// The damping λ.
        lambda: impl Scalar<T> = Param::scalar("lambda", 0.0),
        /// Whether D is diag(JᵀJ) or I.
        damping: Damping = Param::flag("damping", Damping::CHOICES),
        /// Problems whose entry is 0 are left untouched, `info` included.
        active: &Tensor<u32> = ACTIVE,
    } Op {
        limits: &[("n", LARGEST), ("m", 8192)],
        flops: |size| size["m"] * size["n"] * (size["n"] + 3) + size["n"].pow(3) / 3,
        derive: |sizes| match (sizes.get("m"), sizes.get("n")) {
            (Some(m), Some(n)) if m < n => {
                Err(Error::argument("J", format_args!("is {m}×{n}, but it needs at least as many rows as columns")))
            }
            _ => Ok(()),
        },
        ..Op::usual(Control, gauss_newton::launch)
    };
}
