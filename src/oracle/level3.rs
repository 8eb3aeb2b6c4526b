//! Oracles for matrix-matrix products.

use super::problem::map;
use super::{BLAS, Class, Judge, Oracle, SMALL_MATRICES};
use faer::Mat;

pub const ORACLES: &[Oracle] = &[Oracle {
    classes: &[Class::A, Class::C],
    reference: "faer, and a triple loop",
    quick: &[
        "m/n/k=0/2/3,2/0/3,2/3/0,1,8 beta=0.5",
        "m/n/k=2/3/5 transA=N,T transB=N,T",
        "m/n/k=3/4/2 alpha/beta=0/2,-1/0,0/0,each/each",
        "m/n/k=35/40/37 batch=3 transA/transB=N/N,T/T alpha=-1.5 beta=0.5",
        "m/n/k=70/60/80 batch=1 device=cramped beta=1",
    ],
    full: &[
        "m/n/k=2,3,4,5,6,7,8,12,13,16,21,27,32,33,64 beta=0,1",
        "m/n/k=2/3/5,8/4/12,9/17/6,1/20/7,20/1/7,7/20/1 transA=N,T transB=N,T storage=packed,column-major alpha/beta=1/0,-0.7/1.3",
        "m/n/k=35/70/37,68/132/40 batch=3 transA=N,T transB=N,T storage=packed,column-major,padded alpha/beta=1/0,-0.7/1.3",
        "m/n/k=5,40 alpha=0,1,-2,each beta=0,1,-0.5,each",
        "m/n/k=6,50 scale=1e-3,1e3,mixed beta=1",
        "m/n/k=40/50/0,0/50/40,200/1/33,1/200/33 batch=2 beta=0,2",
        "m/n/k=260/132/100,131/257/65 batch=2 tile/block=32/4,64/4,64/8,128/8 transA/transB=N/N,T/T beta=1",
        "m/n/k=1024,1000/1100/900 batch=1",
        "m/n/k=2/3/300000 batch=1",
        "m/n/k=70/60/80 batch=2 device=cramped,webgpu storage=packed,column-major alpha=each beta=each",
    ],
    structural: &["m/n/k=5/6/7 alpha=each beta=each", "m/n/k=13/9/5,8/12/16 alpha=-0.7 beta=0,1.3"],
    bench: &[
        SMALL_MATRICES[0],
        SMALL_MATRICES[1],
        SMALL_MATRICES[2],
        "n=1024,4096 batch=1",
        "n=16 batch=131072 transA/transB=T/N,N/T",
        "m/n/k=14/7/14 batch=131072",
        "m/n/k=3000/1111/2050 batch=1",
    ],
    ..Oracle::new("gemm", BLAS, gemm)
}];

/// The input `name`, transposed if the flag `trans` says so.
fn operated(judge: &Judge, name: &str, trans: &str) -> Mat<f64> {
    let matrix = &judge.inputs[name];
    if judge.trial.is(trans, "transpose") { matrix.transpose().to_owned() } else { matrix.clone() }
}

fn gemm(judge: &mut Judge) {
    let (a, b) = (judge.inputs.scalar("alpha") * operated(judge, "A", "transA"), operated(judge, "B", "transB"));
    let kept = judge.inputs.scalar("beta") * &judge.inputs["C"];
    let bound = map(&a, f64::abs) * map(&b, f64::abs) + map(&kept, f64::abs);
    let got = &judge.outputs["C"];
    judge.close("C", got, &(&a * &b + &kept), |i, j| bound[(i, j)]);
    if a.nrows() * a.ncols() * b.ncols() <= 1 << 15 {
        let entry = |i, j| (0..a.ncols()).fold(kept[(i, j)], |sum, l| sum + a[(i, l)] * b[(l, j)]);
        judge.close("C", got, &Mat::from_fn(a.nrows(), b.ncols(), entry), |i, j| bound[(i, j)]);
    }
}
