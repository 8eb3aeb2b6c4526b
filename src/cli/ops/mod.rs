//! `glass ops`.

mod entry;
mod markdown;

use super::exit::{Exit, Outcome};
use super::terminal::table;
use clap::Args;
use entry::Entry;
use glass::{dynamic::resolve_op, registry};
use std::io::{self, Write};

const EXAMPLES: &str = "\
Examples:
  glass ops          List every op
  glass ops posv     Show its parameters in order, its outputs and how it is validated
  glass ops --json   Print the whole registry";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Ops {
    /// Describe only this op
    op: Option<String>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    /// Print the reference page
    #[arg(long, conflicts_with_all = ["op", "json"])]
    markdown: bool,
}

impl Ops {
    pub fn run(self) -> Outcome {
        let entries: Vec<Entry> = match &self.op {
            Some(name) => vec![Entry::new(resolve_op(name)?.0)],
            None => registry::all().map(Entry::new).collect(),
        };
        let text = match self.op {
            _ if self.json => serde_json::to_string_pretty(&entries).map_err(io::Error::from)?,
            _ if self.markdown => markdown::page(&entries),
            Some(_) => describe(&entries[0]),
            None => list(&entries),
        };
        writeln!(io::stdout(), "{text}")?;
        Ok(Exit::Success)
    }
}

fn list(entries: &[Entry]) -> String {
    let row = |op: &Entry| vec![op.name.into(), op.family_title(), op.classes.join(" "), op.summary.into()];
    table(&["Op", "Family", "Classes", "Computes"], entries.iter().map(row))
}

fn describe(entry: &Entry) -> String {
    let facts: Vec<_> = entry.facts().map(|(label, text)| format!("{label:<10} {text}")).collect();
    let parameters = table(&Entry::PARAMETER_COLUMNS, entry.parameter_rows());
    [entry.usage(), entry.description.trim().into(), parameters, facts.join("\n")].join("\n\n")
}
