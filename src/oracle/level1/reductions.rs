//! Oracles for reductions and prefix sums.

use super::{LENGTHS, LONG, PAST_A_BINDING, SCALES, draw_kind, larger, smaller};
use crate::oracle::problem::map;
use crate::oracle::{BLAS, Class, Draw, Judge, LONG_VECTOR, Oracle};
use faer::Mat;
use glass::DType;
use rand::RngExt;

const SOME_LENGTHS: &str = "n=1,2,5,33,129,1024,1025,5000 storage=packed,reversed";
const THREE_LEVELS: &str = "n=1100001 batch=1";

const fn reduction(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A],
        reference: "faer",
        quick: &["n=0,12", "n=1030 batch=3"],
        full: &[SOME_LENGTHS, THREE_LEVELS, PAST_A_BINDING, SCALES],
        structural: &["n=12", "n=200"],
        bench: &[LONG_VECTOR],
        shape: draw_kind,
        ..Oracle::new(op, BLAS, judge)
    }
}

const fn selection(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::C],
        reference: "a plain loop",
        quick: &["n=0", "n=3 batch=1001 inputs=special", "n=1030,2100 batch=3 inputs=random,ties"],
        full: &[SOME_LENGTHS, PAST_A_BINDING, "n=1100001 batch=2 inputs=random,ties,special", "n=1,200 inputs=special"],
        ..reduction(op, judge)
    }
}

const fn prefix_sum(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::C],
        reference: "a compensated running sum",
        full: &[LENGTHS, PAST_A_BINDING, SCALES, "n=3000001 batch=1 inputs=random,positive", "n=5000 storage=aliased"],
        bench: &[LONG_VECTOR, "n=100 batch=524288"],
        ..reduction(op, judge)
    }
}

pub const ORACLES: &[Oracle] = &[
    reduction("reduce", |judge| summed(judge, &judge.inputs["x"])),
    selection("reduce_min", |judge| folded(judge, f64::INFINITY, smaller)),
    selection("reduce_max", |judge| folded(judge, f64::NEG_INFINITY, larger)),
    Oracle {
        quick: &["n=0,1,3,64,1030", "n=64 tier=workgroup lanes=7", "n=20001 batch=1 device=cramped inputs=positive"],
        full: &[LENGTHS, LONG, PAST_A_BINDING, SCALES, "n=1024,100000,4194305 batch=2 inputs=positive"],
        structural: &["n=45", "n=5,13,200"],
        bench: &[LONG_VECTOR, "n/batch=3/16777216,100/524288"],
        ..reduction("dot", |judge| summed(judge, &paired(judge, |x, y| x * y)))
    },
    Oracle {
        quick: &[
            "n=0,12",
            "n=12 inputs=far,anywhere,subnormal,special batch=1001",
            "n=1030 batch=9 inputs=far,subnormal",
        ],
        full: &[
            SOME_LENGTHS,
            PAST_A_BINDING,
            SCALES,
            "n=1100001 batch=4 inputs=far",
            "n=1,2,200 inputs=anywhere batch=1001",
        ],
        shape: draw_magnitudes,
        ..reduction("nrm2", nrm2)
    },
    reduction("asum", |judge| summed(judge, &map(&judge.inputs["x"], f64::abs))),
    reduction("nrm1_diff", |judge| summed(judge, &paired(judge, |x, y| (x - y).abs()))),
    selection("infnorm", |judge| folded(judge, 0.0, |most, x| larger(most, x.abs()))),
    selection("iamax", |judge| {
        let sizes = judge.inputs["x"].col(0).iter().map(|x| x.abs()).enumerate();
        let (index, _) = sizes.fold((0, -1.0), |best, next| if next.1 > best.1 { next } else { best });
        judge.equal("result", &Mat::full(1, 1, index as f64));
    }),
    prefix_sum("prefix_sum_inclusive", |judge| running_sums(judge, 1)),
    prefix_sum("prefix_sum_exclusive", |judge| running_sums(judge, 0)),
];

fn paired(judge: &Judge, term: fn(f64, f64) -> f64) -> Mat<f64> {
    let (x, y) = (&judge.inputs["x"], &judge.inputs["y"]);
    Mat::from_fn(x.nrows(), 1, |i, _| term(x[(i, 0)], y[(i, 0)]))
}

/// faer sums pairwise, so the reference is as good in f64 as the result must be.
fn summed(judge: &mut Judge, terms: &Mat<f64>) {
    judge.scalar("result", terms.sum(), terms.norm_l1());
}

fn folded(judge: &mut Judge, start: f64, combine: fn(f64, f64) -> f64) {
    let expected = judge.inputs["x"].col(0).iter().copied().fold(start, combine);
    judge.scalar("result", expected, 0.0);
}

/// `far` vectors are at 10^±25 in f32 and 10^±200 in f64, `anywhere` ones at any scale, and `subnormal` ones just below the
/// normal range.
fn draw_magnitudes(draw: &mut Draw) {
    let (far, least, most): (f64, f64, f64) = match draw.trial.call.dtype {
        DType::F32 => (1e25, f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (1e200, f64::MIN_POSITIVE, f64::MAX),
    };
    let scale = match draw.trial.inputs() {
        "far" => far.powi(if draw.rng.random() { 1 } else { -1 }),
        "anywhere" => draw.rng.random_range(least.log2()..most.log2() - 4.0).exp2(),
        "subnormal" => least,
        _ => return draw_kind(draw),
    };
    draw.problem["x"] = map(&draw.problem["x"], |x| x * scale);
}

fn nrm2(judge: &mut Judge) {
    let x = &judge.inputs["x"];
    let most = x.col(0).iter().fold(0.0, |most, x| larger(most, x.abs()));
    if most == 0.0 || !most.is_finite() {
        return judge.scalar("result", most, 0.0);
    }
    // In units of the largest element, so that no allowance for underflow hides an error in a small norm.
    let norm = map(x, |x| x / most).norm_l2();
    let least = if judge.trial.call.dtype == DType::F32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    if norm * most < 1.001 * least {
        return judge.scalar("result", norm * most, 0.0);
    }
    let got = map(&judge.outputs["result"], |result| result / most);
    judge.close("result / max|x|", &got, &Mat::full(1, 1, norm), |_, _| norm);
}

/// Entry i is the sum of the first i + `own` elements.
fn running_sums(judge: &mut Judge, own: usize) {
    let (mut sum, mut lost, mut size) = (0.0, 0.0, 0.0);
    let mut sums = vec![(0.0, 0.0)];
    for &x in judge.inputs["x"].col(0).iter() {
        let next: f64 = sum + x;
        let added = next - sum;
        lost += (sum - (next - added)) + (x - added);
        (sum, size) = (next, size + x.abs());
        sums.push((sum + lost, size));
    }
    let expected = Mat::from_fn(sums.len() - 1, 1, |i, _| sums[i + own].0);
    judge.close("y", &judge.outputs["y"], &expected, |i, _| sums[i + own].1);
}
