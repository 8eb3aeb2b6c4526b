//! Oracles for intervals, augmented Lagrangians, barriers and smooth penalties.

use super::wide;
use crate::oracle::{Class, Derivative, Differences, Draw, Judge, Oracle};
use rand::{RngExt, seq::IndexedRandom};

pub const ORACLES: &[Oracle] = &[
    oracle("interval_violation", violation),
    oracle("al_is_eq_row", |judge| judge.scalar("result", is_equality(judge).into(), 0.0)),
    soft("al_hinge_value", |judge| {
        let hinge = lagrangian(judge, judge.inputs.scalar("c"), "lambda", false);
        expect(judge, "result", &[hinge], 0);
    }),
    soft("al_interval_value", |judge| expect(judge, "result", &interval_lagrangian(judge), 0)),
    Oracle {
        classes: &[Class::B, Class::C],
        derivative: Some(Derivative {
            cases: &["inputs=smooth sigma=each"],
            judge: |judge, differences| {
                slope_of(judge, differences, "al_interval_value", "result");
                slope_of(judge, differences, "al_interval_grad_hess", "hess");
            },
        }),
        ..soft("al_interval_grad_hess", |judge| {
            expect(judge, "result", &interval_lagrangian(judge), 1);
            expect(judge, "hess", &interval_lagrangian(judge), 2);
        })
    },
    relaxed("relaxed_barrier_value", |judge| barriers(judge, 0)),
    derived(relaxed("relaxed_barrier_grad", |judge| barriers(judge, 1))),
    derived(relaxed("relaxed_barrier_hess", |judge| barriers(judge, 2))),
    relaxed("relaxed_barrier_interval_value", |judge| barriers(judge, 0)),
    derived(relaxed("relaxed_barrier_interval_grad", |judge| barriers(judge, 1))),
    derived(relaxed("relaxed_barrier_interval_hess", |judge| barriers(judge, 2))),
    hinge("smooth_hinge", |judge| smooth_hinge(judge, 0)),
    derived(hinge("smooth_hinge_grad", |judge| smooth_hinge(judge, 1))),
    external("log_cosh", log_cosh),
    derived(external("log_cosh_grad", tanh)),
];

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        reference: "the formula",
        quick: &["inputs=random,ties,settled,heavy,light batch=300"],
        full: &["batch=20001", "scale=1e-3,1e3,mixed batch=1001"],
        bench: &["batch=4194304,33554432"],
        shape,
        ..super::oracle(op, judge)
    }
}

const fn external(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { classes: &[Class::A, Class::C], reference: "mpmath, and the formula", ..oracle(op, judge) }
}

const fn soft(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        quick: &["sigma=each inputs=random,ties,settled,heavy,light batch=300", "rho=2"],
        full: &["sigma=each batch=20001", "sigma=each scale=1e-3,1e3,mixed batch=1001"],
        structural: &["sigma=each"],
        bench: &["rho=2 sigma=1 batch=4194304,16777216"],
        ..oracle(op, judge)
    }
}

const fn relaxed(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { bench: &["mu=0.1 delta=0.1 batch=4194304,33554432"], ..external(op, judge) }
}

const fn hinge(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { bench: &["eta=0.5 batch=4194304,33554432"], ..external(op, judge) }
}

/// For an op NAME_hess, the derivative of NAME_grad, or NAME_grad, that of NAME_value or NAME.
const fn derived(oracle: Oracle) -> Oracle {
    let judge = |judge: &mut Judge, differences: &Differences| {
        let (name, order) = judge.trial.call.op.name.rsplit_once('_').expect("the name ends in the order");
        let below = format!("{name}_{}", if order == "hess" { "grad" } else { "value" });
        slope_of(judge, differences, glass::registry::find(&below).map_or(name, |op| op.name), "result");
    };
    let derivative = Some(Derivative { cases: &["inputs=smooth"], judge });
    Oracle { classes: &[Class::A, Class::B, Class::C], derivative, ..oracle }
}

fn shape(draw: &mut Draw) {
    const WIDTHS: [&str; 3] = ["rho", "delta", "eta"];
    let (inputs, weight) = (draw.trial.inputs(), draw.weight());
    draw.alter(&["x", "g", "c"], |value| 3.0 * value);
    if matches!(inputs, "ties" | "smooth") {
        // On this grid all arithmetic is exact, and every kink is at a multiple of 1/8.
        let names = ["x", "g", "c", "lo", "hi", "lambda", "lambda_lo", "lambda_hi", "sigma"];
        draw.alter(&names, |value| (4.0 * value).round() / 4.0);
        draw.alter(&WIDTHS, |exponent| exponent.round().exp2());
    } else if WIDTHS.iter().all(|name| draw.trial.setup.get(name).is_none()) {
        draw.alter(&WIDTHS, |exponent| 30f64.powf(exponent - 0.5));
    }
    draw.alter(&["mu"], f64::abs);
    let offset = draw.rng.random_range(0.03..0.09);
    match inputs {
        "smooth" => draw.alter(&["x", "g"], |value| value + offset),
        "settled" => draw.alter(&["x", "g", "c", "lo", "hi"], |value| value * 1e-6),
        _ => {}
    }
    let weighted: &[&str] = if draw.problem.get("rho").is_some() {
        &["lambda", "lambda_lo", "lambda_hi", "rho", "sigma"]
    } else {
        &["x", "g", "lo", "hi", "mu", "delta", "eta"]
    };
    draw.alter(weighted, |value| value * weight);
    if draw.problem.get("lo").is_some() {
        let (a, b) = (draw.problem.scalar("lo"), draw.problem.scalar("hi"));
        let (lo, hi, far) = (a.min(b), a.max(b), f64::INFINITY);
        let bounds =
            [(lo, hi), (lo, hi), (hi, lo), (lo, lo), (-far, hi), (lo, far), (-far, far), (far, far), (f64::NAN, hi)];
        (draw.problem["lo"][(0, 0)], draw.problem["hi"][(0, 0)]) = *bounds.choose(draw.rng).expect("there are some");
    }
}

