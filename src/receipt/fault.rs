//! What can be wrong, when signing or verifying.

use serde::Serialize;
use std::{fmt::Display, path::Path};

/// Kinds of fault. When there are several, the first in this order decides the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    BadInput,
    NoHardware,
    TestsFailed,
    NothingRan,
    Missing,
    Malformed,
    Untrusted,
    BreaksPolicy,
    Stale,
}

impl Kind {
    pub fn label(self) -> &'static str {
        match self {
            Self::BadInput => "bad input",
            Self::NoHardware => "no hardware",
            Self::TestsFailed => "tests failed",
            Self::NothingRan => "no test ran",
            Self::Missing => "missing",
            Self::Malformed => "malformed",
            Self::Untrusted => "untrusted",
            Self::BreaksPolicy => "breaks the policy",
            Self::Stale => "stale",
        }
    }

    pub fn fault(self, message: impl Display) -> Fault {
        Fault { kind: self, receipt: None, message: message.to_string(), details: Vec::new() }
    }

    pub(super) fn at(self, path: impl AsRef<Path>, message: impl Display) -> Fault {
        self.fault(format!("{}: {message}", path.as_ref().display()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fault {
    pub kind: Kind,
    pub receipt: Option<String>,
    pub message: String,
    pub details: Vec<Detail>,
}

impl Fault {
    pub(super) fn with_details(self, details: Vec<Detail>) -> Self {
        Self { details, ..self }
    }
}

/// One file, test or key that a fault is about.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Detail {
    pub name: String,
    pub note: String,
}

impl Detail {
    pub(super) fn new(name: impl Display, note: impl Display) -> Self {
        Self { name: name.to_string(), note: note.to_string() }
    }
}

pub type Result<T> = std::result::Result<T, Fault>;

pub(super) trait AtPath<T> {
    /// Turns any error into bad input that names the file.
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Display> AtPath<T> for std::result::Result<T, E> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Kind::BadInput.at(path, error))
    }
}

/// Checks a set of files before any is created, so that a refusal leaves none behind.
pub fn refuse_existing(paths: &[&Path]) -> Result<()> {
    match paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(Kind::BadInput.at(path, "already exists, and is never overwritten")),
        None => Ok(()),
    }
}
