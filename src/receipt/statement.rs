//! The in-toto statement that gets signed. Stored receipts must stay readable: add optional fields only.

use super::{
    POLICY_PATH,
    adapter::Adapter,
    evidence::{Counts, OpResult},
    fault::{Kind, Result},
    scope::Globs,
    shard::Shard,
    tree::Files,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{collections::BTreeMap, fmt::Display};

const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE: &str = "https://in-toto.io/attestation/test-result/v0.1";

/// The command that stands for glass's own suite, in receipts and policies.
pub const OWN_SUITE_COMMAND: [&str; 3] = ["glass", "receipt", "sign"];

/// glass's extension of the test-result predicate.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub runner: Runner,
    pub adapter: Option<Adapter>,
    pub command: Vec<String>,
    pub shard: Shard,
    pub started: Timestamp,
    pub finished: Timestamp,
    pub counts: Counts,
    pub skips: BTreeMap<String, String>,
    pub glass_version: String,
    pub binary_sha256: String,
    /// A note for readers. Nothing checks it, since a rebase changes it.
    pub commit: Option<String>,
    pub scope: Globs,
    pub files: Files,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Runner {
    /// glass ran its own suite on the adapter. The seed is text because many JSON readers round past 2^53.
    OwnSuite { profile: String, seed: String, source_digest: String, ops: BTreeMap<String, OpResult> },
    /// Another project's command ran while these adapters were present. Which it used is unknown.
    Command { adapters_present: Vec<Adapter> },
}

pub struct Statement {
    pub tree: String,
    pub says_passed: bool,
    pub record: Record,
}

pub fn encode(tree: &str, policy_blob: &str, record: &Record) -> Vec<u8> {
    // Annotations are where even strict protobuf readers of this predicate accept extra fields.
    let configuration = json!({ "name": POLICY_PATH, "digest": { "gitBlob": policy_blob }, "annotations": { "glassReceiptV1": record } });
    let statement = json!({
        "_type": STATEMENT_TYPE,
        "subject": [{ "name": "source", "digest": { "gitTree": tree } }],
        "predicateType": PREDICATE_TYPE,
        "predicate": { "result": "PASSED", "configuration": [configuration] },
    });
    statement.to_string().into_bytes()
}

pub fn decode(json: &[u8]) -> Result<Statement> {
    let malformed = |why: &dyn Display| Kind::Malformed.fault(format!("not a glass receipt: {:.200}", why.to_string()));
    let types: Types = serde_json::from_slice(json).map_err(|error| malformed(&error))?;
    for (found, expected) in [(types.statement, STATEMENT_TYPE), (types.predicate, PREDICATE_TYPE)] {
        if found != expected {
            return Err(malformed(&format!("its type is {found}, not {expected}")));
        }
    }
    let Stored { subject: [subject], predicate } = serde_json::from_slice(json).map_err(|error| malformed(&error))?;
    let record = predicate.configuration.into_iter().find_map(|resource| resource.annotations?.glass_receipt_v1);
    Ok(Statement {
        tree: subject.digest.git_tree,
        says_passed: predicate.result == "PASSED",
        record: record.ok_or_else(|| malformed(&"it has no glassReceiptV1 annotation; a newer glass may read it"))?,
    })
}

/// Enough of any statement to tell that it is of another kind.
#[derive(Deserialize)]
struct Types {
    #[serde(rename = "_type")]
    statement: String,
    #[serde(rename = "predicateType")]
    predicate: String,
}

#[derive(Deserialize)]
struct Stored {
    subject: [Subject; 1],
    predicate: Predicate,
}

#[derive(Deserialize)]
struct Subject {
    digest: Digest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Digest {
    git_tree: String,
}

#[derive(Deserialize)]
struct Predicate {
    result: String,
    configuration: Vec<Resource>,
}

#[derive(Deserialize)]
struct Resource {
    annotations: Option<Annotations>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Annotations {
    glass_receipt_v1: Option<Record>,
}
