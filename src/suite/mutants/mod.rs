//! Mutation tests: changes a shader in memory, and sees whether a case notices.

mod equivalent;
mod fuel;
mod hunt;
mod reach;
mod sites;

use super::runner::on_all_cores;
use super::survey::{Survey, key, shader_files};
use super::{Case, Devices, Runner, devices::STAGGERED, stagger};
use equivalent::Equivalent;
use glass::shaders::{render, templates};
use hunt::Hunt;
use minijinja::Value;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};
use sites::{Change, Site};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The effort that a mutant has had by the end of each round. All have one round before any has the next, and only
/// named ones have the last.
const BUDGETS: [usize; 5] = [300, 1_500, 5_000, 15_000, usize::MAX];
/// A drawn mutant that is listed as equivalent is hunted too, in case its reason is wrong.
const ROUNDS_IF_LISTED: usize = 2;
/// Drawn mutants are spared the cases with more elements than this.
const MOST_ELEMENTS: usize = 1 << 21;

pub enum Wanted<'a> {
    /// So many, not counting those that are discarded, or as many as there are. With `anywhere`, the draw takes in the
    /// sites that no case reaches.
    Drawn { count: usize, anywhere: bool },
    /// Each is a mutant, or all under `FILE` or `FILE:LINE`, or all of one change. Every case that reaches one is run.
    Named(&'a [String]),
}

#[derive(Debug, Serialize)]
#[serde(tag = "fate", rename_all = "lowercase")]
pub enum Fate {
    Caught {
        by: String,
        /// The cases that passed first.
        #[serde(rename = "cases")]
        after: usize,
    },
    /// It has come through a round, and another fate will follow.
    Undecided {
        cases: usize,
    },
    Survived {
        cases: usize,
        of: usize,
    },
    Equivalent {
        reason: String,
    },
    /// It is listed as equivalent, but a case caught it.
    Refuted {
        by: String,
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
    wanted: &'a Wanted<'a>,
    sites: Arc<[Site]>,
    survey: Survey<'a>,
    /// For each of the survey's kernels, the sites that it reaches and the length of its text.
    traces: Vec<(Vec<usize>, usize)>,
    /// For each of the survey's cases, what sets it apart.
    traits: Vec<Vec<usize>>,
    /// Has the mutants' bound on loops, and no other change.
    unmutated: Devices,
    equivalents: Vec<Equivalent>,
}

fn all_sites() -> Vec<Site> {
    shader_files().into_iter().flat_map(|(file, text)| sites::sites(file, text)).collect()
}

/// Devices on which the kernels that `is_changed` picks have bounded loops, and the mutant at `site`.
fn changed(
    devices: &Devices,
    site: Option<&Site>,
    is_changed: impl Fn(&Value) -> bool + Send + Sync + 'static,
) -> Devices {
    let edit = site.map(|site| (site.file, site.mutated()));
    let edited =
        move |file: &str, text: &str| edit.as_ref().filter(|edit| edit.0 == file).map_or(text, |edit| &edit.1).into();
    let shared = Arc::new((templates(edited), is_changed));
    devices.map(|name, gpu| {
        let (shared, staggering) =
            (shared.clone(), name.is_some_and(|name| name.ends_with(STAGGERED)).then(|| gpu.info().clone()));
        gpu.rendering_with(Box::new(move |shader, variables| {
            let (templates, is_changed) = &*shared;
            if !is_changed(&variables) {
                return Ok(None);
            }
            let wgsl = fuel::bounded(&render(templates, shader, variables)?);
            Ok(staggering.as_ref().and_then(|adapter| stagger::staggered(&wgsl, adapter)).or(Some(wgsl)))
        }))
    })
}

impl<'a> Mutator<'a> {
    pub fn new(runner: Runner<'a>, cases: &'a [Case], wanted: &'a Wanted) -> Self {
        let most_elements = if let Wanted::Drawn { .. } = wanted { MOST_ELEMENTS } else { usize::MAX };
        let (sites, survey): (Arc<[Site]>, _) = (all_sites().into(), Survey::of(cases, runner.devices, most_elements));
        let tracer = reach::Tracer::new(sites.clone());
        // The cases of a kernel that does not render fail anyway, so it reaches nothing.
        let traces = survey.kernels.par_iter().map(|kernel| tracer.trace(kernel).unwrap_or_default()).collect();
        let unmutated = changed(runner.devices, None, |_| true);
        let traits = hunt::traits(&survey);
        Self { runner, wanted, sites, survey, traces, traits, unmutated, equivalents: Equivalent::all() }
    }

