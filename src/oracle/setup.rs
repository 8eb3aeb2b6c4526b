//! The sizes, options and kind of input of one test or benchmark.

use glass::Hints;
use std::{fmt, str::FromStr};

/// The keys that are [`Hints`].
const PLAN_KEYS: [&str; 6] = ["tier", "lanes", "threads", "staged", "tile", "block"];
const TRIAL_KEYS: [&str; 5] = ["batch", "inputs", "scale", "storage", "device"];

/// `KEY=VALUE` pairs. A key is one of:
///
/// - a size or an option of the op. Left out, `m` and `k` equal `n`, and `nrhs` is 1. A scalar may be `each`, for one
///   per problem, and an optional array `given`;
/// - `batch`, the number of problems;
/// - `inputs`, a kind of problem that the op's oracle knows;
/// - `scale`, a factor for every array of reals, or `huge`, `tiny` or `mixed`;
/// - `storage`, one of [`STORAGES`](super::STORAGES);
/// - `device`, one of the suite's restricted devices;
/// - a field of [`Hints`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup(Vec<(String, String)>);

impl Setup {
    /// Every combination in a text such as `n=1,2,3 uplo=lower,upper`. Keys joined by `/` change together, as in
    /// `m/n=2/3,5/7`, and one value serves them all in `m/n=4,8`.
    pub fn grid(text: &str) -> Vec<Self> {
        text.split_whitespace().fold(vec![Self::default()], |setups, axis| {
            let (keys, values) = axis.split_once('=').unwrap_or((axis, ""));
            let extend = |setup: &Self, values: &str| {
                keys.split('/')
                    .zip(values.split('/').cycle())
                    .fold(setup.clone(), |setup, (key, value)| setup.with(key, value))
            };
            setups.iter().flat_map(|setup| values.split(',').map(|values| extend(setup, values))).collect()
        })
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.0.retain(|pair| pair.0 != key);
        self.0.push((key.into(), value.to_string()));
        self
    }

    /// This setup, with the pairs of `other` laid over it.
    pub fn and(&self, other: &Self) -> Self {
        other.0.iter().fold(self.clone(), |setup, (key, value)| setup.with(key, value))
    }

    pub fn without(&self, unwanted: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|pair| !unwanted(&pair.0)).cloned().collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    pub fn parsed<T: FromStr>(&self, key: &str) -> Result<Option<T>, String> {
        self.get(key).map(|value| value.parse().map_err(|_| format!("{key} cannot be {value:?}"))).transpose()
    }

    /// The keys that must name a size or an option of the op.
    pub(super) fn op_keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pair| pair.0.as_str()).filter(|key| !PLAN_KEYS.contains(key) && !TRIAL_KEYS.contains(key))
    }

    pub fn hints(&self) -> Result<Hints, String> {
        let json = |value: &str| serde_json::from_str(value).unwrap_or_else(|_| serde_json::Value::from(value));
        let fields = PLAN_KEYS.iter().filter_map(|key| Some((key.to_string(), json(self.get(key)?))));
        serde_json::from_value(serde_json::Value::Object(fields.collect())).map_err(|error| error.to_string())
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let pairs: Vec<_> = self.0.iter().map(|(key, value)| format!("{key}={value}")).collect();
        formatter.write_str(&pairs.join(","))
    }
}
