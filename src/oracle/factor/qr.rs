//! Oracles for QR factorizations and least squares.

use super::catalogue::*;
use crate::oracle::{Class, Draw, Judge, Oracle, SMALL_MATRICES, SOLVERS};
use faer::Mat;

const SHAPES: &str = "m/n=1/4,4/1,6/3,3/6,20/7,7/20,64/5,40/33";
const LARGE_SHAPES: &str = "m/n=100/6,6/100,512/40,70/200 batch=3";

pub const GEQRF: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "SciPy's qr, A − QR and I − QᵀQ",
    quick: &[
        "m/n=0/0,0/2,2/0,1/1,7/3,3/7,70/3",
        "m/n=8/5 storage=column-major",
        "n=5 inputs=ill-conditioned,zero-column,diagonal,huge,tiny",
    ],
    full: &[FEWER_SIZES, SHAPES, HARD, SCALES, LARGE_SHAPES, BLOCKED, BLOCKED_HARD, BLOCKED_LAYOUTS],
    structural: &["m/n=6/5", "m/n=70/3"],
    bench: &[SMALL_MATRICES[0], SMALL_MATRICES[1], BLOCKED_BENCH],
    shape: rectangular,
    ..Oracle::new("geqrf", SOLVERS, geqrf)
};

pub const ORGQR: Oracle = Oracle {
    op: "orgqr",
    classes: &[Class::A, Class::C],
    reference: "SciPy's qr, and the product of the reflectors",
    quick: &["m/n/k=0/0/0,1/1/1,3/2/0,7/4/3,70/3/3"],
    full: &[FEWER_SIZES, "m/n/k=20/7/7,40/33/10,512/40/35,100/100/50 batch=3", BLOCKED, BLOCKED_LAYOUTS],
    structural: &["m/n/k=6/5/4"],
    bench: &["n/batch=8/524288,32/32768"],
    shape: draw_reflectors,
    judge: |judge| {
        let (m, n) = judge.inputs["A"].shape();
        let expected = product(&judge.inputs["A"], &judge.inputs["tau"], n);
        let bound = m as f64 * expected.norm_max();
        judge.close("Q", &judge.outputs["A"], &expected, |_, _| bound);
    },
    ..GEQRF
};

pub const GELS: Oracle = Oracle {
    op: "gels",
    reference: "faer's SVD, and the normal equations",
    quick: &[
        "m/n/nrhs=0/0/1,2/0/1,0/2/1,1/1/1,7/3/0,7/3/2,3/7/2,3/70/2,4/3/80",
        "m/n=6/5,5/6 inputs=ill-conditioned,zero-column,huge,tiny",
    ],
    full: &[
        FEWER_SIZES,
        SHAPES,
        "m/n=20/7,7/20 inputs=ill-conditioned,clustered,graded,zero-diagonal,zero-pivot,zero-column,huge,tiny",
        "m/n=20/7,7/20 nrhs=9,70,80 batch=5",
        "m/n/nrhs=64/64/16,33/40/2 batch=5",
        "m/n=70/3,100/100 batch=6 inputs=zero-column",
        LARGE_SHAPES,
        BLOCKED,
        BLOCKED_LAYOUTS,
    ],
    structural: &["m/n=6/5", "m/n/nrhs=3/4/82"],
    make_singular: Some(|problem| problem["A"].fill(1.0)),
    judge: gels,
    ..GEQRF
};

fn rectangular(draw: &mut Draw) {
    draw.problem["A"] = matrix(draw, draw.trial.sizes["m"], draw.trial.sizes["n"], false);
    options(draw);
}

fn direction(qr: &Mat<f64>, k: usize) -> Mat<f64> {
    Mat::from_fn(qr.nrows(), 1, |i, _| if i > k { qr[(i, k)] } else { f64::from(i == k) })
}

fn draw_reflectors(draw: &mut Draw) {
    for k in 0..draw.trial.sizes["k"] {
        draw.problem["tau"][(k, 0)] = 2.0 / direction(&draw.problem["A"], k).squared_norm_l2();
    }
    options(draw);
}

/// The first `columns` columns of the product of the reflectors.
fn product(qr: &Mat<f64>, tau: &Mat<f64>, columns: usize) -> Mat<f64> {
    (0..tau.nrows()).rev().fold(Mat::identity(qr.nrows(), columns), |q, k| {
        let v = direction(qr, k);
        &q - &v * (v.transpose() * &q * tau[(k, 0)])
    })
}

fn geqrf(judge: &mut Judge) {
    let (a, qr, tau) = (&judge.inputs["A"], &judge.outputs["A"], &judge.outputs["tau"]);
    let (m, p) = (a.nrows() as f64, tau.nrows());
    let (q, sizes) = (product(qr, tau, p), a.col_iter().map(|column| column.norm_max()).collect::<Vec<_>>());
    judge.info(0);
    judge.close("QR", &(&q * upper(qr, p)), a, |_, j| m * sizes[j]);
    judge.close("QᵀQ", &(q.transpose() * &q), &Mat::identity(p, p), |_, _| m);
}

fn gels(judge: &mut Judge) {
    let (given, b, x) = (&judge.inputs["A"], &judge.inputs["B"], &judge.outputs["X"]);
    let (m, n) = given.shape();
    if !succeeded(judge, &if m < n { given.transpose().to_owned() } else { given.clone() }) {
        return judge.require("that a failed solution is NaN", all_nan(x));
    }
    if m.min(n) == 0 {
        return judge.equal("X", &Mat::zeros(n, b.ncols()));
    }
    // At unit scale, the products below stay within range.
    let (a, x) = (given / given.norm_max(), x * given.norm_max());
    let svd = a.thin_svd().expect("the matrix is finite");
    let (largest, smallest, size) = (svd.S()[0], svd.S()[m.min(n) - 1], m.max(n) as f64);
    let (residual, x_norm) = (b - &a * &x, |j: usize| x.col(j).norm_l2());
    if m > n {
        let bound = |j: usize| size * largest * (largest * x_norm(j) + b.col(j).norm_l2());
        judge.close("Aᵀ(B − AX)", &(a.transpose() * &residual), &Mat::zeros(n, b.ncols()), |_, j| bound(j));
    } else {
        judge.close("AX", &(&a * &x), b, |_, j| size * largest * x_norm(j));
    }
    let bound = |j: usize| largest / smallest * (x_norm(j) + residual.col(j).norm_l2() / smallest);
    judge.close("X", &x, &(svd.pseudoinverse() * b), |_, j| bound(j));
}
