//! Runs one mutant against the cases that reach it. The next is always the one that is least like those before, for its cost.

use super::sites::{Change, Site};
use super::{Fate, Mutator};
use crate::suite::devices::STAGGERED;
use crate::suite::survey::{Survey, Surveyed};
use crate::suite::{Devices, Miss, Runner};
use std::collections::HashMap;

/// So many mutants are taken to share the cost of a pipeline that they leave alone.
const SHARERS: usize = 3;
/// Staggered cases are the ones to show a dropped barrier, and for any other change they add little.
const RACE_WEIGHT: f32 = 5.0;

/// Effort is estimated, so that no verdict depends on a clock. Its unit is about a millisecond with NVIDIA's driver.
pub fn effort_to_compile(inlined_length: usize) -> usize {
    8 + inlined_length / 300
}

fn effort_to_run(case: &Surveyed) -> usize {
    3 + case.elements / 5000
}

/// For each case, a number for each of its traits: the parts of its id, its kernels' files, and its rough size.
pub fn traits(survey: &Survey) -> Vec<Vec<usize>> {
    let mut numbers = HashMap::new();
    let traits_of = |case: &Surveyed| {
        let files = case.kernels.iter().map(|&kernel| survey.kernels[kernel].shader.as_str());
        let size = format!("size {}", case.elements.max(1).ilog2());
        let number = |name: &str| {
            let next = numbers.len();
            *numbers.entry(name.to_string()).or_insert(next)
        };
        let mut names = Vec::from_iter(case.case.id.split(['/', ',']).chain(files).chain([size.as_str()]));
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(number).collect()
    };
    survey.cases.iter().map(traits_of).collect()
}

pub struct Hunt<'a> {
    pub index: usize,
    site: &'a Site,
    mutator: &'a Mutator<'a>,
    devices: Devices,
    /// For each of the survey's kernels, the effort that it still needs.
    uncompiled: Vec<usize>,
    /// For each trait, how many of the cases so far had it.
    seen: Vec<f32>,
    /// The cases that have not run, by their places in the survey, with their weights.
    waiting: Vec<(usize, f32)>,
    effort: usize,
    passed: usize,
    cases: usize,
}

impl<'a> Hunt<'a> {
    pub fn new(mutator: &'a Mutator<'a>, index: usize) -> Self {
        let site = &mutator.sites[index];
        let reaches = Vec::from_iter(mutator.traces.iter().map(|trace| trace.0.binary_search(&index).is_ok()));
        let efforts = mutator.traces.iter().map(|trace| effort_to_compile(trace.1)).zip(&reaches);
        let uncompiled = efforts.map(|(effort, &is_own)| if is_own { effort } else { effort / SHARERS }).collect();
        let weighed = |(at, case): (usize, &Surveyed)| {
            let weight = match (case.case.id.contains(STAGGERED), site.change) {
                (true, Change::Barrier) => RACE_WEIGHT,
                (true, _) => RACE_WEIGHT.recip(),
                _ => 1.0,
            };
            case.kernels.iter().any(|&kernel| reaches[kernel]).then_some((at, weight))
        };
        let waiting = Vec::from_iter(mutator.survey.cases.iter().enumerate().filter_map(weighed));
        let seen = vec![0.0; mutator.traits.iter().flatten().max().map_or(0, |last| last + 1)];
        let (devices, cases) = (mutator.devices_with(site, reaches), waiting.len());
        Self { index, site, mutator, devices, uncompiled, seen, waiting, effort: 0, passed: 0, cases }
    }

    /// Goes on until a case fails, none is left, or the effort in all has reached `budget`.
    pub fn pursue(&mut self, budget: usize) -> Fate {
        while self.effort < budget {
            let Some(Surveyed { case, .. }) = self.next() else { break };
            let with = |devices| Runner { devices, ..self.mutator.runner };
            match with(&self.devices).verdict(case, &format!("{} with the mutant {}", case.id, self.site.name())) {
                Ok(_) => self.passed += 1,
                Err(Miss::Rejected(_)) => return Fate::Discarded,
                // A case that fails anyway has caught nothing.
                Err(Miss::Failed(_)) if with(&self.mutator.unmutated).verdict(case, &case.id).is_ok() => {
                    return Fate::Caught { by: case.id.clone(), after: self.passed };
                }
                Err(_) => {}
            }
        }
        if self.passed == 0 && self.cases > 0 {
            Fate::Discarded
        } else {
            Fate::Survived { cases: self.passed, of: self.cases }
        }
    }

    fn cost(&self, case: &Surveyed) -> usize {
        effort_to_run(case) + case.kernels.iter().map(|&kernel| self.uncompiled[kernel]).sum::<usize>()
    }

    fn next(&mut self) -> Option<&'a Surveyed<'a>> {
        let Mutator { survey, traits, .. } = self.mutator;
        let worth = |&(at, weight): &(usize, f32)| {
            let novelty: f32 = traits[at].iter().map(|&known| (1.0 + self.seen[known]).recip()).sum();
            // The cheapest cases show the least, so cost counts only by its root.
            weight * novelty / (self.cost(&survey.cases[at]) as f32).sqrt()
        };
        let best = self.waiting.iter().map(worth).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (at, _) = self.waiting.swap_remove(best.0);
        let case = &survey.cases[at];
        self.effort += self.cost(case);
        case.kernels.iter().for_each(|&kernel| self.uncompiled[kernel] = 0);
        traits[at].iter().for_each(|&known| self.seen[known] += 1.0);
        Some(case)
    }
}