    /// Tells `listener` of each fate as it comes.
    pub fn judge(&'a self, listener: impl Fn(Mutant) + Sync) {
        let (order, count, budgets) = match *self.wanted {
            Wanted::Drawn { count, anywhere } => (self.shuffled(anywhere), count, &BUDGETS[..BUDGETS.len() - 1]),
            Wanted::Named(names) => (self.named(names), usize::MAX, &BUDGETS[..]),
        };
        let undecided = Mutex::new(Vec::new());
        let pursue = |mut hunt: Hunt<'a>, round: usize| {
            let site = &self.sites[hunt.index];
            let listed = self.equivalents.iter().find(|entry| entry.is(site));
            let is_named = matches!(self.wanted, Wanted::Named(_));
            let rounds = if listed.is_some() && !is_named { ROUNDS_IF_LISTED } else { budgets.len() };
            let fate = match (hunt.pursue(budgets[round]), listed) {
                (Fate::Caught { by, .. }, Some(_)) => Fate::Refuted { by },
                (Fate::Survived { cases, of }, _) if cases < of && round + 1 < rounds => {
                    undecided.lock().push(hunt);
                    Fate::Undecided { cases }
                }
                (Fate::Survived { .. }, Some(entry)) => Fate::Equivalent { reason: entry.reason.clone() },
                (fate, _) => fate,
            };
            let ([before, after], counts) = (site.lines(), !matches!(fate, Fate::Discarded));
            listener(Mutant { name: site.name(), before, after, fate });
            counts
        };
        let queue = Mutex::new(order.iter());
        on_all_cores(count.min(order.len()), |_| {
            std::iter::from_fn(|| queue.lock().next()).any(|&index| pursue(Hunt::new(self, index), 0));
        });
        for round in 1..budgets.len() {
            let hunts = std::mem::take(&mut *undecided.lock());
            let (count, hunts) = (hunts.len(), Mutex::new(hunts));
            on_all_cores(count, |_| {
                let hunt = hunts.lock().pop();
                hunt.map(|hunt| pursue(hunt, round));
            });
        }
    }

    /// `reaches` tells which of the survey's kernels hold the site. Cases may run others too, and any of those might.
    fn devices_with(&self, site: &Site, reaches: Vec<bool>) -> Devices {
        let indices = self.survey.indices.clone();
        changed(self.runner.devices, Some(site), move |variables| {
            indices.get(&key(variables)).is_none_or(|&at| reaches[at])
        })
    }

    fn reached(&self) -> Vec<usize> {
        let reached: HashSet<_> = self.traces.iter().flat_map(|trace| &trace.0).collect();
        (0..self.sites.len()).filter(|index| reached.contains(index)).collect()
    }

    fn named(&self, names: &[String]) -> Vec<usize> {
        let is_named = |&index: &usize| {
            let own = self.sites[index].name() + ":";
            let is_under = |name: &str| own.starts_with(&format!("{}:", name.trim_start_matches("shaders/")));
            names.iter().any(|name| is_under(name) || own.ends_with(&format!(":{name}:")))
        };
        self.reached().into_iter().filter(is_named).collect()
    }

    /// The sites in an order that follows from the seed, and in which the files take turns.
    fn shuffled(&self, anywhere: bool) -> Vec<usize> {
        // A software adapter hides many races.
        let sees_races = self.runner.devices.usual.info().device_type != glass::wgpu::DeviceType::Cpu;
        let is_barrier = |index: usize| self.sites[index].change == Change::Barrier;
        let mut order = if anywhere { Vec::from_iter(0..self.sites.len()) } else { self.reached() };
        order.retain(|&index| sees_races || !is_barrier(index));
        // A site's lot follows from its own line, so that edits elsewhere leave the draw much as it was.
        let mut twins = HashMap::new();
        let lots = Vec::from_iter(self.sites.iter().map(|site| {
            let text = format!("{} {} {:?}", self.runner.seed, site.file, site.lines());
            let twin = *twins.entry(text.clone()).and_modify(|count| *count += 1).or_insert(0);
            <[u8; 32]>::from(Sha256::digest(format!("{text} {twin}")))
        }));
        order.sort_by_key(|&index| lots[index]);
        // Barriers are so few that a draw would miss most, so they take turns beside their file.
        in_turns(order, |&index| (self.sites[index].file, is_barrier(index)))
    }
}

/// Keeps the order within each group, and lets the groups take turns.
fn in_turns<K: Eq + std::hash::Hash>(items: Vec<usize>, group: impl Fn(&usize) -> K) -> Vec<usize> {
    let mut counts = HashMap::new();
    let turn = |item| (*counts.entry(group(&item)).and_modify(|count| *count += 1).or_insert(0), item);
    let mut numbered = Vec::from_iter(items.into_iter().map(turn));
    numbered.sort_by_key(|entry| entry.0);
    numbered.into_iter().map(|entry| entry.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Profile;
    use crate::validate::Library;

    /// In milliseconds of one core. Sixteen of them then end the suite within three minutes.
    const MOST_EFFORT_TO_COMPILE: usize = 2_000_000;

    #[test]
    fn on_an_nvidia_card_the_full_suite_races_every_barrier_and_compiles_in_time() {
        let mut cases = crate::suite::built_in(&Library::load(None).unwrap()).unwrap();
        cases.retain(|case| case.profile <= Profile::Full);
        let devices = Devices::open(glass::adapter::find(None).unwrap(), false).unwrap().posing_as_nvidia();
        let (sites, survey): (Arc<[Site]>, _) = (all_sites().into(), Survey::of(&cases, &devices, usize::MAX));
        let tracer = reach::Tracer::new(sites.clone());
        let traces: Vec<_> = survey.kernels.par_iter().map(|kernel| tracer.trace(kernel).unwrap()).collect();

        let staggered = survey.cases.iter().filter(|case| case.case.id.contains(STAGGERED));
        let raced: HashSet<_> = staggered.flat_map(|case| &case.kernels).flat_map(|&at| &traces[at].0).collect();
        let reached = traces.iter().flat_map(|trace| &trace.0);
        let unraced = reached.filter(|&at| sites[*at].change == Change::Barrier && !raced.contains(at));
        let unraced: HashSet<String> = unraced.map(|&at| sites[at].name()).collect();
        assert_eq!(unraced, HashSet::new(), "these need a row in structural.rs");

        let effort: usize = traces.iter().map(|trace| hunt::effort_to_compile(trace.1)).sum();
        assert!(effort < MOST_EFFORT_TO_COMPILE, "{effort}");
    }
}
