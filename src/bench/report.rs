//! Benchmark results, as they are saved and compared.

use super::{Job, timer::Timing};
use crate::oracle::Embedding;
use serde::{Deserialize, Serialize};

/// A row has regressed when it is slower by this share, beyond its own spread and the baseline's.
const REGRESSION: f64 = 0.1;

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub adapter: String,
    #[serde(default)]
    pub driver: String,
    pub copy_gbps: f64,
    pub rows: Vec<Row>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub op: String,
    pub dtype: String,
    /// The size `n`, or else the op's largest, or 1.
    pub n: usize,
    pub batch: usize,
    /// Whatever sets the row apart from the default path on packed square operands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The median.
    pub us: f64,
    #[serde(default)]
    pub spread: f64,
    #[serde(default)]
    pub p99_us: f64,
    /// The fewest that the batch must move. A triangle counts as a triangle.
    pub bytes: usize,
    #[serde(default)]
    pub gbps: f64,
    #[serde(default)]
    pub gflops: f64,
    /// The worst in the run that was timed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_ratio: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peer_us: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peer_spread: Option<f64>,
}

impl Row {
    pub(super) fn new(job: &Job, embedding: &Embedding, timing: Timing) -> Result<Self, String> {
        let (sizes, batch) = (&embedding.trial.sizes, job.batch()?);
        let n = sizes.get("n").or(sizes.iter().map(|size| size.1).max()).unwrap_or(1);
        let bytes = embedding.host.call.problem_bytes(sizes).map_err(|error| error.to_string())? * batch;
        let is_square = |key: &str| sizes.get(key) == Some(n) && job.op.size_names().contains(&key);
        let variant = job.setup.without(|key| key == "batch" || is_square(key)).to_string();
        let per_nanosecond = |count: usize| count as f64 / (timing.median * 1e3).max(1.0);
        Ok(Self {
            n,
            batch,
            variant: Some(variant).filter(|variant| !variant.is_empty()),
            bytes,
            gbps: per_nanosecond(bytes),
            gflops: per_nanosecond((job.op.flops)(sizes) * batch),
            ..Self::timed(job.op.name, job.dtype, timing)
        })
    }

    pub(super) fn timed(op: &str, dtype: glass::DType, timing: Timing) -> Self {
        let Timing { median: us, spread, p99: p99_us } = timing;
        Self { op: op.into(), dtype: dtype.to_string(), us, spread, p99_us, ..Self::default() }
    }

    pub fn name(&self) -> String {
        let Self { op, dtype, n, batch, variant, .. } = self;
        format!("{op} {dtype} n={n} batch={batch} {}", variant.as_deref().unwrap_or_default()).trim_end().into()
    }

    /// How many times as fast as its peer.
    pub fn speedup(&self) -> Option<f64> {
        self.peer_us.map(|peer| peer / self.us)
    }
}

impl Report {
    /// The geometric mean of the rows' speedups.
    pub fn mean_speedup(&self) -> Option<f64> {
        let logs: Vec<f64> = self.rows.iter().filter_map(Row::speedup).map(f64::ln).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    }

    /// Describes the rows that have regressed since `baseline`. It is an error if the two have no row in common.
    pub fn regressions(&self, baseline: &Report) -> Result<Vec<String>, String> {
        let earlier = |row: &Row| baseline.rows.iter().find(|earlier| earlier.name() == row.name());
        let pairs: Vec<(&Row, &Row)> = self.rows.iter().filter_map(|row| Some((row, earlier(row)?))).collect();
        if pairs.is_empty() {
            return Err("the baseline has none of the rows that ran".into());
        }
        let slower =
            pairs.into_iter().filter(|(now, then)| now.us > then.us * (1.0 + REGRESSION + now.spread + then.spread));
        Ok(slower
            .map(|(now, then)| format!("{} takes {:.1} µs, and took {:.1} µs", now.name(), now.us, then.us))
            .collect())
    }
}
