//! The `glass` command: parses arguments and maps errors to exit codes.

mod cli;
mod receipt;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let exit = cli::Cli::parse().run().unwrap_or_else(|failure| failure.report());
    ExitCode::from(exit as u8)
}
