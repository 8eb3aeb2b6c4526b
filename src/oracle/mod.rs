//! Input generators, references by family, and the comparator.

mod derivative;
mod draw;
mod embed;
mod filter;
mod judge;
mod problem;
mod region;
mod setup;
mod trial;

mod banded;
mod control;
mod eigen;
mod elementary;
mod factor;
mod indexed;
mod level1;
mod level2;
mod level3;
mod lie;
mod robot;

pub use embed::{Embedding, Filler, STORAGES};
pub use filter::{Filter, op_of};
pub use problem::{Problem, entries};
pub use setup::Setup;
pub use trial::Trial;

use derivative::{Derivative, Differences};
use draw::Draw;
use judge::Judge;
use region::Region;
use serde::Serialize;
use std::fmt;

/// What an op's output is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Class {
    /// An independently maintained implementation.
    A,
    /// A defining property.
    B,
    /// A transcription of the published formula.
    C,
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The largest error ratios that pass, as in LAPACK's tests.
const BLAS: f64 = 16.0;
const SOLVERS: f64 = 30.0;
const EIGENPROBLEMS: f64 = 60.0;

/// Batches of small matrices: one that outgrows the L2 cache, one that does not, and sizes between the usual ones.
const SMALL_MATRICES: [&str; 3] = [
    "n/batch=3/1048576,4/1048576,7/524288,8/524288,12/131072,16/131072,32/32768,64/16384",
    "n=3,4,7,8,12,16,32,64 batch=8192",
    "n/batch=5/524288,6/524288,13/131072,21/65536,27/32768",
];
const LONG_VECTOR: &str = "n=67108864 batch=1";

/// How one op is tested. Each list holds grids, as [`Setup::grid`] reads them.
pub struct Oracle {
    pub op: &'static str,
    pub classes: &'static [Class],
    /// What the output is compared with, in a few words.
    pub reference: &'static str,
    pub threshold: f64,
    /// The cases of both profiles.
    pub quick: &'static [&'static str],
    /// The cases that the full profile adds.
    pub full: &'static [&'static str],
    /// Small problems on which every structural property is checked. The quick profile takes the first.
    pub structural: &'static [&'static str],
    /// What `glass bench` times. Each gives its `batch`.
    pub bench: &'static [&'static str],
    /// Turns a problem of independent random entries into one that suits the op and the setup's `inputs`.
    shape: fn(&mut Draw),
    /// Makes a problem one that the op must flag although it is finite.
    pub make_singular: Option<fn(&mut Problem)>,
    /// Whether input that is not finite must set `info`, if the op has it. An op that only moves data need not.
    pub flags_non_finite: bool,
    /// The operands in which an infinity has a meaning, and so need not be flagged.
    pub may_be_infinite: &'static [&'static str],
    judge: fn(&mut Judge),
    pub derivative: Option<Derivative>,
}

impl Oracle {
    const fn new(op: &'static str, threshold: f64, judge: fn(&mut Judge)) -> Self {
        Self {
            op,
            classes: &[Class::C],
            reference: "",
            threshold,
            quick: &[],
            full: &[],
            structural: &[],
            bench: &[],
            shape: |_| (),
            make_singular: None,
            flags_non_finite: true,
            may_be_infinite: &[],
            judge,
            derivative: None,
        }
    }
}

pub fn find(op: &str) -> Option<&'static Oracle> {
    [
        level1::vectors::ORACLES,
        level1::reductions::ORACLES,
        level1::matrices::ORACLES,
        level1::elementwise::ORACLES,
        elementary::ORACLES,
        level2::ORACLES,
        level3::ORACLES,
        indexed::ORACLES,
        factor::ORACLES,
        eigen::ORACLES,
        banded::ORACLES,
        control::ORACLES,
        lie::quaternion::ORACLES,
        lie::so3::ORACLES,
        lie::se3::ORACLES,
        lie::angle::ORACLES,
        robot::spatial::ORACLES,
        robot::cone::ORACLES,
        robot::penalty::ORACLES,
        robot::geometry::ORACLES,
        robot::softmax::ORACLES,
    ]
    .into_iter()
    .flatten()
    .find(|oracle| oracle.op == op)
}
