//! One file per command.

mod exit;
mod terminal;

use clap::Parser;
use exit::Outcome;

/// Batched BLAS and LAPACK for any GPU
#[derive(Parser)]
#[command(name = "glass", version)]
pub struct Cli {}

impl Cli {
    pub fn run(self) -> Outcome {
        Ok(exit::Exit::Success)
    }
}
