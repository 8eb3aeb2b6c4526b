//! Oracles for matrix-matrix products.

pub(super) mod product;
pub(super) mod triangular;

use super::{BLAS, Class, Judge, Oracle, SMALL_MATRICES};
use faer::Mat;
use product::{blend, operated};

pub const ORACLES: &[Oracle] = &[GEMM, GEMMTR, SYRK, SYR2K, SYMM, TRMM, TRSM, DIMM];

const GEMM: Oracle = Oracle {
    classes: &[Class::A, Class::C],
    reference: "faer, and a triple loop",
    quick: &[
        "m/n/k=0/2/3,2/0/3,2/3/0,1,8 beta=0.5",
        "m/n/k=2/3/5 transA=N,T transB=N,T",
        "m/n/k=3/4/2 alpha/beta=0/2,-1/0,0/0,each/each",
        "m/n/k=35/50/37 batch=3 transA/transB=N/N,T/T alpha=-1.5 beta=0.5",
        "m/n/k=70/60/80 batch=1 device=cramped beta=1",
        "m/n/k=3/2/2100,40/36/600 batch=2 inputs=positive beta=0.5",
        "m/n/k=9/14/1 batch=3 beta=0.5 storage=packed,column-major",
        "m/n/k=8/8/3 lanes=3,7 beta=0.5",
        "m/n/k=11/7/21,16/12/20 batch=11 transA/transB=N/N,T/T beta=0.5",
        "m/n/k=132/68/52 batch=4 device=split beta=0.5 inputs=graded,lopsided,non-finite",
    ],
    full: &[
        "m/n/k=2,3,4,5,6,7,8,12,13,16,21,27,32,33,48,64 beta=0,1",
        "m/n/k=2/3/5,8/4/12,9/17/6,1/20/7,20/1/7,7/20/1 transA=N,T transB=N,T storage=packed,column-major alpha/beta=1/0,-0.7/1.3",
        "m/n/k=35/70/37,68/132/40 batch=3 transA=N,T transB=N,T storage=packed,column-major,padded alpha/beta=1/0,-0.7/1.3",
        "m/n/k=47/44/64,64/61/33,3/64/17,32/1/30,14/10/18,4/4/32 batch=3 device=webgpu transA/transB=N/T,T/N beta=0.5",
        "m/n/k=5,52 alpha=0,1,-2,each beta=0,1,-0.5,each",
        "m/n/k=6,50 scale=1e-3,1e3,mixed beta=1",
        "m/n/k=40/50/0,0/50/40,200/1/33,1/200/33 batch=2 beta=0,2",
        "m/n/k=260/132/100,131/257/65 batch=2 tile/block=32/4,64/4,64/8,128/8 transA/transB=N/N,T/T beta=1",
        "m/n/k=1024,1000/1100/900 batch=1",
        "m/n/k=1024/1024/4096,512/4096/4096 batch=1 inputs=positive",
        "m/n/k=1536/1536/1100 batch=1 inputs=graded,lopsided,crossed,non-finite",
        "m/n/k=140/130/520 batch=2 tile/block=64/4,64/8,128/8 alpha=each beta=each",
        "m/n/k=2/3/300000,16/12/4096,40/17/30001 batch=1 inputs=positive transA=N,T alpha=-0.7 beta=1.3",
        "m/n/k=5/3/3000 batch=2 device=cramped,webgpu alpha=each beta=each",
        "m/n/k=131/259/70,131/259/71 batch=3 device=split transA/transB=N/T,T/N inputs=random,graded alpha=each beta=each",
        "m/n/k=132/68/52 batch=2 device=split beta=0.5 scale=1e-18,1e18,mixed",
        "m/n/k=452/52/600 batch=1 device=split beta=0.5 inputs=positive",
        "m/n/k=52/52/52 batch=40 device=split beta=0.5 inputs=lopsided",
        "m/n/k=52/52/570 batch=2 device=split inputs=lopsided,crossed",
        "m/n/k=52/52/52 batch=2 device=split inputs=disjoint scale=1e9",
        "m/n/k=2500/2/2 batch=1 device=cramped storage=column-major",
        "m/n/k=70/60/80 batch=2 device=cramped,webgpu storage=packed,column-major alpha=each beta=each",
    ],
    structural: &["m/n/k=5/6/7 alpha=each beta=each", "m/n/k/beta=13/9/5/0,8/12/16/1.3 alpha=-0.7"],
    bench: &[
        SMALL_MATRICES[0],
        SMALL_MATRICES[1],
        SMALL_MATRICES[2],
        "n=1024,4096 batch=1",
        "n=4096 batch=1 device=fma",
        "n=16 batch=131072 transA/transB=T/N,N/T",
        "m/n/k=14/7/14 batch=131072",
        "m/n/k=3000/1111/2050,6/6/8388608,64/64/1048576 batch=1",
    ],
    shape: product::shape,
    ..Oracle::new("gemm", BLAS, gemm)
};

