//! Oracles for arithmetic, comparisons and logic. Each result must be the correctly rounded one.

use super::{exactly, larger, on_vectors, smaller};
use crate::oracle::{Judge, Oracle};

/// For the ops that work on the bits, and so are exact for subnormals on every device.
const fn on_bits(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { quick: &["n=0", "n=64 inputs=random,special"], ..on_vectors(op, judge) }
}

const fn with_scalar(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { quick: &["n=0", "n=64 inputs=random,special s=each,1"], ..on_vectors(op, judge) }
}

fn binary(judge: &mut Judge, second: &str, formula: fn(f64, f64) -> f64) {
    exactly(judge, "c", ["a", second], |[a, b]| formula(a, b));
}

pub const ORACLES: &[Oracle] = &[
    on_vectors("elementwise_add", |judge| binary(judge, "b", |a, b| a + b)),
    on_vectors("elementwise_sub", |judge| binary(judge, "b", |a, b| a - b)),
    on_vectors("elementwise_mult", |judge| binary(judge, "b", |a, b| a * b)),
    on_bits("elementwise_max", |judge| binary(judge, "b", larger)),
    on_bits("elementwise_min", |judge| binary(judge, "b", smaller)),
    on_bits("elementwise_abs", |judge| exactly(judge, "c", ["a"], |[a]| a.abs())),
    on_vectors("elementwise_mult_scalar", |judge| binary(judge, "s", |a, s| a * s)),
    with_scalar("elementwise_max_scalar", |judge| binary(judge, "s", larger)),
    with_scalar("elementwise_min_scalar", |judge| binary(judge, "s", smaller)),
    on_bits("elementwise_less_than", |judge| binary(judge, "b", |a, b| (a < b).into())),
    on_bits("elementwise_more_than", |judge| binary(judge, "b", |a, b| (a > b).into())),
    on_bits("elementwise_less_than_or_eq", |judge| binary(judge, "b", |a, b| (a <= b).into())),
    with_scalar("elementwise_less_than_scalar", |judge| binary(judge, "s", |a, s| (a < s).into())),
    on_bits("elementwise_and", |judge| binary(judge, "b", |a, b| (a != 0.0 && b != 0.0).into())),
    on_bits("elementwise_not", |judge| exactly(judge, "c", ["a"], |[a]| (a == 0.0).into())),
];
