//! `glass test --mutants` and `--mutant`.

use super::Session;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::terminal::{progress, tell};
use crate::suite::{Case, Fate, Mutant, Mutator};
use serde::Serialize;
use std::sync::{Mutex, PoisonError};

/// The share of mutants that the cases must catch, in percent.
const LOWEST_SCORE: usize = 95;

pub enum Wanted<'a> {
    Drawn(usize),
    Named(&'a str),
}

#[derive(Clone, Copy, Default, Serialize)]
struct Tally {
    caught: usize,
    survived: usize,
    equivalent: usize,
    discarded: usize,
}

/// `selection` holds the words that selected `cases`.
pub fn run(session: &Session, cases: &[Case], selection: &[String], wanted: Wanted) -> Outcome {
    tell(format_args!("Judging mutants by {} tests on {}", cases.len(), session.devices.usual.info().name));
    let bar = progress(if let Wanted::Drawn(count) = wanted { count } else { 1 });
    let tally = Mutex::new(Tally::default());
    let tally = || tally.lock().unwrap_or_else(PoisonError::into_inner);
    let listener = |mutant: Mutant| {
        let Mutant { name, before, after, fate } = &mutant;
        let mut text = None;
        match fate {
            Fate::Caught { by } => {
                tally().caught += 1;
                text = matches!(wanted, Wanted::Named(_)).then(|| format!("caught {name} by {by}"));
            }
            Fate::Survived { cases, of } => {
                tally().survived += 1;
                let words: Vec<&str> =
                    ["--mutant", name].into_iter().chain(selection.iter().map(String::as_str)).collect();
                let replay = session.command(&words);
                text = Some(format!(
                    "SURVIVED {name}, {cases} of {of} tests\n  - {before}\n  + {after}\n  replay: {replay}"
                ));
            }
            Fate::Equivalent { .. } => tally().equivalent += 1,
            Fate::Discarded => tally().discarded += 1,
        }
        bar.suspend(|| session.print(&mutant, text));
        bar.inc(u64::from(!matches!(fate, Fate::Discarded)));
    };
    let print_score = || {
        bar.finish_and_clear();
        let totals @ Tally { caught, survived, equivalent, discarded } = *tally();
        let percent = 100.0 * caught as f64 / (caught + survived).max(1) as f64;
        let rest = format!("Not counted: {equivalent} equivalent, {discarded} discarded");
        session.print(&totals, Some(format!("{caught} caught, {survived} survived: {percent:.1}%. {rest}")));
    };
    session.watched(&print_score, |runner| {
        Mutator::new(runner, cases).map(|mutator| match wanted {
            Wanted::Drawn(count) => mutator.sample(count, listener),
            Wanted::Named(name) => mutator.replay(name, listener),
        })
    })?;
    print_score();
    match *tally() {
        Tally { caught: 0, survived: 0, .. } => {
            Err(Failure::new(Exit::NothingMatched, "the selected tests can judge no such mutant"))
        }
        Tally { caught, survived, .. } if 100 * caught < LOWEST_SCORE * (caught + survived) => Ok(Exit::Failed),
        _ => Ok(Exit::Success),
    }
}
