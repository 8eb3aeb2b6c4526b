//! Lab rows with `inputs=blind`, which are filled on the device and not judged. No part of the product.

use super::workload::Workload;
use super::{Cuda, Job, Peer};
use crate::oracle::{Embedding, Filler};
use glass::Gpu;
use std::sync::atomic::{AtomicUsize, Ordering};

fn row(gpu: &Gpu, job: &Job, cuda: Option<&Cuda>) -> Result<String, String> {
    let names = job.op.size_names();
    let tiny = names.iter().fold(job.setup.clone(), |setup, name| setup.with(name, 16));
    let mut trial = Job { setup: tiny, ..job.clone() }.trial(1)?;
    let (embedding, host) = (Embedding::new(&trial, Filler::Nan), Embedding::outline(job.op, job.dtype, &job.setup)?);
    trial.sizes = job.trial(0)?.sizes;
    let (hints, bytes) = (job.setup.hints()?, host.call.problem_bytes(&trial.sizes).map_err(|e| e.to_string())?);
    glass::lab::USED.take();
    let timing = Workload::blind(gpu, &embedding, host).and_then(|work| work.time(hints)).map_err(|e| e.to_string())?;
    let peer = cuda.map(|cuda| cuda.time(&trial, job.batch()?)).transpose()?.flatten();
    let peer = peer.map(|(_, peer)| format!(" peer={:.1}us x{:.2}", peer.median, peer.median / timing.median));
    let gbps = (bytes * job.batch()?) as f64 / timing.median / 1e3;
    Ok(format!("{:.1}us ±{:.0}% {gbps:.0}GB/s{}", timing.median, timing.spread * 100.0, peer.unwrap_or_default()))
}

pub fn run(gpu: &Gpu, rows: &[(Job, bool, bool)], cuda: Option<&Cuda>) {
    let next = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while let Some((job, ..)) = rows.get(next.fetch_add(1, Ordering::Relaxed)) {
                    if let (Ok(host), Ok(hints)) =
                        (Embedding::outline(job.op, job.dtype, &job.setup), job.setup.hints())
                    {
                        drop(host.upload(gpu).and_then(|pool| pool.call.prepare_with(gpu, hints)));
                        drop(gpu.encode(|_| ()));
                    }
                }
            });
        }
        let start = std::time::Instant::now();
        for (job, vs, sass) in rows {
            let text = row(gpu, job, cuda.filter(|_| *vs)).unwrap_or_else(|error| format!("FAILED {error}"));
            let mut used = glass::lab::USED.take();
            used.retain(|id| *sass && !id.starts_with("map-"));
            used.dedup();
            let at = start.elapsed().as_secs_f64();
            println!("{} {text} at={at:.1}s {}[{}]", job.id(), if *sass { "sass" } else { "" }, used.join(" "));
        }
    });
}
