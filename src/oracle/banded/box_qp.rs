//! The oracle for the box QP.

use crate::oracle::problem::map;
use crate::oracle::{Class, Draw, Judge, Oracle, SOLVERS};
use faer::Mat;
use rand::RngExt;

pub const BOX_QP: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "SciPy's bounded least squares, and the KKT conditions",
    quick: &[
        "n=0,1",
        "n=3 inputs=ill-conditioned,singular,linear,open,pinned,degenerate,indefinite,empty,unbounded,tiny,huge",
        "n=3 inputs=saddle",
        "n=3 tol=1e-3 uplo=upper",
        "n=17 batch=5 inputs=ill-conditioned max_iters=400",
    ],
    full: &[
        "n=2,7,16,33 inputs=random,ill-conditioned,nearly-singular,singular,graded,open,degenerate",
        "n=7,33 inputs=linear,pinned,indefinite,saddle,empty,tiny,huge",
        "n=7 inputs=unbounded",
        "n=64,128 batch=3 inputs=random,ill-conditioned,singular",
        "n=33 inputs=ill-conditioned tol=1e-5,each",
        "n=64 batch=3 device=webgpu storage=packed,interleaved",
    ],
    structural: &["n=3"],
    bench: &["n=7 batch=262144", "n=32 batch=16384"],
    shape,
    make_singular: Some(|problem| problem["P"].fill(-1.0)),
    may_be_infinite: &["l", "u"],
    ..Oracle::new("box_qp", SOLVERS, judge)
};

fn shape(draw: &mut Draw) {
    let (n, kind) = (draw.trial.sizes["n"], draw.trial.inputs());
    let mut p = draw.with_spectrum(n, |position| match kind {
        "ill-conditioned" => 1e-4f64.powf(position),
        "nearly-singular" => 1e-6f64.powf(position),
        "singular" | "unbounded" => f64::from(position < 0.5),
        "linear" => 0.0,
        _ => 0.1f64.powf(position),
    });
    if kind == "graded" {
        p = Mat::from_fn(n, n, |i, j| p[(i, j)] * 1e-3f64.powf((i + j) as f64 / n as f64));
    }
    let (mut l, mut u) = (map(&draw.problem["l"], |l| l - 1.0), map(&draw.problem["u"], |u| u + 1.0));
    let (mut q, mut unconstrained) = (draw.problem["q"].clone(), 1.5 * draw.random(n, 1));
    let k = draw.rng.random_range(0..n.max(1));
    for i in (0..n).map(|i| (i, 0)) {
        match (kind, (i.0 + k) % 3) {
            ("open", 0) => l[i] = f64::NEG_INFINITY,
            ("open", 1) => u[i] = f64::INFINITY,
            ("unbounded" | "saddle", _) => (l[i], u[i]) = (f64::NEG_INFINITY, f64::INFINITY),
            ("pinned", 0) => u[i] = l[i],
            ("degenerate", _) => unconstrained[i] = unconstrained[i].clamp(l[i], u[i]),
            _ => {}
        }
    }
    match kind {
        "indefinite" => p[(k, k)] *= -1.0,
        // The diagonal stays positive, so only the factorization can tell.
        "saddle" => {
            let next = (k + 1) % n;
            let coupling = 2.0 * (p[(k, k)] * p[(next, next)]).sqrt();
            (p[(k, next)], p[(next, k)]) = (coupling, coupling);
        }
        "empty" => l[(k, 0)] = u[(k, 0)] + 1.0,
        // The slope in the null space is plainly not zero.
        "unbounded" => q = (&q - &p * &q) / (&q - &p * &q).norm_max() + &p * &q,
        // A random q would put nearly every variable of an ill-conditioned problem on a bound.
        _ if kind == "degenerate" || (kind != "linear" && draw.rng.random()) => q = -&p * unconstrained,
        _ => {}
    }
    [("P", p), ("q", q), ("l", l), ("u", u)].into_iter().for_each(|(name, matrix)| draw.problem.set(name, matrix));
    draw.multiply(&["P", "q"], draw.extreme_scale());
    if draw.trial.setup.get("tol") == Some("each") {
        draw.problem["tol"] = map(&draw.problem["tol"], |share| 1e-3 + 9e-4 * share);
    }
}

fn judge(judge: &mut Judge) {
    let (inputs, outputs) = (judge.inputs, judge.outputs);
    match judge.trial.inputs() {
        "indefinite" | "saddle" => return judge.info(2),
        "empty" => return judge.info(3),
        // Rounding decides whether it is the factorization that shows it.
        "unbounded" => return judge.info(if outputs.scalar("info") == 2.0 { 2 } else { 1 }),
        _ => judge.info(0),
    }
    let (p, q, x) = (&inputs["P"], &inputs["q"], &outputs["x"]);
    let (gradient, terms) = (p * x + q, map(p, f64::abs) * map(x, f64::abs) + map(q, f64::abs));
    let each = |entry: fn([f64; 4]) -> f64| {
        Mat::from_fn(x.nrows(), 1, |i, _| entry([x, &gradient, &inputs["l"], &inputs["u"]].map(|v| v[(i, 0)])))
    };
    judge.equal("x", &each(|[x, _, l, u]| x.clamp(l, u)));
    let residual = each(|[x, g, l, u]| g.clamp(x - u, x - l)).norm_max();
    judge.close("the residual", &outputs["residual"], &Mat::full(1, 1, residual), |_, _| terms.norm_max() + residual);
    if let Some(tol) = inputs.get("tol") {
        return judge.equal("residual", &map(&outputs["residual"], |residual| residual.min(tol[(0, 0)])));
    }
    let multipliers = each(|[x, g, l, u]| if (x == l && g > 0.0) || (x == u && g < 0.0) { g } else { 0.0 });
    judge.close("the gradient", &gradient, &multipliers, |i, _| terms[(i, 0)]);
}
