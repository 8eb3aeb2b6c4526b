//! Cones, augmented Lagrangians, intervals and barriers.

use super::declare::{Family::Constraint, Op};
use super::param::{Kind, Param};
use crate::{Error, Scalar, Tensor};

const PENALTY: &[&str] = &["common/elementary.wgsl", "robot/penalty.wgsl"];
const CONE: Op = Op {
    limits: &[("m", 256)],
    derive: |sizes| match sizes.get("m") {
        Some(0) => Err(Error::argument("m", "must be at least 1, since a cone vector starts with its scalar")),
        _ => Ok(()),
    },
    ..Op::fixed(Constraint, &["common/elementary.wgsl", "robot/penalty.wgsl", "robot/cone.wgsl"])
};

const W: Param = cone("w");
const X: Param = number("x");
const G: Param = number("g");
const LO: Param = number("lo").spec("bound");
const HI: Param = number("hi").spec("bound");
const RHO: Param = positive("rho");
const DELTA: Param = positive("delta");
const ETA: Param = positive("eta");
const MU: Param = Param::new("mu", Kind::Scalar(None)).spec("scalar");
const SIGMA: Param = Param::scalar("sigma", 0.0).spec("scalar");
const RESULT: Param = number("result").written("result").may_be(&["x", "g", "c"]);

const fn number(name: &'static str) -> Param {
    Param::array(name, "").spec("real")
}

const fn cone(name: &'static str) -> Param {
    Param::array(name, "m").spec("cone")
}

const fn positive(name: &'static str) -> Param {
    Param::new(name, Kind::Scalar(None)).positive()
}

