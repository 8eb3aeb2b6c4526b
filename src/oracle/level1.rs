//! Oracles for vectors and elementwise ops.

use super::problem::map;
use super::{BLAS, Class, Judge, LONG_VECTOR, Oracle};
use faer::Mat;

const QUICK: &[&str] = &["n=0,1,3,64,1030"];
const LENGTHS: &str = "n=2,4,5,7,8,31,32,33,127,128,129,513,1023,1024,1025,2048,5000 storage=packed,padded,reversed";
const LONG: &str = "n=1048576,3000001 batch=1";
const PAST_A_BINDING: &str = "n=20001 batch=1,3 device=cramped storage=packed,reversed";
const SCALES: &str = "n=3,1000 scale=1e-3,1e3,mixed";

pub const ORACLES: &[Oracle] = &[
    Oracle {
        classes: &[Class::A],
        reference: "faer",
        quick: &["n=0,1,3,64,1030 alpha=-0.7", "n=5 alpha=0,1,each", "n=20001 batch=1 device=cramped"],
        full: &[
            LENGTHS,
            LONG,
            PAST_A_BINDING,
            SCALES,
            "n=1,8,1001 alpha=0,-1,2.5,each",
            "n=2 batch=70001 threads=1 storage=padded",
        ],
        structural: &["n=5 alpha=each", "n=13,16 alpha=-0.7,0"],
        bench: &[LONG_VECTOR, "n=7 batch=4194304 alpha=each"],
        ..Oracle::new("axpy", BLAS, axpy)
    },
    Oracle {
        classes: &[Class::B],
        reference: "its input, bit for bit",
        quick: QUICK,
        full: &[LENGTHS, LONG, PAST_A_BINDING],
        structural: &["n=5,16"],
        bench: &[LONG_VECTOR],
        ..Oracle::new("copy", BLAS, |judge| judge.equal("y", &judge.inputs["x"]))
    },
    Oracle {
        classes: &[Class::A],
        reference: "faer",
        quick: &["n=0,1,3,64,1030", "n=20001 batch=1 device=cramped inputs=positive"],
        full: &[LENGTHS, LONG, PAST_A_BINDING, SCALES, "n=1024,100000,4194305 batch=2 inputs=positive"],
        structural: &["n=45", "n=5,13,200"],
        bench: &[LONG_VECTOR, "n/batch=3/16777216,100/524288"],
        shape: |draw| {
            // With no cancellation, a running sum's error would grow with n.
            if draw.trial.inputs() == "positive" {
                ["x", "y"].into_iter().for_each(|name| draw.problem[name] = map(&draw.problem[name], f64::abs));
            }
        },
        ..Oracle::new("dot", BLAS, dot)
    },
];

fn axpy(judge: &mut Judge) {
    let (scaled, y) = (judge.inputs.scalar("alpha") * &judge.inputs["x"], &judge.inputs["y"]);
    judge.close("y", &judge.outputs["y"], &(&scaled + y), |i, j| scaled[(i, j)].abs() + y[(i, j)].abs());
}

fn dot(judge: &mut Judge) {
    let (x, y) = (&judge.inputs["x"], &judge.inputs["y"]);
    let products = Mat::from_fn(x.nrows(), 1, |i, _| x[(i, 0)] * y[(i, 0)]);
    // faer sums pairwise, so the reference is as good in f64 as the result must be.
    let bound = products.norm_l1();
    judge.close("result", &judge.outputs["result"], &Mat::full(1, 1, products.sum()), |_, _| bound);
}
