//! Exit codes, and the errors that end a command with one.

use super::terminal::tell;
use std::{fmt::Display, io};

/// The documented exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    NoDevice = 3,
    NothingMatched = 4,
    Stale = 10,
    Untrusted = 11,
    Malformed = 12,
    BreaksPolicy = 13,
}

/// Why a command stopped early.
#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

pub type Outcome = Result<Exit, Failure>;

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }

    pub fn report(self) -> Exit {
        if !self.message.is_empty() {
            tell(format_args!("error: {}", self.message));
        }
        self.exit
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader has all it wanted, as with `glass ops | head`.
            io::ErrorKind::BrokenPipe => Self::new(Exit::Success, ""),
            _ => Self::bad_input(error),
        }
    }
}

impl From<glass::Error> for Failure {
    fn from(error: glass::Error) -> Self {
        match error {
            glass::Error::NoAdapter(_)
            | glass::Error::Unsupported(_)
            | glass::Error::Device(_)
            | glass::Error::OutOfMemory(_) => Self::new(Exit::NoDevice, error),
            _ => Self::bad_input(error),
        }
    }
}
