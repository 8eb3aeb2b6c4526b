//! The DSSE envelope around a statement.

use super::{
    SIGNERS_PATH,
    fault::{Fault, Kind, Result},
    key::Key,
    signers::Signer,
};
use crate::files::{MIB, read_text};
use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::Signature;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{io, path::Path};

const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
pub const SIZE_LIMIT: u64 = 32 * MIB;
/// Checking a signature hashes the whole payload again.
const SIGNATURE_LIMIT: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    payload_type: String,
    payload: String,
    #[serde(default)]
    signatures: Vec<StoredSignature>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSignature {
    keyid: String,
    sig: String,
}

pub struct Envelope {
    payload_type: String,
    payload: Vec<u8>,
    signatures: Vec<StoredSignature>,
}

/// The text of a receipt file.
pub fn seal(payload: &[u8], key: &Key) -> String {
    let signature = StoredSignature { keyid: key.fingerprint.clone(), sig: sign(PAYLOAD_TYPE, payload, key) };
    let payload = BASE64_STANDARD.encode(payload);
    format!("{:#}\n", json!({ "payloadType": PAYLOAD_TYPE, "payload": payload, "signatures": [signature] }))
}

fn sign(payload_type: &str, payload: &[u8], key: &Key) -> String {
    BASE64_STANDARD.encode(key.sign(&signed_bytes(payload_type, payload)).to_bytes())
}

/// DSSE's pre-authentication encoding.
fn signed_bytes(payload_type: &str, payload: &[u8]) -> Vec<u8> {
    [format!("DSSEv1 {} {payload_type} {} ", payload_type.len(), payload.len()).as_bytes(), payload].concat()
}

impl Envelope {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, SIZE_LIMIT).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Kind::Missing.fault("there is no such file"),
            _ => Kind::Malformed.fault(error),
        })?;
        let stored: Stored = serde_json::from_str(&text).map_err(|error| unreadable(&text, &error))?;
        if stored.signatures.len() > SIGNATURE_LIMIT {
            return Err(Kind::Malformed.fault(format!("it has more than {SIGNATURE_LIMIT} signatures")));
        }
        let payload =
            BASE64_STANDARD.decode(stored.payload).map_err(|_| Kind::Malformed.fault("its payload is not base64"))?;
        Ok(Self { payload_type: stored.payload_type, payload, signatures: stored.signatures })
    }

    pub fn statement_json(&self) -> Result<&[u8]> {
        if self.payload_type != PAYLOAD_TYPE {
            return Err(Kind::Malformed.fault(format!("its payload type is not {PAYLOAD_TYPE}")));
        }
        Ok(&self.payload)
    }

    /// The allowed signers whose signatures hold: at least one.
    pub fn authenticate<'a>(&self, allowed: &'a [Signer]) -> Result<Vec<&'a Signer>> {
        let first = self.signatures.first().ok_or_else(|| Kind::Untrusted.fault("it has no signature"))?;
        let claims = |signer: &'a Signer| self.signatures.iter().filter(|stored| stored.keyid == signer.fingerprint);
        if allowed.iter().flat_map(claims).next().is_none() {
            let message = format!("its key {:.80} is not allowed to sign by {SIGNERS_PATH}", first.keyid);
            return Err(Kind::Untrusted.fault(message));
        }
        let message = signed_bytes(&self.payload_type, &self.payload);
        let has_signed = |signer: &&'a Signer| {
            let signatures = claims(signer).filter_map(|stored| BASE64_STANDARD.decode(&stored.sig).ok());
            signatures
                .filter_map(|bytes| Signature::from_slice(&bytes).ok())
                .any(|signature| signer.key.verify_strict(&message, &signature).is_ok())
        };
        let signers: Vec<_> = allowed.iter().filter(has_signed).collect();
        if signers.is_empty() {
            return Err(Kind::Untrusted.fault("its signature does not match: it was edited after signing"));
        }
        Ok(signers)
    }
}

fn unreadable(text: &str, error: &serde_json::Error) -> Fault {
    Kind::Malformed.fault(if text.trim().is_empty() {
        "the file is empty".to_owned()
    } else if text.contains("<<<<<<<") {
        "it holds a merge conflict; `glass receipt sign` replaces it".to_owned()
    } else {
        format!("not a DSSE envelope: {:.200}", error.to_string())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signature_vector() {
        let key = Key::from_seed(&std::array::from_fn(|index| index as u8));
        assert_eq!(
            sign("http://example.com/HelloWorld", b"hello world", &key),
            "FDBuhhGZHrQaLnHA+xYDozNBKtORTT3EFhGJXczChh8PCqB471sDESzy2zguMGQOk8D+Ij2hb/eoUkqxc/qgCg=="
        );
    }
}
