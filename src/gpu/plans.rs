//! Hints on how to run a call, and tables of the hints that were measured to be fastest.

use super::DType;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub(super) const NVIDIA: u32 = 0x10de;
const VERSION: u32 = 1;

/// How the lanes of a team talk to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// One lane, which needs no talk.
    Thread,
    /// Shuffles, among a power of two of lanes up to the subgroup size.
    Subgroup,
    /// Workgroup memory and barriers, among any number of lanes.
    Workgroup,
}

/// Overrides for the way a call is run. They change its speed, never its result; a kernel ignores those it has no use for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hints {
    /// How lanes talk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    /// Lanes per problem. For a kernel with no team, the workgroup size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lanes: Option<usize>,
    /// The workgroup size to aim for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<usize>,
    /// Whether small operands are copied through workgroup memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staged: Option<bool>,
    /// The side of a tile, which also selects the tiled kernel. Zero selects the kernel for small problems.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<usize>,
    /// The side of the block that one lane computes in a tile, or the most steps of a chain in one dispatch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<usize>,
}

/// The fastest plan for one kind of call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanEntry {
    /// The op's name.
    pub op: String,
    /// The precision.
    pub dtype: DType,
    /// One problem's sizes.
    pub sizes: BTreeMap<String, usize>,
    /// The number of problems.
    pub batch: usize,
    /// What to override in the op's own plan.
    pub plan: Hints,
    /// How many times as fast as the op's own plan it was.
    pub speedup: f64,
}

/// Plans that were measured on one adapter, as `glass tune` saves them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanTable {
    version: u32,
    /// The adapter's name.
    pub adapter: String,
    /// The entries.
    pub plans: Vec<PlanEntry>,
}

impl PlanTable {
    /// A table with no entries, under which every op takes its own plan.
    pub fn empty(adapter: &str) -> Self {
        Self { version: VERSION, adapter: adapter.into(), plans: Vec::new() }
    }

    /// Reads a saved table.
    pub fn from_json(text: &str) -> Result<Self> {
        let refuse = |complaint: String| Error::argument("the table of plans", complaint);
        let table: Self = serde_json::from_str(text).map_err(|error| refuse(format!("is malformed: {error}")))?;
        if table.version == VERSION {
            Ok(table)
        } else {
            Err(refuse(format!("has version {}, not {VERSION}", table.version)))
        }
    }

    /// The table as JSON, with a line for each entry.
    pub fn to_json(&self) -> String {
        let lines: Vec<String> =
            self.plans.iter().map(|entry| serde_json::to_string(entry).expect("keys are text")).collect();
        let adapter = serde_json::Value::from(self.adapter.as_str());
        format!("{{\"version\":{},\"adapter\":{adapter},\"plans\":[\n{}\n]}}\n", self.version, lines.join(",\n"))
    }

    /// The table that glass ships for an adapter's vendor.
    pub(super) fn shipped(adapter: &wgpu::AdapterInfo) -> Arc<Self> {
        static MEASURED: LazyLock<Arc<PlanTable>> = LazyLock::new(|| {
            Arc::new(PlanTable::from_json(include_str!("../../specs/tuning/nvidia.json")).expect("a test reads it"))
        });
        if adapter.vendor == NVIDIA { MEASURED.clone() } else { Arc::new(Self::empty(&adapter.name)) }
    }

    /// The plan of the entry with these sizes whose batch is nearest. One size's best plan can be slow at the next.
    pub(crate) fn lookup(&self, op: &str, dtype: DType, size: impl Fn(&str) -> Option<usize>, batch: usize) -> Hints {
        let has_sizes = |entry: &PlanEntry| entry.sizes.iter().all(|(name, &tuned)| size(name) == Some(tuned));
        let entries = self.plans.iter().filter(|entry| entry.op == op && entry.dtype == dtype && has_sizes(entry));
        let distance = |entry: &&PlanEntry| entry.batch.max(1).ilog2().abs_diff(batch.max(1).ilog2());
        entries.min_by_key(distance).map_or_else(Hints::default, |entry| entry.plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{"version":1,"adapter":"A \"card\"","plans":[
{"op":"potrf","dtype":"f32","sizes":{"n":16},"batch":8192,"plan":{"lanes":16},"speedup":1.5},
{"op":"potrf","dtype":"f32","sizes":{"n":16},"batch":131072,"plan":{"tier":"subgroup","lanes":8,"threads":64,"staged":true,"tile":0,"block":4},"speedup":1.25}
]}
"#;

    #[test]
    fn a_version_1_table_opens_whole() {
        assert_eq!(PlanTable::from_json(STORED).unwrap().to_json(), STORED);
        assert!(PlanTable::from_json(&STORED.replace("\"version\":1", "\"version\":2")).is_err());
        PlanTable::from_json(include_str!("../../specs/tuning/nvidia.json")).unwrap();
    }

    #[test]
    fn the_entry_with_these_sizes_and_the_nearest_batch_serves() {
        let table = PlanTable::from_json(STORED).unwrap();
        let found = |n, batch| table.lookup("potrf", DType::F32, |_| Some(n), batch);
        assert_eq!(
            [found(16, 100).lanes, found(16, 1 << 20).lanes, found(17, 100).lanes, found(15, 100).lanes],
            [Some(16), Some(8), None, None]
        );
    }
}
