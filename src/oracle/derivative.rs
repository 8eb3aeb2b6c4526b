//! Judges a derivative against f64 central differences of the device's own output of the op one order below.

use super::{Judge, Problem, Setup, Trial};
use faer::Mat;
use glass::DType;
use glass::registry::{self, Kind};

/// Runs a trial on the device.
pub type Device<'a> = &'a (dyn Fn(&Trial) -> Result<Vec<Problem>, String> + Sync);

/// The check of an op that computes a derivative.
pub struct Derivative {
    /// Grids of cases, which run in f64 in both profiles. Their inputs must stay clear of kinks.
    pub cases: &'static [&'static str],
    pub(super) judge: fn(&mut Judge, &Differences),
}

/// Central differences around the inputs of a trial.
pub struct Differences<'a> {
    pub(super) trial: &'a Trial,
    pub(super) device: Device<'a>,
}

impl Differences<'_> {
    /// Column k is the slope of `op` along direction k. `moved(k, step)` gives its inputs that far along, and
    /// `change(behind, ahead)` the difference of two of its outputs as a column. It takes over the trial's sizes and
    /// flags of the same name. If it cannot run, the test fails.
    pub fn slopes(
        &self,
        op: &str,
        directions: usize,
        moved: impl Fn(usize, f64) -> Problem,
        change: impl Fn(&Problem, &Problem) -> Mat<f64>,
    ) -> Mat<f64> {
        let step = f64::EPSILON.cbrt();
        let problems = (0..directions).flat_map(|direction| [-step, step].map(|step| moved(direction, step))).collect();
        let outputs = self.run(op, problems).unwrap_or_else(|error| panic!("{op} did not run: {error}"));
        let changes: Vec<_> = outputs.chunks(2).map(|pair| change(&pair[0], &pair[1])).collect();
        Mat::from_fn(changes[0].nrows(), directions, |i, k| changes[k][(i, 0)] / (2.0 * step))
    }

    /// The Jacobian of the vector or scalar `output` of `op` in its vector or scalar `input`, at `inputs`.
    pub fn jacobian(&self, op: &str, output: &str, input: &str, inputs: &Problem) -> Mat<f64> {
        let moved = |direction: usize, step: f64| {
            let mut moved = inputs.clone();
            moved[input][(direction, 0)] += step;
            moved
        };
        self.slopes(op, inputs[input].nrows(), moved, |behind, ahead| &ahead[output] - &behind[output])
    }

    /// The outputs of the op `name` for each of `problems`.
    pub fn run(&self, name: &str, problems: Vec<Problem>) -> Result<Vec<Problem>, String> {
        let op = registry::find(name).ok_or("there is no such op")?;
        let sizes = op.size_names().into_iter().filter_map(|name| Some((name, self.trial.sizes.get(name)?)));
        let setup = sizes.fold(Setup::default().with("batch", 0), |setup, (name, len)| setup.with(name, len));
        let setup = op.params.iter().fold(setup, |setup, param| {
            let value = match param.kind {
                Kind::Flag(_) => self.trial.call.word(param.name),
                Kind::Integer(_) => self.trial.setup.get(param.name),
                Kind::Scalar(_) | Kind::Array => problems[0].get(param.name).map(|_| "each"),
            };
            value.into_iter().fold(setup, |setup, value| setup.with(param.name, value))
        });
        let mut trial = Trial::new(op, DType::F64, &setup, 0)?;
        trial.problems = problems;
        (self.device)(&trial)
    }
}

impl Judge<'_> {
    /// Compares a derivative with central differences. An error of ε^(2/3)·`scale` has the ratio 1.
    pub fn close_to_slopes(&mut self, what: &str, got: &Mat<f64>, slopes: &Mat<f64>, scale: f64) {
        self.close(what, got, slopes, |_, _| scale / f64::EPSILON.cbrt());
    }
}
