//! The comparator. Errors are ratios to a bound in units of ε, and NaN never passes.

use super::{Problem, Trial, problem::by_tiles};
use faer::Mat;

/// One problem's inputs and outputs, and the worst error found in them so far.
pub struct Judge<'a> {
    pub trial: &'a Trial,
    pub inputs: &'a Problem,
    /// By parameter name. Entries outside the part that the op uses are zero.
    pub outputs: &'a Problem,
    pub(super) worst: Option<(f64, String)>,
}

impl Judge<'_> {
    /// Compares entry by entry. An error of ε·`bound(i, j)` has the ratio 1.
    pub fn close(&mut self, what: &str, got: &Mat<f64>, expected: &Mat<f64>, bound: impl Fn(usize, usize) -> f64) {
        let dtype = self.trial.call.dtype;
        // Some drivers flush subnormal results.
        let flushed = dtype.normal_range().0;
        self.compare(what, got, expected, |i, j| dtype.epsilon() * bound(i, j) + flushed);
    }

    /// Compares the scalar output `name` as `close` does, except that an expected infinity or NaN must be just that.
    pub fn scalar(&mut self, name: &str, expected: f64, bound: f64) {
        let got = self.outputs.scalar(name);
        let rounded = self.trial.call.dtype.round(expected);
        if rounded.is_finite() {
            self.close(name, &self.outputs[name], &Mat::full(1, 1, expected), |_, _| bound);
        } else if !(got.is_nan() && expected.is_nan()) {
            self.equal(name, &Mat::full(1, 1, rounded));
        }
    }

    /// Compares the output `name` entry by entry, with no tolerance.
    pub fn equal(&mut self, name: &str, expected: &Mat<f64>) {
        self.same(name, &self.outputs[name], expected);
    }

    /// As [`Self::equal`], for any matrix.
    pub fn same(&mut self, what: &str, got: &Mat<f64>, expected: &Mat<f64>) {
        self.compare(what, got, expected, |_, _| 0.0);
    }

    pub fn require(&mut self, what: &str, holds: bool) {
        self.same(what, &Mat::full(1, 1, f64::from(holds)), &Mat::ones(1, 1));
    }

    pub fn info(&mut self, expected: usize) {
        self.equal("info", &Mat::full(1, 1, expected as f64));
    }

    fn compare(&mut self, what: &str, got: &Mat<f64>, expected: &Mat<f64>, unit: impl Fn(usize, usize) -> f64) {
        assert_eq!(got.shape(), expected.shape(), "{what}");
        let ratio = |(i, j): (usize, usize)| {
            let ratio =
                if got[(i, j)] == expected[(i, j)] { 0.0 } else { (got[(i, j)] - expected[(i, j)]).abs() / unit(i, j) };
            // An infinite bound would excuse anything.
            (if ratio.is_nan() || !unit(i, j).is_finite() { f64::INFINITY } else { ratio }, (i, j))
        };
        let Some((ratio, at)) = by_tiles(got.shape()).map(ratio).max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        if self.worst.as_ref().is_none_or(|worst| ratio > worst.0) {
            self.worst = Some((ratio, format!("{what}{at:?} is {:e}, expected {:e}", got[at], expected[at])));
        }
    }
}
