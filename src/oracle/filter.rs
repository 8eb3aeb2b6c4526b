//! Selects tests and benchmarks by their ids, which start with `OP/`.

use glass::registry;

pub fn op_of(id: &str) -> &str {
    id.split('/').next().unwrap_or(id)
}

/// Words that each are an op's name, a whole id, or else any part of an id. No words select everything.
pub struct Filter<'a> {
    ids: Vec<&'a str>,
    ops: Vec<&'static str>,
    parts: Vec<&'a str>,
    everything: bool,
}

impl<'a> Filter<'a> {
    pub fn new(words: &'a [String], known_ids: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let ids =
            known_ids.filter_map(|id| words.iter().map(String::as_str).find(|word| *word == id.as_ref())).collect();
        let mut filter = Self { ids, ops: Vec::new(), parts: Vec::new(), everything: words.is_empty() };
        for word in words.iter().filter(|word| !filter.ids.contains(&word.as_str())) {
            match registry::find(word.trim_end_matches('/')) {
                Some(op) => filter.ops.push(op.name),
                None => filter.parts.push(word),
            }
        }
        filter
    }

    /// Whether a word is this very id.
    pub fn names(&self, id: &str) -> bool {
        self.ids.contains(&id)
    }

    pub fn matches(&self, id: &str) -> bool {
        // A part that starts with an op's name is anchored there, so that `dot/f32` does not select `sdot/f32`.
        let has =
            |part: &&str| if registry::find(op_of(part)).is_some() { id.starts_with(part) } else { id.contains(part) };
        self.everything || self.names(id) || self.ops.contains(&op_of(id)) || self.parts.iter().any(has)
    }
}
