//! Oracles for Cholesky factorizations and solves.

use super::catalogue::{self, BLOCKED, BLOCKED_BENCH, BLOCKED_LAYOUTS, FEWER_SIZES, as_lower, refusal, solution};
use crate::oracle::problem::{entries, map};
use crate::oracle::{Class, Draw, Judge, Oracle, SMALL_MATRICES, SOLVERS};
use faer::linalg::solvers::{Llt, LltError, Solve};
use faer::{Mat, Side};
use rand::RngExt;

/// The condition number of the matrices that `inputs=random` gives.
const CONDITION: f64 = 10.0;

const SIZES: &str = "n=2,3,4,5,6,7,8,9,12,13,16,17,21,27,31,32,33,48,64 uplo=lower,upper";
const HARD: &str = "n=1,3,8,13,32,64 inputs=ill-conditioned,clustered,graded,indefinite,zero-pivot,zero-diagonal";
const BLOCKED_HARD: &str = "n=100 batch=3 uplo=lower,upper inputs=ill-conditioned,graded,indefinite";
const SCALES: &str = "n=3,8,32 scale=1e-3,1e3,tiny,huge";
const LARGE_LAYOUTS: &str = "n=20,32 storage=padded,aligned,column-major";

pub const POTRF: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "faer, and A − LLᵀ",
    quick: &[
        "n=0,1,2,3,8,17",
        "n=5 uplo=lower,upper inputs=ill-conditioned,indefinite,zero-pivot",
        "n=5 scale=tiny,huge",
        "n=5 orders=given",
        // For the shared shaders: a grid with rows and spare workgroups, stages in several, and a full exchange area.
        "n=2 device=cramped tier=thread threads=1 staged=true",
        "n=3,4 tier=thread threads=32 staged=true storage=packed,padded",
        "n=4 tier=workgroup lanes=7",
    ],
    full: &[
        SIZES,
        HARD,
        SCALES,
        LARGE_LAYOUTS,
        "n=2 batch=70001 threads=1",
        BLOCKED,
        BLOCKED_LAYOUTS,
        BLOCKED_HARD,
        "n=4,20,100 orders=given uplo=lower,upper batch=21",
    ],
    structural: &["n=5", "n=13,8 uplo=lower,upper"],
    bench: &[
        SMALL_MATRICES[0],
        SMALL_MATRICES[1],
        SMALL_MATRICES[2],
        "n=16 batch=131072 storage=column-major,padded",
        BLOCKED_BENCH,
    ],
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
        "n=100 batch=3 shift=each shift_by=identity,diagonal nrhs=9",
        BLOCKED,
        BLOCKED_LAYOUTS,
        BLOCKED_HARD,
    ],
    structural: &["n=5", "n/nrhs=13/1,8/3,4/18"],
    judge: posv,
    ..POTRF
};

pub const POTRS: Oracle = Oracle {
    op: "potrs",
    reference: "faer, and B − LLᵀX",
    quick: &["n=0,1,3", "n=5 uplo/nrhs=lower/1,upper/11 inputs=random,singular"],
    full: &[FEWER_SIZES, "n=13 inputs=ill-conditioned,graded", "n=13 scale=tiny,huge", BLOCKED, BLOCKED_LAYOUTS],
    structural: &["n=5", "n/nrhs=8/3 uplo=upper"],
    bench: &[SMALL_MATRICES[0]],
    shape: draw_factor,
    make_singular: Some(|problem| problem["A"][(1, 1)] = 0.0),
    judge: potrs,
    ..POTRF
};

fn draw_factor(draw: &mut Draw) {
    shape(draw);
    let mut l = draw.problem["A"].llt(Side::Lower).expect("the matrix is definite").L().to_owned();
    if draw.trial.inputs() == "singular" {
        let k = draw.rng.random_range(0..l.nrows());
        l[(k, k)] = 0.0;
    }
    draw.problem["A"] = if draw.trial.is("uplo", "upper") { l.transpose().to_owned() } else { l };
}

fn potrs(judge: &mut Judge) {
    let l = as_lower(judge, &judge.inputs["A"]);
    if let Some(k) = (0..l.nrows()).find(|&k| l[(k, k)] == 0.0) {
        return refusal(judge, (k + 1) as f64);
    }
    judge.info(0);
    // LLᵀ may be out of range, so one factor's scale goes into X.
    let size = l.norm_max().max(f64::MIN_POSITIVE);
    let a = &l * (l.transpose() / size);
    solution(judge, &a, a.norm_max(), &(&judge.outputs["B"] * size));
}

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
    catalogue::options(draw);
}

/// Judges `info` and the factor. Returns the shifted matrix and faer's factorization, if there is one.
fn factor(judge: &mut Judge) -> Option<(Mat<f64>, Llt<f64>)> {
    let (trial, given, stored) = (judge.trial, &judge.inputs["A"], as_lower(judge, &judge.outputs["A"]));
    let n = judge.inputs.get("orders").map_or(given.nrows(), |orders| orders[(0, 0)] as usize);
    if n > given.nrows() {
        judge.equal("info", &Mat::full(1, 1, -1.0));
        judge.require("that A is kept", entries(given).all(|(i, j)| j > i || stored[(i, j)] == given[(i, j)]));
        return None;
    }
    judge.require("that the rest is kept", entries(given).all(|(i, j)| j > i || i < n || stored[(i, j)].is_nan()));
    let (given, l) = (given.submatrix(0, 0, n, n).to_owned(), stored.submatrix(0, 0, n, n).to_owned());
    let mut a = given.clone();
    if let Some(shift) = judge.inputs.get("shift") {
        (0..n)
            .for_each(|i| a[(i, i)] += shift[(0, 0)] * if trial.is("shift_by", "diagonal") { a[(i, i)] } else { 1.0 });
    }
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
