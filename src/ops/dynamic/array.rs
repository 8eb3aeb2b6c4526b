//! Host arrays, and their form in JSON.

use crate::gpu::{Values, element_count};
use crate::ops::shapes::spelled;
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

/// A row-major array on the host.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The elements, as many as the shape holds.
    pub values: Values,
}

/// JSON has no numbers for these, so they are strings.
const NON_FINITE: [(&str, f64); 3] = [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];

/// A JSON number, or one of the strings `"NaN"`, `"Infinity"` and `"-Infinity"`.
pub fn number(json: &Value) -> Option<f64> {
    json.as_f64().or_else(|| NON_FINITE.iter().find(|(word, _)| json == word).map(|(_, value)| *value))
}

impl Array {
    /// The most axes that an array may have.
    pub const MOST_AXES: usize = 32;
    /// The most elements that an array may have.
    pub const MOST_ELEMENTS: usize = 1 << 31;

    /// Refuses a shape past the limits. The error completes a sentence about the array.
    pub fn check_shape(shape: &[usize]) -> Result<(), String> {
        if shape.len() > Self::MOST_AXES {
            return Err(format!("has {} axes, but the limit is {}", shape.len(), Self::MOST_AXES));
        }
        // An empty axis does not excuse the others, which are still looped over and printed.
        if element_count(shape.iter().map(|&len| len.max(1))) > Self::MOST_ELEMENTS {
            return Err(format!("has shape {}, but the limit is {} elements", spelled(shape), Self::MOST_ELEMENTS));
        }
        Ok(())
    }

    /// Reads nested lists, with `element` for their entries. The error completes a sentence about the array.
    pub fn from_json(json: &Value, element: impl Fn(&Value) -> Option<f64>) -> Result<Self, String> {
        let firsts = std::iter::successors(Some(json), |json| json.as_array()?.first());
        let shape: Vec<usize> = firsts.filter_map(|json| Some(json.as_array()?.len())).collect();
        Self::check_shape(&shape)?;
        let mut values = Vec::new();
        flatten(json, &shape, &element, &mut values)?;
        Ok(Self { shape, values: Values::F64(values) })
    }
}

fn flatten(
    json: &Value,
    shape: &[usize],
    element: &impl Fn(&Value) -> Option<f64>,
    values: &mut Vec<f64>,
) -> Result<(), String> {
    match (json.as_array(), shape.split_first()) {
        (Some(list), Some((&len, inner))) if list.len() == len => {
            list.iter().try_for_each(|entry| flatten(entry, inner, element, values))
        }
        (None, None) => {
            values.push(
                element(json).ok_or_else(|| format!("must be an array of numbers, but it holds {}", brief(json)))?,
            );
            Ok(())
        }
        _ => Err(format!("is ragged: {} does not have the shape of the first entry at its depth", brief(json))),
    }
}

/// The start of a value's JSON text, for messages.
pub(super) fn brief(json: &Value) -> String {
    let text = json.to_string();
    text.char_indices().nth(40).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

impl Serialize for Array {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Nested { values: &self.values, shape: &self.shape, start: 0 }.serialize(serializer)
    }
}

struct Nested<'a> {
    values: &'a Values,
    shape: &'a [usize],
    start: usize,
}

impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { values, shape, start } = *self;
        if let Some((&len, shape)) = shape.split_first() {
            let stride = element_count(shape.iter().copied());
            return serializer.collect_seq((0..len).map(|at| Nested { values, shape, start: start + at * stride }));
        }
        let value = values.get(start);
        let word = NON_FINITE.iter().find(|(_, special)| *special == value || (special.is_nan() && value.is_nan()));
        match (word, values) {
            (Some((word, _)), _) => serializer.serialize_str(word),
            (None, Values::F32(values)) => serializer.serialize_f32(values[start]),
            (None, Values::F64(_)) => serializer.serialize_f64(value),
            (None, Values::I32(_) | Values::U32(_)) => serializer.serialize_i64(value as i64),
        }
    }
}
