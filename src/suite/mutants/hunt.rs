//! Runs one mutant against the cases that reach it, in the order that is likeliest to catch it soon.

use super::sites::{Change, Site};
use super::{Fate, Mutator, in_turns};
use crate::suite::survey::Surveyed;
use crate::suite::{Devices, Miss, Runner};
use std::collections::VecDeque;

/// Oracles catch the most, so they get this many turns for one of each structural property.
const ORACLE_TURNS: usize = 4;

/// Effort is estimated, so that no verdict depends on a clock. Its unit is about a millisecond with NVIDIA's driver.
fn effort_to_compile(text_length: usize) -> usize {
    8 + text_length / 300
}

fn effort_to_run(case: &Surveyed) -> usize {
    3 + case.elements / 5000
}

pub struct Hunt<'a> {
    pub index: usize,
    site: &'a Site,
    mutator: &'a Mutator<'a>,
    devices: Devices,
    /// For each of the survey's kernels, the effort that it still needs. Those that the mutant leaves alone are shared.
    uncompiled: Vec<usize>,
    /// The cases that need another pipeline, and those that need none.
    waiting: VecDeque<&'a Surveyed<'a>>,
    ready: VecDeque<&'a Surveyed<'a>>,
    compiling: usize,
    running: usize,
    passed: usize,
    cases: usize,
}

impl<'a> Hunt<'a> {
    pub fn new(mutator: &'a Mutator<'a>, index: usize) -> Self {
        let effort = |(sites, length): &(Vec<usize>, usize)| {
            sites.binary_search(&index).map_or(0, |_| effort_to_compile(*length))
        };
        let (site, uncompiled) = (&mutator.sites[index], Vec::from_iter(mutator.traces.iter().map(effort)));
        let devices = mutator.devices_with(site, uncompiled.iter().map(|effort| *effort > 0).collect());
        let waiting = VecDeque::from(in_order(mutator, site, &uncompiled));
        let (cases, ready) = (waiting.len(), VecDeque::new());
        Self { index, site, mutator, devices, uncompiled, waiting, ready, compiling: 0, running: 0, passed: 0, cases }
    }

    /// Goes on until a case fails, none is left, or the effort in all has reached `budget`.
    pub fn pursue(&mut self, budget: usize) -> Fate {
        while self.compiling + self.running < budget {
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

    /// Other inputs for the pipelines at hand get as much effort as new pipelines do.
    fn next(&mut self) -> Option<&'a Surveyed<'a>> {
        let is_ready_due = !self.ready.is_empty() && (self.running < self.compiling || self.waiting.is_empty());
        let case = if is_ready_due { self.ready.pop_front()? } else { self.waiting.pop_front()? };
        self.running += effort_to_run(case);
        if !is_ready_due {
            self.compiling += case.kernels.iter().map(|&at| std::mem::take(&mut self.uncompiled[at])).sum::<usize>();
            self.waiting.retain(|&case| {
                let waits = case.kernels.iter().any(|&kernel| self.uncompiled[kernel] > 0);
                self.ready.extend((!waits).then_some(case));
                waits
            });
            self.ready = in_turns(self.ready.drain(..).collect(), |case| (variety(case), 1)).into();
        }
        Some(case)
    }
}

fn part<'a>(case: &Surveyed<'a>, at: usize) -> &'a str {
    case.case.id.split('/').nth(at).unwrap_or_default()
}

/// A case's kind of test, and what is special about its inputs or its device.
fn variety<'a>(case: &Surveyed<'a>) -> (&'a str, [Option<&'a str>; 3]) {
    let value = |key| part(case, 3).split(',').find(|pair| pair.starts_with(key));
    (part(case, 2), ["inputs=", "scale=", "device="].map(value))
}

/// The cases that reach a site: cheapest first, while ops, kernels, inputs and kinds of test take turns.
fn in_order<'a>(mutator: &'a Mutator<'a>, site: &Site, uncompiled: &[usize]) -> Vec<&'a Surveyed<'a>> {
    let compiling = |case: &Surveyed| case.kernels.iter().map(|&kernel| uncompiled[kernel]).sum::<usize>();
    let mut cases = Vec::from_iter(mutator.survey.cases.iter().filter(|case| compiling(case) > 0));
    cases.sort_by_cached_key(|case| compiling(case) + effort_to_run(case));
    let shader = |case: &Surveyed| case.kernels.iter().map(|&kernel| &mutator.survey.kernels[kernel].shader).max();
    // The smallest sizes are the cheapest and show the least, so each doubling of the size gets its turn.
    let cases =
        in_turns(cases, |case| ((part(case, 0), part(case, 1), variety(case), case.elements.max(1).ilog2()), 1));
    let cases = in_turns(cases, |case| ((part(case, 0), part(case, 1), variety(case)), 1));
    let cases = in_turns(cases, |case| ((shader(case), part(case, 1), variety(case)), 1));
    let turns = |kind| match (kind, site.change) {
        ("races", Change::Barrier) => usize::MAX,
        ("oracle", _) => ORACLE_TURNS,
        _ => 1,
    };
    // Few cases name a device or a plan, and they reach what the usual ones do not.
    let is_unusual = |case: &Surveyed| ["device=", "tier="].map(|key| case.case.id.contains(key));
    in_turns(cases, |case| ((part(case, 2), is_unusual(case)), turns(part(case, 2))))
}
