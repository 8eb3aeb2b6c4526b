//! Loads the policy and the signers, from the working tree or from a ref that a change cannot edit.

use super::{
    POLICY_PATH, SIGNERS_PATH,
    fault::{AtPath, Detail, Fault, Kind, Result},
    git,
    policy::Policy,
    signers::{self, Signer},
};
use crate::files::{MIB, decode_utf8, read_text};
use std::{collections::BTreeSet, path::Path};

pub struct Trust {
    pub policy: Policy,
    pub signers: Vec<Signer>,
}

impl Trust {
    pub fn from_tree(root: &Path) -> Result<Self> {
        let absent =
            format!("there is no {POLICY_PATH} here; run this from the project's root, or run `glass receipt init`");
        Self::load(&absent, |path| tree_text(root, path))
    }

    pub fn from_ref(root: &Path, reference: &str) -> Result<Self> {
        let commit = git::commit(root, reference).ok_or_else(|| {
            Kind::BreaksPolicy.fault(format!(
                "git cannot find the trust ref {reference} here; fetch it first, as in `git fetch --depth=1 origin main:refs/remotes/origin/main`"
            ))
        })?;
        let absent = format!(
            "the trust ref {reference} has no {POLICY_PATH}; merge the policy and {SIGNERS_PATH} there first, after a review and a verify without --trust-ref"
        );
        Self::load(&absent, |path| git::file_at(root, &commit, path).map(decode_utf8).transpose().at(path))
    }

    /// With no signers file, nobody is trusted.
    fn load(policy_absent: &str, read: impl Fn(&str) -> Result<Option<String>>) -> Result<Self> {
        let policy = Policy::parse(read(POLICY_PATH)?.ok_or_else(|| Kind::BreaksPolicy.fault(policy_absent))?)?;
        Ok(Self { policy, signers: signers::parse(&read(SIGNERS_PATH)?.unwrap_or_default())? })
    }

    /// What the working tree would change about this trust, once merged.
    pub fn proposed_changes(&self, root: &Path, reference: &str) -> Vec<Fault> {
        let proposed = match Self::from_tree(root) {
            Ok(proposed) => proposed,
            Err(fault) => return vec![fault],
        };
        let differences = [
            (Kind::BreaksPolicy, POLICY_PATH, policy_changes(&self.policy, &proposed.policy)),
            (Kind::Untrusted, SIGNERS_PATH, signer_changes(&self.signers, &proposed.signers)),
        ];
        let report = |(kind, path, details): (Kind, &str, Vec<Detail>)| {
            kind.fault(format!("{path} differs from the one at {reference}, which was used")).with_details(details)
        };
        differences.into_iter().filter(|(_, _, details)| !details.is_empty()).map(report).collect()
    }
}

fn tree_text(root: &Path, path: &str) -> Result<Option<String>> {
    let file = root.join(path);
    file.exists().then(|| read_text(&file, MIB)).transpose().at(path)
}

fn policy_changes(trusted: &Policy, proposed: &Policy) -> Vec<Detail> {
    let [old, new] = [trusted, proposed].map(|policy| toml::from_str::<toml::Table>(&policy.text).unwrap_or_default());
    let shown = |table: &toml::Table, key: &str| table.get(key).map_or("unset".to_owned(), ToString::to_string);
    let changed: BTreeSet<_> = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).collect();
    let describe = |key: &String| Detail::new(key, format!("{} becomes {}", shown(&old, key), shown(&new, key)));
    changed.into_iter().map(describe).collect()
}

fn signer_changes(trusted: &[Signer], proposed: &[Signer]) -> Vec<Detail> {
    let mut changes = Vec::new();
    for (these, those, note) in [(proposed, trusted, "added"), (trusted, proposed, "removed")] {
        let only_here = these.iter().filter(|signer| !those.contains(signer));
        changes
            .extend(only_here.map(|signer| Detail::new(format!("{} {}", signer.principals, signer.fingerprint), note)));
    }
    changes
}
