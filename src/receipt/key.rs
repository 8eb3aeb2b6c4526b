//! OpenSSH Ed25519 private keys.

use super::fault::{AtPath, Kind, Result, refuse_existing};
use crate::files::{self, Access, MIB};
use ed25519_dalek::{Signature, Signer, SigningKey};
use ssh_key::{HashAlg, LineEnding, PrivateKey, PublicKey, getrandom, private::Ed25519Keypair};
use std::{
    env,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

pub const KEY_VARIABLE: &str = "GLASS_SIGNING_KEY";
const PASSPHRASE_VARIABLE: &str = "GLASS_SIGNING_PASSPHRASE";

pub struct Key {
    pub(super) path: PathBuf,
    pub(super) fingerprint: String,
    secret: SigningKey,
    file_text: String,
}

impl Key {
    /// A locked key takes its passphrase from the environment, or else from `ask`.
    pub fn load(path: &Path, ask: impl FnOnce() -> io::Result<String>) -> Result<Self> {
        let (mut key, file_text) = read(path)?;
        if key.is_encrypted() {
            let passphrase = env::var(PASSPHRASE_VARIABLE).or_else(|_| ask()).map_err(|error| {
                Kind::BadInput.at(path, format!("cannot ask for the passphrase ({error}); set {PASSPHRASE_VARIABLE}"))
            })?;
            key = key.decrypt(passphrase).map_err(|_| "wrong passphrase").at(path)?;
        }
        let pair = key.key_data().ed25519().ok_or("not an Ed25519 key").at(path)?;
        let secret = pair.try_into().at(path)?;
        Ok(Self { path: path.to_owned(), fingerprint: fingerprint(key.public_key()), secret, file_text })
    }

    pub(super) fn sign(&self, message: &[u8]) -> Signature {
        self.secret.sign(message)
    }

    /// The variables to keep from a test command: ours, and any that holds the key, as a CI secret would.
    pub(super) fn secret_variables(&self) -> Vec<OsString> {
        let key_text = without_spaces(&self.file_text);
        let holders = env::vars_os().filter(|(_, value)| without_spaces(&value.to_string_lossy()).contains(&key_text));
        holders.map(|(name, _)| name).chain([KEY_VARIABLE.into(), PASSPHRASE_VARIABLE.into()]).collect()
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn fingerprint(key: &PublicKey) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}

/// Needs no passphrase: OpenSSH stores the public half in the clear.
pub fn public_half(path: &Path) -> Result<PublicKey> {
    Ok(read(path)?.0.public_key().key_data().clone().into())
}

fn read(path: &Path) -> Result<(PrivateKey, String)> {
    let remedy = "`glass receipt keygen` makes one";
    if !path.exists() {
        return Err(Kind::BadInput.at(path, format!("there is no such key; {remedy}")));
    }
    let text = files::read_text(path, MIB).at(path)?;
    match PrivateKey::from_openssh(text.trim()) {
        Ok(key) if key.algorithm().is_ed25519() => Ok((key, text)),
        _ => Err(Kind::BadInput.at(path, format!("not an OpenSSH Ed25519 private key; {remedy}"))),
    }
}

/// Writes a new key to `path`, and its public half beside it.
pub fn generate_key(path: &Path) -> Result<()> {
    let mut public_path = path.as_os_str().to_owned();
    public_path.push(".pub");
    let public_path = Path::new(&public_path);
    refuse_existing(&[path, public_path])?;
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).at(path)?;
    let key = PrivateKey::new(Ed25519Keypair::from_seed(&seed).into(), "glass-receipt").at(path)?;
    files::create(path, &key.to_openssh(LineEnding::LF).at(path)?, Access::Owner).at(path)?;
    files::create(public_path, &(key.public_key().to_openssh().at(path)? + "\n"), Access::Shared).at(public_path)
}

#[cfg(test)]
impl Key {
    pub(super) fn from_seed(seed: &[u8; 32]) -> Self {
        let (path, fingerprint, file_text) = Default::default();
        Self { path, fingerprint, secret: SigningKey::from_bytes(seed), file_text }
    }
}
