//! Oracles for LU factorizations and what rests on them.

use super::catalogue::{self, *};
use crate::oracle::problem::entries;
use crate::oracle::{Class, Draw, Judge, Oracle, SMALL_MATRICES, SOLVERS};
use faer::Mat;
use rand::RngExt;

const BENCH: &[&str] = &[SMALL_MATRICES[0], SMALL_MATRICES[1], SMALL_MATRICES[2], BLOCKED_BENCH];
const QUICK_HARD: &str = "n=5 inputs=ill-conditioned,zero-diagonal,zero-column,signs,huge,tiny";

pub const GETRF: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "SciPy's lu_factor, and PA − LU",
    quick: &["n=0,1,3,12", QUICK_HARD, "n=5,12 inputs=near-ties"],
    full: &[SIZES, HARD, SCALES, LARGE_LAYOUTS, BLOCKED, BLOCKED_HARD, BLOCKED_LAYOUTS],
    structural: &["n=5", "n=12"],
    bench: BENCH,
    shape: catalogue::square,
    make_singular: Some(|problem| problem["A"].fill(1.0)),
    ..Oracle::new("getrf", SOLVERS, |judge| _ = factors(judge))
};

pub const GESV: Oracle = Oracle {
    op: "gesv",
    reference: "faer, PA − LU and B − AX",
    quick: &["n=0,1,3", QUICK_HARD, "n=5 nrhs=0,3,19 inputs=random,zero-column"],
    full: &[
        FEWER_SIZES,
        HARD,
        SCALES,
        BLOCKED,
        BLOCKED_HARD,
        BLOCKED_LAYOUTS,
        "n=32,100 nrhs=2,17 batch=5",
        "n=21,24,52,55,60,63,64 nrhs=3 batch=5",
    ],
    structural: &["n=5", "n/nrhs=8/3"],
    judge: |judge| match factors(judge) {
        true => solution(judge, &judge.inputs["A"], judge.inputs["A"].norm_max(), &judge.outputs["B"]),
        false => judge.equal("B", &judge.inputs["B"]),
    },
    ..GETRF
};

pub const GETRS: Oracle = Oracle {
    op: "getrs",
    reference: "faer, and B − AX",
    quick: &["n=0,1,3", "n=5 trans=N,T nrhs=1,11 inputs=random,bad-pivots,zero-column"],
    full: &[
        FEWER_SIZES,
        "n=13 trans=N,T inputs=ill-conditioned,graded,zero-diagonal,huge,tiny",
        "n/nrhs=3/0,8/8,32/20,100/9 trans=N,T inputs=random,bad-pivots batch=9",
        BLOCKED,
        BLOCKED_LAYOUTS,
    ],
    structural: &["n=5", "n/nrhs=13/10 trans=T"],
    bench: &[SMALL_MATRICES[0]],
    shape: draw_factors,
    make_singular: Some(|problem| problem["A"][(1, 1)] = 0.0),
    judge: getrs,
    ..GETRF
};

pub const LASWP: Oracle = Oracle {
    classes: &[Class::A, Class::C],
    reference: "SciPy's laswp, and a permutation matrix",
    quick: &[
        "m/n/k=0/0/0,4/0/4,5/1/5,7/3/5 descending=false,true",
        "m/n/k=6/6/6,70/3/6 k0=1 k1=4 descending=false,true inputs=random,bad-pivots",
        "m/n/k=12/8/12 storage=packed,column-major",
    ],
    full: &["m/n/k=64/64/64,61/63/40,512/70/512,1000/3/40 batch=3 descending=false,true inputs=random,bad-pivots"],
    structural: &["m/n/k=7/3/5"],
    bench: &["n=32 batch=32768"],
    shape: |draw| draw_pivots(draw, draw.trial.sizes["m"]),
    flags_non_finite: false,
    ..Oracle::new("laswp", SOLVERS, laswp)
};

