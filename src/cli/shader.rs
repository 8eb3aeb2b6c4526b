//! `glass shader`.

use super::exit::{Exit, Failure, Outcome};
use super::terminal::table;
use clap::Args;
use glass::{DType, Shader, Tier, registry};
use std::collections::HashSet;
use std::io::{self, Write};

const EXAMPLES: &str = "\
Settings:
  n=6, m=4        The size of a factorization or a cone
  dtype=f64       The precision [default: f32]
  prefix=small_   What every name starts with, so that one module can hold several exports of one op
  tier=subgroup   How a factorization's lanes talk: thread, subgroup or workgroup
  lanes=8         The invocations that share one factorization
  threads=128     The size of the calling workgroup, in the workgroup tier

Examples:
  glass shader                                List the ops that have a function
  glass shader se3_log                        Print one, under a comment that says how to call it
  glass shader posv n=6 dtype=f64             Solve a 6×6 system in one invocation
  glass shader posv n=32 lanes=16 threads=64  Solve four 32×32 systems in a workgroup";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// The op whose function to print
    op: Option<String>,
    #[arg(value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Leave out the `enable` line of f64, for text that does not come first in its module
    #[arg(long, requires = "op")]
    no_enable: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let Some(op) = &self.op else { return list() };
        let (mut shader, mut given) = (Shader::new(op)?, HashSet::new());
        for setting in &self.settings {
            let (name, value) =
                setting.split_once('=').ok_or_else(|| Failure::bad_input(format!("{setting:?} must be NAME=VALUE")))?;
            let name = name.to_ascii_lowercase();
            shader = set(shader, &name, value)?;
            if let Some(name) = given.replace(name) {
                return Err(Failure::bad_input(format!("{name:?} is given twice")));
            }
        }
        let export = shader.export()?;
        write!(io::stdout(), "{}{}", if self.no_enable { "" } else { export.directive }, export.declarations)?;
        Ok(Exit::Success)
    }
}

fn set(shader: Shader, name: &str, value: &str) -> Result<Shader, Failure> {
    let refuse = |wanted: &str| Failure::bad_input(format!("{name:?} must be {wanted}, but it is {value:?}"));
    let count = |wanted| value.parse().map_err(|_| refuse(wanted));
    Ok(match (name, value.to_ascii_lowercase().as_str()) {
        ("prefix", _) => shader.prefix(value),
        ("dtype", "f32" | "float32") => shader.dtype(DType::F32),
        ("dtype", "f64" | "float64") => shader.dtype(DType::F64),
        ("dtype", _) => return Err(refuse("f32 or f64")),
        ("tier", "thread") => shader.tier(Tier::Thread),
        ("tier", "subgroup") => shader.tier(Tier::Subgroup),
        ("tier", "workgroup") => shader.tier(Tier::Workgroup),
        ("tier", _) => return Err(refuse("thread, subgroup or workgroup")),
        ("lanes", _) => shader.lanes(count("a whole number")?),
        ("threads", _) => shader.threads(count("a whole number")?),
        _ => shader.size(name, count("a size, or one of the settings in `glass shader --help`")?),
    })
}

fn list() -> Outcome {
    let ops = registry::all().filter(|op| op.convention.is_some());
    let rows = ops.map(|op| vec![op.name.into(), op.exported_sizes().join(" "), op.summary().into()]);
    writeln!(io::stdout(), "{}", table(&["Op", "Sizes", "Computes"], rows))?;
    Ok(Exit::Success)
}
