//! Runs cases on an adapter, and reports as they end. `glass receipt sign` shares this.

use crate::cli::exit::{Exit, Failure};
use crate::cli::terminal::{printable, progress, tell};
use crate::suite::{Case, Coverage, Devices, Record, Runner, Status, Watchdog};
use std::io::{self, Write};
use std::time::Duration;

/// How long a case may take. One that waits behind others on the device counts that time too.
const HARDWARE_TIMEOUT: Duration = Duration::from_secs(120);
const SOFTWARE_TIMEOUT: Duration = Duration::from_secs(1200);

pub struct Session {
    pub devices: Devices,
    pub seed: u64,
    pub timeout: Option<Duration>,
    /// The options that a rerun needs, beside the seed.
    pub options: Vec<String>,
    pub json: bool,
}

impl Session {
    /// With `is_whole`, the cases are the full suite, and anything that they leave untested is one more failure.
    pub fn run(&self, cases: &[Case], is_whole: bool) -> Vec<Record> {
        tell(format_args!("Running {} tests on {}", cases.len(), self.devices.usual.info().name));
        let bar = progress(cases.len());
        let report = |record: &Record, replay: &str| {
            let failure = record
                .failure()
                .map(|message| format!("FAILED {}\n  {message}\n  replay: {}", record.id, self.command(&[replay])));
            bar.suspend(|| self.print(record, failure));
        };
        let mut records = self.watched(&|| bar.finish_and_clear(), |runner| {
            runner.run(cases, |record| {
                report(record, &record.id);
                bar.inc(1);
            })
        });
        bar.finish_and_clear();
        if is_whole && records.iter().all(|record| record.failure().is_none()) {
            let passed = cases.iter().zip(&records).filter(|(_, record)| record.status == Status::Passed);
            let coverage = Coverage::of(&Vec::from_iter(passed.map(|(case, _)| case)), &self.devices);
            let untested: Vec<String> = coverage.untested().map(ToString::to_string).collect();
            if untested.is_empty() {
                tell("Every op, typed call, precision, flag value and kernel plan was tested");
            } else {
                let message = Some(format!("nothing tested {}", untested.join("; ")));
                let record =
                    Record { id: "coverage".into(), status: Status::Failed, ratio: None, message, seconds: 0.0 };
                report(&record, "--coverage");
                records.push(record);
            }
        }
        records
    }

    /// Gives `work` a runner. If the run cannot go on, `last_words` is called and the process ends.
    pub(super) fn watched<T>(&self, last_words: &(dyn Fn() + Sync), work: impl FnOnce(Runner) -> T) -> T {
        let limit =
            self.timeout.unwrap_or(if self.devices.are_software() { SOFTWARE_TIMEOUT } else { HARDWARE_TIMEOUT });
        let end = |message: &str| {
            last_words();
            // A driver's exit handlers would wait for the kernel, or tear down what other threads still use.
            unsafe extern "C" {
                safe fn _exit(code: std::ffi::c_int) -> !;
            }
            _exit(Failure::new(Exit::NoDevice, message).report() as std::ffi::c_int)
        };
        Watchdog::over(limit, &end, |watchdog| work(Runner { devices: &self.devices, seed: self.seed, watchdog }))
    }

    /// A shell command that runs `glass test` as this session does, with `more` words.
    pub(super) fn command(&self, more: &[&str]) -> String {
        let seed = self.seed.to_string();
        let words = ["glass", "test", "--seed", &seed].into_iter().chain(self.options.iter().map(String::as_str));
        shlex::try_join(words.chain(more.iter().copied())).unwrap_or_default()
    }

    /// Prints `value` as a JSON line, or else `text`. A closed pipe must not hide the verdict, so it is no error.
    pub(super) fn print(&self, value: &impl serde::Serialize, text: Option<String>) {
        let json = self.json.then(|| serde_json::to_string(value).expect("results have string keys"));
        if let Some(line) = json.or(text.as_deref().map(printable)) {
            let _ = writeln!(io::stdout(), "{line}");
        }
    }
}
