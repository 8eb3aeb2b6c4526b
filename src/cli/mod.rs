//! One file per command.

mod evidence;
mod exit;
mod receipt;
mod terminal;

use clap::{Parser, Subcommand};
use exit::Outcome;

/// Batched BLAS and LAPACK for any GPU
#[derive(Parser)]
#[command(name = "glass", version)]
pub struct Cli {
    /// Use the adapter whose name contains NAME
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Sign and verify statements that the tests passed on a real GPU
    #[command(subcommand)]
    Receipt(receipt::Command),
}

impl Cli {
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Receipt(command) => command.run(self.adapter.as_deref()),
        }
    }
}
