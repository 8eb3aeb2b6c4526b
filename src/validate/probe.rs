//! Builds the call in which one argument has an entry's value, and the others their baselines.

use super::argument::{Argument, Role};
use super::entry::{Entry, Input, Scenario};
use super::routine::{Routine, Scalars};
use super::spec::{Spec, Type};
use glass::dynamic::{Array, BlasRole, Given, Request};
use glass::registry::{Kind, Param, Part, Sizes};
use glass::{Arg, Call, DType, Layout, Values};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use serde_json::Value;

/// A baseline array does not grow past this to suit an entry.
const MOST_ELEMENTS: usize = 1 << 24;

impl Routine {
    /// The outer error is a fault in the specs, and the inner one a refusal of the call.
    pub fn request(&self, name: &str, entry: &Entry, seed: u64) -> Result<glass::Result<Request>, String> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut args = Vec::new();
        for (argument, spec) in &self.arguments {
            let input = (argument.name == name).then_some(&entry.input);
            let given = match (input, argument.array()) {
                (Some(Input::LeftOut), _) => None,
                (Some(Input::Literal(value)), _) => Some(Given::Json(value.clone())),
                (Some(Input::Scenario(_)), None) => return Err(format!("{name} is no array, so it has no scenarios")),
                (None, None) => self.baseline.get(&argument.name).cloned().map(Given::Json),
                (None, Some(param)) if argument.is_spare() && !self.needs_spare(param, spec, name) => None,
                (_, Some(param)) => {
                    let mut shape = self.least_shape(argument, param, &self.baseline)?;
                    let scenario = if let Some(&Input::Scenario(scenario)) = input { Some(scenario) } else { None };
                    match scenario {
                        Some(Scenario::TooShort) => resize(argument, &mut shape, -1),
                        Some(Scenario::TooLong) => resize(argument, &mut shape, 1),
                        Some(_) => {}
                        None => self.make_room(argument, spec, &mut shape, name, &entry.input),
                    }
                    Some(Given::Typed(fill(param, spec, shape, scenario, &mut rng)))
                }
            };
            args.extend(given.map(|given| (&argument.name, given)));
        }
        let set = |mut request: Request, (name, given): (&String, Given)| request.set(name, given).map(|()| request);
        Ok(Request::new(self.op.name).and_then(|request| args.into_iter().try_fold(request, set)))
    }

    /// An array that could be left out is given if it is an option with a baseline, or if `name` says where it lies.
    fn needs_spare(&self, param: &Param, spec: &Spec, name: &str) -> bool {
        let places_it = |(argument, _): &(Argument, Spec)| match argument.role {
            Role::Blas(BlasRole::Step(of) | BlasRole::Offset(of) | BlasRole::BatchStride(of)) => {
                argument.name == name && of.name == param.name
            }
            _ => false,
        };
        (param.is_optional && spec.baseline.is_some()) || self.arguments.iter().any(places_it)
    }

    /// Fits a baseline array to the scalar `name` having `input`, unless its spec says that it does not depend on that.
    fn make_room(&self, argument: &Argument, spec: &Spec, shape: &mut Vec<usize>, name: &str, input: &Input) {
        let is_listable = |(other, _): &(Argument, Spec)| {
            other.name == name && matches!(other.role, Role::Blas(BlasRole::Size | BlasRole::Step(_)))
        };
        let is_unlisted = spec.depends_on.as_ref().is_some_and(|names| !names.iter().any(|listed| listed == name));
        let (Input::Literal(value), Some(param)) = (input, argument.array()) else { return };
        let is_array = self.arguments.iter().any(|(other, _)| other.name == name && other.array().is_some());
        if is_array || (is_unlisted && self.arguments.iter().any(is_listable)) {
            return;
        }
        let mut scalars = self.baseline.clone();
        scalars.insert(name.into(), value.clone());
        match (self.least_shape(argument, param, &scalars), argument.role) {
            (Ok(least), Role::Buffer(_)) => shape[0] = shape[0].max(least[0]),
            (Ok(least), _) => *shape = least,
            // The value is one to be refused.
            (Err(_), _) => {}
        }
    }

    /// One problem's shape, or for a buffer the fewest elements that will do.
    fn least_shape(&self, argument: &Argument, param: &Param, scalars: &Scalars) -> Result<Vec<usize>, String> {
        let shape =
            self.problem_shape(param, scalars).map_err(|error| format!("the baseline is not valid: {error}"))?;
        let least = match argument.role {
            Role::Buffer(_) => vec![buffer_len(param, &shape, scalars)],
            _ => shape,
        };
        let count = least.iter().copied().fold(1, usize::saturating_mul);
        if count > MOST_ELEMENTS { Err(format!("{} would have {count} elements", param.name)) } else { Ok(least) }
    }

    fn problem_shape(&self, param: &Param, scalars: &Scalars) -> glass::Result<Vec<usize>> {
        let (mut call, mut sizes) = (Call::<()>::new(self.op, DType::F32), Sizes::default());
        for other in self.op.params {
            let arg = scalars.get(other.name).and_then(|value| match other.kind {
                Kind::Flag(choices) => {
                    let word = value.as_str()?;
                    choices.iter().find(|choice| choice.contains(&word)).map(|choice| Arg::Word(choice[0]))
                }
                Kind::Integer(_) => Some(Arg::Integer(value.as_u64()? as usize)),
                _ => None,
            });
            arg.into_iter().for_each(|arg| call.set(other.name, arg));
        }
        for name in self.op.size_names() {
            if let Some(value) = scalars.get(name) {
                sizes.require(name, value.as_u64().unwrap_or(0) as usize)?;
            }
        }
        call.complete_sizes(&mut sizes)?;
        call.problem_shape(param, &sizes)
    }
}

