//! One file per command.

mod arrays;
mod bench;
mod devices;
mod evidence;
mod exit;
mod ops;
mod receipt;
mod run;
mod shader;
mod terminal;
mod test;
mod tune;

use clap::{CommandFactory, Parser, Subcommand};
use exit::{Exit, Outcome};
use std::io::{self, Write};

const EXAMPLES: &str = "\
Examples:
  glass run posv a.npy b.npy --out x.npy   Solve a batch of positive definite systems
  glass ops posv                           Show what an op takes and gives
  glass devices                            List the adapters

Exit codes:
  0      success
  1      a test failed, a benchmark regressed, or some problem's info is not 0
  2      bad usage or bad input
  3      no suitable adapter, or the device failed
  4      no test or benchmark matched
  10-13  a receipt is stale, untrusted, malformed, or against the policy";

/// Batched BLAS and LAPACK for any GPU
#[derive(Parser)]
#[command(name = "glass", version, after_help = EXAMPLES)]
pub struct Cli {
    /// Use this adapter: its number in `glass devices`, or a part of its name
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run an op on array files or literals, or run JSON Lines calls
    Run(run::Run),
    /// List the ops, or describe one
    Ops(ops::Ops),
    /// Print an op's WGSL function, to call from your own kernel
    Shader(shader::Command),
    /// List the adapters and their features
    Devices(devices::Devices),
    /// Check every op against its specs, oracles and structural properties
    Test(test::Command),
    /// Time the ops, alone or beside cuBLAS, cuSOLVER or faer
    Bench(bench::Command),
    /// Measure which plans are fastest on this adapter, and save them
    Tune(tune::Command),
    /// Sign and verify statements that the tests passed on a real GPU
    #[command(subcommand)]
    Receipt(receipt::Command),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(glass completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Run(command) => command.run(self.adapter.as_deref()),
            Command::Ops(command) => command.run(),
            Command::Shader(command) => command.run(),
            Command::Devices(command) => command.run(self.adapter.as_deref()),
            Command::Completions { shell } => print_completions(shell),
            Command::Test(command) => command.run(self.adapter.as_deref()),
            Command::Bench(command) => command.run(self.adapter.as_deref()),
            Command::Tune(command) => command.run(self.adapter.as_deref()),
            Command::Receipt(command) => command.run(self.adapter.as_deref()),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let names = || clap::builder::PossibleValuesParser::new(glass::registry::all().flat_map(|op| op.names()));
    let offer_ops = |command: clap::Command| {
        command.mut_args(|arg| if arg.get_id() == "op" { arg.value_parser(names()) } else { arg })
    };
    let mut command =
        ["run", "ops", "shader"].into_iter().fold(Cli::command(), |cli, name| cli.mut_subcommand(name, offer_ops));
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "glass", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}
