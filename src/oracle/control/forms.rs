//! Oracles for congruences and the bilinear form.

use crate::oracle::problem::{map, mirrored};
use crate::oracle::{BLAS, Class, Judge, Oracle};
use faer::Mat;

pub const CONGRUENCE_SYM: Oracle = Oracle {
    classes: &[Class::A],
    reference: "faer",
    quick: &["n/k=0/2,2/0,3/2 beta=0.5", "n/k=3/2 accumulate=true uplo=upper alpha/beta=-2/0.5,0/1,each/each"],
    full: &["n/k=1,7/14,14/7,21/33,128 batch=3 accumulate=true,false", "n/k=3/2 scale=1e-3,1e3,mixed"],
    structural: &["n/k=3/2 accumulate=true alpha=each beta=each"],
    bench: &["n/k=14 batch=131072"],
    ..Oracle::new("congruence_sym", BLAS, |judge| form(judge, &judge.inputs["X"], None, "Q"))
};

pub const CONGRUENCE_ACCUM: Oracle = Oracle {
    op: "congruence_accum",
    quick: &["p/q=2/3 accumulate=true,false beta=0.5"],
    full: &["p/q=0/2,2/0,1,14/7,33/21,128 batch=3 accumulate=true"],
    structural: &["p/q=2/3"],
    bench: &["p/q=14/7 batch=131072 accumulate=true"],
    judge: |judge| form(judge, &judge.inputs["G"].transpose().to_owned(), None, "C"),
    ..CONGRUENCE_SYM
};

pub const BILINEAR: Oracle = Oracle {
    op: "bilinear",
    quick: &["n/p/q=0/2/3,3/2/4 accumulate=true,false alpha=-2 beta=0.5"],
    full: &[
        "n/p/q=3/0/2,1,14/7/14,9/33/21,128 batch=3 accumulate=true,false",
        "n/p/q=3/2/4 accumulate=true alpha/beta=0/2,1/0,each/each scale=1e-3,1e3,mixed",
    ],
    structural: &["n/p/q=3/2/4"],
    bench: &["n/p/q=14/7/14 batch=131072"],
    judge: |judge| form(judge, &judge.inputs["X"], judge.inputs.get("Y"), "R"),
    ..CONGRUENCE_SYM
};

/// Without `y`, the form is symmetric.
fn form(judge: &mut Judge, x: &Mat<f64>, y: Option<&Mat<f64>>, name: &str) {
    let (inputs, got) = (judge.inputs, &judge.outputs[name]);
    let beta = f64::from(judge.trial.is("accumulate", "true")) * inputs.scalar("beta");
    let old = if y.is_some() { inputs[name].clone() } else { mirrored(&inputs[name]) };
    let total = |each: fn(f64) -> f64| {
        let product = map(x, each).transpose() * map(&inputs["M"], each) * map(y.unwrap_or(x), each);
        each(inputs.scalar("alpha")) * product + each(beta) * map(&old, each)
    };
    let bound = total(f64::abs);
    judge.close(name, got, &total(|value| value), |i, j| bound[(i, j)]);
    if y.is_none() {
        judge.equal(name, &mirrored(got));
    }
}
