//! Oracles for contractions of a tensor with vectors.

use crate::oracle::problem::{block, map, mirrored};
use crate::oracle::{BLAS, Class, Judge, Oracle};
use faer::Mat;

pub const TENSOR_VEC_CONTRACT: Oracle = Oracle {
    reference: "the formula",
    quick: &[
        "K/A/B=2/3/5,0/3/5,2/0/5 axis=K,A,B accumulate=true,false batch=5",
        "K/A/B=5/3/3 symmetric=true accumulate=true,false",
    ],
    full: &[
        "K/A/B=1,14,128,21/14/7 axis=K,A,B batch=2",
        "K/A/B=7/33/33 symmetric=true batch=3 storage=packed,column-major",
        "K/A/B=2/3/5 scale=1e-3,1e3,mixed",
    ],
    structural: &["K/A/B=5/3/3 symmetric=true", "K/A/B=5/3/2 axis=A accumulate=false"],
    bench: &["K/A/B=14 batch=32768 axis=K,A,B"],
    ..Oracle::new("tensor_vec_contract", BLAS, contract)
};

pub const VEC_TENSOR_VEC: Oracle = Oracle {
    classes: &[Class::A],
    reference: "faer",
    quick: &["K/A/B=2/3/5,0/3/5,2/0/0 accumulate=true,false batch=5"],
    full: &["K/A/B=1,14,128,7/21/33 batch=2", "K/A/B=2/3/5 scale=1e-3,1e3,mixed"],
    structural: &["K/A/B=2/3/5"],
    bench: &["K/A/B=14 batch=32768"],
    ..Oracle::new("vec_tensor_vec", BLAS, |judge| {
        let slices = judge.trial.sizes["K"];
        judge_sum(judge, "s", |operand| {
            let (t, u, w) = (operand("T"), operand("u"), operand("w"));
            Mat::from_fn(slices, 1, |k, _| (u.transpose() * block(&t, k, u.nrows()) * &w)[(0, 0)])
        })
    })
};

fn contract(judge: &mut Judge) {
    let trial = judge.trial;
    let (rows, columns) = judge.outputs["result"].shape();
    judge_sum(judge, "result", |operand| {
        let (t, v) = (operand("T"), operand("v"));
        let entry = |k: usize, a: usize, b: usize| t[(k * trial.sizes["A"] + a, b)];
        let term = |l, i, j| match trial.call.word("axis") {
            Some("K") => entry(l, i, j),
            Some("A") => entry(i, l, j),
            _ => entry(i, j, l),
        };
        Mat::from_fn(rows, columns, |i, j| (0..v.nrows()).map(|l| term(l, i, j) * v[(l, 0)]).sum())
    });
}

/// Judges the output `name` by a sum of products of the operands, whose absolute values then give the bound.
fn judge_sum(judge: &mut Judge, name: &str, sum: impl Fn(&dyn Fn(&str) -> Mat<f64>) -> Mat<f64>) {
    let (trial, inputs) = (judge.trial, judge.inputs);
    let total = |each: fn(f64) -> f64| {
        let operand = |name: &str| map(&inputs[name], each);
        let total = sum(&operand) + f64::from(trial.is("accumulate", "true")) * operand(name);
        if trial.is("symmetric", "true") { mirrored(&total) } else { total }
    };
    let bound = total(f64::abs);
    judge.close(name, &judge.outputs[name], &total(|value| value), |i, j| bound[(i, j)]);
}
