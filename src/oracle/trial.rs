//! A batch of seeded problems for one op, drawn from its declaration and judged by its oracle.

use super::derivative::Device;
use super::problem::{entries, matrix_shape};
use super::{Differences, Draw, Judge, Oracle, Problem, Region, Setup};
use faer::Mat;
use glass::registry::{Access, Kind, Op, Param, Part, Sizes};
use glass::{Arg, Call, DType};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

/// No team or workgroup size divides it.
const RAGGED_BATCH: usize = 53;

#[derive(Clone)]
pub struct Trial {
    pub setup: Setup,
    /// The op with its options, and no arrays.
    pub call: Call<usize>,
    pub sizes: Sizes,
    /// Each holds every input array and scalar, already rounded to the precision.
    pub problems: Vec<Problem>,
    oracle: &'static Oracle,
}

impl Trial {
    pub fn new(op: &'static Op, dtype: DType, setup: &Setup, seed: u64) -> Result<Self, String> {
        let mut trial = Self::undrawn(op, dtype, setup)?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        for index in 0..trial.problems.len() {
            trial.problems[index] = trial.draw(index, &mut rng)?;
        }
        Ok(trial)
    }

    /// A trial whose problems have no operands yet.
    pub(super) fn undrawn(op: &'static Op, dtype: DType, setup: &Setup) -> Result<Self, String> {
        let oracle = super::find(op.name).ok_or_else(|| format!("{} has no oracle", op.name))?;
        let (call, sizes) = configure(op, dtype, setup)?;
        let problems = vec![Problem::default(); setup.parsed("batch")?.unwrap_or(RAGGED_BATCH)];
        Ok(Self { setup: setup.clone(), call, sizes, problems, oracle })
    }

    /// The kind of problem that the setup asks for.
    pub fn inputs(&self) -> &str {
        self.setup.get("inputs").unwrap_or("random")
    }

    /// Whether the flag `name` has the value `word`.
    pub fn is(&self, name: &str, word: &str) -> bool {
        self.call.word(name) == Some(word)
    }

    /// The parameters that are passed as arrays.
    pub fn arrays(&self) -> impl Iterator<Item = &'static Param> {
        self.call.op.params.iter().filter(|param| match (param.kind, self.setup.get(param.name)) {
            (Kind::Array | Kind::Scalar(_), None) => self.call.expects(param),
            (_, value) => matches!(value, Some("each" | "given")),
        })
    }

    pub fn shape(&self, param: &Param) -> Vec<usize> {
        self.call.problem_shape(param, &self.sizes).expect("the setup gives every size")
    }

    pub fn matrix_shape(&self, param: &Param) -> (usize, usize) {
        matrix_shape(&self.shape(param))
    }

    /// A parameter's entries in every problem, in column-major order as other libraries take them. An output's are zeros.
    pub fn by_columns(&self, param: &Param) -> impl IndexedParallelIterator<Item = f64> + use<'_> {
        let matrices: Vec<_> = self.problems.iter().map(|problem| problem.get(param.name)).collect();
        let (rows, columns) = self.matrix_shape(param);
        (0..matrices.len() * rows * columns).into_par_iter().map(move |at| {
            let column = at / rows;
            matrices[column / columns].map_or(0.0, |matrix| matrix[(at % rows, column % columns)])
        })
    }

    /// The part of a parameter's matrix that the op uses.
    pub fn used(&self, param: &Param) -> Region {
        let stacked = param.part != Part::Full && param.rank() == 3;
        let side = param.shape.rsplit(' ').next().filter(|_| stacked).map(|side| self.sizes[side]);
        let diagonal = param.part != Part::Triangular || !self.is("diag", "unit");
        Region { part: param.part, side, upper: self.is("uplo", "upper"), diagonal }
    }

    /// The part of an output's matrix that the op may change.
    pub fn written(&self, param: &Param) -> Region {
        Region { part: if self.is("mirror", "true") { Part::Full } else { param.part }, ..self.used(param) }
    }

    /// Whether an entry is in the part of its matrix that the op uses.
    pub fn uses(&self, param: &Param, at: (usize, usize)) -> bool {
        self.used(param).contains(at)
    }

    /// Whether the op may change an entry of an output.
    pub fn writes(&self, param: &Param, at: (usize, usize)) -> bool {
        self.written(param).contains(at)
    }

    /// LAPACK's "near underflow": the smallest number whose rounding errors are still normal.
    pub fn near_underflow(&self) -> f64 {
        self.call.dtype.normal_range().0 / self.call.dtype.epsilon()
    }

    /// Whether the op may read a parameter's array in this problem.
    pub fn reads(&self, param: &Param, problem: &Problem) -> bool {
        // The problem's own scalar decides. The call may still hold the default in place of one for each problem.
        let is_spared = match param.unread_if_zero {
            Some(scalar) => problem.scalar(scalar) == 0.0 || self.call.replaces(param),
            None => self.call.skips(param),
        };
        param.access != Access::Write && !is_spared
    }

    fn draw(&self, index: usize, rng: &mut Xoshiro256PlusPlus) -> Result<Problem, String> {
        let mut draw = Draw { trial: self, rng, problem: Problem::default() };
        let inputs = || self.arrays().filter(|param| param.access != Access::Write);
        for param in self.call.op.params {
            if let Some(&Arg::Float(value)) = self.call.get(param.name) {
                draw.problem.set(param.name, Mat::full(1, 1, self.call.dtype.round(value)));
            }
        }
        for (position, param) in inputs().enumerate() {
            let (rows, columns) = self.matrix_shape(param);
            // A scalar that spares the op a read is zero in some problems.
            let spares = self.call.op.params.iter().any(|other| other.unread_if_zero == Some(param.name));
            let matrix = match param.dtype {
                Some(_) => Mat::full(rows, columns, f64::from(param.name == "active")),
                None if spares && (index + position).is_multiple_of(5) => Mat::zeros(1, 1),
                None => draw.random(rows, columns),
            };
            draw.problem.set(param.name, matrix);
        }
        (self.oracle.shape)(&mut draw);
        for param in inputs().filter(|param| param.dtype.is_none()) {
            let mut matrix = std::mem::replace(&mut draw.problem[param.name], Mat::new());
            if param.kind == Kind::Array {
                self.scale(&mut matrix, draw.rng)?;
            }
            self.used(param).complete(&mut matrix);
            faer::zip!(&mut matrix).for_each(|faer::unzip!(value)| *value = self.call.dtype.round(*value));
            draw.problem.set(param.name, matrix);
        }
        Ok(draw.problem)
    }

    fn scale(&self, matrix: &mut Mat<f64>, rng: &mut Xoshiro256PlusPlus) -> Result<(), String> {
        let tiny = self.near_underflow();
        match self.setup.get("scale").filter(|_| self.call.op.position("scale").is_none()) {
            None => {}
            Some("mixed") => entries(matrix).for_each(|at| matrix[at] *= if rng.random() { 1e3 } else { 1e-3 }),
            Some("tiny") => *matrix *= 1e3 * tiny,
            Some("huge") => *matrix /= tiny,
            Some(_) => *matrix *= self.setup.parsed("scale")?.unwrap_or(1.0),
        }
        Ok(())
    }

    /// The worst error ratio in `outputs`, or where it is if it fails.
    pub fn judge(&self, outputs: &[Problem]) -> Result<f64, String> {
        self.judge_by(outputs, self.oracle.judge)
    }

    /// As [`Self::judge`], against central differences that `device` computes.
    pub fn judge_derivative(&self, outputs: &[Problem], device: Device) -> Result<f64, String> {
        let derivative = self.oracle.derivative.as_ref().ok_or("the op is no derivative")?;
        self.judge_by(outputs, |judge| (derivative.judge)(judge, &Differences { trial: self, device }))
    }

    fn judge_by(&self, outputs: &[Problem], check: impl Fn(&mut Judge) + Sync) -> Result<f64, String> {
        let worst_of = |(index, (inputs, outputs)): (usize, (&Problem, &Problem))| {
            // The embedding checks that a masked problem is untouched.
            if inputs.get("active").is_some_and(|active| active[(0, 0)] == 0.0) {
                return None;
            }
            let mut judge = Judge { trial: self, inputs, outputs, worst: None };
            check(&mut judge);
            judge.worst.map(|(ratio, place)| (ratio, index, place))
        };
        let worst =
            self.problems.iter().zip(outputs).enumerate().filter_map(worst_of).max_by(|a, b| a.0.total_cmp(&b.0));
        match worst {
            Some((ratio, index, place)) if ratio > self.oracle.threshold => Err(format!(
                "problem {index}: {place}. The error ratio is {ratio:.3e}, and {} passes",
                self.oracle.threshold
            )),
            _ => Ok(worst.map_or(0.0, |worst| worst.0)),
        }
    }
}

