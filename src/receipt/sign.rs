//! Signing: check all that can be checked, run the tests, and write a receipt only if nothing moved meanwhile.

use super::{
    POLICY_PATH, RECEIPTS_PATH, SIGNERS_PATH,
    adapter::{self, Adapter, hardware_objection},
    changes::all_changes,
    command::TestCommand,
    envelope::{self, SIZE_LIMIT},
    evidence::{Counts, Results, SuiteEvidence},
    fault::{AtPath, Detail, Fault, Kind, Result},
    git,
    key::Key,
    scan::{Snapshot, scan},
    shard::Shard,
    sources::{self, hex},
    statement::{self, OWN_SUITE_COMMAND, Record, Runner},
    tree::{Mode, blob_id},
    trust::Trust,
};
use crate::files::{self, MIB};
use jiff::Timestamp;
use sha2::{Digest, Sha256};
use std::{
    env, fs,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

const BUILT_FROM: &str = env!("GLASS_SOURCE_DIGEST");
/// Longer than the tick of the kernel's file clock, so that an edit during the run gets a stamp of its own.
const FILE_CLOCK_TICK: Duration = Duration::from_millis(20);
/// The JSON that a receipt spends on a file, beside its path.
const BYTES_PER_FILE: usize = 77;

/// A run that is about to be signed.
pub struct Session {
    root: PathBuf,
    trust: Trust,
    key: Key,
    shard: Shard,
    out: Option<PathBuf>,
    before: Snapshot,
    binary_sha256: String,
    started: Timestamp,
}

pub struct Signed {
    pub path: PathBuf,
    pub record: Record,
    /// Why `verify` will not count this receipt under today's policy.
    pub warnings: Vec<Fault>,
}

impl Session {
    /// `root` is canonical.
    pub fn begin(root: &Path, key: Key, shard: Shard, out: Option<PathBuf>) -> Result<Self> {
        let trust = Trust::from_tree(root)?;
        let scope = &trust.policy.scope;
        if scope.covers_given(root, &key.path) {
            return Err(Kind::BadInput.at(&key.path, "the signing key is in scope; keep it outside the project"));
        }
        if let Some(out) = &out {
            if out.extension().is_none_or(|extension| extension != "json") || out.is_dir() {
                return Err(Kind::BadInput.at(out, "--out takes a file whose name ends in .json"));
            }
            if scope.covers_given(root, out) {
                return Err(Kind::BadInput.at(out, "a receipt in scope would make itself stale"));
            }
            files::create_folder_of(out).at(out)?;
        }
        let before = scan(root, scope)?;
        refuse_oversized(before.files.keys().map(|path| path.len() + BYTES_PER_FILE).sum::<usize>() / 3 * 4)?;
        let binary = env::current_exe().and_then(fs::read).at("the glass binary")?;
        let binary_sha256 = hex(&Sha256::digest(binary));
        thread::sleep(FILE_CLOCK_TICK);
        Ok(Self { root: root.to_owned(), trust, key, shard, out, before, binary_sha256, started: now() })
    }

    pub fn allows_software(&self) -> bool {
        !self.trust.policy.hardware
    }

    /// What the signer should know before waiting for the tests.
    pub fn warnings(&self) -> Vec<Fault> {
        let ignored = git::ignored(&self.root);
        let is_ignored =
            |path: &&String| Path::new(path).ancestors().any(|up| ignored.contains(&*up.to_string_lossy()));
        let ignored_files = self.before.files.keys().filter(is_ignored).map(|path| Detail::new(path, "ignored by git"));
        let links = self.before.files.iter().filter(|(_, entry)| entry.mode == Mode::Link).map(|(path, _)| path);
        let blind_links = links
            .filter(|path| !self.trust.policy.scope.covers_given(&self.root, path.as_ref()))
            .map(|path| Detail::new(path, "links out of scope"));
        let about_files = [
            Kind::Stale
                .fault("git ignores files in scope, so the receipt will be stale in a fresh checkout; exclude or commit them")
                .with_details(ignored_files.collect()),
            Kind::Stale.fault("the receipt will not cover what these links point to").with_details(blind_links.collect()),
        ];
        let mut warnings: Vec<_> = about_files.into_iter().filter(|warning| !warning.details.is_empty()).collect();
        if !self.trust.signers.iter().any(|signer| signer.fingerprint == self.key.fingerprint) {
            warnings.push(Kind::Untrusted.at(SIGNERS_PATH, "this key is not listed, so the receipt will be untrusted"));
        }
        if self.trust.policy.command.is_none() {
            warnings.push(Kind::BreaksPolicy.at(POLICY_PATH, "no `command` is pinned, so a filtered run verifies too"));
        }
        warnings
    }

    /// Call this before running glass's own suite.
    pub fn check_own_suite(&self) -> Result<()> {
        if !self.root.join("src/receipt/sources.rs").exists() {
            let usage = "glass receipt sign --junit REPORT -- COMMAND...";
            return Err(
                Kind::BadInput.fault(format!("this is not glass's source tree; name your tests with `{usage}`"))
            );
        }
        self.require_pinned(&OWN_SUITE_COMMAND.map(String::from))?;
        if sources::digest(&self.root).at(&self.root)? != BUILT_FROM {
            // Cargo misses an edit whose file time is old.
            let remedy = "run `touch build.rs` and build it again";
            return Err(
                Kind::Stale.fault(format!("this binary was built from other sources than this tree's; {remedy}"))
            );
        }
        Ok(())
    }

    pub fn sign_own_suite(self, evidence: SuiteEvidence) -> Result<Signed> {
        let SuiteEvidence { adapter, seed, profile, passed, failed, skipped, failed_ids, skips, ops } = evidence;
        self.require_hardware(Some(&adapter))?;
        let failures = failed_ids.iter().map(|id| Detail::new(id, "failed")).collect();
        let results = Results { counts: Counts { passed, failed, skipped }, failures, skips };
        let runner = Runner::OwnSuite { profile, seed: seed.to_string(), source_digest: BUILT_FROM.to_owned(), ops };
        self.finish(runner, Some(adapter), OWN_SUITE_COMMAND.map(String::from).to_vec(), results)
    }

    /// Runs another project's tests, and credits the adapter whose name holds `wanted`, or else the best one.
    pub fn sign_command(self, command: &TestCommand, present: Vec<Adapter>, wanted: Option<&str>) -> Result<Signed> {
        let words = command.recorded(&self.root);
        self.require_pinned(&words)?;
        if self.trust.policy.scope.covers_given(&self.root, &command.report) {
            let remedy = format!("write it elsewhere, or add it to `exclude` in {POLICY_PATH}");
            return Err(Kind::BadInput.at(&command.report, format!("the report is in scope; {remedy}")));
        }
        let adapter = adapter::choose(&present, wanted)?;
        self.require_hardware(adapter.as_ref())?;
        let results = command.run(&self.root, &self.key)?;
        self.finish(Runner::Command { adapters_present: present }, adapter, words, results)
    }

    fn require_pinned(&self, command: &[String]) -> Result<()> {
        self.trust.policy.check_command(command, self.shard).map_or(Ok(()), Err)
    }

    fn require_hardware(&self, adapter: Option<&Adapter>) -> Result<()> {
        match hardware_objection(adapter) {
            Some(objection) if !self.allows_software() => Err(Kind::NoHardware.fault(format!(
                "{objection}; sign on a machine with a GPU, or set `hardware = false` in {POLICY_PATH}"
            ))),
            _ => Ok(()),
        }
    }

    fn require_untouched_tree(&self) -> Result<()> {
        let after = scan(&self.root, &self.trust.policy.scope)?;
        let mut changes = all_changes(&self.root, &self.before.files, &after.files);
        if changes.is_empty() {
            let stamps = after.files.keys().zip(self.before.stamps.iter().zip(&after.stamps));
            let touched = stamps.filter(|(_, (before, after))| before != after);
            changes.extend(touched.map(|(path, _)| Detail::new(path, "touched, or changed and changed back")));
        }
        if changes.is_empty() {
            return Ok(());
        }
        let message = "files in scope changed during the run; sign again, and exclude any that every run writes";
        Err(Kind::Stale.fault(message).with_details(changes))
    }

    fn finish(
        self,
        runner: Runner,
        adapter: Option<Adapter>,
        command: Vec<String>,
        results: Results,
    ) -> Result<Signed> {
        results.require_success()?;
        self.require_untouched_tree()?;
        let policy = &self.trust.policy;
        let path = self.out.unwrap_or_else(|| default_path(adapter.as_ref(), self.shard));
        let record = Record {
            runner,
            adapter,
            command,
            shard: self.shard,
            started: self.started,
            finished: now(),
            counts: results.counts,
            skips: results.skips,
            glass_version: env!("CARGO_PKG_VERSION").to_owned(),
            binary_sha256: self.binary_sha256,
            commit: git::commit(&self.root, "HEAD"),
            scope: policy.scope.globs.clone(),
            files: self.before.files,
        };
        let payload = statement::encode(&self.before.tree, &hex(&blob_id(policy.text.as_bytes())), &record);
        let text = envelope::seal(&payload, &self.key);
        refuse_oversized(text.len())?;
        files::replace(&self.root.join(&path), &text).at(&path)?;

        // These still leave a receipt: mending the policy is enough, with no second run.
        let concerned = policy.requirements.iter().filter(|requirement| requirement.concerns(&record));
        let skips = concerned.filter_map(|requirement| requirement.check_skips(&[&record], self.shard == Shard::WHOLE));
        let warnings = policy.check(&record, record.finished).into_iter().chain(skips).collect();
        Ok(Signed { path, record, warnings })
    }
}

fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}

fn refuse_oversized(bytes: usize) -> Result<()> {
    if bytes as u64 > SIZE_LIMIT {
        return Err(
            Kind::BadInput.fault(format!("the receipt would exceed {} MiB; narrow the scope", SIZE_LIMIT / MIB))
        );
    }
    Ok(())
}

fn default_path(adapter: Option<&Adapter>, shard: Shard) -> PathBuf {
    let stem = adapter.map_or("no-adapter".to_owned(), Adapter::file_stem);
    let part = if shard == Shard::WHOLE { String::new() } else { format!(".{}-of-{}", shard.index(), shard.count()) };
    Path::new(RECEIPTS_PATH).join(format!("{stem}{part}.json"))
}