/// A penalty's value and first two derivatives, and for each the size of the terms that make it up.
struct Terms {
    values: [f64; 3],
    sizes: [f64; 3],
}

impl Terms {
    fn mirrored(mut self) -> Self {
        self.values[1] = -self.values[1];
        self
    }
}

fn expect(judge: &mut Judge, output: &str, terms: &[Terms], order: usize) {
    let (values, sizes) = (terms.iter().map(|term| term.values[order]), terms.iter().map(|term| term.sizes[order]));
    judge.scalar(output, values.sum(), sizes.sum());
}

/// How far g lies below lo and above hi, for each bound that is present.
fn excesses(judge: &Judge) -> [Option<f64>; 2] {
    let [g, lo, hi] = ["g", "lo", "hi"].map(|name| judge.inputs.scalar(name));
    [lo.is_finite().then_some(lo - g), hi.is_finite().then_some(g - hi)]
}

fn violation(judge: &mut Judge) {
    let sum = excesses(judge).into_iter().flatten().map(|excess| excess.max(0.0)).sum();
    judge.scalar("result", sum, sum);
}

fn is_equality(judge: &Judge) -> bool {
    judge.inputs.scalar("lo").is_finite() && judge.inputs.scalar("lo") == judge.inputs.scalar("hi")
}

fn lagrangian(judge: &Judge, c: f64, multiplier: &str, is_equality: bool) -> Terms {
    let [lambda, rho, sigma] = [multiplier, "rho", "sigma"].map(|name| judge.inputs.scalar(name));
    let (a, a_size) = (lambda + rho * c, lambda.abs() + rho * c.abs());
    let linear = |slope: f64, gap: f64| {
        let offset = gap * (gap / (2.0 * rho));
        Terms { values: [slope * c - offset, slope, 0.0], sizes: [(slope * c).abs() + offset, a_size, 0.0] }
    };
    match (is_equality, sigma > 0.0) {
        (_, true) if a > sigma => linear(sigma, sigma - lambda),
        (true, true) if a < -sigma => linear(-sigma, sigma + lambda),
        (false, _) if a <= 0.0 => linear(0.0, lambda),
        _ => Terms { values: [lambda * c + rho * c * c / 2.0, a, rho], sizes: [c.abs() * a_size, a_size, rho] },
    }
}

fn interval_lagrangian(judge: &Judge) -> Vec<Terms> {
    let ([below, above], is_equality) = (excesses(judge), is_equality(judge));
    let lower = below.filter(|_| !is_equality).map(|c| lagrangian(judge, c, "lambda_lo", false).mirrored());
    lower.into_iter().chain(above.map(|c| lagrangian(judge, c, "lambda_hi", is_equality))).collect()
}

fn barrier(judge: &Judge, x: f64) -> Terms {
    let [mu, delta] = ["mu", "delta"].map(|name| judge.inputs.scalar(name));
    let (ratio, log) = (wide(x) / wide(delta), x.max(delta).ln());
    let (quadratic, slope, curvature) = if x > delta {
        (0.0, -mu / x, mu / x / x)
    } else {
        let quadratic = wide(2.0) * ratio - wide(1.5) - ratio * ratio / wide(2.0);
        (quadratic.0, -mu * (2.0 - ratio.0) / delta, mu / delta / delta)
    };
    let sizes = [mu * (log.abs() + quadratic.abs()), slope.abs(), curvature];
    Terms { values: [-mu * (log + quadratic), slope, curvature], sizes }
}

fn barriers(judge: &mut Judge, order: usize) {
    if let Some(x) = judge.inputs.get("x") {
        return expect(judge, "result", &[barrier(judge, x[(0, 0)])], order);
    }
    // The distance from a bound is rounded first.
    let side = |excess: f64| {
        let mut terms = barrier(judge, -excess);
        terms.sizes[0] += excess.abs() * terms.sizes[1];
        terms
    };
    let [below, above] = excesses(judge);
    let terms: Vec<_> = below.map(side).into_iter().chain(above.map(side).map(Terms::mirrored)).collect();
    expect(judge, "result", &terms, order);
}

fn smooth_hinge(judge: &mut Judge, order: usize) {
    let [x, eta] = ["x", "eta"].map(|name| judge.inputs.scalar(name));
    let values = match x {
        ..=0.0 => [eta / 2.0 - x, -1.0],
        _ if x < eta => [(x - eta) * ((x - eta) / (2.0 * eta)), (x - eta) / eta],
        _ => [0.0, 0.0],
    };
    judge.scalar("result", values[order], values[order].abs());
}

fn log_cosh(judge: &mut Judge) {
    let x = judge.inputs.scalar("x").abs();
    // Below 20, cosh² x = 1 + sinh² x. Above it, exp(−2x) is lost in rounding.
    let expected = if x < 20.0 { x.sinh().powi(2).ln_1p() / 2.0 } else { x - std::f64::consts::LN_2 };
    judge.scalar("result", expected, expected);
}

fn tanh(judge: &mut Judge) {
    let expected = judge.inputs.scalar("x").tanh();
    judge.scalar("result", expected, expected.abs());
}

fn slope_of(judge: &mut Judge, differences: &Differences, op: &str, output: &str) {
    let input = if judge.inputs.get("g").is_some() { "g" } else { "x" };
    let slope = differences.jacobian(op, "result", input, judge.inputs);
    judge.close_to_slopes(output, &judge.outputs[output], &slope, 1.0 + slope.norm_max());
}
