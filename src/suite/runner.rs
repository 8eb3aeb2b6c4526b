//! Runs cases on all cores, and tells a listener of each result.

use super::report::{Record, Status};
use super::{Case, Context, Devices, Miss, Verdict, Watchdog};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use sha2::{Digest, Sha256};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// What all the cases of a run share.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub devices: &'a Devices,
    pub seed: u64,
    pub watchdog: &'a Watchdog<'a>,
}

impl Runner<'_> {
    /// Returns the records in the order of `cases`.
    pub fn run(&self, cases: &[Case], listener: impl Fn(&Record) + Sync) -> Vec<Record> {
        let records: Vec<OnceLock<Record>> = cases.iter().map(|_| OnceLock::new()).collect();
        let run_one =
            |runner: &Runner, index: usize| listener(records[index].get_or_init(|| runner.record(&cases[index])));
        if self.devices.are_software() {
            // Lavapipe compiles on its queue's one thread, so each op has a device of its own.
            let ops = by_op(cases);
            on_all_cores(ops.len(), |at| match self.devices.reopened() {
                Ok(own) => ops[at].iter().for_each(|&index| run_one(&Runner { devices: &own, ..*self }, index)),
                Err(error) => self.watchdog.stop(&cases[ops[at][0]].id, &error.to_string()),
            });
        } else {
            let order = scattered(cases);
            on_all_cores(order.len(), |at| run_one(self, order[at]));
        }
        records.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn record(&self, case: &Case) -> Record {
        let start = Instant::now();
        let (status, ratio, message) = match self.verdict(case, &case.id) {
            Ok(ratio) => (Status::Passed, ratio, None),
            Err(Miss::Failed(message) | Miss::Rejected(message) | Miss::OutOfMemory(message)) => {
                (Status::Failed, None, Some(message))
            }
            Err(Miss::Skipped(feature)) => (Status::Skipped, None, Some(format!("no {feature}"))),
        };
        Record { id: case.id.clone(), status, ratio, message, seconds: start.elapsed().as_secs_f64() }
    }

    /// Runs one case, which the watchdog knows as `name`.
    pub(super) fn verdict(&self, case: &Case, name: &str) -> Verdict {
        // The cases already fill every core.
        faer::set_global_parallelism(faer::Par::Seq);
        let digest = Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update(&case.id).finalize();
        let context = Context { devices: self.devices, seed: u64::from_le_bytes(std::array::from_fn(|at| digest[at])) };
        let verdict = self.watchdog.timed(name, || catch_unwind(AssertUnwindSafe(|| (case.run)(&context))));
        let verdict = verdict.unwrap_or_else(|_| Err(Miss::Failed("the case panicked".into())));
        // A lost device refuses allocations too.
        match (self.devices.lost(), &verdict) {
            (Some(cause), _) => self.watchdog.stop(name, &format!("the device was lost ({cause})")),
            (None, Err(Miss::OutOfMemory(cause))) => self.watchdog.stop(name, cause),
            _ => {}
        }
        verdict
    }
}

/// The indices of each op's cases. The ops with the most come first, so that none is left to run alone at the end.
fn by_op(cases: &[Case]) -> Vec<Vec<usize>> {
    let mut ops: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, case) in cases.iter().enumerate() {
        ops.entry(case.id.split('/').next()).or_default().push(index);
    }
    let mut ops = Vec::from_iter(ops.into_values());
    ops.sort_by_key(|indices| Reverse(indices.len()));
    ops
}

/// The cases' indices, in an order for threads that share a device.
fn scattered(cases: &[Case]) -> Vec<usize> {
    // Neighbours share pipelines, and would wait for each other's compilation.
    let mut order = Vec::from_iter(0..cases.len());
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    // The longest cases are among the oracles', and must not be left to run alone at the end.
    order.sort_by_key(|&index| !cases[index].id.contains("/oracle/"));
    order
}

/// Calls `work` with each number below `count`. These are not rayon's threads: one of those that waits for an upload
/// takes on other cases meanwhile, and the watchdog would count them all as one.
pub(super) fn on_all_cores(count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < count);
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            scope.spawn(|| std::iter::from_fn(take).for_each(&work));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Profile;
    use parking_lot::Mutex;
    use std::time::Duration;

    /// What the watchdog says of a run of one case.
    fn stops(case: fn(&Context) -> Verdict) -> Vec<String> {
        let devices = Devices::open(glass::adapter::find(None).unwrap(), false).unwrap();
        let (cases, said) = ([Case::new("dot/mine".into(), Profile::Quick, case)], Mutex::new(Vec::new()));
        Watchdog::over(Duration::MAX, &|message| said.lock().push(message.to_string()), |watchdog| {
            Runner { devices: &devices, seed: 0, watchdog }.run(&cases, |_| ())
        });
        said.into_inner()
    }

    #[test]
    fn a_lost_device_ends_the_run() {
        let said = stops(|context| {
            let gpu = &context.devices.usual;
            let tensor = gpu.zeros::<f32>(&[1])?;
            gpu.device().destroy();
            let waited = gpu.wait();
            waited.and(gpu.read(&tensor))?;
            Ok(None)
        });
        assert!(said[0].starts_with("the run ended at dot/mine: the device was lost"), "{said:?}");
    }

    #[test]
    fn a_call_on_a_lost_device_is_an_error_and_no_panic() {
        let gpu = glass::Gpu::open().unwrap();
        let x = gpu.zeros::<f32>(&[1]).unwrap();
        gpu.device().destroy();
        assert!(glass::scal(&x).run(&gpu).and_then(|()| gpu.read(&x)).is_err());
    }

    #[test]
    fn a_failed_allocation_ends_the_run_and_a_rejected_shader_does_not() {
        let said = stops(|_| Err(glass::Error::OutOfMemory("full".into()).into()));
        assert_eq!(said, ["the run ended at dot/mine: the device ran out of memory: full"]);
        assert_eq!(stops(|_| Err(glass::Error::Device("bad shader".into()).into())), [""; 0]);
    }
}