pub const INV: Oracle = Oracle {
    op: "inv",
    reference: "faer, and I − XA",
    quick: &["n=0,1,3,12", QUICK_HARD, "n=5 orders=given", "n=5 pivot=false inputs=dominant"],
    full: &[
        SIZES,
        HARD,
        SCALES,
        LARGE_LAYOUTS,
        BLOCKED,
        BLOCKED_HARD,
        BLOCKED_LAYOUTS,
        "n=4,20,100 orders=given batch=21",
        "n=3,20,100 pivot=false inputs=dominant batch=5",
        "n=3,20,100 inputs=overflowing batch=5",
    ],
    judge: inv,
    ..GETRF
};

pub const DET: Oracle = Oracle {
    op: "det",
    reference: "faer",
    quick: &["n=0,1,3", "n=5 inputs=ill-conditioned,zero-diagonal,zero-column,huge,tiny,nan,infinite"],
    full: &[
        "n=4,8,13,32,64",
        "n=13 inputs=graded,clustered,diagonal",
        "n=13,100 batch=6 inputs=nan,infinite",
        BLOCKED,
        BLOCKED_HARD,
        BLOCKED_LAYOUTS,
    ],
    structural: &["n=5"],
    bench: &["n/batch=4/4194304,16/262144"],
    classes: &[Class::A],
    judge: determinant,
    ..GETRF
};

pub const SLOGDET: Oracle = Oracle { op: "slogdet", ..DET };

fn exchanges(piv: &Mat<f64>) -> impl DoubleEndedIterator<Item = (usize, usize)> + ExactSizeIterator {
    (0..piv.nrows()).map(|k| (k, piv[(k, 0)] as usize))
}

fn first_zero_pivot(judge: &Judge, lu: &Mat<f64>) -> usize {
    (0..lu.nrows()).position(|k| lu[(k, k)].abs() < judge.trial.call.dtype.normal_range().0).map_or(0, |k| k + 1)
}

/// Judges LU, the pivots and `info`, and returns whether that reports success.
fn factors(judge: &mut Judge) -> bool {
    let (a, lu, piv) = (&judge.inputs["A"], &judge.outputs["A"], &judge.outputs["piv"]);
    let n = a.nrows();
    if exchanges(piv).any(|(k, other)| !(k..n).contains(&other)) {
        judge.require("that each pivot lies from its own row on", false);
        return false;
    }
    let (l, u) = (unit_lower(lu), upper(lu, n));
    let bound = absolute(&l) * absolute(&u);
    judge.close("LU", &(&l * &u), &(permutation(n, exchanges(piv)) * a), |i, j| n as f64 * bound[(i, j)]);
    judge.require("that no entry of L exceeds 1", l.norm_max() <= 1.0 + judge.trial.call.dtype.epsilon());
    judge.info(first_zero_pivot(judge, lu));
    succeeded(judge, a)
}

fn draw_pivots(draw: &mut Draw, rows: usize) {
    for at in entries(&draw.problem["piv"]) {
        draw.problem["piv"][at] = draw.rng.random_range(0..rows) as f64;
    }
    spoil_pivots(draw, &[rows as f64, u32::MAX.into()]);
}

fn draw_factors(draw: &mut Draw) {
    catalogue::square(draw);
    let (a, n) = (&draw.problem["A"], draw.trial.sizes["n"]);
    let (zero, lu) = (first_zero_column(a), a.partial_piv_lu());
    let entry = |i: usize, j: usize| if i > j { lu.L()[(i, j)] } else { lu.U()[(i, j)] };
    // faer divides by a zero pivot.
    draw.problem["A"] = Mat::from_fn(n, n, |i, j| if zero > 0 && j + 1 >= zero { 0.0 } else { entry(i, j) });
    draw_pivots(draw, n);
}

fn getrs(judge: &mut Judge) {
    let (lu, piv) = (&judge.inputs["A"], &judge.inputs["piv"]);
    let n = lu.nrows();
    match first_zero_pivot(judge, lu) {
        _ if exchanges(piv).any(|(_, other)| other >= n) => return refusal(judge, -1.0),
        0 => judge.info(0),
        k => return refusal(judge, k as f64),
    }
    let (l, u) = (unit_lower(lu), upper(lu, n));
    let a = permutation(n, exchanges(piv)).transpose() * &l * &u;
    let a = if judge.trial.is("trans", "transpose") { a.transpose().to_owned() } else { a };
    solution(judge, &a, (absolute(&l) * absolute(&u)).norm_max(), &judge.outputs["B"]);
}

