//! Random inputs.

use super::{Problem, Trial};
use faer::Mat;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

/// One problem as it is being drawn.
pub struct Draw<'a> {
    pub trial: &'a Trial,
    pub rng: &'a mut Xoshiro256PlusPlus,
    pub problem: Problem,
}

impl Draw<'_> {
    /// Zero-mean entries at unit scale.
    pub fn random(&mut self, rows: usize, columns: usize) -> Mat<f64> {
        Mat::from_fn(rows, columns, |_, _| self.rng.random_range(-1.0..1.0))
    }

    /// Multiplies those of the named operands that the problem has.
    pub fn multiply(&mut self, names: &[&str], factor: f64) {
        for &name in names {
            if self.problem.get(name).is_some() {
                self.problem[name] *= factor;
            }
        }
    }

    /// The factor that `inputs=tiny` or `inputs=huge` asks for, in an op where only some operands may take it.
    pub fn extreme_scale(&self) -> f64 {
        match self.trial.inputs() {
            "tiny" => 1e3 * self.trial.near_underflow(),
            "huge" => 1.0 / self.trial.near_underflow(),
            _ => 1.0,
        }
    }

    pub fn orthogonal(&mut self, n: usize) -> Mat<f64> {
        self.random(n, n).qr().compute_Q()
    }

    /// A symmetric matrix with random eigenvectors. `eigenvalue` maps positions from 0 to 1 along the spectrum.
    pub fn with_spectrum(&mut self, n: usize, eigenvalue: impl Fn(f64) -> f64) -> Mat<f64> {
        let vectors = self.orthogonal(n);
        let scaled = Mat::from_fn(n, n, |i, j| vectors[(i, j)] * eigenvalue(j as f64 / (n.max(2) - 1) as f64));
        scaled * vectors.transpose()
    }
}
