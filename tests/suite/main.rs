//! `glass test` as users run it.

mod modes;
mod reports;
mod selection;
mod translation;

use serde_json::Value;
use std::process::Command;
use tempfile::TempDir;

/// A few cases that share one pipeline.
const FEW: &str = "axpy/f32/stray-";

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("no signal ends it"), stdout, stderr }
    }

    #[track_caller]
    fn lines(&self, code: i32) -> Vec<String> {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self.stdout.lines().map(String::from).collect()
    }

    /// The records, and the totals that follow them.
    #[track_caller]
    fn json(&self, code: i32) -> (Vec<Value>, Value) {
        let mut lines: Vec<Value> = self.lines(code).iter().map(|line| serde_json::from_str(line).unwrap()).collect();
        let totals = lines.pop().unwrap();
        (lines, totals)
    }

    #[track_caller]
    fn ends(&self, code: i32, saying: &str) {
        assert!(self.code == code && self.stderr.contains(saying), "exit {}: {}", self.code, self.stderr);
    }

    /// Runs the first command that the output offers, as a shell would read it.
    fn replay(&self, folder: &TempDir) -> Ran {
        let line = self.stdout.lines().find_map(|line| line.strip_prefix("  replay: glass ")).unwrap();
        Ran::of(binary().current_dir(folder).args(shlex::split(line).unwrap()))
    }
}

fn binary() -> Command {
    Command::new(env!("CARGO_BIN_EXE_glass"))
}

/// `glass test` with `words`, which are split as by a shell.
fn test_in(folder: &TempDir, words: &str) -> Ran {
    Ran::of(binary().current_dir(folder).arg("test").args(shlex::split(words).unwrap()))
}

fn test(words: &str) -> Ran {
    test_in(&TempDir::new().unwrap(), words)
}

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    folder
}
