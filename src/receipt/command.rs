//! Runs another project's tests and reads their report.

use super::{
    evidence::Results,
    fault::{AtPath, Kind, Result},
    junit,
    key::Key,
    shard::Shard,
    stamp::Stamp,
};
use crate::files::{MIB, read_text};
use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, SystemTime},
};

const REPORT_LIMIT: u64 = 256 * MIB;
const REASON_CHARACTERS: usize = 200;
/// File systems round their times, the coarsest to two seconds.
const FILE_TIME_SLACK: Duration = Duration::from_secs(2);

pub struct TestCommand {
    program: String,
    arguments: Vec<String>,
    pub(super) report: PathBuf,
}

impl TestCommand {
    pub fn new(program: &str, arguments: &[String], report: &str, shard: Shard) -> Self {
        Self {
            program: shard.expand(program),
            arguments: arguments.iter().map(|word| shard.expand(word)).collect(),
            report: shard.expand(report).into(),
        }
    }

    /// The command as a receipt holds it.
    pub(super) fn recorded(&self, root: &Path) -> Vec<String> {
        [&self.program].into_iter().chain(&self.arguments).map(|word| without_user_paths(word, root)).collect()
    }

    pub(super) fn run(&self, root: &Path, key: &Key) -> Result<Results> {
        let report = root.join(&self.report);
        let (earlier_report, started) = (Stamp::at(&report), SystemTime::now());
        let mut command = Command::new(&self.program);
        for name in key.secret_variables() {
            command.env_remove(name);
        }
        let status = command.args(&self.arguments).current_dir(root).status().at(&self.program)?;
        if !status.success() {
            return Err(Kind::TestsFailed.fault(format!("{} ended with {status}", self.program)));
        }
        let stamp = Stamp::at(&report).ok_or("the command did not write this report").at(&self.report)?;
        if Some(stamp) == earlier_report || stamp.modified.is_some_and(|time| time + FILE_TIME_SLACK < started) {
            return Err(Kind::BadInput.at(&self.report, "this report is older than the run"));
        }
        let xml = read_text(&report, REPORT_LIMIT).at(&self.report)?;
        let mut results = junit::parse(&xml).map_err(|why| format!("not a JUnit report: {why}")).at(&self.report)?;
        let publishable = |(id, reason): (String, String)| {
            (without_user_paths(&id, root), without_user_paths(&reason, root).chars().take(REASON_CHARACTERS).collect())
        };
        results.skips = results.skips.into_iter().map(publishable).collect();
        Ok(results)
    }
}

/// Receipts are public, so the project's folder becomes `.` and the home folder `~`.
pub fn without_user_paths(text: &str, root: &Path) -> String {
    let folders = [(Some(root.to_owned()), "."), (env::home_dir(), "~")];
    folders.into_iter().fold(text.to_owned(), |text, (folder, short)| {
        match folder.as_deref().filter(|folder| folder.parent().is_some()).and_then(Path::to_str) {
            Some(folder) => replace_folder(&text, folder.trim_end_matches('/'), short),
            None => text,
        }
    })
}

/// Leaves `tests/root` and `/rooted` alone when the folder is `/root`.
fn replace_folder(text: &str, folder: &str, short: &str) -> String {
    let continues_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(folder) {
        let end = start + folder.len();
        let is_nested = folder.matches('/').count() == 1 && text[..start].ends_with(continues_name);
        if !is_nested && !text[end..].starts_with(continues_name) {
            replaced.extend([&text[copied..start], short]);
            copied = end;
        }
    }
    replaced + &text[copied..]
}
