//! Oracles for the block Cholesky factorization and solve.

use super::system::{self, CONDITION, column, dense, each_block};
use crate::oracle::problem::{entries, mirrored, stacked};
use crate::oracle::{Class, Draw, Judge, Oracle, SOLVERS};
use faer::linalg::solvers::{LltError, Solve};
use faer::{Mat, Side};
use rand::RngExt;

const SIZES: &str = "K/d=7/2,5/7,64/14,3/16,3/17,4/33,9/64,2/128,700/1 batch=3";
const LAYOUTS: &str = "K/d=5/7 uplo=lower,upper storage=padded,column-major";
const SMALL_DEVICE: &str = "K/d=3/48 batch=3 device=webgpu";

pub const BDSV: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "faer on the dense matrix, A − CCᵀ and b − Ax",
    quick: &[
        "K/d=0/3,2/0,1/1,1/3 batch=5",
        "K/d=4/3 batch=9 inputs=ill-conditioned,indefinite uplo=lower,upper",
        "K/d=4/3 batch=9 scale=tiny,huge",
        "K/d=9/17 batch=2 lanes=4",
    ],
    full: &[
        SIZES,
        LAYOUTS,
        SMALL_DEVICE,
        "K/d=5/7,4/33 batch=9 inputs=ill-conditioned,indefinite,zero-diagonal",
        "K/d=5/7 scale=1e-3,1e3,tiny,huge",
        "K/d=9/64 batch=3 inputs=indefinite",
    ],
    structural: &["K/d=4/3"],
    bench: &["K/d=64/14 batch=1024", "K/d=32/64 batch=128"],
    shape: system::draw,
    make_singular: Some(|problem| problem["D"].fill(0.0)),
    ..Oracle::new("bdsv", SOLVERS, |judge| match factor(judge) {
        Some(matrix) => solve(judge, &matrix),
        None => judge.equal("b", &judge.inputs["b"]),
    })
};

pub const BDSV_FACTOR: Oracle = Oracle {
    op: "bdsv_factor",
    reference: "faer on the dense matrix, and A − CCᵀ",
    quick: &["K/d=0/3,1/3,4/3 batch=5", "K/d=4/3 batch=9 inputs=indefinite,infinite-corner"],
    full: &[SIZES, LAYOUTS],
    judge: |judge| if judge.trial.inputs() == "infinite-corner" { judge.info(1) } else { drop(factor(judge)) },
    ..BDSV
};

pub const BDSV_SOLVE: Oracle = Oracle {
    op: "bdsv_solve",
    reference: "faer on the dense matrix, and b − Ax",
    quick: &["K/d=0/3,1/3,4/3 batch=5 uplo=lower,upper", "K/d=4/3 batch=9 inputs=infinite"],
    full: &[SIZES, LAYOUTS, "K/d=5/7 inputs=ill-conditioned"],
    shape: draw_factors,
    make_singular: Some(|problem| problem["F"][(0, 0)] = 0.0),
    judge: |judge| {
        if judge.trial.inputs() == "infinite" {
            return judge.info(judge.trial.sizes["K"] + 1);
        }
        let factor = dense(judge.inputs.get("E"), &lower(judge, &judge.inputs["F"]), None);
        judge.info(0);
        solve(judge, &(&factor * factor.transpose()));
    },
    ..BDSV
};

fn draw_factors(draw: &mut Draw) {
    let ((e, f), d) = (system::factors(draw), draw.trial.sizes["d"]);
    let upper = draw.trial.is("uplo", "upper");
    draw.problem["E"] = stacked(e, d);
    draw.problem["F"] = stacked(f.into_iter().map(|f| if upper { f.transpose().to_owned() } else { f }), d);
    if draw.trial.inputs() == "infinite" {
        let block = draw.rng.random_range(0..draw.trial.sizes["K"]);
        draw.problem["b"][(block, 0)] = f64::INFINITY;
    }
}

fn lower(judge: &Judge, blocks: &Mat<f64>) -> Mat<f64> {
    each_block(blocks, |block| if judge.trial.is("uplo", "upper") { block.transpose().to_owned() } else { block })
}

/// Judges `info` and the factors. Returns the dense matrix, if it is positive definite.
fn factor(judge: &mut Judge) -> Option<Mat<f64>> {
    let (inputs, outputs, d) = (judge.inputs, judge.outputs, judge.trial.sizes["d"]);
    let mut given = dense(inputs.get("L"), &inputs["D"], None);
    entries(&given).filter(|(i, j)| j > i).for_each(|at| given[at] = 0.0);
    let n = given.nrows();
    let matrix = mirrored(&given);
    let got = dense(outputs.get("L"), &lower(judge, &outputs["D"]), None);
    let failure = matrix.llt(Side::Lower).err().map(|LltError::NonPositivePivot { index }| index / d);
    judge.info(failure.map_or(0, |block| block + 1));
    let done = failure.map_or(n, |block| block * d);
    let [(factor, untouched), (leading, _), (_, wanted)] = [&got, &matrix, &given].map(|whole| {
        (whole.submatrix(0, 0, done, done).to_owned(), whole.submatrix(done, done, n - done, n - done).to_owned())
    });
    judge.close("the blocks that must be kept", &untouched, &wanted, |_, _| 0.0);
    let scale = |i: usize| matrix[(i, i)].sqrt();
    judge.close("CCᵀ", &(&factor * factor.transpose()), &leading, |i, j| d as f64 * scale(i) * scale(j));
    failure.is_none().then_some(matrix)
}

fn solve(judge: &mut Judge, matrix: &Mat<f64>) {
    let (b, x) = (column(&judge.inputs["b"]), column(&judge.outputs["b"]));
    let bound = judge.trial.sizes["d"] as f64 * matrix.norm_max() * x.norm_max();
    judge.close("Ax", &(matrix * &x), &b, |_, _| bound);
    if judge.trial.inputs() == "random" {
        let expected = matrix.llt(Side::Lower).unwrap().solve(&b);
        let bound = CONDITION * expected.norm_max();
        judge.close("x", &x, &expected, |_, _| bound);
    }
}
