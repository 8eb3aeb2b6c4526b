//! Timing, peers, tuning and plots.

mod cpu;
mod cuda;
mod latency;
mod list;
mod plot;
mod report;
mod runner;
mod timer;
mod tune;
mod workload;

pub use cpu::Cpu;
pub use cuda::Cuda;
pub use latency::latencies;
pub use list::{Job, jobs};
pub use plot::plot;
pub use report::{Report, Row};
pub use runner::{copy_bandwidth, run};
pub use tune::tune;

use crate::oracle::Trial;
use timer::Timing;

/// Another library that does the same work.
pub trait Peer {
    /// Times `batch` problems, which repeat the trial's. Returns the fastest routine's name and time, if there is one.
    fn time(&self, trial: &Trial, batch: usize) -> Result<Option<(String, Timing)>, String>;
}
