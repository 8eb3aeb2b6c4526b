//! What one small call costs in wall time.

use super::Row;
use super::timer::{Timing, measure, wall_time};
use glass::{DType, Gpu, Result};

/// `posv` on one problem: the first call at sizes that no other row has, and then the costs of later calls.
pub fn latencies(gpu: &Gpu, quick: bool) -> Result<Vec<Row>> {
    let row = |n: usize, variant: &str, timing| Row {
        n,
        batch: 1,
        variant: Some(variant.into()),
        ..Row::timed("posv", DType::F32, timing)
    };
    // The identity is its own factor, so the inputs need no restoring.
    let identity_system = |n: usize| {
        let identity: Vec<f32> = (0..n * n).map(|at| f32::from(at % (n + 1) == 0)).collect();
        Result::Ok((gpu.upload(&[n, n], &identity)?, gpu.upload(&[n], &vec![1.0; n])?, gpu.zeros(&[])?))
    };
    let mut rows = Vec::new();
    let folder = tempfile::tempdir().map_err(|error| glass::Error::Device(error.to_string()))?;
    for n in if quick { &[9][..] } else { &[9, 31, 63] } {
        let (a, b, info) = identity_system(*n)?;
        for variant in ["first-call", "first-call-cached"] {
            let mut fresh = Gpu::from_device(gpu.device().clone(), gpu.queue().clone());
            fresh.cache_pipelines_in(folder.path());
            let first = wall_time(|| glass::posv(&a, &b, &info).run(&fresh).and_then(|()| fresh.wait()))?;
            rows.push(row(*n, variant, Timing::of(vec![first])));
        }
    }
    let (a, b, info) = identity_system(8)?;
    let call = || glass::posv(&a, &b, &info).prepare(gpu);
    let prepared = call()?;
    let repeated = |work: &dyn Fn() -> Result<()>| measure(|count| (0..count).map(|_| wall_time(work)).collect());
    rows.push(row(8, "submit-to-done", repeated(&|| prepared.submit(gpu).and_then(|()| gpu.wait()))?));
    rows.push(row(8, "host-overhead", repeated(&|| call().map(drop))?));
    Ok(rows)
}
