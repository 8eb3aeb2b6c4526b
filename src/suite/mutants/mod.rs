//! Mutation tests: changes a shader in memory, and sees whether a case notices.

mod equivalent;
mod fuel;
mod reach;
mod sites;

use super::runner::on_all_cores;
use super::survey::{Survey, Surveyed, shader_files};
use super::{Case, Devices, Miss, Runner};
use equivalent::Equivalent;
use glass::shaders::{render, templates};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rayon::prelude::*;
use serde::Serialize;
use sites::{Change, Site};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// A drawn mutant survives once its cases have spent this. A case costs 1, and each pipeline that it compiles more.
const BUDGET: usize = 800;
const PIPELINE_COST: usize = 8;
/// Drawn mutants are spared the cases with more elements than this.
const MOST_ELEMENTS: usize = 1 << 21;
/// Oracles catch the most, so they get this many turns for one of each structural property.
const ORACLE_TURNS: usize = 4;

#[derive(Debug, Serialize)]
#[serde(tag = "fate", rename_all = "lowercase")]
pub enum Fate {
    Caught {
        by: String,
    },
    Survived {
        cases: usize,
        of: usize,
    },
    Equivalent {
        reason: String,
    },
    /// It does not compile, or no case can judge it.
    Discarded,
}

#[derive(Serialize)]
pub struct Mutant {
    #[serde(rename = "mutant")]
    pub name: String,
    pub before: String,
    pub after: String,
    #[serde(flatten)]
    pub fate: Fate,
}

pub struct Mutator<'a> {
    runner: Runner<'a>,
    sites: Arc<[Site]>,
    survey: Survey<'a>,
    /// For each of the survey's kernels, the sites that it reaches and the length of its text.
    traces: Vec<(Vec<usize>, usize)>,
    /// Has the mutants' bound on loops, and no other change.
    unmutated: Devices,
    equivalents: Vec<Equivalent>,
}

fn all_sites() -> Vec<Site> {
    shader_files().into_iter().flat_map(|(file, text)| sites::sites(file, text)).collect()
}

fn with_mutant(devices: &Devices, site: Option<&Site>) -> Devices {
    let edit = site.map(|site| (site.file, site.mutated()));
    let edited =
        move |file: &str, text: &str| edit.as_ref().filter(|edit| edit.0 == file).map_or(text, |edit| &edit.1).into();
    let templates = Arc::new(templates(edited));
    devices.map(|_, gpu| {
        let templates = templates.clone();
        gpu.rendering_with(Box::new(move |shader, variables| {
            Ok(fuel::bounded(&render(&templates, shader, variables)?))
        }))
    })
}

impl<'a> Mutator<'a> {
    pub fn new(runner: Runner<'a>, cases: &'a [Case]) -> glass::Result<Self> {
        let (sites, survey): (Arc<[Site]>, _) = (all_sites().into(), Survey::of(cases, runner.devices));
        let tracer = reach::Tracer::new(sites.clone());
        let traces = survey.kernels.par_iter().map(|kernel| tracer.trace(kernel)).collect::<Result<_, _>>()?;
        let unmutated = with_mutant(runner.devices, None);
        Ok(Self { runner, sites, survey, traces, unmutated, equivalents: Equivalent::all() })
    }

    /// Judges `count` mutants, not counting those that it discards, or as many as there are.
    pub fn sample(&self, count: usize, listener: impl Fn(Mutant) + Sync) {
        let queue = Mutex::new(self.shuffled().into_iter());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        on_all_cores(count.min(self.sites.len()), |_| {
            while let Some(index) = next() {
                let fate = match self.equivalents.iter().find(|entry| entry.is(&self.sites[index])) {
                    Some(entry) => Fate::Equivalent { reason: entry.reason.clone() },
                    None => self.judge(index, BUDGET, MOST_ELEMENTS),
                };
                let counts = !matches!(fate, Fate::Discarded);
                listener(self.mutant(index, fate));
                if counts {
                    break;
                }
            }
        });
    }

    /// Judges the mutant `name` by every case that reaches it, or each mutant under `FILE` or `FILE:LINE`.
    pub fn replay(&self, name: &str, listener: impl Fn(Mutant) + Sync) {
        let prefix = format!("{}:", name.trim_start_matches("shaders/"));
        let is_named = |index: &usize| (self.sites[*index].name() + ":").starts_with(&prefix);
        let named: Vec<usize> = self.reached().into_iter().filter(is_named).collect();
        let judge = |index| listener(self.mutant(index, self.judge(index, usize::MAX, usize::MAX)));
        on_all_cores(named.len(), |at| judge(named[at]));
    }

