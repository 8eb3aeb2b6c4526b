//! What a test run found.

use super::{
    adapter::Adapter,
    fault::{Detail, Kind, Result},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The outcome of glass's own suite.
pub struct SuiteEvidence {
    pub adapter: Adapter,
    pub seed: u64,
    /// Only `full` verifies.
    pub profile: String,
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    pub failed_ids: Vec<String>,
    /// Reasons by test id or by group. The policy's `skips` pins these keys.
    pub skips: BTreeMap<String, String>,
    pub ops: BTreeMap<String, OpResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpResult {
    pub passed: u64,
    /// Absent where no case of the op measures an error.
    pub worst_ratio: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
}

/// What every kind of run reports.
#[derive(Default)]
pub struct Results {
    pub counts: Counts,
    pub failures: Vec<Detail>,
    pub skips: BTreeMap<String, String>,
}

impl Results {
    pub fn require_success(&self) -> Result<()> {
        let Counts { passed, failed, skipped } = self.counts;
        if failed > 0 || !self.failures.is_empty() {
            let fault = Kind::TestsFailed.fault(format!("{failed} failed and {passed} passed"));
            return Err(fault.with_details(self.failures.clone()));
        }
        if passed == 0 {
            return Err(Kind::NothingRan.fault(format!("no test ran ({skipped} skipped)")));
        }
        Ok(())
    }
}
