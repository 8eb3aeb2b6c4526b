//! Oracles for the Riccati gain and sweep.

use crate::oracle::problem::{block, map, mirrored, stacked};
use crate::oracle::{Class, Draw, Judge, Oracle, SOLVERS};
use faer::linalg::solvers::{LltError, Solve};
use faer::{Mat, Side, concat};
use rand::RngExt;

/// The condition number of the costs that `inputs=random` gives.
const CONDITION: f64 = 10.0;

pub const RICCATI_GAIN: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "faer, and G − HK",
    quick: &[
        "nx/nu=0/2,2/0,1/1 batch=5",
        "nx/nu=3/2 inputs=ill-conditioned,indefinite,tiny,huge",
        "nx/nu=3/2 rho=0.5,each uplo=upper",
    ],
    full: &[
        "nx/nu=4/1,3/5,14/7,12/16,21/17,64/32,128/128 batch=3 rho=0.1",
        "nx/nu=14/7,21/17 batch=9 inputs=ill-conditioned,indefinite,tiny,huge",
        "nx/nu=64/32 batch=2 device=webgpu",
    ],
    structural: &["nx/nu=3/2"],
    bench: &["nx/nu=14/7 batch=131072"],
    shape: |draw| shape(draw, "P"),
    make_singular: Some(|problem| ["B", "R"].into_iter().for_each(|name| problem[name].fill(0.0))),
    ..Oracle::new("riccati_gain", SOLVERS, gain)
};

pub const RICCATI_SWEEP: Oracle = Oracle {
    op: "riccati_sweep",
    reference: "faer at each knot, G − HK, and SciPy's solution of the algebraic equation",
    quick: &[
        "nx/nu/N=0/2/2,2/0/2,1/1/1,3/2/0 batch=5",
        "nx/nu/N=3/2/4 batch=9 inputs=ill-conditioned,indefinite,tiny,huge",
        "nx/nu/N=3/2/4 batch=9 S=given rho=each uplo=upper",
        "nx/nu/N=3/2/1500 batch=2 inputs=random,indefinite",
    ],
    full: &[
        "nx/nu/N=4/1/9,3/5/4,14/7/64,12/16/3,21/17/3,64/32/8,128/128/2 batch=3 S=given rho=0.1",
        "nx/nu/N=14/7/8 batch=9 inputs=random,ill-conditioned,indefinite,tiny,huge",
        "nx/nu/N=14/7/8 batch=9 lanes=16,64,128",
        "nx/nu/N=64/32/3 batch=2 device=webgpu storage=packed,interleaved",
    ],
    structural: &["nx/nu/N=3/2/4"],
    bench: &["nx/nu/N=14/7/64 batch=1024", "nx/nu/N=64/32/32 batch=128"],
    shape: |draw| shape(draw, "Q"),
    judge: sweep,
    ..RICCATI_GAIN
};

fn shape(draw: &mut Draw, state_cost: &'static str) {
    let (nx, nu) = (draw.trial.sizes["nx"], draw.trial.sizes["nu"]);
    let spread = if draw.trial.inputs() == "ill-conditioned" { 1e-5 } else { 1.0 / CONDITION };
    for (name, n) in [(state_cost, nx), ("R", nu)] {
        let knots = draw.problem[name].nrows() / n.max(1);
        draw.problem[name] = stacked((0..knots).map(|_| draw.with_spectrum(n, |position| spread.powf(position))), n);
    }
    // A's spectral radius is near 1, and S leaves the cost convex.
    draw.multiply(&["A", "B"], (3.0 / (nx.max(1) as f64)).sqrt());
    draw.multiply(&["S"], 0.5 * spread / ((nx + nu) as f64).sqrt());
    if draw.trial.inputs() == "indefinite" {
        let row = draw.rng.random_range(0..draw.problem["R"].nrows());
        draw.problem["R"][(row, row % nu)] = -1e6;
    }
    draw.multiply(&[state_cost, "R", "q", "r"], draw.extreme_scale());
    draw.problem["rho"] = map(&draw.problem["rho"], f64::abs);
}

/// One knot, with each vector as a last column: `h`·[K, d] = `g`, and [P, p] = `rest` − Gᵀ[K, d].
struct Knot {
    h: Mat<f64>,
    g: Mat<f64>,
    rest: Mat<f64>,
}

