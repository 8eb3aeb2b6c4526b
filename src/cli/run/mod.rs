//! `glass run`.

mod arguments;
mod calls;
mod device;
mod show;

use super::arrays::{Decimal, Destination, write_json_line};
use super::exit::{Exit, Outcome};
use super::terminal::tell;
use arguments::Argument;
use clap::Args;
use device::Device;
use glass::dynamic::Request;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::{path::PathBuf, thread};

/// Files this large take long enough to read that the device is opened meanwhile.
const LARGE_FILE_BYTES: u64 = 16 << 20;

const EXAMPLES: &str = r#"Examples:
  glass run posv a.npy b.npy --out x.npy           Solve every system, and save the solutions
  glass run potrf data.npz:a uplo=upper            Factor one array of an archive
  glass run gemm a.csv b.csv alpha=2 dtype=f32     Multiply two tables in single precision
  glass run dot 'x=[1,2,3]' 'y=[4,5,6]'            Give arrays as JSON
  echo '{"op":"dot","x":[1],"y":[2]}' | glass run --calls -

The last axes of an array hold one problem, and leading axes are the batch. `glass ops OP` shows what an op takes.
Without --out, the result is a table on a terminal and JSON in a pipe."#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// An op from `glass ops`
    #[arg(required_unless_present = "calls")]
    op: Option<String>,
    /// The operands in order, and NAME=VALUE. Each is a .npy, .npz, .csv or .json file, FILE.npz:NAME, or JSON
    #[arg(value_name = "FILE|NAME=VALUE", allow_negative_numbers = true, value_hint = clap::ValueHint::FilePath)]
    arguments: Vec<String>,
    /// Save every output to .npz or .json, or the main one to .npy or .csv
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The decimal mark in CSV files, where they leave it in doubt
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// Run JSON Lines calls and print one reply for each; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["op", "out", "decimal"])]
    calls: Option<PathBuf>,
    /// Use only what WebGPU promises: its default limits, and neither subgroups nor f64
    #[arg(long)]
    webgpu: bool,
}

impl Run {
    pub fn run(self, adapter: Option<&str>) -> Outcome {
        let device = Device::new(adapter, self.webgpu);
        if let Some(path) = &self.calls {
            return calls::run(path, &device);
        }
        let mut request = Request::new(self.op.as_deref().unwrap_or_default())?;
        let destination = self.out.as_deref().map(Destination::new).transpose()?;
        let arguments: Vec<Argument> = self.arguments.iter().map(|text| Argument::new(text)).collect();
        let main = request.op.outputs()[0].output;
        let call = thread::scope(|scope| {
            if arguments.iter().map(Argument::file_bytes).sum::<u64>() > LARGE_FILE_BYTES {
                scope.spawn(|| drop(device.open()));
            }
            arguments::fill(&mut request, &arguments, self.decimal)?;
            device.check(request)
        })?;
        let wants_all = destination.as_ref().is_none_or(Destination::holds_all);
        let reply = device.run(call, |name| wants_all || name == main || name == "info")?;

        let mut stdout = BufWriter::new(io::stdout().lock());
        match destination {
            Some(destination) => destination.save(&reply)?,
            None if io::stdout().is_terminal() => writeln!(stdout, "{}", show::tables(&reply))?,
            None => write_json_line(&mut stdout, &reply)?,
        }
        stdout.flush()?;
        let Some(failures) = show::failed_problems(&reply) else { return Ok(Exit::Success) };
        tell(format_args!("warning: {failures}. `glass ops {}` says what that means", self.op.unwrap_or_default()));
        Ok(Exit::Failed)
    }
}