    fn mutant(&self, index: usize, fate: Fate) -> Mutant {
        let [before, after] = self.sites[index].lines();
        Mutant { name: self.sites[index].name(), before, after, fate }
    }

    fn reached(&self) -> Vec<usize> {
        let reached: HashSet<_> = self.traces.iter().flat_map(|trace| &trace.0).collect();
        // A software adapter hides most races.
        let sees_races = self.runner.devices.usual.info().device_type != glass::wgpu::DeviceType::Cpu;
        let can_judge =
            |index: &usize| reached.contains(index) && (sees_races || self.sites[*index].change != Change::Barrier);
        (0..self.sites.len()).filter(can_judge).collect()
    }

    /// The sites in an order that follows from the seed, and in which the files take turns.
    fn shuffled(&self) -> Vec<usize> {
        let mut order = self.reached();
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(self.runner.seed));
        in_turns(order, |&index| (self.sites[index].file, 1))
    }

    /// The cases that reach a site: cheapest first, while ops, kernels and kinds of test take turns.
    fn cases_for(&self, site: usize, most_elements: usize) -> Vec<&Surveyed<'a>> {
        let reaches: Vec<bool> = self.traces.iter().map(|trace| trace.0.binary_search(&site).is_ok()).collect();
        let is_fit =
            |case: &&Surveyed| case.elements <= most_elements && case.kernels.iter().any(|&kernel| reaches[kernel]);
        let mut cases: Vec<_> = self.survey.cases.iter().filter(is_fit).collect();
        let text = |case: &Surveyed| case.kernels.iter().map(|&kernel| self.traces[kernel].1).sum::<usize>();
        cases.sort_by_cached_key(|case| text(case) + case.elements / 4);
        let part = |case: &Surveyed<'a>, at| case.case.id.split('/').nth(at).unwrap_or_default();
        let shader = |case: &Surveyed| case.kernels.iter().map(|&kernel| self.survey.kernels[kernel].shader).max();
        let cases = in_turns(cases, |case| ((part(case, 0), part(case, 1), part(case, 2)), 1));
        let cases = in_turns(cases, |case| ((shader(case), part(case, 1), part(case, 2)), 1));
        // Few cases name a device or a plan, and they reach what the usual ones do not.
        let is_unusual = |case: &Surveyed| ["device=", "tier="].map(|key| case.case.id.contains(key));
        in_turns(cases, |case| {
            ((part(case, 2), is_unusual(case)), if part(case, 2) == "oracle" { ORACLE_TURNS } else { 1 })
        })
    }

    fn judge(&self, index: usize, budget: usize, most_elements: usize) -> Fate {
        let (site, cases) = (&self.sites[index], self.cases_for(index, most_elements));
        let devices = with_mutant(self.runner.devices, Some(site));
        let [mutated, unmutated] = [&devices, &self.unmutated].map(|devices| Runner { devices, ..self.runner });
        let (mut compiled, mut passed) = (HashSet::<usize>::new(), 0);
        for (spent, Surveyed { case, kernels, .. }) in cases.iter().enumerate() {
            if spent + PIPELINE_COST * compiled.len() >= budget {
                break;
            }
            compiled.extend(kernels);
            match mutated.verdict(case, &format!("{} with the mutant {}", case.id, site.name())) {
                Ok(_) => passed += 1,
                Err(Miss::Rejected(_)) => return Fate::Discarded,
                // A case that fails anyway has caught nothing.
                Err(Miss::Failed(_)) if unmutated.verdict(case, &case.id).is_ok() => {
                    return Fate::Caught { by: case.id.clone() };
                }
                Err(_) => {}
            }
        }
        if passed == 0 { Fate::Discarded } else { Fate::Survived { cases: passed, of: cases.len() } }
    }
}

/// Keeps the order within each group, and lets the groups take turns. `group` also gives the number of items in a turn.
fn in_turns<T, K: Eq + std::hash::Hash>(items: Vec<T>, group: impl Fn(&T) -> (K, usize)) -> Vec<T> {
    let mut counts = HashMap::new();
    let turn = |item: T| {
        let (key, per_turn) = group(&item);
        (*counts.entry(key).and_modify(|count| *count += 1).or_insert(0) / per_turn, item)
    };
    let mut numbered: Vec<(usize, T)> = items.into_iter().map(turn).collect();
    numbered.sort_by_key(|entry| entry.0);
    numbered.into_iter().map(|entry| entry.1).collect()
}
