//! Takes a JSON object apart, with errors that name the key.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(super) struct Fields {
    /// The keys that lead to this object, each followed by a dot.
    path: String,
    left: Map<String, Value>,
}

impl Fields {
    pub fn parse(text: &str) -> Result<Self, String> {
        let left = serde_json::from_str(text).map_err(|error| error.to_string())?;
        Ok(Self { path: String::new(), left })
    }

    pub fn fault(&self, key: &str, complaint: impl std::fmt::Display) -> String {
        format!("`{}{key}`: {complaint}", self.path)
    }

    pub fn keys(&self) -> Vec<String> {
        self.left.keys().filter(|key| *key != "_note").cloned().collect()
    }

    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, String> {
        self.left.remove(key).map(serde_json::from_value).transpose().map_err(|error| self.fault(key, error))
    }

    pub fn required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| self.fault(key, "is missing"))
    }

    pub fn object(&mut self, key: &str) -> Result<Option<Self>, String> {
        Ok(self.optional(key)?.map(|left| Self { path: format!("{}{key}.", self.path), left }))
    }

    pub fn objects(&mut self, key: &str) -> Result<Vec<Self>, String> {
        let list: Vec<_> = self.optional(key)?.unwrap_or_default();
        Ok((0..).zip(list).map(|(at, left)| Self { path: format!("{}{key}[{at}].", self.path), left }).collect())
    }

    /// Takes the object `key`, and returns it laid over a copy of this one.
    pub fn overridden_by(&mut self, key: &str) -> Result<Option<Self>, String> {
        let block = self.object(key)?;
        Ok(block.map(|block| Self { left: self.left.clone().into_iter().chain(block.left).collect(), ..block }))
    }

    /// Refuses any key that has not been taken.
    pub fn finish(self) -> Result<(), String> {
        self.keys().first().map_or(Ok(()), |key| Err(self.fault(key, "is not a key here")))
    }
}
