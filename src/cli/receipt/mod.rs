//! `glass receipt`: one file per subcommand.

mod messages;
mod setup;
mod show;
mod sign;
mod verify;

use super::exit::{Failure, Outcome};
use crate::receipt::KEY_VARIABLE;
use clap::{Args, Subcommand};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum Command {
    /// Make a signing key, and print its line for ci/allowed_signers
    Keygen(setup::Identity),
    /// Write this project's first policy and list of signers
    Init(setup::Init),
    /// Run the tests on a GPU, and sign a receipt if they pass
    Sign(sign::Sign),
    /// Check the receipts against this tree; needs no GPU
    Verify(verify::Verify),
    /// Summarise receipts for a reviewer
    Show(show::Show),
}

impl Command {
    pub fn run(self, adapter: Option<&str>) -> Outcome {
        let root = std::fs::canonicalize(".")?;
        match self {
            Self::Keygen(identity) => identity.keygen(&root),
            Self::Init(init) => init.run(&root),
            Self::Sign(sign) => sign.run(&root, adapter),
            Self::Verify(verify) => verify.run(&root),
            Self::Show(show) => show.run(&root),
        }
    }
}

#[derive(Args)]
struct KeyOption {
    /// An OpenSSH Ed25519 private key [default: glass/signing-key in your config folder]
    #[arg(long, value_name = "FILE", env = KEY_VARIABLE, hide_env_values = true, allow_hyphen_values = true)]
    key: Option<PathBuf>,
}

impl KeyOption {
    fn path(&self) -> Result<PathBuf, Failure> {
        match &self.key {
            // Any later message would print this "path" into a log.
            Some(path) if path.to_string_lossy().contains("PRIVATE KEY") => {
                Err(Failure::bad_input(format!("--key and {KEY_VARIABLE} take the path of a key file, not the key")))
            }
            Some(path) => Ok(path.clone()),
            None => dirs::config_dir()
                .map(|folder| folder.join("glass").join("signing-key"))
                .ok_or_else(|| Failure::bad_input("you have no config folder; give --key FILE")),
        }
    }
}
