//! The `glass` command: parses arguments and maps errors to exit codes.

mod bench;
mod cli;
mod files;
mod oracle;
mod receipt;
mod suite;
mod validate;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Mesa's layer for ordering adapters prints errors where there is no desktop session, and glass orders them itself.
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let exit = cli::Cli::parse().run().unwrap_or_else(|failure| failure.report());
    ExitCode::from(exit as u8)
}
