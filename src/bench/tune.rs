//! Finds the fastest plan for each benchmark.

use super::runner::{embed, precompile};
use super::{Job, workload::Workload};
use crate::oracle::Embedding;
use glass::{Gpu, Hints, PlanEntry, Tier};
use rayon::prelude::*;

/// A plan must save this share of the time to replace a simpler one.
const WORTHWHILE: f64 = 0.03;
/// More rows than this on a lane outgrow its registers.
const MOST_ENTRIES_PER_LANE: usize = 200;

/// The plans to try next, given the best so far.
type Round = fn(Hints, usize) -> Vec<Hints>;

const ROUNDS: [Round; 2] = [teams_and_tiles, workgroups];

fn teams_and_tiles(_: Hints, n: usize) -> Vec<Hints> {
    let lanes = (0..=8)
        .map(|power| 1 << power)
        .filter(|&lanes| n.div_ceil(lanes) * n <= MOST_ENTRIES_PER_LANE && lanes < 2 * n);
    let teams = lanes.flat_map(|lanes| {
        let tiers =
            [(Tier::Thread, lanes == 1), (Tier::Subgroup, (2..=32).contains(&lanes)), (Tier::Workgroup, lanes >= 8)];
        tiers.into_iter().filter(|tier| tier.1).map(move |(tier, _)| Hints {
            tier: Some(tier),
            lanes: Some(lanes),
            ..Hints::default()
        })
    });
    let tiles = [(0, 4), (32, 4), (64, 4), (64, 8), (128, 8)].into_iter().filter(|_| n >= 24);
    teams.chain(tiles.map(|(tile, block)| Hints { tile: Some(tile), block: Some(block), ..Hints::default() })).collect()
}

fn workgroups(best: Hints, _: usize) -> Vec<Hints> {
    let sized = [32, 64, 128, 256].map(|threads| Hints { threads: Some(threads), ..best });
    sized.into_iter().flat_map(|hints| [false, true].map(|staged| Hints { staged: Some(staged), ..hints })).collect()
}

struct Search<'a> {
    job: &'a Job,
    embedding: Embedding,
    n: usize,
    usual_us: Option<f64>,
    best: Option<(Hints, f64)>,
}

/// Returns the best plan for each job, which may be the op's own. `gpu` must have no table of plans.
pub fn tune(gpu: &Gpu, jobs: &[Job], mut step_done: impl FnMut()) -> Result<Vec<PlanEntry>, String> {
    let start = |job| {
        let embedding = embed(gpu, job)?;
        let n = embedding.trial.sizes.get("n").or(embedding.trial.sizes.iter().map(|size| size.1).min()).unwrap_or(1);
        Ok(Search { job, embedding, n, usual_us: None, best: None })
    };
    let mut searches: Vec<Search> = jobs.par_iter().map(start).collect::<Result<_, String>>()?;
    for round in ROUNDS {
        let candidates = |search: &Search| {
            let best = search.best.map_or(Hints::default(), |best| best.0);
            [vec![best], round(best, search.n)].concat()
        };
        let all: Vec<_> = searches
            .iter()
            .flat_map(|search| candidates(search).into_iter().map(move |hints| (search, hints)))
            .collect();
        all.par_iter().with_max_len(1).for_each(|(search, hints)| precompile(gpu, &search.embedding, *hints));
        for search in &mut searches {
            let workload =
                Workload::new(gpu, &search.embedding, search.job.batch()?).map_err(|error| error.to_string())?;
            let mut tried = Vec::new();
            let mut best: Option<(Hints, f64)> = None;
            for hints in candidates(search) {
                // A kernel may ignore a hint, or not fit the device under it.
                let Ok(prepared) = workload.batch.call.prepare_with(gpu, hints) else { continue };
                if tried.iter().any(|earlier| prepared.has_kernels_of(earlier)) {
                    continue;
                }
                let us = workload.time(hints).map_err(|error| error.to_string())?.median;
                search.usual_us.get_or_insert(us);
                if best.is_none_or(|best| us < best.1 * (1.0 - WORTHWHILE)) {
                    best = Some((hints, us));
                }
                tried.push(prepared);
            }
            search.best = best;
            step_done();
        }
    }
    let entry = |Search { job, embedding, usual_us, best, .. }: Search| {
        let (plan, us) = best?;
        Some(PlanEntry {
            op: job.op.name.into(),
            dtype: job.dtype,
            sizes: embedding.trial.sizes.iter().map(|(name, size)| (name.into(), size)).collect(),
            batch: job.batch().ok()?,
            plan,
            speedup: (usual_us? / us * 100.0).round() / 100.0,
        })
    };
    Ok(searches.into_iter().filter_map(entry).collect())
}
