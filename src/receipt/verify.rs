//! Decides whether the receipts together cover the policy.

use super::{
    RECEIPTS_PATH,
    assess::{Assessment, Verifier, receipt_paths},
    fault::{Detail, Fault, Kind},
    policy::Requirement,
    statement::Record,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

#[derive(Default)]
pub struct Report {
    pub receipts: Vec<Assessment>,
    /// The paths of the receipts that cover the policy.
    pub counted: BTreeSet<String>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

impl Report {
    /// The fault that decides the outcome, or nothing if the receipts verify.
    pub fn verdict(&self) -> Option<Kind> {
        self.faults.iter().map(|fault| fault.kind).min()
    }

    pub fn counted_records(&self) -> impl Iterator<Item = (&Assessment, &Record)> {
        let counted = self.receipts.iter().filter(|receipt| self.counted.contains(&receipt.path));
        counted.filter_map(|receipt| Some((receipt, receipt.record.as_ref()?)))
    }
}

/// `root` is canonical.
pub fn verify(root: &Path, trust_ref: Option<&str>) -> Report {
    let verifier = match Verifier::new(root, trust_ref) {
        Ok(verifier) => verifier,
        Err(fault) => return Report { faults: vec![fault], ..Report::default() },
    };
    let receipts: Vec<_> = receipt_paths(root).iter().map(|path| verifier.assess(path)).collect();
    let (mut counted, mut blamed, mut gaps) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for requirement in &verifier.trust.policy.requirements {
        // An unreadable receipt may have been for any adapter.
        let candidates: Vec<_> = receipts
            .iter()
            .filter(|receipt| receipt.record.as_ref().is_none_or(|run| requirement.concerns(run)))
            .collect();
        match cover(requirement, &candidates) {
            Ok(paths) => counted.extend(paths),
            Err(faults) => {
                gaps.extend(faults);
                blamed.extend(candidates.iter().map(|receipt| &receipt.path));
            }
        }
    }

    let mut faults = Vec::new();
    let mut warnings = trust_ref.map(|reference| verifier.trust.proposed_changes(root, reference)).unwrap_or_default();
    for receipt in &receipts {
        let list = if blamed.contains(&receipt.path) { &mut faults } else { &mut warnings };
        list.extend(receipt.faults.iter().cloned());
    }
    faults.extend(gaps);
    Report { receipts, counted, faults, warnings }
}

/// The paths of good receipts that make up one whole run, or else what is wrong beyond the receipts' own faults.
fn cover(requirement: &Requirement, candidates: &[&Assessment]) -> Result<Vec<String>, Vec<Fault>> {
    if candidates.is_empty() {
        let adapter = requirement.adapter.as_ref().map(|name| format!(" for the adapter {name:?}")).unwrap_or_default();
        let message = format!("{RECEIPTS_PATH} has no receipt{adapter}; run `glass receipt sign` on a GPU");
        return Err(vec![Kind::Missing.fault(message)]);
    }
    let mut runs: BTreeMap<_, Run> = BTreeMap::new();
    for &receipt in candidates {
        let Some(record) = &receipt.record else { continue };
        let adapter = record.adapter.as_ref().map(|adapter| (&adapter.name, &adapter.backend));
        let shards = runs.entry((adapter, record.shard.count())).or_default();
        shards.entry(record.shard.index()).or_default().push((receipt, record));
    }
    let (mut good, mut faults) = (Vec::new(), Vec::new());
    for ((_, shard_count), run) in &runs {
        // Of several receipts for one shard, the best counts.
        let rank = |(receipt, record): &&(&Assessment, &Record)| {
            (receipt.faults.len(), requirement.check_skips(&[record], *shard_count == 1).is_some())
        };
        let (receipts, records): (Vec<&Assessment>, Vec<&Record>) =
            run.values().filter_map(|copies| copies.iter().min_by_key(rank)).copied().unzip();
        let skips = requirement.check_skips(&records, run.len() == *shard_count);
        let own_faults: Vec<_> = missing_shards(run, *shard_count).into_iter().chain(skips).collect();
        if own_faults.is_empty() && receipts.iter().all(|receipt| receipt.faults.is_empty()) {
            good.extend(receipts.iter().map(|receipt| receipt.path.clone()));
        }
        faults.extend(own_faults.into_iter().map(|fault| Fault { receipt: Some(receipts[0].path.clone()), ..fault }));
    }
    if good.is_empty() { Err(faults) } else { Ok(good) }
}

/// The receipts of one adapter and one shard count, by shard index.
type Run<'a> = BTreeMap<usize, Vec<(&'a Assessment, &'a Record)>>;

fn missing_shards(run: &Run, count: usize) -> Option<Fault> {
    let absent = (1..=count).filter(|index| !run.contains_key(index));
    let details: Vec<_> = absent.map(|index| Detail::new(format!("shard {index}/{count}"), "missing")).collect();
    (!details.is_empty()).then(|| Kind::BreaksPolicy.fault("its run lacks some shards").with_details(details))
}
