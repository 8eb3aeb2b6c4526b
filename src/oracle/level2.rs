//! Oracles for matrix-vector products.

use super::level3::product::{self, add, blend, operated};
use super::level3::triangular;
use super::{BLAS, Class, Judge, Oracle};
use faer::Mat;

pub const ORACLES: &[Oracle] = &[GEMV, SYMV, GER, SYR, SYR2, TRMV, TRSV];

const SCALES: &str = "n=6,70 batch=3 scale=1e-3,1e3,mixed";
const SMALL_BATCH: &str = "n=16 batch=262144";

const GEMV: Oracle = Oracle {
    classes: &[Class::A, Class::C],
    reference: "faer, and a double loop",
    quick: &[
        "m/n=0/3,3/0,3/5,70/132,2/5000 batch=3 trans=N,T alpha=-0.7 beta=0.5",
        "m/n=90/70 batch=1 device=cramped alpha=each",
    ],
    full: &[
        "m/n=1/1,4/4,13/7,32/32,64/64,1/70,70/1,300/1100,5000/3 batch=5 trans=N,T beta=0,1.3",
        "m/n=131/257 batch=2 trans=N,T storage=padded,reversed,column-major alpha=each beta=each",
        "m/n=150/90 batch=2 device=cramped,webgpu trans=N,T beta=1.3",
        "m/n/trans=3/1000001/N,1000001/3/T,2048/2048/N,2048/2048/T batch=1 inputs=positive",
        "m/n/trans=1030/2051/N,520/4100/T batch=1",
        "n=70 alpha=0 beta=0,1,2",
        SCALES,
    ],
    structural: &["m/n=6/5 alpha=each beta=each", "m/n=52/8 trans=T"],
    bench: &[
        "n=8192 batch=1 trans=N,T",
        SMALL_BATCH,
        "n=64 batch=16384",
        "n=8192 batch=1 trans=N,T storage=column-major",
    ],
    shape: product::shape,
    ..Oracle::new("gemv", BLAS, gemv)
};

const SYMV: Oracle = Oracle {
    op: "symv",
    quick: &["n=0,3,6,133 batch=3 uplo/beta=L/0,U/0.5", "n=90 batch=1 device=cramped"],
    full: &[
        "n=1,4,13,32,50,64,128,129,260,1030 batch=3 uplo=L,U alpha=-0.7 beta=1.3",
        "n=1024 batch=1 uplo=L,U",
        "n=133 batch=2 uplo=L,U storage=padded,reversed,column-major alpha=each beta=each",
        "n=150 batch=2 device=cramped,webgpu uplo=L,U",
        SCALES,
    ],
    structural: &["n=6 alpha=each beta=each", "n=52 uplo=U"],
    bench: &["n=11264 batch=1 uplo=L,U", SMALL_BATCH],
    ..GEMV
};

const GER: Oracle = Oracle {
    op: "ger",
    quick: &["m/n=0/3,3/5,70/132 batch=3 alpha=-0.7", "m/n=90/70 batch=1 device=cramped", "m/n=257/260 batch=2"],
    full: &[
        "m/n=1/1,4/4,13/7,64/64,1/700,700/1,300/1100 batch=3 alpha=0,each",
        "m/n=131/257,260/323 batch=2 storage=padded,reversed,column-major",
        SCALES,
    ],
    structural: &["m/n=6/5 alpha=each", "m/n=52/8"],
    bench: &["n=8192 batch=1", SMALL_BATCH, "n=8192 batch=1 storage=column-major"],
    judge: |judge| outer_products(judge, &[["x", "y"]]),
    ..GEMV
};

const SYR: Oracle = Oracle {
    op: "syr",
    quick: &["n=0,3,6,133 batch=3 uplo=L,U alpha=-0.7", "n=90 batch=1 device=cramped", "n=260 batch=2 uplo=L,U"],
    full: &[
        "n=1,4,13,32,64,260,1030 batch=3 uplo=L,U alpha=each",
        "n=133,259 batch=2 uplo=L,U storage=padded,reversed,column-major",
        "n=150 batch=2 device=cramped,webgpu uplo=L,U",
        SCALES,
    ],
    structural: &["n=6 alpha=each", "n=8 uplo=U"],
    bench: &["n=11264 batch=1 uplo=L,U", SMALL_BATCH],
    judge: |judge| outer_products(judge, &[["x", "x"]]),
    ..GEMV
};

const SYR2: Oracle = Oracle { op: "syr2", judge: |judge| outer_products(judge, &[["x", "y"], ["y", "x"]]), ..SYR };

const TRMV: Oracle = Oracle {
    op: "trmv",
    quick: &["n=0,3,6,133 batch=3 uplo/trans/diag=L/N/N,L/T/U", "n=90 batch=1 device=cramped"],
    full: &[
        "n=1,4,13,32,64,65,128,260,1030 batch=3 uplo=L,U",
        "n=7,133 batch=3 uplo=L,U trans=N,T diag=N,U",
        "n=133 batch=2 storage=padded,reversed,column-major",
        "n=150 batch=2 device=cramped,webgpu uplo=L,U",
        "n=6,70 batch=3 scale=1e-3,1e3",
        "n=2050 batch=1 uplo=L,U trans=N,T",
    ],
    structural: &["n=6", "n=4 uplo=U"],
    bench: &["n=11264 batch=1 uplo=L,U trans=N,T", SMALL_BATCH],
    judge: |judge| blend(judge, "x", &[(operated(judge, "A", "trans"), judge.inputs["x"].clone())]),
    ..GEMV
};

const TRSV: Oracle = Oracle {
    op: "trsv",
    classes: &[Class::A, Class::B],
    reference: "faer, and b − Ax",
    quick: &[TRMV.quick[0], TRMV.quick[1], "n=6,300 batch=3 inputs=singular,uneven"],
    full: &[
        TRMV.full[0],
        TRMV.full[1],
        TRMV.full[2],
        TRMV.full[3],
        "n=257,512,701 batch=2 uplo=L,U trans=N,T diag=N,U",
        "n=701 batch=2 uplo=L,U storage=padded,reversed",
        "n=701 batch=2 uplo=L,U device=webgpu",
        "n=3,13,300,701 batch=6 uplo=L,U inputs=singular,ill-conditioned,uneven,overflowing,largest",
        "n=6,70,300 batch=3 scale=1e-3,1e3,tiny,huge",
    ],
    bench: &["n=8192 batch=1 uplo=L,U trans=N,T", SMALL_BATCH],
    shape: triangular::shape,
    make_singular: Some(triangular::make_singular),
    judge: |judge| triangular::solve(judge, "trans", "x"),
    ..TRMV
};

fn gemv(judge: &mut Judge) {
    if judge.inputs["x"].nrows() == 0 {
        return judge.equal("y", &judge.inputs["y"]);
    }
    blend(judge, "y", &[(operated(judge, "A", "trans"), judge.inputs["x"].clone())]);
}

fn outer_products(judge: &mut Judge, pairs: &[[&str; 2]]) {
    let factors = |[left, right]: &[&str; 2]| (judge.inputs[left].clone(), judge.inputs[right].transpose().to_owned());
    let products: Vec<(Mat<f64>, Mat<f64>)> = pairs.iter().map(factors).collect();
    add(judge, "A", &products, judge.inputs["A"].clone());
}