fn laswp(judge: &mut Judge) {
    let (a, sizes) = (&judge.inputs["A"], &judge.trial.sizes);
    let mut steps: Vec<_> =
        exchanges(&judge.inputs["piv"]).take(sizes.get("k1").unwrap_or(sizes["k"])).skip(sizes["k0"]).collect();
    if judge.trial.is("descending", "true") {
        steps.reverse();
    }
    let valid = steps.iter().all(|step| step.1 < a.nrows());
    judge.equal("info", &Mat::full(1, 1, if valid { 0.0 } else { -1.0 }));
    judge.equal("A", &(permutation(a.nrows(), steps.into_iter().filter(|_| valid)) * a));
}

fn inv(judge: &mut Judge) {
    let (given, x) = (&judge.inputs["A"], &judge.outputs["result"]);
    let n = given.nrows();
    let order = judge.inputs.get("orders").map_or(n, |orders| orders[(0, 0)] as usize);
    let a = Mat::from_fn(n, n, |i, j| if i.max(j) < order { given[(i, j)] } else { f64::from(i == j) });
    let overflows = judge.trial.inputs() == "overflowing";
    if order > n {
        judge.equal("info", &Mat::full(1, 1, -1.0));
    } else if overflows {
        judge.info(n + 1);
    }
    if order > n || overflows || !succeeded(judge, &a) {
        return judge.require("that a failed inverse is NaN", all_nan(x));
    }
    // Elimination in registers makes XA − I small, and solving for the columns of a large inverse AX − I.
    let (what, product) = if n <= 64 { ("XA", x * &a) } else { ("AX", &a * x) };
    let bound = n as f64 * a.norm_max() * x.norm_max();
    judge.close(what, &product, &Mat::identity(n, n), |_, _| bound);
    if judge.trial.inputs() == "random" {
        let (expected, condition) = inverse(&a);
        judge.close("X", x, &expected, |_, _| condition * x.norm_max());
    }
}

fn determinant(judge: &mut Judge) {
    let (a, outputs) = (&judge.inputs["A"], judge.outputs);
    if !a.is_all_finite() {
        judge.require("that the problem is flagged", outputs.scalar("info") != 0.0);
        let mut results = ["result", "sign"].into_iter().filter_map(|name| outputs.get(name));
        return judge.require("that the results are NaN", results.all(all_nan));
    }
    let (n, zero) = (a.nrows(), first_zero_column(a));
    let (mut sign, mut logarithm, mut sensitivity) = (0.0, f64::NEG_INFINITY, 0.0);
    if zero == 0 {
        let lu = a.partial_piv_lu();
        let order = lu.P().arrays().0;
        let inversions = (0..n).flat_map(|i| (0..i).filter(move |&j| order[j] > order[i])).count();
        let pivots = || (0..n).map(|k| lu.U()[(k, k)]);
        sign = pivots().map(f64::signum).product::<f64>() * if inversions.is_multiple_of(2) { 1.0 } else { -1.0 };
        logarithm = pivots().map(|pivot| pivot.abs().ln()).sum();
        // The reference's own logarithm is only good to ε times its size.
        let own_error = logarithm.abs() * f64::EPSILON / judge.trial.call.dtype.epsilon();
        sensitivity = n as f64 + inverse(a).1 + own_error;
    }
    if judge.outputs.get("sign").is_some() {
        judge.info(zero);
        judge.scalar("sign", sign, 0.0);
        return judge.scalar("result", logarithm, sensitivity + logarithm.abs());
    }
    let expected = sign * logarithm.exp();
    judge.info(if judge.trial.call.dtype.round(expected).is_finite() { zero } else { n + 1 });
    judge.scalar("result", expected, sensitivity * expected.abs());
}
