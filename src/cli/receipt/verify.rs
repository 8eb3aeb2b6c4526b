//! `glass receipt verify`.

use super::messages::{describe, headline, one_line, tell, warn};
use crate::{
    cli::exit::{Exit, Outcome},
    receipt::{self, Assessment, Report},
};
use clap::Args;
use serde_json::{Value, json};
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(Args)]
pub struct Verify {
    /// Print the outcome as one JSON object
    #[arg(long)]
    json: bool,
    /// Take the policy and the signers from this git ref, not from the working tree
    #[arg(long, value_name = "REF")]
    trust_ref: Option<String>,
    /// Write an SVG badge with the outcome
    #[arg(long, value_name = "FILE")]
    badge: Option<PathBuf>,
}

impl Verify {
    pub fn run(self, root: &Path) -> Outcome {
        let report = receipt::verify(root, self.trust_ref.as_deref());
        let exit = report.verdict().map_or(Exit::Success, Exit::from);
        let badge = self.badge.map_or(Ok(()), |path| receipt::write_badge(&path, &report));
        let printed = if self.json { writeln!(io::stdout(), "{}", as_json(&report, exit)) } else { print(&report) };
        // The verdict outranks trouble with the output: a closed pipe must not read as success.
        if exit != Exit::Success {
            badge.unwrap_or_else(|fault| tell(&format!("error: {}", describe(&fault))));
            return Ok(exit);
        }
        badge?;
        printed?;
        Ok(exit)
    }
}

fn print(report: &Report) -> io::Result<()> {
    warn(&report.warnings);
    let mut stdout = io::stdout().lock();
    for (receipt, record) in report.counted_records() {
        let signer = receipt.signer.as_deref().unwrap_or_default();
        writeln!(stdout, "{}", one_line(&format!("good: {}: {}, signed by {signer}", receipt.path, headline(record))))?;
    }
    for fault in &report.faults {
        writeln!(stdout, "{}: {}", fault.kind.label(), describe(fault))?;
    }
    writeln!(stdout, "{}", if report.faults.is_empty() { "verified" } else { "rejected" })
}

fn as_json(report: &Report, exit: Exit) -> Value {
    let summarise = |receipt: &Assessment| {
        let record = receipt.record.as_ref();
        json!({
            "path": receipt.path,
            "counted": report.counted.contains(&receipt.path),
            "signer": receipt.signer,
            "tree": receipt.tree,
            "adapter": record.map(|record| &record.adapter),
            "shard": record.map(|record| record.shard),
            "finished": record.map(|record| record.finished),
            "counts": record.map(|record| record.counts),
        })
    };
    json!({
        "verified": exit == Exit::Success,
        "status": report.verdict().map_or(json!("verified"), |kind| json!(kind)),
        "exit_code": exit as u8,
        "faults": report.faults,
        "warnings": report.warnings,
        "receipts": report.receipts.iter().map(summarise).collect::<Vec<_>>(),
    })
}
