//! Judges one receipt at a time: its signature, the policy's rules and the tree.

use super::{
    RECEIPTS_PATH, SIGNERS_PATH,
    changes::{all_changes, edits},
    envelope::Envelope,
    fault::{Fault, Kind, Result},
    scan::{Snapshot, scan},
    signers::Signer,
    statement::{self, Record, Statement},
    tree::tree_id,
    trust::Trust,
};
use jiff::Timestamp;
use std::{
    fs, mem,
    path::{Path, PathBuf},
    sync::OnceLock,
};

pub struct Verifier {
    root: PathBuf,
    pub(super) trust: Trust,
    /// Taken when first needed, so that a missing or malformed receipt is reported at once.
    snapshot: OnceLock<Result<Snapshot>>,
}

pub struct Assessment {
    pub path: String,
    /// Absent if the receipt cannot be read. Its list of files is dropped, which bounds memory over many shards.
    pub record: Option<Record>,
    pub tree: Option<String>,
    pub file_count: usize,
    /// The allowed signer whose signature holds.
    pub signer: Option<String>,
    pub faults: Vec<Fault>,
}

/// The project's receipts, relative to its root.
pub fn receipt_paths(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root.join(RECEIPTS_PATH)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| Path::new(RECEIPTS_PATH).join(entry.file_name())).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    paths
}

/// Reads what a receipt claims, and checks none of it.
pub fn read_unchecked(path: &Path) -> Assessment {
    match Envelope::read(path).and_then(|envelope| statement::decode(envelope.statement_json()?)) {
        Ok(statement) => Assessment::new(path, Some(statement), None, Vec::new()),
        Err(fault) => Assessment::new(path, None, None, vec![fault]),
    }
}

impl Assessment {
    fn new(path: &Path, mut statement: Option<Statement>, signer: Option<&Signer>, mut faults: Vec<Fault>) -> Self {
        let path = path.display().to_string();
        for fault in &mut faults {
            fault.receipt = Some(path.clone());
        }
        let file_count = statement.as_mut().map_or(0, |statement| mem::take(&mut statement.record.files).len());
        let (tree, record) = statement.map(|statement| (statement.tree, statement.record)).unzip();
        let signer = signer.map(|signer| format!("{} ({})", signer.principals, signer.fingerprint));
        Self { path, record, tree, file_count, signer, faults }
    }
}

impl Verifier {
    /// `root` is canonical.
    pub fn new(root: &Path, trust_ref: Option<&str>) -> Result<Self> {
        let trust = trust_ref.map_or_else(|| Trust::from_tree(root), |reference| Trust::from_ref(root, reference))?;
        Ok(Self { root: root.to_owned(), trust, snapshot: OnceLock::new() })
    }

    pub fn assess(&self, path: &Path) -> Assessment {
        let envelope = match Envelope::read(&self.root.join(path)) {
            Ok(envelope) => envelope,
            Err(fault) => return Assessment::new(path, None, None, vec![fault]),
        };
        let statement = match envelope.statement_json().and_then(statement::decode) {
            Ok(statement) => statement,
            // A payload that was edited is untrusted, however little sense the edit makes.
            Err(fault) => {
                let fault = envelope.authenticate(&self.trust.signers).err().unwrap_or(fault);
                return Assessment::new(path, None, None, vec![fault]);
            }
        };
        let signer = self.valid_signer(&envelope, statement.record.finished);
        drop(envelope);

        let mut faults: Vec<_> = signer.clone().err().into_iter().collect();
        if signer.is_ok() && tree_id(&statement.record.files) != statement.tree {
            faults.push(Kind::Malformed.fault("its list of files does not give its tree id"));
        }
        let counts = statement.record.counts;
        if !statement.says_passed || counts.failed > 0 || counts.passed == 0 {
            faults.push(Kind::BreaksPolicy.fault("it does not record a passing run"));
        }
        faults.extend(self.trust.policy.check(&statement.record, Timestamp::now()));
        faults.extend(self.check_tree(&statement).err());
        Assessment::new(path, Some(statement), signer.ok(), faults)
    }

    fn valid_signer(&self, envelope: &Envelope, signed: Timestamp) -> Result<&Signer> {
        let valid = envelope.authenticate(&self.trust.signers)?.into_iter().find(|signer| signer.is_valid_at(signed));
        valid.ok_or_else(|| Kind::Untrusted.fault(format!("by {SIGNERS_PATH}, its key was not valid at {signed}")))
    }

    fn check_tree(&self, statement: &Statement) -> Result<()> {
        let scope = &self.trust.policy.scope;
        let snapshot = self.snapshot.get_or_init(|| scan(&self.root, scope)).as_ref().map_err(Fault::clone)?;
        if snapshot.tree == statement.tree {
            return Ok(());
        }
        // Under another scope, which is a fault already, files come and go without having changed.
        let same_scope = statement.record.scope == scope.globs;
        let compare = if same_scope { all_changes } else { edits };
        let changes = compare(&self.root, &statement.record.files, &snapshot.files);
        if changes.is_empty() && !same_scope {
            return Ok(());
        }
        let fault = Kind::Stale.fault("files changed since it was signed; run `glass receipt sign` on a GPU again");
        Err(fault.with_details(changes))
    }
}
