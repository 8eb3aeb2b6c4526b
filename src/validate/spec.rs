//! The two kinds of file: a parameter's spec, and the differences that hold for some routines.

use super::entry::{Entry, Input, Scenario};
use super::fields::Fields;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Type {
    Integer,
    Float,
    String,
    #[serde(rename = "float32array", alias = "float64array")]
    Array,
    SrotmParam,
    #[serde(skip)]
    Device,
    /// No parameter takes these.
    #[serde(rename = "complex32", alias = "complex32array", alias = "complex64", alias = "complex64array")]
    Complex,
}

impl Type {
    fn scenarios(self) -> &'static [Scenario] {
        use Scenario::*;
        match self {
            Type::Array => &[Minimal, TooShort, TooLong],
            Type::SrotmParam => &[TooShort, TooLong, Identity, FullMatrix, DiagOne, OffDiagOne],
            Type::String => &[EachWord],
            _ => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Spec {
    pub kind: Type,
    /// What numbers, elements or coefficients are drawn from.
    pub range: [f64; 2],
    /// The words or flags that are drawn from.
    pub values: Vec<Value>,
    pub baseline: Option<Value>,
    pub depends_on: Option<Vec<String>>,
    pub entries: Vec<Entry>,
    pub level_3: Option<Box<Spec>>,
}

impl Spec {
    pub fn parse(mut fields: Fields) -> Result<Self, String> {
        let level_3 = fields.overridden_by("level-3")?;
        let kind = fields.optional("type")?.unwrap_or(Type::Device);
        let mut spec = Self {
            kind,
            range: [-1.0, 1.0],
            values: Vec::new(),
            baseline: fields.optional("baseline")?,
            depends_on: fields.optional("dependsOn")?,
            entries: Vec::new(),
            level_3: None,
        };
        if kind == Type::Complex {
            return Ok(spec);
        }
        if spec.baseline.as_ref().is_some_and(|baseline| !spec.takes(baseline)) {
            return Err(fields.fault("baseline", "is not a value of the spec's `type`"));
        }
        if kind == Type::String {
            let words: Vec<String> = fields.optional("values")?.unwrap_or_default();
            spec.values = words.into_iter().map(Value::from).collect();
        } else if let Some(range) = fields.object("range")? {
            spec.take_range(range)?;
        }
        spec.entries = Entry::take_all(&mut fields, kind.scenarios())?;
        fields.finish()?;
        spec.level_3 = level_3.map(Self::parse).transpose()?.map(Box::new);
        Ok(spec)
    }

    pub fn takes(&self, baseline: &Value) -> bool {
        match self.kind {
            Type::Integer => baseline.is_i64(),
            Type::Float => baseline.is_number(),
            Type::String => baseline.is_string(),
            Type::Array | Type::SrotmParam => Vec::<f64>::deserialize(baseline).is_ok_and(|list| !list.is_empty()),
            Type::Device | Type::Complex => false,
        }
    }

    fn take_range(&mut self, mut range: Fields) -> Result<(), String> {
        if self.kind == Type::SrotmParam {
            self.values = range.required::<Vec<f64>>("flags")?.into_iter().map(Value::from).collect();
            let coefficients = range.object("coeff")?.ok_or_else(|| range.fault("coeff", "is missing"))?;
            range.finish()?;
            range = coefficients;
        }
        let [low, high] = if self.kind == Type::Array { ["elementMin", "elementMax"] } else { ["min", "max"] };
        self.range = [range.required(low)?, range.required(high)?];
        if self.range[0] > self.range[1] {
            return Err(range.fault(low, format_args!("is above `{high}`")));
        }
        range.finish()
    }
}

/// How one argument of some routines differs from its spec.
#[derive(Debug)]
pub(super) struct Difference {
    pub spec: Option<String>,
    pub baseline: Option<Value>,
    entries: Vec<Entry>,
    omitted: Vec<Input>,
}

impl Difference {
    fn parse(mut fields: Fields) -> Result<Self, String> {
        let scenarios = [Type::Array, Type::SrotmParam, Type::String].map(Type::scenarios).concat();
        let omitted =
            |mut fields: Fields| Input::take(&mut fields, &scenarios).and_then(|input| fields.finish().map(|()| input));
        let difference = Self {
            spec: fields.optional("spec")?,
            baseline: fields.optional("baseline")?,
            entries: Entry::take_all(&mut fields, &scenarios)?,
            omitted: fields.objects("omit")?.into_iter().map(omitted).collect::<Result<_, _>>()?,
        };
        fields.finish().map(|()| difference)
    }

    /// An entry takes the place of the spec's entries for the same input.
    pub fn apply(&self, spec: &mut Spec) {
        let replaced = || self.entries.iter().map(|entry| &entry.input).chain(&self.omitted);
        spec.entries.retain(|entry| replaced().all(|input| *input != entry.input));
        spec.entries.extend(self.entries.iter().cloned());
        spec.baseline = self.baseline.clone().or(spec.baseline.take());
    }
}

#[derive(Debug)]
pub(super) struct Differences {
    /// Names of families and of ops.
    pub routines: Vec<String>,
    pub params: BTreeMap<String, Difference>,
}

impl Differences {
    pub fn parse(mut fields: Fields) -> Result<Self, String> {
        let routines = fields.required("routines")?;
        let mut blocks = fields.object("params")?.ok_or_else(|| fields.fault("params", "is missing"))?;
        let mut params = BTreeMap::new();
        for name in blocks.keys() {
            params.extend(blocks.object(&name)?.map(Difference::parse).transpose()?.map(|block| (name, block)));
        }
        fields.finish().map(|()| Self { routines, params })
    }
}
