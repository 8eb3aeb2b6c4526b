//! The `glass` binary as users run it, and the argument checks behind it.

mod arguments;
mod bench;
mod calls;
mod files;
mod listings;
mod run;
mod shader;
mod specs;

use serde_json::Value;
use std::{fs, path::PathBuf};
use tempfile::TempDir;

/// A scratch folder, which starts with the files that NumPy saved in `tests/cli/numpy`.
struct Folder(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/numpy")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `words` are split at spaces.
    fn command(&self, words: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_glass"));
        command.current_dir(self.0.path()).args(words.split(' '));
        // Saved plans and cached pipelines stay apart from the developer's own.
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    fn glass(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// As on a machine with no driver: no build has that backend.
    fn glass_without_adapter(&self, words: &str) -> Ran {
        Ran::of(self.command(words).env("WGPU_BACKEND", "noop"))
    }
}

impl Ran {
    fn of(command: &mut std::process::Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("no signal ends it"), stdout, stderr }
    }

    #[track_caller]
    fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn output(&self, name: &str) -> Value {
        self.json(0)["outputs"][name].take()
    }

    #[track_caller]
    fn ends(&self, code: i32, saying: &str) {
        assert!(self.code == code && self.stderr.contains(saying), "exit {}: {}", self.code, self.stderr);
        assert_eq!(self.stdout, "");
    }
}
