//! The few questions that only git can answer. Hashing and plain verification never ask it.

use std::{
    collections::BTreeSet,
    path::Path,
    process::{Command, Stdio},
};

/// Git's output, or nothing where git is absent, this is no repository, or the query fails.
fn ask(root: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let output = Command::new("git").args(arguments).current_dir(root).stdin(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}

fn ask_line(root: &Path, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8_lossy(&ask(root, arguments)?).trim().to_owned())
}

fn ask_paths(root: &Path, arguments: &[&str]) -> BTreeSet<String> {
    let output = ask(root, arguments).unwrap_or_default();
    String::from_utf8_lossy(&output).split_terminator('\0').map(|path| path.trim_end_matches('/').to_owned()).collect()
}

pub fn commit(root: &Path, reference: &str) -> Option<String> {
    ask_line(root, &["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")])
}

pub fn file_at(root: &Path, commit: &str, path: &str) -> Option<Vec<u8>> {
    ask(root, &["cat-file", "blob", &format!("{commit}:./{path}")])
}

pub fn user_email(root: &Path) -> Option<String> {
    ask_line(root, &["config", "user.email"]).filter(|email| !email.is_empty())
}

pub fn tracked(root: &Path) -> BTreeSet<String> {
    ask_paths(root, &["ls-files", "-z"])
}

/// Untracked paths that git ignores. A folder stands for all that it holds.
pub fn ignored(root: &Path) -> BTreeSet<String> {
    ask_paths(root, &["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])
}
