//! Oracles for copies, transposes and diagonals of matrices.

use super::{draw_kind, exactly, sum_of};
use crate::oracle::problem::map;
use crate::oracle::{BLAS, Class, Judge, Oracle};
use faer::Mat;

const SQUARES: &str = "n=1,2,3,8,16,17,32,33,65,100 batch=5 storage=packed,padded,column-major,reversed";
const PAST_A_BINDING: &str = "n=130,300 batch=2 device=cramped storage=packed,column-major";

const fn on_matrices(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A],
        reference: "faer",
        quick: &["n=0,1,5"],
        full: &[SQUARES, PAST_A_BINDING],
        structural: &["n=5"],
        bench: &["n/batch=8192/1,8/1048576"],
        shape: draw_kind,
        ..Oracle::new(op, BLAS, judge)
    }
}

const fn on_blocks(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::C],
        reference: "its formula in f64",
        quick: &["m/n=0/3,3/0,3/8 alpha=0,-0.7"],
        full: &["m/n=1/9,9/1,7/12,33/20 alpha=2.5 storage=packed,padded,aligned,column-major", PAST_A_BINDING],
        structural: &["m=3 n=8 alpha=each"],
        bench: &["n=512 batch=256"],
        ..on_matrices(op, judge)
    }
}

pub const ORACLES: &[Oracle] = &[
    on_blocks("axpy_strided", |judge| sum_of(judge, "Y", ["alpha", "X", "Y"], |[alpha, x, y]| [alpha * x, y])),
    on_blocks("copy_strided", |judge| exactly(judge, "Y", ["alpha", "X"], |[alpha, x]| alpha * x)),
    on_matrices("set_identity", |judge| {
        judge.equal("A", &Mat::identity(judge.trial.sizes["n"], judge.trial.sizes["n"]))
    }),
    Oracle { structural: &["n=5 alpha=each"], ..on_matrices("add_identity", |judge| shifted(judge, "n")) },
    Oracle {
        quick: &["n=0 k=0", "n=5 k=0,2,5 alpha=-0.7"],
        full: &["n=8,33 k=1,7 storage=packed,padded,column-major,reversed", "n=130 k=129 batch=2 device=cramped"],
        structural: &["n=5 k=3 alpha=each"],
        bench: &["n=8 k=6 batch=1048576"],
        ..on_matrices("add_identity_partial", |judge| shifted(judge, "k"))
    },
    Oracle {
        quick: &[
            "m/n=0/3,1/4,3/5,3/100,100/3,40/70 batch=3",
            "n=40 batch=3 storage=aliased",
            "n=130 batch=1 device=cramped",
        ],
        full: &[
            SQUARES,
            PAST_A_BINDING,
            "m/n=2/1000,1000/2,16/17,17/16,13/64,31/200,1000/1100 batch=2 storage=packed,padded,column-major",
            "n=2,16,17,64,130 batch=3 storage=aliased device=webgpu,cramped",
        ],
        // Only square matrices can be transposed in place.
        structural: &["n=5", "n=40"],
        bench: &["n/batch=8192/1,8/1048576", "m=3 n=16777216 batch=1"],
        ..on_matrices("transpose", |judge| judge.equal("B", &judge.inputs["A"].transpose().to_owned()))
    },
    Oracle {
        quick: &["n=0,1,5", "n=70 batch=3", "n=130 batch=1 device=cramped"],
        structural: &["n=5", "n=40"],
        ..on_matrices("symmetrize", |judge| {
            let a = &judge.inputs["A"];
            rounds_to(judge, &(0.5 * (a + a.transpose())));
        })
    },
];

fn rounds_to(judge: &mut Judge, exact: &Mat<f64>) {
    judge.equal("A", &map(exact, |value| judge.trial.call.dtype.round(value)));
}

/// α is added to as many diagonal entries as the size `count` says.
fn shifted(judge: &mut Judge, count: &str) {
    let (a, count) = (&judge.inputs["A"], judge.trial.sizes[count]);
    let identity = Mat::from_fn(a.nrows(), a.ncols(), |i, j| f64::from(i == j && i < count));
    rounds_to(judge, &(a + judge.inputs.scalar("alpha") * identity));
}
