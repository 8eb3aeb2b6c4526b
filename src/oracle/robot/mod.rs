//! Oracles for spatial algebra, constraints, collision distances and softmax.

pub mod cone;
pub mod geometry;
pub mod penalty;
pub mod softmax;
pub mod spatial;

use super::{Draw, Judge, Oracle, SOLVERS};
use faer::{Mat, fx128 as Wide};
use glass::DType;

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle { structural: &["inputs=random"], bench: &["batch=4194304"], ..Oracle::new(op, SOLVERS, judge) }
}

/// A number with 106 bits, in which formulas that cancel can be taken as they are written.
fn wide(value: f64) -> Wide {
    Wide::from_f64(value)
}

fn wide_entries(column: &Mat<f64>) -> Vec<Wide> {
    column.col(0).iter().copied().map(wide).collect()
}

fn dot(a: &[Wide], b: &[Wide]) -> Wide {
    a.iter().zip(b).fold(wide(0.0), |sum, (a, b)| sum + a * b)
}

/// The power of two at or below a size, which scales exactly, or 1 for zero.
fn unit_of(size: f64) -> f64 {
    if size == 0.0 { 1.0 } else { size.log2().floor().exp2() }
}

impl Draw<'_> {
    /// Changes every entry of those of the operands `names` that the op has.
    fn alter(&mut self, names: &[&str], change: impl Fn(f64) -> f64) {
        for name in names {
            if let Some(matrix) = self.problem.get(name) {
                self.problem[name] = super::problem::map(matrix, &change);
            }
        }
    }

    /// Under `inputs=heavy` or `light`, a factor whose square is out of range. Otherwise 1.
    fn weight(&self) -> f64 {
        let heavy = if self.trial.call.dtype == DType::F32 { 1e25 } else { 1e200 };
        match self.trial.inputs() {
            "heavy" => heavy,
            "light" => 1.0 / heavy,
            _ => 1.0,
        }
    }
}
