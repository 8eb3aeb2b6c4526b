//! The library's errors.

/// The result of any glass call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused or could not finish. A refused call changes no buffer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument has the wrong type, value or shape.
    #[error("{message}")]
    Argument {
        /// The parameter at fault.
        name: String,
        /// What is wrong with it, as a whole sentence.
        message: String,
    },
    /// An operand that the op writes shares memory with itself or another operand.
    #[error("{written} is written, so it must not overlap {other}")]
    Overlap {
        /// The operand that is written.
        written: &'static str,
        /// The operand that it overlaps, or `itself`.
        other: &'static str,
    },
    /// The call is past a limit of the op or the device.
    #[error("{what}: {need} is needed, but the limit is {limit}")]
    Limit {
        /// What ran out, and its unit.
        what: String,
        /// How much the call needs.
        need: u64,
        /// How much there is.
        limit: u64,
    },
    /// No adapter fits the request.
    #[error("{0}")]
    NoAdapter(String),
    /// The device lacks the named feature.
    #[error("this adapter has no {0}")]
    Unsupported(&'static str),
    /// The device has no room for an allocation.
    #[error("the device ran out of memory: {0}")]
    OutOfMemory(String),
    /// The device was lost, or rejected the work.
    #[error("the device failed: {0}")]
    Device(String),
}

impl Error {
    /// An error that reads "`name` `complaint`".
    pub(crate) fn argument(name: &str, complaint: impl std::fmt::Display) -> Self {
        Self::Argument { name: name.into(), message: format!("{name} {complaint}") }
    }

    /// Refuses a `need` that is over `limit`.
    pub(crate) fn check_limit(what: &str, need: u64, limit: u64) -> Result<()> {
        if need > limit { Err(Self::Limit { what: what.into(), need, limit }) } else { Ok(()) }
    }

    pub(crate) fn device(cause: impl std::fmt::Display) -> Self {
        Self::Device(cause.to_string())
    }
}