const GEMMTR: Oracle = Oracle {
    op: "gemmtr",
    quick: &["n/k=0/2,3/0,6/3,70/9 batch=3 uplo/transA/beta=L/N/0,U/T/0.5"],
    full: &[
        "n/k=1/3,4/4,7/5,16/8,67/33 uplo=L,U transA=N,T transB=N,T alpha=-0.7 beta=1.3",
        "n/k=132/40,90/70 batch=2 device=cramped uplo=L,U alpha=each beta=each",
    ],
    structural: &["n/k=6/5 alpha=each beta=each"],
    bench: &["n=4096 batch=1"],
    ..GEMM
};

const SYRK: Oracle = Oracle {
    op: "syrk",
    quick: &[
        "n/k=0/2,3/0,3/2,8/4,70/9 batch=3 uplo/trans/mirror/beta=L/N/false/0,U/T/true/0.5",
        "n/k=70/5 batch=1 device=cramped mirror=true",
    ],
    full: &[
        "n/k=1/3,2/1,4/4,7/5,32/32,67/33,132/1 batch=5 uplo/trans=L/T,U/N mirror=false,true alpha=-0.7 beta=0,1.3",
        "n/k=260/40 batch=1 tile/block=64/8,128/8 uplo/mirror=L/true,U/false",
        "n/k=90/70 batch=2 device=cramped,webgpu uplo=L,U mirror=false,true alpha=each beta=each",
        "n/k=6/5000,20/3000 batch=2 trans=T inputs=positive uplo/mirror=L/true,U/false beta=0.5",
        "n/k=6,50 scale=1e-3,1e3,mixed",
        "n/k=1000/300,1500/4096 batch=1",
        "n/k=140/36,140/37 batch=3 device=split uplo/mirror/inputs=L/true/graded,U/false/lopsided beta=1.3",
        "n/k=70/600 batch=2 uplo=L,U mirror=false,true beta=0,1.3",
    ],
    structural: &["n/k=6/5 alpha=each beta=each", "n/k=8/4 uplo=U mirror=true"],
    bench: &["n=4096 batch=1 trans=N,T", "n/batch=8/524288,32/32768", "n/k=32/1048576 batch=1 trans=T"],
    judge: |judge| {
        let a = operated(judge, "A", "trans");
        blend(judge, "C", &[(a.clone(), a.transpose().to_owned())]);
    },
    ..GEMM
};

const SYR2K: Oracle = Oracle {
    op: "syr2k",
    structural: &["n/k=6/5 alpha=each beta=each"],
    bench: &["n=4096 batch=1", "n=16 batch=131072"],
    judge: |judge| {
        let (a, b) = (operated(judge, "A", "trans"), operated(judge, "B", "trans"));
        blend(judge, "C", &[(a.clone(), b.transpose().to_owned()), (b, a.transpose().to_owned())]);
    },
    ..SYRK
};

const SYMM: Oracle = Oracle {
    op: "symm",
    quick: &["m/n=0/2,3/2,6/8,70/53 batch=3 side/uplo/beta=L/L/0,R/U/0.5", "m/n=70/3 batch=1 device=cramped"],
    full: &[
        "m/n=1/5,4/4,7/13,32/32,67/50,132/68 batch=5 side=L,R uplo=L,U alpha=-0.7 beta=1.3",
        "m/n=260/132 batch=1 tile/block=64/8,128/8 uplo=L,U",
        "m/n=90/70 batch=2 device=cramped,webgpu side/uplo=L/U,R/L alpha=each beta=each",
        "m/n=6,50 scale=1e-3,1e3,mixed",
        "m/n=1000/300 batch=1",
        "m/n=141/52 batch=2 device=split uplo=U beta=1.3",
    ],
    structural: &["m/n=6/5 alpha=each beta=each", "m/n=4/8 side=R uplo=U"],
    bench: &["n=4096 batch=1 side=L,R", "n=16 batch=131072"],
    judge: |judge| blend(judge, "C", &[sided(judge, judge.inputs["A"].clone(), "B")]),
    ..GEMM
};

