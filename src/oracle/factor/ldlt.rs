//! Oracles for LDLᵀ factorizations and solves.

use super::catalogue::*;
use crate::oracle::problem::entries;
use crate::oracle::{Class, Draw, Judge, Oracle, SOLVERS};
use faer::{Mat, Side};
use rand::RngExt;

/// Bunch–Kaufman bounds the growth of D and not L, but in practice |L||D||Lᵀ| stays within this many n·|A|.
const GROWTH: f64 = 8.0;

pub const LDLT: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "SciPy's ldl, faer's eigenvalues, and PAPᵀ − LDLᵀ",
    quick: &["n=0,1,2,12", "n=5 inputs=zero-diagonal,zero-column,signs,huge,tiny", "n=5 pivot=false inputs=dominant"],
    full: &[
        FEWER_SIZES,
        HARD,
        SCALES,
        LARGE_LAYOUTS,
        BLOCKED,
        BLOCKED_HARD,
        BLOCKED_LAYOUTS,
        "n=20,100 uplo=upper pivot/inputs=true/random,false/dominant batch=5",
    ],
    structural: &["n=5", "n=12 uplo=upper inputs=zero-diagonal"],
    bench: &["n/batch=8/524288,32/32768,256/512"],
    shape: |draw| {
        let n = draw.trial.sizes["n"];
        draw.problem["A"] = matrix(draw, n, n, true);
        options(draw);
    },
    make_singular: Some(|problem| problem["A"].fill(1.0)),
    ..Oracle::new("ldlt", SOLVERS, ldlt)
};

pub const LDLT_SOLVE: Oracle = Oracle {
    op: "ldlt_solve",
    reference: "faer, and B − AX",
    quick: &["n=0,1,2", "n=5 nrhs=1,11 inputs=random,bad-pivots,huge,tiny"],
    full: &[
        FEWER_SIZES,
        "n/nrhs=8/8,32/20,100/9 uplo=lower,upper inputs=random,bad-pivots batch=9",
        BLOCKED,
        BLOCKED_LAYOUTS,
    ],
    structural: &["n=5", "n/nrhs=13/2 uplo=upper"],
    shape: draw_factors,
    make_singular: Some(|problem| problem["A"].fill(0.0)),
    judge: solve,
    ..LDLT
};

/// P, L and D.
fn unpack(packed: &Mat<f64>, piv: &Mat<f64>) -> Option<[Mat<f64>; 3]> {
    let n = packed.nrows();
    let (mut l, mut d) = (unit_lower(packed), Mat::from_fn(n, n, |i, j| if i == j { packed[(i, i)] } else { 0.0 }));
    let mut exchanges = Vec::new();
    let mut steps = 0..n;
    while let Some(k) = steps.next() {
        let code = piv[(k, 0)];
        if code < 0.0 {
            let next = steps.next().filter(|&next| piv[(next, 0)] == code)?;
            (d[(next, k)], d[(k, next)], l[(next, k)]) = (packed[(next, k)], packed[(next, k)], 0.0);
            exchanges.push((next, (-code - 1.0) as usize));
        } else {
            exchanges.push((k, code as usize));
        }
    }
    exchanges.iter().all(|exchange| exchange.1 < n).then(|| [permutation(n, exchanges), l, d])
}

/// The numbers of positive, negative and zero eigenvalues.
fn inertia(symmetric: &Mat<f64>, zero_below: f64) -> Mat<f64> {
    let unit = symmetric / symmetric.norm_max().max(f64::MIN_POSITIVE);
    let mut counts = Mat::zeros(3, 1);
    for value in unit.self_adjoint_eigenvalues(Side::Lower).expect("the matrix is finite") {
        counts[(if value.abs() <= zero_below { 2 } else { usize::from(value < 0.0) }, 0)] += 1.0;
    }
    counts
}

fn ldlt(judge: &mut Judge) {
    let (a, n) = (&judge.inputs["A"], judge.trial.sizes["n"]);
    let Some([p, l, d]) = unpack(&as_lower(judge, &judge.outputs["A"]), &judge.outputs["piv"]) else {
        return judge.require("that the pivots are valid", false);
    };
    let (bound, permuted) = (absolute(&l) * absolute(&d) * absolute(&l).transpose(), &p * a * p.transpose());
    let size = bound.norm_max();
    judge.close("LDLᵀ", &(&l * &d * l.transpose()), &permuted, |_, _| n as f64 * size);
    judge.require("that the factors have not grown", size <= GROWTH * n as f64 * a.norm_max());
    if judge.trial.is("pivot", "false") {
        judge.equal("piv", &Mat::from_fn(n, 1, |k, _| k as f64));
    }
    judge.info(first_zero_column(&d));
    succeeded(judge, &permuted);
    if !may_be_singular(judge) && !["graded", "ill-conditioned"].contains(&judge.trial.inputs()) {
        let zero_below = if judge.trial.inputs() == "zero-column" { 1e-12 } else { 0.0 };
        judge.equal("inertia", &inertia(a, zero_below));
    }
}

/// Any two neighbouring rows make a sound 2×2 block, so the pivots are free to differ between problems.
fn draw_factors(draw: &mut Draw) {
    let n = draw.trial.sizes["n"];
    let mut packed = draw.random(n, n);
    let size = if ["huge", "tiny"].contains(&draw.trial.inputs()) { matrix(draw, 1, 1, true).norm_max() } else { 1.0 };
    let (mut piv, mut k) = (Mat::zeros(n, 1), 0);
    for (i, j) in entries(&packed) {
        let entry = packed[(i, j)];
        packed[(i, j)] = match i.abs_diff(j) {
            0 => size * (0.3f64.copysign(entry) + 0.2 * entry),
            1 => 0.8f64.copysign(entry) + 0.1 * entry,
            _ => entry / n as f64,
        };
    }
    while k < n {
        let other = draw.rng.random_range(k..n) as f64;
        if k + 1 < n && draw.rng.random() {
            piv.subrows_mut(k, 2).fill(-other - 1.0);
            packed[(k + 1, k)] *= size;
            packed[(k, k + 1)] *= size;
            k += 2;
        } else {
            piv[(k, 0)] = other;
            k += 1;
        }
    }
    (draw.problem["A"], draw.problem["piv"]) = (packed, piv);
    spoil_pivots(draw, &[n as f64, -1.0, -1.0 - n as f64, i32::MIN.into()]);
    options(draw);
}

fn solve(judge: &mut Judge) {
    let Some([p, l, d]) = unpack(&as_lower(judge, &judge.inputs["A"]), &judge.inputs["piv"]) else {
        return refusal(judge, -1.0);
    };
    judge.info(0);
    let size = (absolute(&l) * absolute(&d) * absolute(&l).transpose()).norm_max();
    solution(judge, &(p.transpose() * &l * &d * l.transpose() * &p), size, &judge.outputs["B"]);
}
