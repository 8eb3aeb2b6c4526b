//! Faults and receipts as text, and faults as exit codes.

use crate::{
    cli::{
        exit::{Exit, Failure},
        terminal::printable,
    },
    receipt::{Fault, Kind, Record, Shard},
};
use std::io::{self, Write};

/// `verify --json` lists them all.
const DETAILS_SHOWN: usize = 40;

impl From<Kind> for Exit {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::BadInput => Self::BadInput,
            Kind::NoHardware => Self::NoDevice,
            Kind::TestsFailed => Self::Failed,
            Kind::NothingRan => Self::NothingMatched,
            Kind::Missing | Kind::Malformed => Self::Malformed,
            Kind::Untrusted => Self::Untrusted,
            Kind::BreaksPolicy => Self::BreaksPolicy,
            Kind::Stale => Self::Stale,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::new(fault.kind.into(), describe(&fault))
    }
}

/// Keeps a name from a receipt or a tree from starting a line of its own.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

pub fn describe(fault: &Fault) -> String {
    let receipt = fault.receipt.as_ref().map(|path| format!("{path}: ")).unwrap_or_default();
    let mut lines = vec![format!("{receipt}{}", fault.message)];
    lines
        .extend(fault.details.iter().take(DETAILS_SHOWN).map(|detail| format!("  - {}: {}", detail.name, detail.note)));
    if fault.details.len() > DETAILS_SHOWN {
        lines.push(format!("  and {} more", fault.details.len() - DETAILS_SHOWN));
    }
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}

/// Writes to standard error. Nobody listening there is no reason to stop.
pub fn tell(message: &str) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warnings: &[Fault]) {
    for warning in warnings {
        tell(&format!("warning: {}", describe(warning)));
    }
}

pub fn counts(record: &Record) -> String {
    let shard = if record.shard == Shard::WHOLE { String::new() } else { format!(" in shard {}", record.shard) };
    format!("{} passed, {} skipped{shard}", record.counts.passed, record.counts.skipped)
}

pub fn headline(record: &Record) -> String {
    format!("{}, {}", record.adapter.as_ref().map_or("no GPU", |adapter| &adapter.name), counts(record))
}
