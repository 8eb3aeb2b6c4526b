//! The ways to make a problem one that its op must flag.

use crate::oracle::{self, Problem, Trial};
use glass::registry::{Kind, Param};
use rand::{Rng, seq::IteratorRandom};
use std::fmt;

#[derive(Clone, Copy)]
pub enum Fault {
    NotFinite(&'static Param, f64),
    Singular(fn(&mut Problem)),
}

impl Fault {
    pub fn all(trial: &Trial) -> Vec<Self> {
        let oracle = oracle::find(trial.call.op.name).expect("a trial has an oracle");
        let not_finite = |param: &'static Param| {
            let values = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].into_iter();
            let is_fault = move |value: &f64| value.is_nan() || !oracle.may_be_infinite.contains(&param.name);
            values.filter(is_fault).map(move |value| Self::NotFinite(param, value))
        };
        let reals = trial.arrays().filter(|param| param.kind == Kind::Array && param.dtype.is_none());
        reals.flat_map(not_finite).chain(oracle.make_singular.map(Self::Singular)).collect()
    }

    /// False where the op reads nothing that this could spoil.
    pub fn spoil(self, trial: &Trial, problem: &mut Problem, rng: &mut impl Rng) -> bool {
        match self {
            Self::NotFinite(param, value) => {
                let Some(matrix) = problem.get(param.name).filter(|_| trial.reads(param, problem)) else {
                    return false;
                };
                let used = oracle::entries(matrix).filter(|&at| trial.uses(param, at));
                used.choose(rng).map(|at| problem[param.name][at] = value).is_some()
            }
            Self::Singular(make_singular) => {
                make_singular(problem);
                true
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFinite(param, value) => write!(formatter, "{value} in {}", param.name),
            Self::Singular(_) => formatter.write_str("a singular matrix"),
        }
    }
}
