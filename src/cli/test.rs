//! `glass test`.

use super::evidence::describe;
use super::exit::{Exit, Failure, Outcome};
use super::terminal::{printable, progress, table, tell};
use crate::receipt::Shard;
use crate::suite::{self, Case, Devices, Profile, Record, Selection, Summary};
use crate::validate::Library;
use glass::wgpu;
use std::io::{self, Write};
use std::{fs, path::PathBuf};

pub const USUAL_SEED: u64 = 0;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glass test --gpu\n  glass test posv gemm/f64 --profile full\n  glass test --cases mine.jsonl"
)]
pub struct Command {
    /// An op's name, a test's id, or a part of an id
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Refuse a software adapter
    #[arg(long)]
    gpu: bool,
    /// How much to run [default: quick on a software adapter, full on hardware]
    #[arg(long)]
    profile: Option<Profile>,
    /// Print the ids of the selected tests, and run none
    #[arg(long)]
    list: bool,
    /// Draw other inputs
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,
    /// Run part I of N
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print a JSON line for each test, and one with the totals
    #[arg(long)]
    json: bool,
    /// Run the cases in this JSON Lines file in place of the suite
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Lay the parameter specs in this folder over the built-in ones
    #[arg(long, value_name = "DIR", conflicts_with = "cases")]
    specs: Option<PathBuf>,
}

impl Command {
    pub fn run(self, choice: Option<&str>) -> Outcome {
        let cases = self.cases().map_err(Failure::bad_input)?;
        let adapter = find_adapter(choice, !self.gpu);
        let software = adapter.as_ref().is_ok_and(|adapter| describe(adapter).is_software());
        let profile = self.profile.unwrap_or(if software { Profile::Quick } else { Profile::Full });
        let cases = suite::select(cases, &Selection { profile, filters: &self.filters, shard: self.shard });
        if cases.is_empty() {
            return Err(Failure::new(
                Exit::NothingMatched,
                "no test matches. `glass test --list --profile full` shows them all",
            ));
        }
        if self.list {
            cases.iter().try_for_each(|case| writeln!(io::stdout(), "{}", printable(&case.id)))?;
            return Ok(Exit::Success);
        }
        // An unwritable path shows before the run, and an earlier report cannot pass for this run's.
        let create = |path: &PathBuf| {
            fs::File::create(path).map_err(|error| Failure::bad_input(format!("{}: {error}", path.display())))
        };
        let junit = self.junit.as_ref().map(create).transpose()?;

        let mut replay = vec!["--seed".to_string(), self.seed.to_string()];
        replay.extend(choice.into_iter().flat_map(|choice| ["--adapter".into(), choice.into()]));
        replay.extend(self.cases.iter().flat_map(|path| ["--cases".into(), path.display().to_string()]));
        replay.extend(self.specs.iter().flat_map(|path| ["--specs".into(), path.display().to_string()]));
        let records = run_cases(&cases, adapter?, self.seed, &replay, self.json)?;
        if let Some(file) = junit {
            let mut file = io::BufWriter::new(file);
            suite::write_junit(&mut file, &records)?;
            file.flush()?;
        }
        let summary = Summary::of(&records);
        // A closed pipe must not hide the verdict.
        let _ = writeln!(io::stdout(), "{}", if self.json { json_line(&summary) } else { totals(&summary) });
        match summary {
            Summary { failed: 1.., .. } => Ok(Exit::Failed),
            Summary { passed: 0, .. } => Err(Failure::new(Exit::NothingMatched, "every selected test was skipped")),
            _ => Ok(Exit::Success),
        }
    }

    fn cases(&self) -> Result<Vec<Case>, String> {
        let Some(path) = &self.cases else {
            let library = Library::load(self.specs.as_deref())?;
            library
                .unused()
                .iter()
                .for_each(|path| tell(format_args!("{} is unused: no argument takes it", path.display())));
            return suite::built_in(&library);
        };
        let name = path.display().to_string();
        suite::from_file(&name, &fs::read_to_string(path).map_err(|error| format!("{name}: {error}"))?)
    }
}

pub fn find_adapter(choice: Option<&str>, allow_software: bool) -> Result<wgpu::Adapter, Failure> {
    let adapter = glass::adapter::find(choice)?;
    let described = describe(&adapter);
    if described.is_software() && !allow_software {
        let advice = "Install the card's Vulkan driver, or pick it with --adapter; `glass devices` lists what there is";
        return Err(Failure::new(
            Exit::NoDevice,
            format!("{} is a software adapter, and this needs a GPU. {advice}", described.name),
        ));
    }
    Ok(adapter)
}

/// Runs cases under a progress bar, and prints failures as they come. `replay` holds the options that a rerun needs.
pub fn run_cases(
    cases: &[Case],
    adapter: wgpu::Adapter,
    seed: u64,
    replay: &[String],
    json: bool,
) -> Result<Vec<Record>, Failure> {
    let devices = Devices::open(adapter)?;
    eprintln!("Running {} tests on {}", cases.len(), printable(&devices.usual.info().name));
    let bar = progress(cases.len());
    let records = suite::run(cases, &devices, seed, |record| {
        let failure = record.failure().map(|message| {
            let words =
                ["glass", "test"].into_iter().chain(replay.iter().map(String::as_str)).chain([record.id.as_str()]);
            let command = shlex::try_join(words).unwrap_or_default();
            printable(&format!("FAILED {}\n  {message}\n  replay: {command}", record.id))
        });
        if let Some(line) = if json { Some(json_line(record)) } else { failure } {
            let _ = bar.suspend(|| writeln!(io::stdout(), "{line}"));
        }
        bar.inc(1);
    });
    bar.finish_and_clear();
    Ok(records)
}

fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have string keys")
}

fn totals(summary: &Summary) -> String {
    let rows = summary.ops.iter().map(|(op, result)| {
        vec![
            printable(op),
            result.passed.to_string(),
            result.worst_ratio.map(|ratio| format!("{ratio:.2}")).unwrap_or_default(),
        ]
    });
    let skips: String = summary.skips.iter().map(|(reason, count)| format!("{count} skipped: {reason}\n")).collect();
    let Summary { passed, failed, skipped, .. } = summary;
    format!(
        "{}\n{skips}{passed} passed, {failed} failed, {skipped} skipped",
        table(&["op", "passed", "worst error ratio"], rows)
    )
}
