//! Oracles for the block-tridiagonal product, and for copies of single blocks.

use super::system::{column, dense_of};
use crate::oracle::problem::map;
use crate::oracle::{BLAS, Class, Judge, Oracle};
use faer::Mat;

pub const BDMV: Oracle = Oracle {
    classes: &[Class::A],
    reference: "faer, on the dense matrix",
    quick: &["K/d=0/2,2/0,1/1,1/3,2/4,50/3 batch=5"],
    full: &["K/d=64/14,9/16,5/33,3/128,900/1 batch=3 storage=packed,padded", "K/d=4/6 scale=1e-3,1e3,mixed"],
    structural: &["K/d=4/3", "K/d=3/8"],
    bench: &["K/d=64/14 batch=1024"],
    ..Oracle::new("bdmv", BLAS, |judge| {
        let (matrix, x) = (dense_of(judge.inputs), column(&judge.inputs["x"]));
        let bound = map(&matrix, f64::abs) * map(&x, f64::abs);
        judge.close("y", &column(&judge.outputs["y"]), &(&matrix * &x), |i, _| bound[(i, 0)]);
    })
};

pub const STORE_BLOCK: Oracle = Oracle {
    reference: "the formula",
    quick: &["d=0,3 slot=0,1,2 trans=N,T", "d/width/slot=2/9/3"],
    full: &["d=1,14,128 batch=3 slot=0,2 trans=N,T scale=-2.5,0,each"],
    structural: &["d=3 slot=2 trans=T scale=each"],
    bench: &["d=14 batch=131072"],
    ..Oracle::new("store_block", BLAS, |judge| {
        let (mut expected, block) = (judge.inputs["strip"].clone(), scaled(judge, judge.inputs["dense"].clone()));
        expected.subcols_mut(first_column(judge), block.ncols()).copy_from(&block);
        judge.close("the strip", &judge.outputs["strip"], &expected, |i, j| expected[(i, j)].abs());
    })
};

pub const LOAD_BLOCK: Oracle = Oracle {
    op: "load_block",
    judge: |judge| {
        let strip = &judge.inputs["strip"];
        let expected = scaled(judge, strip.subcols(first_column(judge), strip.nrows()).to_owned());
        judge.close("the block", &judge.outputs["dense"], &expected, |i, j| expected[(i, j)].abs());
    },
    ..STORE_BLOCK
};

fn first_column(judge: &Judge) -> usize {
    judge.trial.sizes["slot"] * judge.trial.sizes["d"]
}

fn scaled(judge: &Judge, block: Mat<f64>) -> Mat<f64> {
    judge.inputs.scalar("scale")
        * if judge.trial.is("trans", "transpose") { block.transpose().to_owned() } else { block }
}
