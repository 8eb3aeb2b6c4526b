//! One part of a suite that is spread over several runs.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Part `index` of `count`, written `I/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u16,
    count: u16,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn index(self) -> usize {
        self.index.into()
    }

    pub fn count(self) -> usize {
        self.count.into()
    }

    /// Fills in the placeholders that let one pinned command serve every shard.
    pub(super) fn expand(self, word: &str) -> String {
        word.replace("{shard}", &self.index.to_string()).replace("{shards}", &self.count.to_string())
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }))
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| format!("a shard is I/N with 1 <= I <= N <= {}, such as 2/4", u16::MAX))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
