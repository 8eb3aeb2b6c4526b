//! One value to try for a parameter, and what must come of it.

use super::fields::Fields;
use serde::Deserialize;
use serde_json::{Value, json};

/// A value that follows from the rest of the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Scenario {
    Minimal,
    TooShort,
    TooLong,
    Identity,
    FullMatrix,
    DiagOne,
    OffDiagOne,
    /// Each word that a flag declares.
    EachWord,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Input {
    Literal(Value),
    LeftOut,
    Scenario(Scenario),
}

impl Input {
    /// `scenarios` are those that the spec's type has.
    pub fn take(fields: &mut Fields, scenarios: &[Scenario]) -> Result<Self, String> {
        let special = |name: String| match name.as_str() {
            "NaN" | "Infinity" | "-Infinity" => Some(Input::Literal(json!(name))),
            "null" => Some(Input::Literal(Value::Null)),
            "undefined" => Some(Input::LeftOut),
            "string" => Some(Input::Literal(json!("1"))),
            "array" => Some(Input::Literal(json!([]))),
            "object" => Some(Input::Literal(json!({}))),
            "number" => Some(Input::Literal(json!(42))),
            _ => None,
        };
        match (fields.optional("value")?, fields.optional("special")?, fields.optional("scenario")?) {
            (Some(value), None, None) => Ok(Input::Literal(value)),
            (None, Some(name), None) => special(name).ok_or_else(|| fields.fault("special", "is not a special value")),
            (None, None, Some(scenario)) if scenarios.contains(&scenario) => Ok(Input::Scenario(scenario)),
            (None, None, Some(_)) => Err(fields.fault("scenario", "is not a scenario of this type")),
            _ => Err(fields.fault("value", "an entry needs exactly one of `value`, `special` and `scenario`")),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Expected {
    /// With a message that contains this text.
    Refused(String),
    Accepted,
    /// Accepted, with no change to any buffer that the call gives.
    NoOp,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub label: String,
    pub(super) input: Input,
    pub expected: Expected,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Behavior {
    Noop,
}

impl Entry {
    /// Takes the lists `invalid` and `edge`.
    pub(super) fn take_all(owner: &mut Fields, scenarios: &[Scenario]) -> Result<Vec<Self>, String> {
        let mut entries = Vec::new();
        for list in ["invalid", "edge"] {
            for mut fields in owner.objects(list)? {
                let expected = match list {
                    "invalid" => Expected::Refused(fields.required("error")?),
                    _ => fields.optional("behavior")?.map_or(Expected::Accepted, |Behavior::Noop| Expected::NoOp),
                };
                let input = Input::take(&mut fields, scenarios)?;
                entries.push(Self { label: fields.optional("label")?.unwrap_or_default(), input, expected });
                fields.finish()?;
            }
        }
        Ok(entries)
    }

    /// The list that it is in.
    pub fn list(&self) -> &'static str {
        if matches!(self.expected, Expected::Refused(_)) { "invalid" } else { "edge" }
    }
}
