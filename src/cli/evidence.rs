//! What `glass receipt sign` needs from the GPU side.

use super::exit::{Exit, Failure};
use crate::receipt::{Adapter, Shard, SuiteEvidence};

/// Runs glass's full suite in this process.
pub fn run_own_suite(
    _adapter: Option<&str>,
    _shard: Option<Shard>,
    _seed: Option<u64>,
    _allow_software: bool,
) -> Result<SuiteEvidence, Failure> {
    Err(Failure::new(Exit::NoDevice, "this build has no GPU suite"))
}

/// The adapters that wgpu finds.
pub fn present_adapters() -> Vec<Adapter> {
    Vec::new()
}