ops! {
    /// ‖w̄‖, for a cone vector w = (w₀, w̄)
    ///
    /// The second-order cone is ‖w̄‖ ≤ w₀. The other cone ops give NaN for a vector that is not finite.
    soc_tail_norm(w: &Tensor<T> = W, result: &Tensor<T> = RESULT) -> SocTailNorm {}
    CONE;

    /// max(0, ‖w̄‖ − w₀)
    soc_violation(w: &Tensor<T> = W, result: &Tensor<T> = RESULT) -> SocViolation {}
    CONE;

    /// The nearest point Π(w) of the second-order cone
    soc_project(
        w: &Tensor<T> = W,
        result: &Tensor<T> = cone("result").written("result").may_be(&["w"]),
    ) -> SocProject {}
    CONE;

    /// The augmented Lagrangian of g in the cone: (‖Π(λ − ρg)‖² − ‖λ‖²)/(2ρ)
    al_soc_value(
        g: &Tensor<T> = cone("g"),
        lambda: &Tensor<T> = cone("lambda"),
        rho: impl Scalar<T> = RHO,
        result: &Tensor<T> = RESULT.may_be(&[]),
    ) -> AlSocValue {}
    CONE;

    /// max(0, g − hi) + max(0, lo − g)
    ///
    /// In every interval op, a bound that is not finite is absent.
    interval_violation(
        g: &Tensor<T> = G,
        lo: &Tensor<T> = LO,
        hi: &Tensor<T> = HI,
        result: &Tensor<T> = RESULT,
    ) -> IntervalViolation {}
    Op::elementwise(Constraint, PENALTY);

    /// 1 if lo is finite and equals hi, and otherwise 0
    al_is_eq_row(lo: &Tensor<T> = LO, hi: &Tensor<T> = HI, result: &Tensor<T> = RESULT) -> AlIsEqRow {}
    Op::elementwise(Constraint, PENALTY);

    /// The augmented Lagrangian of c ≤ 0
    ///
    /// With a = λ + ρc, it is c(λ + ρc/2) if a > 0, and otherwise −λ²/(2ρ). If the constraint is soft and a > σ, it is
    /// σc − (σ − λ)²/(2ρ).
    al_hinge_value(
        c: &Tensor<T> = number("c"),
        lambda: &Tensor<T> = number("lambda"),
        rho: impl Scalar<T> = RHO,
        result: &Tensor<T> = RESULT,
    ) -> AlHingeValue {
        /// The cap on the multiplier of a soft constraint. At 0 or below, the constraint is hard.
        sigma: impl Scalar<T> = SIGMA,
    } Op::elementwise(Constraint, PENALTY);

    /// The augmented Lagrangian of lo ≤ g ≤ hi
    ///
    /// It adds `al_hinge_value` of g − hi and of lo − g, over the bounds present. If lo = hi, then with c = g − hi and
    /// λ = `lambda_hi` it is λc + ρc²/2, continued with slope ±σ where a soft constraint has |λ + ρc| > σ.
    al_interval_value(
        g: &Tensor<T> = G,
        lo: &Tensor<T> = LO,
        hi: &Tensor<T> = HI,
        lambda_lo: &Tensor<T> = number("lambda_lo"),
        lambda_hi: &Tensor<T> = number("lambda_hi"),
        rho: impl Scalar<T> = RHO,
        result: &Tensor<T> = RESULT,
    ) -> AlIntervalValue {
        /// The cap on the multiplier of a soft constraint. At 0 or below, the constraint is hard.
        sigma: impl Scalar<T> = SIGMA,
    } Op::elementwise(Constraint, PENALTY);

    /// The first derivative of `al_interval_value` in g, and as `hess` the second
    al_interval_grad_hess(
        g: &Tensor<T> = G,
        lo: &Tensor<T> = LO,
        hi: &Tensor<T> = HI,
        lambda_lo: &Tensor<T> = number("lambda_lo"),
        lambda_hi: &Tensor<T> = number("lambda_hi"),
        rho: impl Scalar<T> = RHO,
        result: &Tensor<T> = RESULT,
        hess: &Tensor<T> = number("hess").written("hess"),
    ) -> AlIntervalGradHess {
        /// The cap on the multiplier of a soft constraint. At 0 or below, the constraint is hard.
        sigma: impl Scalar<T> = SIGMA,
    } Op::elementwise(Constraint, PENALTY);

    /// B(x) = −μ ln x for x > δ, and otherwise −μ(ln δ − 3/2 + 2x/δ − x²/(2δ²))
    relaxed_barrier_value(
        x: &Tensor<T> = X,
        mu: impl Scalar<T> = MU,
        delta: impl Scalar<T> = DELTA,
        result: &Tensor<T> = RESULT,
    ) -> RelaxedBarrierValue {}
    Op::elementwise(Constraint, PENALTY);

    /// B′(x) = −μ/x for x > δ, and otherwise −μ(2 − x/δ)/δ
    relaxed_barrier_grad(
        x: &Tensor<T> = X,
        mu: impl Scalar<T> = MU,
        delta: impl Scalar<T> = DELTA,
        result: &Tensor<T> = RESULT,
    ) -> RelaxedBarrierGrad {}
    Op::elementwise(Constraint, PENALTY);

    /// B″(x) = μ/x² for x > δ, and otherwise μ/δ²
    relaxed_barrier_hess(
        x: &Tensor<T> = X,
        mu: impl Scalar<T> = MU,
        delta: impl Scalar<T> = DELTA,
        result: &Tensor<T> = RESULT,
    ) -> RelaxedBarrierHess {}
    Op::elementwise(Constraint, PENALTY);

    /// B(g − lo) + B(hi − g) over the bounds present, with B as in `relaxed_barrier_value`
    relaxed_barrier_interval_value(
        g: &Tensor<T> = G,
        lo: &Tensor<T> = LO,
        hi: &Tensor<T> = HI,
        mu: impl Scalar<T> = MU,
        delta: impl Scalar<T> = DELTA,
        result: &Tensor<T> = RESULT,
    ) -> RelaxedBarrierIntervalValue {}
    Op::elementwise(Constraint, PENALTY);

    /// B′(g − lo) − B′(hi − g) over the bounds present
    relaxed_barrier_interval_grad(
        g: &Tensor<T> = G,
        lo: &Tensor<T> = LO,
        hi: &Tensor<T> = HI,
        mu: impl Scalar<T> = MU,
        delta: impl Scalar<T> = DELTA,
        result: &Tensor<T> = RESULT,
    ) -> RelaxedBarrierIntervalGrad {}
    Op::elementwise(Constraint, PENALTY);

    /// B″(g − lo) + B″(hi − g) over the bounds present
    relaxed_barrier_interval_hess(
        g: &Tensor<T> = G,
        lo: &Tensor<T> = LO,
        hi: &Tensor<T> = HI,
        mu: impl Scalar<T> = MU,
        delta: impl Scalar<T> = DELTA,
        result: &Tensor<T> = RESULT,
    ) -> RelaxedBarrierIntervalHess {}
    Op::elementwise(Constraint, PENALTY);

    /// η/2 − x for x ≤ 0, (x − η)²/(2η) for 0 < x < η, and 0 for x ≥ η
    smooth_hinge(x: &Tensor<T> = X, eta: impl Scalar<T> = ETA, result: &Tensor<T> = RESULT) -> SmoothHinge {}
    Op::elementwise(Constraint, PENALTY);

    /// The derivative of `smooth_hinge` in x
    smooth_hinge_grad(x: &Tensor<T> = X, eta: impl Scalar<T> = ETA, result: &Tensor<T> = RESULT) -> SmoothHingeGrad {}
    Op::elementwise(Constraint, PENALTY);

    /// ln cosh x, to a few ε relative for every x
    log_cosh(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> LogCosh {}
    Op::elementwise(Constraint, PENALTY);

    /// tanh x, the derivative of `log_cosh`
    log_cosh_grad(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> LogCoshGrad {}
    Op::elementwise(Constraint, PENALTY);
}
