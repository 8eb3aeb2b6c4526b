//! An argument as the user gave it, and its conversion to what a parameter takes.

use super::array::{Array, brief, number};
use crate::gpu::{DType, Values};
use crate::ops::param::Choice;
use crate::{Error, Result};
use serde_json::Value;

/// An argument of a dynamic call.
#[derive(Clone, Debug)]
pub enum Given {
    /// A literal.
    Json(Value),
    /// An array whose element type was chosen by its maker, and so decides the precision.
    Typed(Array),
    /// Text or wide integers, which ask for f64 where the device has it.
    Text(Array),
    /// As `Text`, in rows and columns. A single row or column also stands for a vector.
    Table(Array),
    /// Booleans or narrow integers, which any precision holds.
    Narrow(Array),
}

impl Given {
    fn described(&self) -> String {
        if let Given::Json(json) = self { brief(json) } else { "an array".into() }
    }

    /// Drops a table's axes of length 1, down to `rank` axes.
    pub(super) fn squeezed(mut self, rank: usize) -> Self {
        if let Given::Table(Array { shape, .. }) = &mut self {
            while let Some(axis) = shape.iter().position(|&len| len == 1).filter(|_| shape.len() > rank) {
                shape.remove(axis);
            }
        }
        self
    }

    /// Whether it is one value, and not a list of them.
    pub(super) fn is_single(&self) -> bool {
        !matches!(self, Given::Json(Value::Array(_))) && self.array().is_none_or(|array| array.shape.is_empty())
    }

    /// The array, unless it is a literal.
    pub fn array(&self) -> Option<&Array> {
        match self {
            Given::Json(_) => None,
            Given::Typed(array) | Given::Text(array) | Given::Table(array) | Given::Narrow(array) => Some(array),
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Given::Json(json) => number(json),
            _ => self.array()?.values.iter().next().filter(|_| self.is_single()),
        }
    }

    pub(super) fn float(&self, name: &str) -> Result<f64> {
        self.number()
            .ok_or_else(|| Error::argument(name, format_args!("must be a number, but it is {}", self.described())))
    }

    pub(super) fn integer(&self, name: &str) -> Result<isize> {
        // Far past any buffer, yet small enough to be exact.
        const LARGEST: f64 = (1u64 << 48) as f64;
        let refuse =
            |rule| Error::argument(name, format_args!("is {}, but sizes and strides {rule}", self.described()));
        match self.number() {
            Some(value) if value.fract() == 0.0 && value.abs() <= LARGEST => Ok(value as isize),
            Some(value) if value.fract() == 0.0 => Err(refuse("end at 2^48")),
            _ => Err(refuse("must be integers")),
        }
    }

    pub(super) fn count(&self, name: &str) -> Result<usize> {
        let value = self.integer(name)?;
        value.try_into().map_err(|_| Error::argument(name, format_args!("must be non-negative, but it is {value}")))
    }

    pub(super) fn word(&self, name: &str, choices: &[Choice]) -> Result<&'static str> {
        let spelling = match self {
            Given::Json(Value::String(text)) => text.clone(),
            Given::Json(literal @ (Value::Bool(_) | Value::Number(_))) => literal.to_string(),
            _ => String::new(),
        };
        let chosen = choices.iter().find(|choice| choice.iter().any(|word| word.eq_ignore_ascii_case(&spelling)));
        chosen.map(|choice| choice[0]).ok_or_else(|| {
            let mut words: Vec<_> = choices.iter().map(|choice| format!("'{}'", choice[0])).collect();
            // A word reads better before its negation: 'unit' or 'non-unit'.
            words.sort_by_key(|word| word.starts_with("'non-"));
            Error::argument(name, format_args!("must be {}, but it is {}", words.join(" or "), self.described()))
        })
    }

    /// The elements in `dtype`. A value that the type cannot hold is refused.
    pub(super) fn into_array(self, name: &str, dtype: DType) -> Result<Array> {
        let is_real = DType::REALS.contains(&dtype);
        let element = |json: &Value| number(json).or(json.as_bool().filter(|_| !is_real).map(f64::from));
        let Array { shape, values } = match self {
            Given::Json(json) => {
                Array::from_json(&json, element).map_err(|complaint| Error::argument(name, complaint))?
            }
            Given::Typed(array) | Given::Text(array) | Given::Table(array) | Given::Narrow(array) => array,
        };
        Array::check_shape(&shape).map_err(|complaint| Error::argument(name, complaint))?;
        if values.len() != crate::gpu::element_count(shape.iter().copied()) {
            return Err(Error::argument(name, "does not have as many elements as its shape holds"));
        }
        if values.dtype() == dtype {
            return Ok(Array { shape, values });
        }
        let fits = |value: f64| match is_real {
            true => dtype.round(value).is_finite() || !value.is_finite(),
            false => dtype.round(value) == value,
        };
        match values.iter().find(|&value| !fits(value)) {
            Some(value) => Err(Error::argument(name, format_args!("holds {value:?}, which {dtype} cannot hold"))),
            None => Ok(Array { shape, values: Values::rounded(dtype, values.iter()) }),
        }
    }
}
