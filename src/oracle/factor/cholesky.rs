//! Oracles for Cholesky factorizations and solves.

use crate::oracle::problem::{entries, map};
use crate::oracle::{Class, Draw, Judge, Oracle, SMALL_MATRICES, SOLVERS};
use faer::linalg::solvers::{Llt, LltError, Solve};
use faer::{Mat, Side};
use rand::RngExt;

/// The condition number of the matrices that `inputs=random` gives.
const CONDITION: f64 = 10.0;

const SIZES: &str = "n=2,3,4,5,6,7,8,9,12,13,16,17,21,27,31,32,33,48,64 uplo=lower,upper";
const HARD: &str = "n=1,3,8,13,32,64 inputs=ill-conditioned,clustered,graded,indefinite,zero-pivot,zero-diagonal";
const SCALES: &str = "n=3,8,32 scale=1e-3,1e3,tiny,huge";
const LARGE_LAYOUTS: &str = "n=20,32 storage=padded,aligned,column-major";

pub const POTRF: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "faer, and A − LLᵀ",
    quick: &[
        "n=0,1,2,3,8,17",
        "n=5 uplo=lower,upper inputs=ill-conditioned,indefinite,zero-pivot",
        "n=5 scale=tiny,huge",
    ],
    full: &[SIZES, HARD, SCALES, LARGE_LAYOUTS, "n=2 batch=70001 threads=1"],
    structural: &["n=5", "n=13,8 uplo=lower,upper"],
    bench: &[SMALL_MATRICES[0], SMALL_MATRICES[1], SMALL_MATRICES[2], "n=16 batch=131072 storage=column-major,padded"],
    shape,
    make_singular: Some(|problem| problem["A"].fill(1.0)),
    ..Oracle::new("potrf", SOLVERS, |judge| drop(factor(judge)))
};

pub const POSV: Oracle = Oracle {
    op: "posv",
    reference: "faer, A − LLᵀ and B − AX",
    quick: &[
        "n=0,1,2,3,8,17",
        "n=5 inputs=ill-conditioned,indefinite nrhs=0,3,35",
        "n=5 scale=tiny,huge uplo=upper",
        "n=5 shift=0.5,each shift_by=identity,diagonal",
    ],
    full: &[
        SIZES,
        HARD,
        SCALES,
        LARGE_LAYOUTS,
        // In f64, one problem's A spans more than a binding, so it is copied.
        "n=33 batch=2 storage=reversed device=cramped",
        "n=3,8,20 nrhs=2,16,17,32,100 inputs=random,indefinite",
        "n=3,12,33 shift=0.25,each shift_by=identity,diagonal",
    ],
    structural: &["n=5", "n/nrhs=13/1,8/3,4/18"],
    judge: posv,
    ..POTRF
};

fn shape(draw: &mut Draw) {
    let n = draw.trial.sizes["n"];
    let mut a = match draw.trial.inputs() {
        "ill-conditioned" => draw.with_spectrum(n, |position| 1e-6f64.powf(position)),
        "clustered" => draw.with_spectrum(n, |position| if position < 0.5 { 1.0 } else { 1e-3 }),
        _ => draw.with_spectrum(n, |position| CONDITION.powf(-position)),
    };
    let k = draw.rng.random_range(0..n.max(1));
    match draw.trial.inputs() {
        "graded" => entries(&a).for_each(|(i, j)| a[(i, j)] *= 1e-4f64.powf((i + j) as f64 / n as f64)),
        "indefinite" => a[(k, k)] *= -1.0,
        "zero-diagonal" => a[(k, k)] = 0.0,
        "zero-pivot" => a[(0, 0)] = 0.0,
        _ => {}
    }
    draw.problem["A"] = a;
    if let Some(shift) = draw.problem.get("shift") {
        draw.problem["shift"] = map(shift, f64::abs);
    }
}

/// Judges `info` and the factor. Returns the shifted matrix and faer's factorization, if there is one.
fn factor(judge: &mut Judge) -> Option<(Mat<f64>, Llt<f64>)> {
    let (trial, given) = (judge.trial, &judge.inputs["A"]);
    let n = given.nrows();
    let mut a = given.clone();
    if let Some(shift) = judge.inputs.get("shift") {
        (0..n)
            .for_each(|i| a[(i, i)] += shift[(0, 0)] * if trial.is("shift_by", "diagonal") { a[(i, i)] } else { 1.0 });
    }
    let stored = &judge.outputs["A"];
    let l = if trial.is("uplo", "upper") { stored.transpose().to_owned() } else { stored.clone() };
    let reference = match a.llt(Side::Lower) {
        Ok(reference) => reference,
        Err(LltError::NonPositivePivot { index }) => {
            judge.info(index + 1);
            judge.close(
                "A, which must be kept",
                &l,
                &Mat::from_fn(n, n, |i, j| if j <= i { given[(i, j)] } else { 0.0 }),
                |_, _| 0.0,
            );
            return None;
        }
    };
    judge.info(0);
    // Cholesky's error is small beside each entry's own scale, which is stricter than beside ‖A‖.
    let scale = |i: usize| a[(i, i)].sqrt();
    judge.close("LLᵀ", &(&l * l.transpose()), &a, |i, j| n as f64 * scale(i) * scale(j));
    if trial.inputs() == "random" {
        judge.close("L", &l, &reference.L().to_owned(), |i, _| CONDITION * scale(i));
    }
    Some((a, reference))
}

fn posv(judge: &mut Judge) {
    let (b, x) = (&judge.inputs["B"], &judge.outputs["B"]);
    let Some((a, reference)) = factor(judge) else { return judge.equal("B", b) };
    let (n, a_norm) = (a.nrows() as f64, a.norm_max());
    let x_norms: Vec<f64> = x.col_iter().map(|column| column.norm_max()).collect();
    judge.close("AX", &(&a * x), b, |_, j| n * a_norm * x_norms[j]);
    if judge.trial.inputs() == "random" {
        let expected = reference.solve(b);
        judge.close("X", x, &expected, |_, j| CONDITION * expected.col(j).norm_max());
    }
}
