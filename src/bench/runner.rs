//! Runs benchmarks. Host work is done in parallel between groups of them, so that the card stays warm within a group.

use super::workload::{Workload, Written};
use super::{Job, Peer, Row};
use crate::oracle::{Embedding, Filler, Setup};
use glass::{DType, Gpu};
use rayon::prelude::*;

/// About one large problem, which a core draws and judges by itself.
const ELEMENTS_PER_CORE: usize = 100_000_000;
/// An element has up to six copies in f64 while it is judged, and some memory must stay free.
const BYTES_PER_ELEMENT: u64 = 80;
const GROUP_JOBS: usize = 128;
/// The storages that keep each array's problems one after another in a buffer of its own.
const STORAGES: [&str; 4] = ["packed", "padded", "aligned", "column-major"];

/// Draws a job's pool. Refuses a job that the device has no room for before the host has drawn it.
pub(super) fn embed(gpu: &Gpu, job: &Job) -> Result<Embedding, String> {
    if job.setup.get("storage").is_some_and(|storage| !STORAGES.contains(&storage)) {
        return Err(format!("storage must be one of {}", STORAGES.join(", ")));
    }
    if job.setup.get("device").is_some_and(|device| device != "fma") {
        return Err("device must be fma, which leaves the matrix units out".into());
    }
    let (empty, limit) = (job.trial(0)?, gpu.device().limits().max_buffer_size);
    let bytes = |param| empty.shape(param).into_iter().fold(empty.call.dtype_of(param).size(), usize::saturating_mul);
    let largest = empty.arrays().map(bytes).max().unwrap_or(0).saturating_mul(job.batch()?);
    if largest as u64 > limit {
        return Err(format!("an operand needs {largest} bytes, but a buffer on this device holds {limit}"));
    }
    Ok(Embedding::of(job.trial(job.pool()?)?, Filler::Distinct))
}

/// Compiles a job's pipelines ahead of its timing. Errors show then.
pub(super) fn precompile(gpu: &Gpu, embedding: &Embedding, hints: glass::Hints) {
    if embedding.trial.problems.len() > 1 {
        drop(embedding.host.upload(gpu).and_then(|pool| pool.call.prepare_with(gpu, hints)));
    }
}

/// The most elements in the pools of a group of several jobs.
fn group_elements() -> usize {
    let Ok(mut host) = sysinfo::System::new() else { return 0 };
    host.refresh_memory();
    let bytes = host.available_memory().min(host.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory));
    ((bytes / BYTES_PER_ELEMENT) as usize).min(ELEMENTS_PER_CORE * rayon::current_num_threads())
}

/// Tells `listener` each job's row, or why it has none. A row's results have passed the op's oracle.
pub fn run(gpu: &Gpu, jobs: &[Job], peer: Option<&dyn Peer>, mut listener: impl FnMut(&Job, Result<Row, String>)) {
    let (mut rest, room) = (jobs, group_elements());
    while !rest.is_empty() {
        let mut elements = 0usize;
        let fits = |job: &&Job| {
            elements =
                elements.saturating_add(job.problem_elements().unwrap_or(0).saturating_mul(job.pool().unwrap_or(0)));
            elements <= room
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().take(GROUP_JOBS).take_while(fits).count().max(1));

        let prepare = |job: &Job| {
            let embedding = embed(gpu, job)?;
            precompile(gpu, &embedding, job.setup.hints()?);
            Ok(embedding)
        };
        let embeddings: Vec<Result<Embedding, String>> = group.par_iter().with_max_len(1).map(prepare).collect();
        let time = |(job, embedding): (&Job, Result<Embedding, String>)| {
            let embedding = embedding?;
            let (row, written) = time(gpu, job, &embedding, peer)?;
            Ok((row, written, embedding))
        };
        let timed: Vec<Result<_, String>> = group.iter().zip(embeddings).map(time).collect();
        let judge = |timed: Result<(Row, Written, Embedding), String>| {
            let (row, written, embedding) = timed?;
            Ok(Row { error_ratio: Some(written.judge(&embedding)?), ..row })
        };
        let rows: Vec<_> = timed.into_par_iter().with_max_len(1).map(judge).collect();
        group.iter().zip(rows).for_each(|(job, row)| listener(job, row));
    }
}

fn time(gpu: &Gpu, job: &Job, embedding: &Embedding, peer: Option<&dyn Peer>) -> Result<(Row, Written), String> {
    let (batch, hints) = (job.batch()?, job.setup.hints()?);
    let plain = job.setup.get("device").map(|_| gpu.without_matrix_units());
    let gpu = plain.as_ref().unwrap_or(gpu);
    let on_device = || {
        let workload = Workload::new(gpu, embedding, batch)?;
        glass::Result::Ok((workload.time(hints)?, workload.written()?))
    };
    let (timing, written) = on_device().map_err(|error| error.to_string())?;
    let mut row = Row::new(job, embedding, timing)?;
    if let Some((name, timing)) = peer.map(|peer| peer.time(&embedding.trial, batch)).transpose()?.flatten() {
        (row.peer, row.peer_us, row.peer_spread) = (Some(name), Some(timing.median), Some(timing.spread));
    }
    Ok((row, written))
}

/// The rate in GB/s, reads and writes together, at which the device copies a buffer far larger than its caches.
pub fn copy_bandwidth(gpu: &Gpu, quick: bool) -> Result<f64, String> {
    let bytes = gpu.device().limits().max_buffer_size.min(if quick { 1 << 25 } else { 1 << 30 }) / 2;
    let op = glass::registry::find("copy").ok_or("there is no copy op")?;
    let job = Job { op, dtype: DType::F32, setup: Setup::default().with("n", 1024).with("batch", bytes / 4096) };
    Ok(time(gpu, &job, &embed(gpu, &job)?, None)?.0.gbps)
}