impl Knot {
    /// `next` is PA or [PA, p], and `costs` holds R, [S, r] and [Q, q].
    fn new(p: &Mat<f64>, next: &Mat<f64>, a: &Mat<f64>, b: &Mat<f64>, costs: [Mat<f64>; 3], rho: f64) -> Self {
        let [r, cross, q] = costs;
        let h = r + b.transpose() * p * b + rho * Mat::<f64>::identity(b.ncols(), b.ncols());
        Self { h, g: cross + b.transpose() * next, rest: q + a.transpose() * next }
    }

    /// Judges the gains, and returns faer's, or the index of the pivot that fails. `size` bounds the terms of h and g.
    fn judge_gains(&self, judge: &mut Judge, got: &Mat<f64>, size: f64) -> Result<Mat<f64>, usize> {
        let factor = self.h.llt(Side::Lower).map_err(|LltError::NonPositivePivot { index }| index)?;
        let expected = factor.solve(&self.g);
        judge.close("HK", &(&self.h * got), &self.g, |_, j| size * weight(&expected, j));
        if judge.trial.inputs() == "random" {
            judge.close("K", got, &expected, |_, j| CONDITION * size * weight(&expected, j));
        }
        Ok(expected)
    }

    fn size(&self) -> f64 {
        [&self.h, &self.g, &self.rest].map(|part| part.norm_max()).into_iter().fold(0.0, f64::max)
    }
}

/// How much a column of the gains magnifies errors in h and g.
fn weight(gains: &Mat<f64>, j: usize) -> f64 {
    1.0 + gains.col(j).norm_l2()
}

fn gain(judge: &mut Judge) {
    let (inputs, got) = (judge.inputs, &judge.outputs["K"]);
    let (nu, nx) = got.shape();
    let [knot, terms] = [|value| value, f64::abs].map(|each: fn(f64) -> f64| {
        let [p, a, b, r] = ["P", "A", "B", "R"].map(|name| map(&inputs[name], each));
        Knot::new(&p, &(&p * &a), &a, &b, [r, Mat::zeros(nu, nx), Mat::zeros(nx, nx)], inputs.scalar("rho"))
    });
    let failure = knot.judge_gains(judge, got, terms.size()).err();
    judge.info(failure.map_or(0, |pivot| pivot + 1));
    if failure.is_some() {
        judge.equal("K", &Mat::zeros(nu, nx));
    }
}

/// Each knot starts from the device's own P and p of the next, so that no error builds up in the bound.
fn sweep(judge: &mut Judge) {
    let (inputs, outputs) = (judge.inputs, judge.outputs);
    let [nx, nu, knots] = ["nx", "nu", "N"].map(|name| judge.trial.sizes[name]);
    let joined = |matrices: &Mat<f64>, vectors: &Mat<f64>, k: usize| {
        concat![[block(matrices, k, vectors.ncols()), block(vectors, k, 1).transpose()]]
    };
    let cost_to_go = |k| joined(&outputs["P"], &outputs["p"], k);
    judge.close("the last [P, p]", &cost_to_go(knots), &joined(&inputs["Q"], &inputs["q"], knots), |_, _| 0.0);
    let cross = inputs.get("S").cloned().unwrap_or_else(|| Mat::zeros(knots * nu, nx));
    for k in (0..knots).rev() {
        let [knot, terms] = [|value| value, f64::abs].map(|each: fn(f64) -> f64| {
            let at = |matrices: &Mat<f64>, k, rows| map(&block(matrices, k, rows), each);
            let (p, a, b) = (at(&outputs["P"], k + 1, nx), at(&inputs["A"], k, nx), at(&inputs["B"], k, nx));
            let next = concat![[&p * &a, at(&outputs["p"], k + 1, 1).transpose()]];
            let costs =
                [block(&inputs["R"], k, nu), joined(&cross, &inputs["r"], k), joined(&inputs["Q"], &inputs["q"], k)];
            Knot::new(&p, &next, &a, &b, costs.map(|cost| map(&cost, each)), inputs.scalar("rho"))
        });
        let size = terms.size();
        let Ok(gains) = knot.judge_gains(judge, &joined(&outputs["K"], &outputs["d"], k), size) else {
            return judge.info(k + 1);
        };
        let expected = &knot.rest - knot.g.subcols(0, nx).transpose() * &gains;
        judge.close("[P, p]", &cost_to_go(k), &expected, |i, j| size * weight(&gains, i) * weight(&gains, j));
        let p = block(&outputs["P"], k, nx);
        judge.close("P, which must be symmetric,", &p, &mirrored(&p), |_, _| 0.0);
    }
    judge.info(0);
}
