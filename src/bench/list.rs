//! The benchmarks, from the registry and the oracles' grids.

use crate::oracle::{self, Filter, Setup, Trial};
use glass::DType;
use glass::registry::{self, Op};
use std::collections::HashSet;

/// A quick run keeps this many of an op's rows, and shrinks them to this many elements.
const QUICK_ROWS: usize = 4;
const QUICK_ELEMENTS: usize = 1 << 20;
/// A batch repeats at most this many distinct problems, which are all judged.
const POOL: usize = 64;

#[derive(Clone)]
pub struct Job {
    pub op: &'static Op,
    pub dtype: DType,
    pub setup: Setup,
}

impl Job {
    pub fn id(&self) -> String {
        format!("{}/{}/{}", self.op.name, self.dtype, self.setup)
    }

    pub fn batch(&self) -> Result<usize, String> {
        self.setup.parsed("batch")?.filter(|&batch| batch > 0).ok_or_else(|| "batch must be 1 or more".into())
    }

    /// The op with its sizes and options, and `count` problems.
    pub fn trial(&self, count: usize) -> Result<Trial, String> {
        Trial::new(self.op, self.dtype, &self.setup.clone().with("batch", count), 0)
    }

    /// The number of distinct problems.
    pub fn pool(&self) -> Result<usize, String> {
        let (batch, most) = (self.batch()?, (QUICK_ELEMENTS / self.problem_elements()?.max(1)).clamp(1, POOL));
        Ok((1..=most).rfind(|count| batch.is_multiple_of(*count)).unwrap_or(1))
    }

    pub fn problem_elements(&self) -> Result<usize, String> {
        let trial = self.trial(0)?;
        let elements = |param| trial.shape(param).into_iter().fold(1, usize::saturating_mul);
        Ok(trial.arrays().map(elements).fold(0, usize::saturating_add))
    }

    fn shrunk(mut self) -> Result<Self, String> {
        while self.problem_elements()? * self.batch()? > QUICK_ELEMENTS {
            let keys = if self.batch()? > 1 { vec!["batch"] } else { self.op.size_names() };
            for key in keys {
                if let Some(size) = self.setup.parsed::<usize>(key)? {
                    self.setup = self.setup.with(key, size.div_ceil(2));
                }
            }
        }
        Ok(self)
    }
}

/// The benchmarks that `filters` select, each with every setup of the grid `changes` laid over it.
pub fn jobs(filters: &[String], quick: bool, changes: &str) -> Result<Vec<Job>, String> {
    let mut all = Vec::new();
    for op in registry::all() {
        let grids = oracle::find(op.name).map_or(&[][..], |oracle| oracle.bench);
        for dtype in DType::REALS {
            let setups =
                grids.iter().flat_map(|grid| Setup::grid(grid)).take(if quick { QUICK_ROWS } else { usize::MAX });
            for job in setups.map(|setup| Job { op, dtype, setup }) {
                all.push(if quick { job.shrunk()? } else { job });
            }
        }
    }
    let filter = Filter::new(filters, all.iter().map(Job::id));
    all.retain(|job| filter.matches(&job.id()));
    let changes = Setup::grid(changes);
    let changed =
        all.iter().flat_map(|job| changes.iter().map(|change| Job { setup: job.setup.and(change), ..job.clone() }));
    let mut seen = HashSet::new();
    Ok(changed.filter(|job| seen.insert(job.id())).collect())
}