const TRMM: Oracle = Oracle {
    op: "trmm",
    quick: &[
        "m/n=0/2,2/0,6/5,18/2,70/5 batch=3 side/uplo/diag/alpha=L/L/N/1,L/U/U/-0.7",
        "m/n=3/7 side=R transA=N,T alpha=0,each",
        "m/n=70/3 batch=1 device=cramped",
        "m/n=3/5,37/10 batch=7 uplo/transA=L/N,L/T",
    ],
    full: &[
        "m/n=1,3,4,7,12,16,32,64 uplo/diag=L/N,U/U",
        "m/n=5/3,70/67 batch=3 side=L,R uplo=L,U transA=N,T diag=N,U alpha=-0.7",
        "m/n=6/300,33/5,64/12,132/68,300/20,261/3 batch=2 uplo=L,U",
        "m/n=260/132 batch=1 tile/block=64/8,128/8 uplo=L,U",
        "m/n=90/70,3/3000 batch=2 device=cramped,webgpu uplo=L,U alpha=each",
        "m/n=6,70 batch=3 scale=1e-3,1e3",
        "m/n=1000/300 batch=1",
        "m/n=270/52 batch=2 device=split uplo/diag=L/N,U/U",
    ],
    structural: &["m/n=6/5 alpha=each", "m/n=18/4 uplo=U"],
    bench: &["n=4096 batch=1 side=L,R", "n=16 batch=131072"],
    judge: |judge| blend(judge, "B", &[sided(judge, operated(judge, "A", "transA"), "B")]),
    ..GEMM
};

const TRSM: Oracle = Oracle {
    op: "trsm",
    classes: &[Class::A, Class::B],
    reference: "faer, and αB − AX",
    quick: &[
        TRMM.quick[0],
        TRMM.quick[1],
        TRMM.quick[2],
        TRMM.quick[3],
        "m/n=6/5,300/20 batch=6 uplo=U alpha=each inputs=random,singular",
    ],
    full: &[
        TRMM.full[0],
        TRMM.full[1],
        TRMM.full[2],
        TRMM.full[4],
        TRMM.full[6],
        "m/n=18/6 lanes=1 uplo=U storage=packed,column-major",
        TRMM.full[7],
        "m/n=6/5,6/300,33/5,300/20 batch=6 uplo=L,U inputs=singular,ill-conditioned,uneven,overflowing",
        "m/n=6/5,6/300,33/5,300/20 batch=30 inputs=overflowing-once",
        "m/n=6,70 batch=3 scale=1e-3,1e3,tiny,huge",
        "m/n=6/5,33/5 inputs=largest",
    ],
    bench: &[SMALL_MATRICES[0], SMALL_MATRICES[1], SMALL_MATRICES[2], "n=4096 batch=1 side=L,R"],
    shape: triangular::shape,
    make_singular: Some(triangular::make_singular),
    judge: |judge| triangular::solve(judge, "transA", "B"),
    ..TRMM
};

const DIMM: Oracle = Oracle {
    op: "dimm",
    quick: &["m/n=0/2,3/5,70/52 batch=3 right=false,true alpha=-0.7"],
    full: &[
        "m/n=1/9,8/8,133/70 right=false,true alpha=0,each",
        "m/n=90/70 batch=2 device=cramped right=false,true storage=packed,aliased",
    ],
    structural: &["m/n=6/5 alpha=each", "m/n=4/8 right=true"],
    bench: &["n=8192 batch=1 right=false,true"],
    judge: |judge| {
        let d = &judge.inputs["d"];
        let diagonal = Mat::from_fn(d.nrows(), d.nrows(), |i, j| if i == j { d[(i, 0)] } else { 0.0 });
        blend(judge, "C", &[sided(judge, diagonal, "B")]);
    },
    ..GEMM
};

fn gemm(judge: &mut Judge) {
    blend(judge, "C", &[(operated(judge, "A", "transA"), operated(judge, "B", "transB"))]);
}

/// The factors `a` and the input `other`, in the order that the call asks for.
fn sided(judge: &Judge, a: Mat<f64>, other: &str) -> (Mat<f64>, Mat<f64>) {
    let other = judge.inputs[other].clone();
    if judge.trial.is("side", "right") || judge.trial.is("right", "true") { (other, a) } else { (a, other) }
}