/// (n − 1)·|inc| + 1 for a vector and (outer − 1)·ld + inner for a matrix, after the offset and any earlier problems.
fn buffer_len(param: &Param, shape: &[usize], scalars: &Scalars) -> usize {
    let number = |name: &str| scalars.get(name).and_then(Value::as_i64).map(|value| value.unsigned_abs() as usize);
    let by_columns = scalars.get("layout").is_some_and(|layout| layout == Layout::ColumnMajor.word() || layout == "C");
    let (outer, inner) = match *shape {
        [rows, columns] if by_columns => (columns, rows),
        _ => (shape[0], shape[1..].iter().copied().fold(1, usize::saturating_mul)),
    };
    let step = param.step.and_then(number).unwrap_or(inner);
    let lines = outer.saturating_mul(number("batch").unwrap_or(1));
    let offset = number(&format!("offset{}", param.name)).unwrap_or(0);
    lines.checked_sub(1).map_or(0, |last| last.saturating_mul(step).saturating_add(inner).saturating_add(offset))
}

/// Changes a buffer's length, or a shaped array's last fixed axis. An array with no such axis loses all its axes.
fn resize(argument: &Argument, shape: &mut Vec<usize>, change: isize) {
    let axes: Vec<&str> = argument.param().iter().flat_map(|param| param.shape.split_whitespace()).collect();
    let fixed = axes.iter().rposition(|axis| axis.parse::<usize>().is_ok());
    match if matches!(argument.role, Role::Buffer(_)) { Some(0) } else { fixed } {
        Some(axis) => shape[axis] = shape[axis].saturating_add_signed(change),
        None => shape.clear(),
    }
}

fn fill(
    param: &Param,
    spec: &Spec,
    shape: Vec<usize>,
    scenario: Option<Scenario>,
    rng: &mut Xoshiro256PlusPlus,
) -> Array {
    let rotation_flag = match scenario {
        Some(Scenario::Identity) => Some(-2.0),
        Some(Scenario::FullMatrix) => Some(-1.0),
        Some(Scenario::DiagOne) => Some(0.0),
        Some(Scenario::OffDiagOne) => Some(1.0),
        _ => None,
    };
    let listed = spec.baseline.as_ref().filter(|_| rotation_flag.is_none()).and_then(Value::as_array);
    let mut element = |at: usize| match listed {
        Some(listed) => listed[at % listed.len()].as_f64().unwrap_or_default(),
        None if spec.kind == Type::SrotmParam && at == 0 => {
            rotation_flag.or_else(|| spec.values.choose(rng)?.as_f64()).unwrap_or(-1.0)
        }
        // Zero is a valid index, pivot and offset.
        None if param.dtype.is_some() => 0.0,
        None => {
            let share: f64 = rng.random();
            spec.range[0] * (1.0 - share) + spec.range[1] * share
        }
    };
    let mut values: Vec<f64> = (0..shape.iter().product()).map(&mut element).collect();
    if let [.., rows, n] = shape[..]
        && rows == n
        && matches!(param.part, Part::Symmetric | Part::SymmetricToFactor)
    {
        // The shaped form refuses a symmetric operand that is not symmetric.
        for at in 0..values.len() {
            let (start, i, j) = (at - at % (n * n), at / n % n, at % n);
            values[at] = values[start + i.min(j) * n + i.max(j)];
        }
    }
    Array { shape, values: Values::F64(values) }
}
