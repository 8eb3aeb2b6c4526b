//! The mutants that no test can catch, each with its reason.

use super::sites::Site;
use serde::Deserialize;

/// It stands for each mutant in `file` that turns a line's `from` into `to`, so it outlasts edits elsewhere.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equivalent {
    /// Without one, the reason holds in every file.
    file: Option<String>,
    from: String,
    to: String,
    /// A part of the next line, where lines that read the same differ in this.
    #[serde(default)]
    above: String,
    pub reason: String,
}

impl Equivalent {
    pub fn all() -> Vec<Self> {
        let lines = include_str!("../../../specs/equivalent-mutants.jsonl").lines();
        lines.map(|line| serde_json::from_str(line).expect("a test reads the file")).collect()
    }

    pub fn is(&self, site: &Site) -> bool {
        self.file.as_ref().is_none_or(|file| file == site.file) && site.next_line().contains(&self.above) && {
            let [before, after] = site.lines();
            let replaced = |at: usize| [&before[..at], &self.to, &before[at + self.from.len()..]].concat();
            before.match_indices(&self.from).any(|(at, _)| replaced(at).trim() == after)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_stated_reason_still_has_its_mutant() {
        let sites = super::super::all_sites();
        let stale = super::Equivalent::all().into_iter().filter(|entry| !sites.iter().any(|site| entry.is(site)));
        assert_eq!(Vec::from_iter(stale.map(|entry| format!("{:?}: {}", entry.file, entry.to))), [""; 0]);
    }
}
