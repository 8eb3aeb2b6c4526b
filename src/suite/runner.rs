//! Runs cases on all cores, and tells a listener of each result.

use super::report::{Record, Status};
use super::{Case, Context, Devices, Miss};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

/// Returns the records in the order of `cases`.
pub fn run(cases: &[Case], devices: &Devices, seed: u64, listener: impl Fn(&Record) + Sync) -> Vec<Record> {
    // The cases already fill every core.
    faer::set_global_parallelism(faer::Par::Seq);
    let run_one = |case: &Case| {
        let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(&case.id).finalize();
        let context = Context { devices, seed: u64::from_le_bytes(std::array::from_fn(|at| digest[at])) };
        let start = Instant::now();
        let verdict = catch_unwind(AssertUnwindSafe(|| (case.run)(&context)));
        let (status, ratio, message) = match verdict.unwrap_or_else(|_| Err(Miss::Failed("the case panicked".into()))) {
            Ok(ratio) => (Status::Passed, ratio, None),
            Err(Miss::Failed(message)) => (Status::Failed, None, Some(message)),
            Err(Miss::Skipped(feature)) => (Status::Skipped, None, Some(format!("no {feature}"))),
        };
        let record = Record { id: case.id.clone(), status, ratio, message, seconds: start.elapsed().as_secs_f64() };
        listener(&record);
        record
    };
    cases.par_iter().with_max_len(1).map(run_one).collect()
}
