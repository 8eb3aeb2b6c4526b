//! `glass receipt show`.

use super::messages::{counts, describe, one_line, tell};
use crate::{
    cli::exit::{Exit, Failure, Outcome},
    receipt::{self, Adapter, Assessment, OpResult, RECEIPTS_PATH, Record, Runner, Verifier, shell_line},
};
use clap::Args;
use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Lists are cut short, so that a receipt fits on a screen.
const ITEMS_SHOWN: usize = 5;

#[derive(Args)]
pub struct Show {
    /// The receipt [default: all in ci/receipts]
    file: Option<PathBuf>,
}

impl Show {
    pub fn run(self, root: &Path) -> Outcome {
        let paths = self.file.map_or_else(|| receipt::receipt_paths(root), |file| vec![file]);
        if paths.is_empty() {
            return Err(Failure::new(Exit::Malformed, format!("{RECEIPTS_PATH} has no receipt")));
        }
        let verifier = Verifier::new(root, None);
        let mut exit = Exit::Success;
        for path in &paths {
            let receipt =
                verifier.as_ref().map_or_else(|_| receipt::read_unchecked(path), |checker| checker.assess(path));
            let Some(record) = &receipt.record else {
                for fault in &receipt.faults {
                    tell(&format!("error: {}", describe(fault)));
                    exit = fault.kind.into();
                }
                continue;
            };
            let status = match &verifier {
                Ok(_) => status(&receipt),
                Err(fault) => format!("not checked: {}", fault.message),
            };
            let mut stdout = io::stdout().lock();
            writeln!(stdout, "{}", one_line(&receipt.path))?;
            for (label, text) in rows(&receipt, record, status) {
                writeln!(stdout, "  {label:<8} {}", one_line(&text))?;
            }
        }
        Ok(exit)
    }
}

fn status(receipt: &Assessment) -> String {
    let mut labels: Vec<_> = receipt.faults.iter().map(|fault| fault.kind.label()).collect();
    labels.dedup();
    if labels.is_empty() {
        return "trusted, and matches this tree".to_owned();
    }
    format!("{}; `glass receipt verify` says why", labels.join(", ").to_uppercase())
}

fn rows(receipt: &Assessment, record: &Record, status: String) -> Vec<(&'static str, String)> {
    let adapter = record.adapter.as_ref().map_or("none".to_owned(), describe_adapter);
    let mut rows = vec![("Status", status), ("Tests", counts(record)), ("Adapter", adapter)];
    match &record.runner {
        Runner::OwnSuite { profile, seed, ops, .. } => {
            rows.push(("Suite", format!("glass's own, {profile} profile, {} ops, seed {seed}", ops.len())));
            rows.extend(worst_ratios(ops).map(|ratios| ("Errors", format!("worst ratios: {ratios}"))));
        }
        Runner::Command { .. } => {
            rows.extend(
                record
                    .adapter
                    .as_ref()
                    .map(|_| ("", "was present; glass cannot see whether the command used it".into())),
            );
            rows.push(("Command", shell_line(&record.command)));
        }
    }
    let skips = record.skips.iter().take(ITEMS_SHOWN);
    rows.extend(
        skips.map(|(id, reason)| ("Skipped", if reason.is_empty() { id.clone() } else { format!("{id}: {reason}") })),
    );
    if record.skips.len() > ITEMS_SHOWN {
        rows.push(("", format!("and {} more", record.skips.len() - ITEMS_SHOWN)));
    }
    let commit = record.commit.as_ref().map(|commit| format!(", on top of commit {commit:.12}")).unwrap_or_default();
    let tree = receipt.tree.as_deref().unwrap_or_default();
    let duration = record.finished.duration_since(record.started);
    rows.extend([
        ("Signer", receipt.signer.clone().unwrap_or_else(|| "not verified".to_owned())),
        ("Signed", format!("{}, after a run of {duration:#}", record.finished.strftime("%Y-%m-%d %H:%M UTC"))),
        ("Source", format!("{} files, tree {tree:.12}{commit}", receipt.file_count)),
    ]);
    rows
}

fn describe_adapter(adapter: &Adapter) -> String {
    let Adapter { name, backend, driver, driver_info, .. } = adapter;
    format!("{name} ({backend}, {driver} {driver_info}){}", if adapter.is_software() { ", SOFTWARE" } else { "" })
}

fn worst_ratios(ops: &BTreeMap<String, OpResult>) -> Option<String> {
    let mut ratios: Vec<_> = ops.iter().filter_map(|(op, result)| Some((op, result.worst_ratio?))).collect();
    ratios.sort_by(|a, b| b.1.total_cmp(&a.1));
    let worst: Vec<_> = ratios.iter().take(ITEMS_SHOWN).map(|(op, ratio)| format!("{op} {ratio:.2}")).collect();
    (!worst.is_empty()).then(|| worst.join(", "))
}
