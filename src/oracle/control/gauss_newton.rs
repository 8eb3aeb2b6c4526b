//! The oracle for the Gauss–Newton step.

use crate::oracle::problem::map;
use crate::oracle::{Class, Draw, Judge, Oracle, SOLVERS};
use faer::linalg::solvers::{LltError, Solve};
use faer::{Mat, Side};
use rand::RngExt;

/// The condition number of JᵀJ under `inputs=random`.
const CONDITION: f64 = 10.0;

pub const GN_STEP: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "faer, and the residual of the normal equations",
    quick: &[
        "m/n=0/0,1/1,3/3,8/3,37/3 batch=9",
        "m/n=5/3 lambda=0.5,each damping=diagonal,identity",
        "m/n=5/3 inputs=ill-conditioned,zero-column,graded",
        "m/n=5/3 scale=tiny,huge",
    ],
    full: &[
        "m/n=2/0,7/7,20/7,16/16,50/17,100/33,64/64,300/128,8192/7 batch=3 lambda=0.1",
        "m/n=20/7,100/33 batch=9 inputs=ill-conditioned,zero-column,graded",
        "m/n=20/7 inputs=rank-one,zero-column lambda=0.01 damping=diagonal,identity",
        "m/n=20/7 scale=1e-3,1e3,tiny,huge lambda=0.5 damping=diagonal,identity",
    ],
    structural: &["m/n=5/3 lambda=each"],
    bench: &["m/n=16/7 batch=524288", "m/n=96/32 batch=16384"],
    shape,
    make_singular: Some(|problem| problem["J"].fill(0.0)),
    ..Oracle::new("gn_step", SOLVERS, judge)
};

fn shape(draw: &mut Draw) {
    let (m, n, kind) = (draw.trial.sizes["m"], draw.trial.sizes["n"], draw.trial.inputs());
    let square = draw.with_spectrum(n, |position| match kind {
        "ill-conditioned" => 3e-3f64.powf(position),
        "rank-one" => f64::from(position == 0.0),
        _ => CONDITION.powf(-position / 2.0),
    });
    let jacobian = draw.random(m, n).qr().compute_thin_Q() * square;
    let k = draw.rng.random_range(0..n.max(1));
    let weight = |j: usize| match kind {
        "zero-column" => f64::from(j != k),
        "graded" => 1e-24f64.powf(j as f64 / n as f64 - 0.5),
        _ => 1.0,
    };
    draw.problem["J"] = Mat::from_fn(m, n, |i, j| jacobian[(i, j)] * weight(j));
    draw.problem["lambda"] = map(&draw.problem["lambda"], f64::abs);
}

/// It works with columns of unit length, in which the step's entries are on one scale and no square overflows.
fn judge(judge: &mut Judge) {
    let (jacobian, r, lambda) = (&judge.inputs["J"], &judge.inputs["r"], judge.inputs.scalar("lambda"));
    let (m, n) = jacobian.shape();
    let norms: Vec<f64> = jacobian.col_iter().map(|column| column.norm_l2()).collect();
    let damping = |j: usize| lambda.sqrt() * if judge.trial.is("damping", "identity") { 1.0 } else { norms[j] };
    let length = |j: usize| norms[j].hypot(damping(j)).max(f64::MIN_POSITIVE);
    let scaled = Mat::from_fn(m, n, |i, j| jacobian[(i, j)] / length(j));
    let mut normal = scaled.transpose() * &scaled;
    (0..n).for_each(|j| normal[(j, j)] += (damping(j) / length(j)).powi(2));
    let step = Mat::from_fn(n, 1, |j, _| judge.outputs["dq"][(j, 0)] * length(j));
    let flushed = (0..n).map(length).fold(0.0, f64::max) * judge.trial.near_underflow();
    let reference = match normal.llt(Side::Lower) {
        Ok(reference) => reference,
        Err(LltError::NonPositivePivot { index }) => {
            judge.info(index + 1);
            return judge.equal("dq", &Mat::zeros(n, 1));
        }
    };
    judge.info(0);
    let (right, bound) = (scaled.transpose() * r, (m as f64).sqrt() * (step.norm_l2() + r.norm_l2() + flushed));
    judge.close("(JᵀJ + λD)dq", &(&normal * &step), &right, |_, _| bound);
    if judge.trial.inputs() == "random" {
        judge.close("dq", &step, &reference.solve(&right), |_, _| CONDITION * bound);
    }
}
