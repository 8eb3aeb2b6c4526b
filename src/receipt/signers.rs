//! OpenSSH's allowed signers format: `PRINCIPALS [OPTIONS] KEYTYPE BASE64 [COMMENT]`.

use super::{
    SIGNERS_PATH,
    fault::{Kind, Result},
    key::fingerprint,
};
use ed25519_dalek::VerifyingKey;
use globset::Glob;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use ssh_key::PublicKey;

/// A line with a `namespaces` option must allow this one.
const NAMESPACE: &str = "glass-receipt";
const KEY_TYPE_PREFIXES: [&str; 3] = ["ssh-", "ecdsa-", "sk-"];

#[derive(Debug, PartialEq)]
pub struct Signer {
    pub principals: String,
    pub fingerprint: String,
    pub key: VerifyingKey,
    valid_after: Timestamp,
    valid_before: Timestamp,
}

impl Signer {
    pub fn is_valid_at(&self, time: Timestamp) -> bool {
        (self.valid_after..=self.valid_before).contains(&time)
    }
}

/// Leaves out the lines that cannot sign receipts: other key types, other namespaces and certificate authorities.
pub fn parse(text: &str) -> Result<Vec<Signer>> {
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let signer = |(line, number): (&str, usize)| {
        parse_line(line).map_err(|why| Kind::BadInput.at(SIGNERS_PATH, format!("line {number}: {why}"))).transpose()
    };
    lines.filter_map(signer).collect()
}

fn parse_line(line: &str) -> std::result::Result<Option<Signer>, String> {
    let fields = split_outside_quotes(line, char::is_whitespace);
    let is_key_type = |field: &&str| KEY_TYPE_PREFIXES.iter().any(|prefix| field.starts_with(prefix));
    let (options, key_type, base64) = match &fields[..] {
        [_, key_type, base64, ..] if is_key_type(key_type) => ("", key_type, base64),
        [_, options, key_type, base64, ..] if is_key_type(key_type) => (*options, key_type, base64),
        _ => return Err("expected a name and then a public key, as in `NAME ssh-ed25519 AAAA...`".to_owned()),
    };
    if *key_type != "ssh-ed25519" {
        return Ok(None);
    }
    let damaged = "not a valid Ed25519 public key";
    let public = PublicKey::from_openssh(&format!("{key_type} {base64}")).map_err(|_| damaged)?;
    let mut signer = Signer {
        principals: fields[0].trim_matches('"').to_owned(),
        fingerprint: fingerprint(&public),
        key: public.key_data().ed25519().and_then(|key| key.try_into().ok()).ok_or(damaged)?,
        valid_after: Timestamp::MIN,
        valid_before: Timestamp::MAX,
    };
    for option in split_outside_quotes(options, |c| c == ',') {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let value = value.trim_matches('"');
        let time = || parse_time(value).ok_or(format!("{name} takes YYYYMMDD[HHMM[SS]][Z], not {value:?}"));
        match name.to_lowercase().as_str() {
            "namespaces" if allows_receipts(value) => {}
            "namespaces" | "cert-authority" => return Ok(None),
            "valid-after" => signer.valid_after = time()?,
            "valid-before" => signer.valid_before = time()?,
            _ => return Err(format!("unknown option {name:?}; a name with spaces needs double quotes")),
        }
    }
    Ok(Some(signer))
}

fn split_outside_quotes(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut quoted = false;
    let pieces = text.split(|c| {
        quoted ^= c == '"';
        !quoted && is_separator(c)
    });
    pieces.filter(|piece| !piece.is_empty()).collect()
}

fn allows_receipts(patterns: &str) -> bool {
    let matches = |pattern: &str| Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(NAMESPACE));
    patterns.split(',').any(matches)
        && !patterns.split(',').filter_map(|pattern| pattern.strip_prefix('!')).any(matches)
}

fn parse_time(text: &str) -> Option<Timestamp> {
    let (digits, zone) = match text.strip_suffix(['Z', 'z']) {
        Some(digits) => (digits, TimeZone::UTC),
        None => (text, TimeZone::system()),
    };
    let padded = matches!(digits.len(), 8 | 12 | 14).then(|| format!("{digits:0<14}"))?;
    zone.to_timestamp(DateTime::strptime("%Y%m%d%H%M%S", padded).ok()?).ok()
}
