//! What a project demands of its receipts. Stored policies must stay readable: add optional keys only.

use super::{
    POLICY_PATH,
    adapter::{hardware_objection, words},
    fault::{Detail, Fault, Kind, Result},
    scope::{Globs, Scope},
    shard::Shard,
    statement::{Record, Runner},
};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use std::collections::BTreeSet;

const CLOCK_TOLERANCE: SignedDuration = SignedDuration::from_mins(5);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    include: BTreeSet<String>,
    #[serde(default)]
    exclude: BTreeSet<String>,
    hardware: Option<bool>,
    max_age_days: Option<u32>,
    command: Option<StoredCommand>,
    skips: Option<BTreeSet<String>>,
    #[serde(default)]
    adapters: Vec<StoredAdapter>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command is a string or a list of strings")]
enum StoredCommand {
    Line(String),
    Words(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "an adapter is \"NAME\" or { name = \"NAME\", skips = [...] }")]
enum StoredAdapter {
    Name(String),
    Table { name: String, skips: Option<BTreeSet<String>> },
}

pub struct Policy {
    pub text: String,
    pub scope: Scope,
    pub hardware: bool,
    pub command: Option<Vec<String>>,
    /// Never empty.
    pub requirements: Vec<Requirement>,
    max_age_days: Option<u32>,
}

/// One whole run that must have been signed.
pub struct Requirement {
    /// Any adapter will do where there is no name.
    pub adapter: Option<String>,
    pub skips: Option<BTreeSet<String>>,
}

impl Requirement {
    pub fn concerns(&self, record: &Record) -> bool {
        self.adapter.as_ref().is_none_or(|name| record.adapter.as_ref().is_some_and(|used| used.answers_to(name)))
    }

    /// A pinned skip may lie in any shard, so only a `whole` run can be said to lack one.
    pub fn check_skips(&self, records: &[&Record], whole: bool) -> Option<Fault> {
        let pinned: BTreeSet<_> = self.skips.as_ref()?.iter().collect();
        let skipped: BTreeSet<_> = records.iter().flat_map(|record| record.skips.keys()).collect();
        let extra = skipped.difference(&pinned).map(|id| Detail::new(id, "skipped, but not in `skips`"));
        let absent =
            pinned.difference(&skipped).filter(|_| whole).map(|id| Detail::new(id, "in `skips`, but not skipped"));
        let details: Vec<_> = extra.chain(absent).collect();
        (!details.is_empty())
            .then(|| Kind::BreaksPolicy.fault("the skips differ from the policy's").with_details(details))
    }
}

impl Policy {
    pub fn parse(text: String) -> Result<Self> {
        let invalid = |why: &str| Kind::BadInput.at(POLICY_PATH, why);
        let stored: Stored = toml::from_str(&text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            invalid(&format!("line {}: {}", before.filter(|byte| *byte == b'\n').count() + 1, error.message()))
        })?;
        let command = match stored.command {
            Some(StoredCommand::Line(line)) => {
                Some(shlex::split(&line).ok_or_else(|| invalid("`command` has an unclosed quote"))?)
            }
            Some(StoredCommand::Words(words)) => Some(words),
            None => None,
        };
        let mut requirements = Vec::new();
        for adapter in stored.adapters {
            let (name, skips) = match adapter {
                StoredAdapter::Name(name) => (name, None),
                StoredAdapter::Table { name, skips } => (name, skips),
            };
            if words(&name).is_empty() {
                return Err(invalid("a name in `adapters` has no letter or digit"));
            }
            requirements.push(Requirement { adapter: Some(name), skips: skips.or_else(|| stored.skips.clone()) });
        }
        if requirements.is_empty() {
            requirements.push(Requirement { adapter: None, skips: stored.skips });
        }
        Ok(Self {
            scope: Scope::new(Globs { include: stored.include, exclude: stored.exclude })?,
            hardware: stored.hardware.unwrap_or(true),
            command,
            requirements,
            max_age_days: stored.max_age_days,
            text,
        })
    }

    pub fn check_command(&self, command: &[String], shard: Shard) -> Option<Fault> {
        let pinned: Vec<_> = self.command.as_ref()?.iter().map(|word| shard.expand(word)).collect();
        let details =
            vec![Detail::new(shell_line(command), "this run"), Detail::new(shell_line(&pinned), "the policy")];
        (pinned != command)
            .then(|| Kind::BreaksPolicy.fault("the command differs from the policy's").with_details(details))
    }

    /// Every rule that one receipt can break by itself.
    pub fn check(&self, record: &Record, now: Timestamp) -> Vec<Fault> {
        let mut broken = Vec::new();
        if let Some(objection) = hardware_objection(record.adapter.as_ref()).filter(|_| self.hardware) {
            broken.push(format!("the policy demands hardware, and {objection}"));
        }
        if let Runner::OwnSuite { profile, .. } = &record.runner
            && profile != "full"
        {
            broken.push(format!("it records the {profile} profile, not the full one"));
        }
        let age = now.duration_since(record.finished);
        if age < -CLOCK_TOLERANCE {
            broken.push(format!("it is dated {}, in the future; check the signing machine's clock", record.finished));
        }
        if let Some(days) = self.max_age_days.filter(|days| age > SignedDuration::from_hours(24 * i64::from(*days))) {
            broken.push(format!("it is too old: signed {}, and max_age_days is {days}", record.finished));
        }
        let faults = broken.into_iter().map(|message| Kind::BreaksPolicy.fault(message));
        faults.chain(self.check_scope(&record.scope)).chain(self.check_command(&record.command, record.shard)).collect()
    }

    fn check_scope(&self, signed: &Globs) -> Option<Fault> {
        let ours = &self.scope.globs;
        let mut details = Vec::new();
        for (key, policy, receipt) in
            [("include", &ours.include, &signed.include), ("exclude", &ours.exclude, &signed.exclude)]
        {
            details.extend(policy.symmetric_difference(receipt).map(|glob| {
                Detail::new(
                    glob,
                    format!("only in the {}'s `{key}`", if policy.contains(glob) { "policy" } else { "receipt" }),
                )
            }));
        }
        (!details.is_empty())
            .then(|| Kind::BreaksPolicy.fault("the scope differs from the policy's").with_details(details))
    }
}

/// The words as one would type them.
pub fn shell_line(words: &[String]) -> String {
    // shlex would also quote `=`, which hides the shape of ordinary flags.
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=./:,+@".contains(c));
    let quote = |word: &String| match shlex::try_quote(word) {
        Ok(quoted) if !is_plain(word) => quoted.into_owned(),
        _ => word.clone(),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
