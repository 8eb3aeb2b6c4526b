//! Experiments on kernels. No part of the product.

use super::runner::{embed, time};
use super::{Cuda, Job, Peer, jobs};
use crate::oracle::Setup;
use glass::Gpu;

pub static WAITED: std::sync::Mutex<f64> = std::sync::Mutex::new(0.0);

/// Each line is `OP,… DTYPE,… GRID [cuda] [sass]`. A grid with no batch is laid over the op's benchmarks.
pub fn lab(gpu: &Gpu, text: &str, list: bool) -> Result<(), String> {
    let mut all = Vec::new();
    for line in text.lines().filter_map(|line| line.split('#').next()).filter(|line| !line.trim().is_empty()) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let grid = words.iter().filter(|word| word.contains('=')).copied().collect::<Vec<_>>().join(" ");
        for name in words[0].split(',') {
            let op = glass::registry::find(name).ok_or(format!("no op {name}"))?;
            for dtype in glass::DType::REALS.into_iter().filter(|dtype| words[1].contains(&dtype.to_string())) {
                let found = if grid.contains("batch") {
                    Setup::grid(&grid).into_iter().map(|setup| Job { op, dtype, setup }).collect()
                } else {
                    jobs(&[name.into()], false, &grid)?
                };
                let found = found.into_iter().filter(|job: &Job| job.dtype == dtype);
                all.extend(found.map(|job| (job, words.contains(&"cuda"), words.contains(&"sass"))));
            }
        }
    }
    if list {
        for (job, ..) in &all {
            job.pool().and(job.setup.hints()).map_err(|error| format!("{}: {error}", job.id()))?;
        }
        println!("{} rows\n{}", all.len(), std::fs::read_to_string("/tmp/lab/README").unwrap_or_default());
        return Ok(());
    }
    let cuda = all.iter().any(|job| job.1).then(|| Cuda::open(&gpu.info().name).ok()).flatten();
    let (blind, all): (Vec<_>, Vec<_>) = all.into_iter().partition(|row| row.0.setup.get("inputs") == Some("blind"));
    super::blind::run(gpu, &blind, cuda.as_ref());
    // Large rows that differ only in their plan share their inputs.
    let mut groups: Vec<(String, Vec<&(Job, bool, bool)>)> = Vec::new();
    for row in &all {
        let plan = ["tier", "lanes", "threads", "staged", "tile", "block", "lab", "unchecked"];
        let key = Job { setup: row.0.setup.without(|key| plan.contains(&key)), ..row.0.clone() }.id();
        match groups.iter_mut().find(|group| group.0 == key && row.0.batch() == Ok(1)) {
            Some(group) => group.1.push(row),
            None => groups.push((key, vec![row])),
        }
    }
    let (send, ready) = std::sync::mpsc::sync_channel(3);
    std::thread::scope(|scope| {
        let next = std::sync::Arc::new(std::sync::Mutex::new(groups.iter()));
        for _ in 0..std::env::var("GLASS_LAB_THREADS").map_or(2, |threads| threads.parse().unwrap()) {
            let (send, next) = (send.clone(), next.clone());
            scope.spawn(move || {
                while let Some((_, rows)) = {
                    let group = next.lock().unwrap().next();
                    group
                } {
                    let embedding = embed(gpu, &rows[0].0).map(std::sync::Arc::new);
                    for (job, vs, sass) in rows {
                        let prepared = embedding.clone().and_then(|embedding| {
                            let (hints, start) = (job.setup.hints()?, std::time::Instant::now());
                            if embedding.trial.problems.len() > 1 {
                                drop(embedding.host.upload(gpu).and_then(|pool| pool.call.prepare_with(gpu, hints)));
                            } else if let Ok(outline) = crate::oracle::Embedding::outline(job.op, job.dtype, &job.setup)
                            {
                                drop(outline.upload(gpu).and_then(|pool| pool.call.prepare_with(gpu, hints)));
                            }
                            Ok((embedding, start.elapsed().as_secs_f64()))
                        });
                        drop(send.send((job, *vs, *sass, prepared)));
                    }
                }
            });
        }
        drop(send);
        for (job, vs, sass, prepared) in ready {
            glass::lab::USED.take();
            let start = std::time::Instant::now();
            let timed = prepared.and_then(|(embedding, compile)| {
                let timed = time(gpu, job, &embedding, cuda.as_ref().filter(|_| vs).map(|cuda| cuda as &dyn Peer));
                timed.map(|timed| (timed, embedding, compile))
            });
            let wall = start.elapsed().as_secs_f64() - std::mem::take(&mut *WAITED.lock().unwrap());
            let mut used = glass::lab::USED.take();
            used.retain(|id| !id.starts_with("copy-") && (sass || !id.starts_with("map-")));
            used.sort();
            used.dedup();
            let ((row, results), embedding, compile) = match timed {
                Ok(timed) => timed,
                Err(error) => {
                    println!("{} FAILED {}", job.id(), error.replace('\n', " "));
                    continue;
                }
            };
            let peer = row.peer_us.map(|us| format!(" peer={us:.1}us x{:.2}", us / row.us)).unwrap_or_default();
            let (us, gbps, gflops, spread) = (row.us, row.gbps, row.gflops, row.spread * 100.0);
            println!(
                "{} {us:.1}us ±{spread:.0}% {gbps:.0}GB/s {gflops:.0}GF{peer} compile={compile:.2}s wall={wall:.2}s {}[{}]",
                job.id(),
                if sass { "sass" } else { "" },
                used.join(" ")
            );
            scope.spawn(move || match results.judge(&embedding) {
                Err(error) => println!("{} WRONG {error}", job.id()),
                Ok(ratio) if job.setup.get("inputs").is_some() => println!("{} ratio {ratio:.2}", job.id()),
                Ok(_) => {}
            });
        }
    });
    Ok(())
}
