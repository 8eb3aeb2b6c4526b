//! `glass receipt keygen` and `glass receipt init`.

use super::{
    KeyOption,
    messages::{one_line, tell},
};
use crate::{
    cli::exit::{Exit, Outcome},
    receipt::{self, POLICY_PATH, SIGNERS_PATH},
};
use clap::Args;
use std::{
    io::{self, Write},
    path::Path,
};

#[derive(Args)]
pub struct Identity {
    #[command(flatten)]
    key: KeyOption,
    /// The key's name in ci/allowed_signers [default: git's user.email]
    #[arg(long, value_name = "NAME")]
    signer: Option<String>,
}

impl Identity {
    pub fn keygen(self, root: &Path) -> Outcome {
        let path = self.key.path()?;
        receipt::generate_key(&path)?;
        tell(&one_line(&format!("Wrote {0} and {0}.pub. Its line for {SIGNERS_PATH} is:", path.display())));
        writeln!(io::stdout(), "{}", receipt::signer_line(root, &path, self.signer.as_deref())?)?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
pub struct Init {
    #[command(flatten)]
    identity: Identity,
    /// The test command to pin in the policy
    #[arg(last = true)]
    command: Vec<String>,
}

impl Init {
    pub fn run(self, root: &Path) -> Outcome {
        let Identity { key, signer } = self.identity;
        receipt::init(root, &receipt::signer_line(root, &key.path()?, signer.as_deref())?, &self.command)?;
        writeln!(
            io::stdout(),
            "Wrote {POLICY_PATH} and {SIGNERS_PATH}. Review the scope, then run `glass receipt sign`."
        )?;
        Ok(Exit::Success)
    }
}
