//! One op's arguments with their specs, and the entries to try on it.

use super::argument::{Argument, Role, arguments};
use super::entry::{Entry, Expected, Input, Scenario};
use super::library::Library;
use super::spec::Spec;
use glass::dynamic::BlasRole;
use glass::registry::{Kind, Op};
use serde_json::Value;
use std::collections::BTreeMap;

/// The arguments that are not arrays, by name.
pub(super) type Scalars = BTreeMap<String, Value>;

pub struct Routine {
    pub(super) op: &'static Op,
    pub(super) arguments: Vec<(Argument, Spec)>,
    /// In shaped form it also holds the sizes, which are no arguments there.
    pub(super) baseline: Scalars,
}

impl Routine {
    /// `example` gives the sizes and counts of one valid problem, without those that follow from others.
    pub fn new(library: &Library, op: &'static Op, example: impl Fn(&str) -> Option<usize>) -> Result<Self, String> {
        let is_free = |name: &str| name == "n" || example(name).is_some();
        let mut all = arguments(op);
        all.retain(|argument| !matches!(argument.role, Role::Blas(BlasRole::Size)) || is_free(&argument.name));
        let is_shaped = all.iter().all(|argument| !matches!(argument.role, Role::Blas(_)));
        let with_spec = |argument: Argument| library.resolve(op, &argument).map(|spec| (argument, spec));
        let arguments: Vec<_> = all.into_iter().map(with_spec).collect::<Result<_, _>>()?;

        let mut baseline = Scalars::new();
        for (argument, spec) in arguments.iter().filter(|(argument, _)| argument.array().is_none()) {
            let usual = match argument.param().map(|param| param.kind) {
                Some(Kind::Scalar(None)) => Some(f64::midpoint(spec.range[0], spec.range[1]).into()),
                Some(Kind::Integer(None)) => Some((spec.range[0] as i64).into()),
                _ => spec.values.first().cloned(),
            };
            baseline.extend(spec.baseline.clone().or(usual).map(|value| (argument.name.clone(), value)));
        }
        if is_shaped {
            let counts = op.params.iter().filter(|param| matches!(param.kind, Kind::Integer(_)));
            let names = op.size_names().into_iter().chain(counts.map(|param| param.name));
            baseline.extend(names.filter_map(|name| Some((name.to_string(), example(name)?.into()))));
        }
        Ok(Self { op, arguments, baseline })
    }

    /// Each argument's name, with the entries that apply to it.
    pub fn entries(&self) -> impl Iterator<Item = (&str, Vec<Entry>)> {
        self.arguments.iter().map(|(argument, spec)| {
            (argument.name.as_str(), spec.entries.iter().flat_map(|entry| expand(argument, entry.clone())).collect())
        })
    }
}

fn expand(argument: &Argument, mut entry: Entry) -> Vec<Entry> {
    if let Expected::Refused(error) = &mut entry.expected {
        *error = error.replace("{name}", &argument.name);
    }
    match (&entry.input, argument.param()) {
        (Input::Scenario(Scenario::EachWord), Some(glass::registry::Param { kind: Kind::Flag(choices), .. })) => {
            let with = |word: &str| Entry { label: word.into(), input: Input::Literal(word.into()), ..entry.clone() };
            choices.iter().map(|choice| with(choice[0])).collect()
        }
        // A single number has no length to get wrong.
        (Input::Scenario(Scenario::TooShort | Scenario::TooLong), Some(param)) if param.rank() == 0 => Vec::new(),
        _ => vec![entry],
    }
}
