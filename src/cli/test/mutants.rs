//! `glass test --mutants` and `--mutant`.

use super::Session;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::terminal::{progress, tell};
use crate::suite::{Case, Fate, Mutant, Mutator, Wanted};
use parking_lot::Mutex;
use serde::Serialize;
use std::time::Instant;

/// The share of mutants that the cases must catch, in percent.
const LOWEST_SCORE: usize = 95;

#[derive(Clone, Copy, Default, Serialize)]
struct Tally {
    caught: usize,
    survived: usize,
    equivalent: usize,
    discarded: usize,
    refuted: usize,
}

/// `selection` holds the words that selected `cases`.
pub fn run(session: &Session, cases: &[Case], selection: &[String], wanted: Wanted) -> Outcome {
    tell(format_args!("Judging mutants by {} tests on {}", cases.len(), session.devices.usual.info().name));
    let bar = progress(if let Wanted::Drawn { count, .. } = wanted { count } else { 1 });
    let (start, tally) = (Instant::now(), Mutex::new(Tally::default()));
    let listener = |mutant: Mutant| {
        let Mutant { name, before, after, fate } = &mutant;
        let mut text = None;
        match fate {
            Fate::Caught { by, .. } => {
                tally.lock().caught += 1;
                text = matches!(wanted, Wanted::Named(_)).then(|| format!("caught {name} by {by}"));
            }
            Fate::Survived { cases, of } => {
                tally.lock().survived += 1;
                let words: Vec<&str> =
                    ["--mutant", name].into_iter().chain(selection.iter().map(String::as_str)).collect();
                let replay = session.command(&words);
                text = Some(format!(
                    "SURVIVED {name}, {cases} of {of} tests\n  - {before}\n  + {after}\n  replay: {replay}"
                ));
            }
            Fate::Equivalent { .. } => tally.lock().equivalent += 1,
            Fate::Refuted { by } => {
                tally.lock().refuted += 1;
                text = Some(format!("REFUTED {name} is listed as equivalent, but {by} caught it"));
            }
            Fate::Undecided { .. } => {}
            Fate::Discarded => tally.lock().discarded += 1,
        }
        let mut record = serde_json::json!(mutant);
        record["seconds"] = start.elapsed().as_secs_f32().into();
        bar.suspend(|| session.print(&record, text));
        bar.inc(u64::from(!matches!(fate, Fate::Discarded | Fate::Undecided { .. })));
    };
    let print_score = || {
        bar.finish_and_clear();
        let totals @ Tally { caught, survived, equivalent, discarded, .. } = *tally.lock();
        let percent = 100.0 * caught as f64 / (caught + survived).max(1) as f64;
        let rest = format!("Not counted: {equivalent} equivalent, {discarded} discarded");
        session.print(&totals, Some(format!("{caught} caught, {survived} survived: {percent:.1}%. {rest}")));
    };
    session.watched(&print_score, |runner| Mutator::new(runner, cases, &wanted).judge(listener));
    print_score();
    match *tally.lock() {
        Tally { refuted: 1.., .. } => Ok(Exit::Failed),
        Tally { caught: 0, survived: 0, .. } => {
            Err(Failure::new(Exit::NothingMatched, "the selected tests can judge no such mutant"))
        }
        Tally { caught, survived, .. } if 100 * caught < LOWEST_SCORE * (caught + survived) => Ok(Exit::Failed),
        _ => Ok(Exit::Success),
    }
}
