//! Structural checks for the kernels and paths that no oracle's structural problems reach.

use super::Profile;
use super::structural::{ISOLATION, LANES, MATRIX_UNITS, Named, Property, RACES, STRAY_READS, TIER};
use crate::oracle::Setup;
use glass::{DType, registry::Op};

/// Ops, each in both precisions unless it names one; a property; the setups; and their variations.
const FURTHER: &[(&str, Named, &str, &str)] = &[
    ("gemm", RACES, "m/n/k=70/66/72 batch=2 beta=1.3 tile/block=32/4,64/4,128/8", "device=staggered"),
    ("gemm", RACES, "m/n/k=9/7/35,32/32/32", "device=staggered"),
    ("laswp", RACES, "m/n/k=40/40/40 batch=3", "device=staggered"),
    // Emulated matrix units give other bytes than real ones, so the oracle judges these.
    (
        "gemm",
        STRAY_READS,
        "m/n/k=132/68/52 batch=4 beta=0.5 inputs=graded,lopsided,non-finite",
        "device=split-staggered",
    ),
    ("gemm", STRAY_READS, "m/n/k=132/132/64 batch=24 inputs=lopsided", "device=split-staggered"),
    ("gemm/f32", STRAY_READS, "m/n/k=68/68/256 batch=24 inputs=lopsided", "device=split-staggered"),
    ("gemm/f32", MATRIX_UNITS, "m/n/k=288/288/64 batch=12 inputs=random,non-finite", "device=split"),
    ("orgqr gels", RACES, "n=100 batch=2", "device=staggered"),
    ("ldlt", RACES, "n=100 batch=5 inputs=random,zero-diagonal", "device=staggered"),
    ("trsv", RACES, "n=601 batch=2 uplo=L,U", "device=staggered"),
    ("reduce", RACES, "n=1100001 batch=1", "device=staggered"),
    // Only products have tiles, so the hint must not reach another kernel's order of summation.
    ("reduce", TIER, "n=1100001 batch=1", "tile=32"),
    ("trsv", TIER, "n=601 batch=2", "tile=32"),
    // Ties between rows that lie in different subgroups.
    ("getrf", LANES, "n=40 batch=9 inputs=signs,near-ties", "lanes=64"),
    // Otherwise only software adapters cut a chain of steps into several dispatches.
    ("bdsv", TIER, "K/d=7/3 batch=9 inputs=random,indefinite", "block=1,3"),
    ("pcg", TIER, "K/d=4/3 batch=9 inputs=random,indefinite", "block=1,3"),
    ("box_qp", TIER, "n=7 inputs=random,ill-conditioned,singular,degenerate,unbounded", "block=1"),
    ("riccati_sweep", TIER, "nx/nu/N=3/2/7 batch=9", "block=1,3"),
    ("riccati_sweep", STRAY_READS, "nx/nu/N=3/2/7 batch=9 inputs=indefinite", "block=1,3"),
    ("potrf posv getrf gesv inv det ldlt geqrf gels", ISOLATION, "n=100 batch=6", ""),
];

pub fn further(op: &Op, dtype: DType) -> Vec<(Setup, Property)> {
    let (typed, mut list) = (format!("{}/{dtype}", op.name), Vec::new());
    let rows = FURTHER.iter().filter(|row| row.0.split(' ').any(|name| name == op.name || name == typed));
    for &(_, (name, check), setups, variations) in rows {
        for setup in Setup::grid(setups) {
            let property = |variation| Property { name, variation, profile: Profile::Full, check, turn: None };
            list.extend(Setup::grid(variations).into_iter().map(|variation| (setup.clone(), property(variation))));
        }
    }
    list
}