fn configure(op: &'static Op, dtype: DType, setup: &Setup) -> Result<(Call<usize>, Sizes), String> {
    let (mut call, mut sizes) = (Call::new(op, dtype), Sizes::default());
    // An op's own `scale` takes that key for itself.
    for key in setup.op_keys().chain(setup.get("scale").and(op.position("scale")).map(|_| "scale")) {
        let value = setup.get(key).unwrap_or_default();
        let arg = match op.position(key).map(|at| op.params[at].kind) {
            Some(Kind::Array | Kind::Scalar(_)) if matches!(value, "each" | "given") => continue,
            Some(Kind::Scalar(_)) => setup.parsed(key)?.map(Arg::Float),
            Some(Kind::Integer(_)) => setup.parsed(key)?.map(Arg::Integer),
            Some(Kind::Flag(choices)) => {
                choices.iter().find(|choice| choice.contains(&value)).map(|choice| Arg::Word(choice[0]))
            }
            Some(Kind::Array) => None,
            None => {
                let name = op.size_names().into_iter().find(|name| *name == key);
                let name = name.ok_or_else(|| format!("{} has no size or option {key}", op.name))?;
                sizes.require(name, setup.parsed(key)?.unwrap_or_default()).map_err(|error| error.to_string())?;
                continue;
            }
        };
        call.set(key, arg.ok_or_else(|| format!("{key} cannot be {value:?}"))?);
    }
    if op.position("rhs").is_some() {
        call.set("rhs", glass::Rhs::Matrix.into());
    }
    for (name, usual) in [("nrhs", Some(1)), ("m", sizes.get("n")), ("k", sizes.get("n"))] {
        if let Some(usual) = usual.filter(|_| sizes.get(name).is_none() && op.size_names().contains(&name)) {
            sizes.require(name, usual).map_err(|error| error.to_string())?;
        }
    }
    call.complete_sizes(&mut sizes).map_err(|error| error.to_string())?;
    match op.size_names().into_iter().find(|name| sizes.get(name).is_none()) {
        Some(name) => Err(format!("the size {name} is missing")),
        None => Ok((call, sizes)),
    }
}
