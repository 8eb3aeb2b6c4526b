//! What the registry and the oracles say about one op, in the form that every listing is made from.

use glass::DType;
use glass::dynamic::{BlasRole, blas_arguments};
use glass::registry::{Access, Family, Kind, Op, Param, Part, spelled};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub family: Family,
    pub summary: &'static str,
    pub description: String,
    /// The parameters that unnamed arguments fill.
    pub operands: Vec<&'static str>,
    pub parameters: Vec<Parameter>,
    pub blas_arguments: Vec<BlasArgument>,
    pub outputs: Vec<&'static str>,
    pub limits: BTreeMap<&'static str, usize>,
    pub classes: Vec<String>,
    pub oracle: Option<&'static str>,
    pub threshold: Option<f64>,
}

#[derive(Serialize)]
pub struct Parameter {
    pub name: &'static str,
    kind: &'static str,
    shape: Vec<&'static str>,
    /// `None` is the call's precision.
    dtype: Option<DType>,
    access: Access,
    /// Whether a dynamic call must give it under the default options.
    pub required: bool,
    pub default: Value,
    choices: Vec<&'static str>,
    output: Option<&'static str>,
    pub takes: String,
    pub doc: String,
}

#[derive(Serialize)]
pub struct BlasArgument {
    pub name: String,
    doc: String,
}

impl Entry {
    pub fn new(op: &'static Op) -> Self {
        let oracle = crate::oracle::find(op.name);
        let blas = blas_arguments(op).into_iter().map(|arg| BlasArgument { doc: meaning(arg.role), name: arg.name });
        Self {
            name: op.name,
            aliases: op.aliases,
            family: op.family,
            summary: op.summary(),
            description: op.description(),
            operands: op.operands().map(|param| param.name).collect(),
            parameters: op.params.iter().map(|param| Parameter::new(op, param)).collect(),
            blas_arguments: blas.collect(),
            outputs: op.outputs().iter().map(|param| param.output).collect(),
            limits: op.limits.iter().copied().collect(),
            classes: oracle.iter().flat_map(|oracle| oracle.classes).map(ToString::to_string).collect(),
            oracle: oracle.map(|oracle| oracle.reference),
            threshold: oracle.map(|oracle| oracle.threshold),
        }
    }

    /// The family as a heading, such as "Level 1".
    pub fn family_title(&self) -> String {
        let mut title = String::new();
        for c in format!("{:?}", self.family).chars() {
            title.extend((!title.is_empty() && !c.is_lowercase()).then_some(' '));
            title.push(if title.is_empty() { c } else { c.to_ascii_lowercase() });
        }
        title
    }

    /// The command line that calls it, with the operands that may be left out in brackets.
    pub fn usage(&self) -> String {
        let operands = self.parameters.iter().filter(|parameter| self.operands.contains(&parameter.name));
        let operands = operands.map(|p| if p.required { format!(" {}", p.name) } else { format!(" [{}]", p.name) });
        format!("glass run {}{}", self.name, operands.collect::<String>())
    }

    pub const PARAMETER_COLUMNS: [&str; 4] = ["Parameter", "Takes", "Default", "Notes"];

    pub fn parameter_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.parameters.iter().map(|parameter| {
            let default = match &parameter.default {
                Value::Null => if parameter.required { "required" } else { "" }.into(),
                Value::String(word) => word.clone(),
                number => number.as_f64().unwrap_or_default().to_string(),
            };
            vec![parameter.name.into(), parameter.takes.clone(), default, parameter.doc.clone()]
        })
    }

    /// The labelled facts that follow the parameters.
    pub fn facts(&self) -> impl Iterator<Item = (&'static str, String)> {
        let limits: Vec<_> = self.limits.iter().map(|(size, limit)| format!("{size} ≤ {limit}")).collect();
        let blas: Vec<_> = self.blas_arguments.iter().map(|argument| argument.name.as_str()).collect();
        let facts = [
            ("Outputs", self.outputs.join(", ")),
            ("Aliases", self.aliases.join(", ")),
            ("Limits", limits.join(", ")),
            ("BLAS form", blas.join(", ")),
            ("Classes", self.classes.join(", ")),
            ("Oracle", self.oracle.unwrap_or_default().into()),
        ];
        facts.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

impl Parameter {
    fn new(op: &'static Op, param: &'static Param) -> Self {
        let shape: Vec<_> = param.shape.split_whitespace().collect();
        let choices = if let Kind::Flag(choices) = param.kind { choices } else { &[] };
        let choices: Vec<_> = choices.iter().map(|choice| choice[0]).collect();
        let element = param.dtype.map_or("real".into(), |dtype| dtype.to_string());
        let (kind, takes, default) = match param.kind {
            Kind::Array if shape.is_empty() => ("array", format!("{element} per problem"), Value::Null),
            Kind::Array => ("array", format!("{element} {}", spelled(&shape)), Value::Null),
            Kind::Scalar(default) => ("scalar", "real, or one per problem".into(), json!(default)),
            Kind::Integer(default) => ("integer", "integer".into(), json!(default)),
            Kind::Flag(_) => ("flag", choices.join(", "), json!(choices[0])),
        };
        let is_unread = param.access == Access::Write || glass::Call::<()>::new(op, DType::F32).skips(param);
        Self {
            name: param.name,
            kind,
            shape,
            dtype: param.dtype,
            access: param.access,
            required: param.is_required() && !(param.is_written() && is_unread) && !param.starts_at_zero,
            default,
            choices,
            output: param.is_written().then_some(param.output),
            takes,
            doc: notes(param),
        }
    }
}

fn notes(param: &Param) -> String {
    let part = match param.part {
        Part::Full | Part::EndsInQuaternion => "",
        Part::Rotation => "Only the leading 3×3 block is used.",
        Part::Symmetric | Part::SymmetricToFactor => "Symmetric.",
        Part::Triangular => "Triangular.",
    };
    let other_shapes =
        param.other_shapes.into_iter().flatten().map(|[flag, value, shape]| {
            format!("Its shape is {} if {flag}={value}.", spelled(shape.split_whitespace()))
        });
    let notes = [
        Some(param.doc.split_whitespace().collect::<Vec<_>>().join(" ")),
        Some(part.into()),
        Some(other_shapes.collect::<Vec<_>>().join(" ")),
        param.starts_at_zero.then(|| "Left out, it starts as zeros.".into()),
        param.is_rhs.then(|| "It may be a vector.".into()),
        param.unread_if_zero.map(|scalar| format!("Not read if {scalar} is 0.")),
        param.is_written().then(|| format!("Returned as `{}`.", param.output)),
    ];
    notes.into_iter().flatten().filter(|note| !note.is_empty()).collect::<Vec<_>>().join(" ")
}

fn meaning(role: BlasRole) -> String {
    match role {
        BlasRole::Layout => "row-major or column-major".into(),
        BlasRole::Size => "a size".into(),
        BlasRole::Batch => "the number of problems".into(),
        BlasRole::Step(param) if param.rank() == 1 => format!("the increment of {}", param.name),
        BlasRole::Step(param) => format!("the leading dimension of {}", param.name),
        BlasRole::Offset(param) => format!("where {} starts in its buffer", param.name),
        BlasRole::BatchStride(param) => format!("the distance between the problems of {}", param.name),
    }
}
