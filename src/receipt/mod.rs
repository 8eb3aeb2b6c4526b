//! Receipts: signed statements that a test suite passed on some hardware at exactly one source tree.
//!
//! Nothing here knows of GPUs or of the command line. docs/receipt-format.md describes what is stored.

mod adapter;
mod assess;
mod badge;
mod changes;
mod command;
mod envelope;
mod evidence;
mod fault;
mod git;
mod init;
mod junit;
mod key;
mod policy;
mod scan;
mod scope;
mod shard;
mod sign;
mod signers;
mod sources;
mod stamp;
mod statement;
mod tree;
mod trust;
mod verify;

pub use adapter::{Adapter, DeviceType};
pub use assess::{Assessment, Verifier, read_unchecked, receipt_paths};
pub use badge::{badge, write_badge};
pub use command::TestCommand;
pub use evidence::{OpResult, SuiteEvidence};
pub use fault::{Fault, Kind};
pub use init::{init, signer_line};
pub use key::{KEY_VARIABLE, Key, generate_key};
pub use policy::shell_line;
pub use shard::Shard;
pub use sign::{Session, Signed};
pub use statement::{Record, Runner};
pub use verify::{Report, verify};

pub const POLICY_PATH: &str = "ci/receipt-policy.toml";
pub const SIGNERS_PATH: &str = "ci/allowed_signers";
pub const RECEIPTS_PATH: &str = "ci/receipts";
