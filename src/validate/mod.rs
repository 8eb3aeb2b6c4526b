//! The parameter-spec engine: turns the files under `specs/` into calls that must be refused or accepted.

mod argument;
mod entry;
mod fields;
mod library;
mod probe;
mod routine;
mod spec;

pub use entry::{Entry, Expected};
pub use library::Library;
pub use routine::Routine;
