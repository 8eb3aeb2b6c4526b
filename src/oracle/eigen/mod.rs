//! Oracles for eigenvalues and singular values.

mod catalogue;
mod judges;

use super::{Class, EIGENPROBLEMS, Oracle};

pub const ORACLES: &[Oracle] = &[SYEV, PSD_PROJECT, SVD, EIG3, SVD3, CLOSEST_ROTATION];

const SIZES: &str = "n=2,3,4,5,7,8,12,13,16,21,27,32,33,48,64 inputs=catalogue batch=131";
const SCALES: &str = "n=5,16,32 scale=1e-3,1e3,mixed,tiny,huge";
/// Failures to converge would be rare, so they are sought among many problems.
const MANY: &str = "n=2,3,4,8 inputs=catalogue batch=20011";
const TIMED: &str = "n=3,4,5,7,8,12,13,16,21,27,32,48,64 batch=8192";

const SYEV: Oracle = Oracle {
    classes: &[Class::A, Class::B],
    reference: "faer, A − V·diag(w)·Vᵀ and I − VᵀV",
    quick: &[
        "n=0,1,2,5 inputs=catalogue batch=131",
        "n=5 scale=tiny,huge uplo=upper",
        "n=5 values_only=true",
        "n=18 lanes=18 inputs=catalogue batch=67",
    ],
    full: &[SIZES, SCALES, MANY, "n=3,16,32 values_only=true inputs=catalogue uplo=upper"],
    structural: &["n=5 inputs=catalogue uplo=upper", "n=18"],
    bench: &[TIMED],
    shape: |draw| catalogue::draw(draw, true),
    ..Oracle::new("syev", EIGENPROBLEMS, judges::syev)
};

const PSD_PROJECT: Oracle = Oracle {
    op: "psd_project",
    classes: &[Class::A],
    reference: "faer's eigenvalues and vectors",
    quick: &["n=0,1,5 inputs=catalogue floor=0,each batch=131", "n=5 floor=0.25,-0.25 uplo=upper"],
    full: &["n=2,3,8,13,16,32,33,64 inputs=catalogue floor=0,each", SCALES, "n=5 scale=tiny,huge floor=1e30,-1e30"],
    structural: &["n=5 floor=each inputs=catalogue"],
    bench: &["n=3,8,16,32 batch=8192"],
    judge: judges::psd_project,
    ..SYEV
};

const SVD: Oracle = Oracle {
    op: "svd",
    reference: "faer, A − U·diag(s)·Vᵀ, I − UᵀU and I − VᵀV",
    quick: &[
        "m/n=0/0,0/2,1/1,2/2,3/1,5/5,9/6,5/11 inputs=catalogue batch=131",
        "n=5 scale=tiny,huge",
        "n=5 values_only=true",
    ],
    full: &[
        SIZES,
        SCALES,
        MANY,
        "m/n=2/0,1/64,64/2,2/5,7/3,6/7,13/21,32/12,20/64 inputs=catalogue batch=131",
        "m/n=3/3,8/19,32/32 values_only=true inputs=catalogue",
    ],
    structural: &["n=5 inputs=catalogue", "m=6 n=13"],
    shape: |draw| catalogue::draw(draw, false),
    judge: judges::svd,
    ..SYEV
};

const EIG3: Oracle = Oracle {
    op: "eig3",
    quick: &["inputs=catalogue batch=1009 uplo=lower,upper"],
    full: &["inputs=catalogue batch=70001", "scale=1e-3,1e3,mixed,tiny,huge"],
    structural: &["inputs=catalogue"],
    bench: &["batch=4194304"],
    judge: judges::eig3,
    ..SYEV
};

const SVD3: Oracle = Oracle {
    op: "svd3",
    reference: SVD.reference,
    quick: &["inputs=catalogue batch=1009 rotations=false,true"],
    shape: SVD.shape,
    judge: judges::svd,
    ..EIG3
};

const CLOSEST_ROTATION: Oracle = Oracle {
    op: "closest_rotation",
    reference: "I − RᵀR, det R, the symmetry of RᵀA, and its trace against faer's singular values",
    quick: &["inputs=catalogue batch=1009"],
    judge: judges::closest_rotation,
    ..SVD3
};
