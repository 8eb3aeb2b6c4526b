//! `glass test`.

mod mutants;
mod preview;
mod session;

pub use session::Session;

use super::evidence::describe;
use super::exit::{Exit, Failure, Outcome};
use super::terminal::{printable, table, tell};
use crate::files::decode_utf8;
use crate::receipt::Shard;
use crate::suite::{self, Case, Devices, Profile, Selection, Summary, Wanted};
use crate::validate::Library;
use glass::wgpu;
use std::io::{self, Write};
use std::{fs, path::PathBuf, time::Duration};

pub const USUAL_SEED: u64 = 0;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  glass test --gpu\n  glass test posv gemm/f64 --profile full\n  glass test --cases mine.jsonl\n  glass test gemm --mutants 50"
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
    #[arg(long, group = "mode")]
    list: bool,
    /// Draw other inputs
    #[arg(long, value_name = "N", default_value_t = USUAL_SEED)]
    seed: u64,
    /// Run part I of N
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE", conflicts_with_all = ["coverage", "shaders", "mutants", "mutant"])]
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
    /// Use only what WebGPU promises: its default limits, and neither subgroups nor f64
    #[arg(long)]
    webgpu: bool,
    /// End the run if one test takes longer [default: 120 on hardware, 1200 on a software adapter]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Make N small changes to the shaders, one at a time, and count those that a test catches
    #[arg(long, value_name = "N", group = "mode")]
    mutants: Option<usize>,
    /// Judge this mutant, or all in a FILE, at FILE:LINE or of one change such as `barrier`, by every selected test that reaches it
    #[arg(long, value_name = "NAME", group = "mode")]
    mutant: Vec<String>,
    /// Show what the selected tests would leave untested, and run none [default profile: full]
    #[arg(long, group = "mode")]
    coverage: bool,
    /// With --coverage, also write an SVG badge
    #[arg(long, value_name = "FILE", requires = "coverage")]
    badge: Option<PathBuf>,
    /// Write the WGSL that the selected tests would compile into this folder, and run none
    #[arg(long, value_name = "DIR", group = "mode")]
    shaders: Option<PathBuf>,
}

impl Command {
    pub fn run(self, choice: Option<&str>) -> Outcome {
        let cases = self.cases().map_err(Failure::bad_input)?;
        let adapter = find_adapter(choice, !self.gpu);
        let software = adapter.as_ref().is_ok_and(|adapter| describe(adapter).is_software());
        let profile = self.profile.unwrap_or(if software && !self.coverage { Profile::Quick } else { Profile::Full });
        let cases = suite::select(cases, &Selection { profile, filters: &self.filters, shard: self.shard });
        if cases.is_empty() {
            return Err(Failure::new(
                Exit::NothingMatched,
                "no test matches. `glass test --list --profile exhaustive` shows them all",
            ));
        }
        if self.list {
            cases.iter().try_for_each(|case| writeln!(io::stdout(), "{}", printable(&case.id)))?;
            return Ok(Exit::Success);
        }
        // An unwritable path shows before the run, and an earlier report cannot pass for this run's.
        let junit = self.junit.as_ref().map(|path| fs::File::create(path).map_err(preview::at(path))).transpose()?;
        let devices = Devices::open(adapter?, self.webgpu)?;
        let is_mutating = self.mutants.is_some() || !self.mutant.is_empty();
        let devices = if is_mutating { devices.without_matrix_units()? } else { devices };
        let Self { seed, timeout, json, .. } = self;
        let session = Session { devices, seed, timeout, options: self.replay_options(choice), json };
        if self.coverage {
            return preview::coverage(&session, &cases, self.badge.as_deref());
        }
        if let Some(folder) = &self.shaders {
            return preview::write_shaders(&session, &cases, folder);
        }
        let is_whole =
            profile >= Profile::Full && self.filters.is_empty() && self.shard.count() == 1 && self.cases.is_none();
        let drawn = self.mutants.map(|count| Wanted::Drawn { count, anywhere: is_whole && !self.webgpu });
        if let Some(wanted) = drawn.or(is_mutating.then_some(Wanted::Named(&self.mutant))) {
            let profile = ["--profile".into(), format!("{profile:?}").to_lowercase()];
            return mutants::run(&session, &cases, &[&profile[..], &self.filters].concat(), wanted);
        }

        let records = session.run(&cases, is_whole);
        if let Some(file) = junit {
            let mut file = io::BufWriter::new(file);
            suite::write_junit(&mut file, &records)?;
            file.flush()?;
        }
        let summary = Summary::of(&records);
        session.print(&summary, Some(totals(&summary)));
        match summary {
            Summary { failed: 1.., .. } => Ok(Exit::Failed),
            Summary { passed: 0, .. } => Err(Failure::new(Exit::NothingMatched, "every selected test was skipped")),
            _ => Ok(Exit::Success),
        }
    }

    fn replay_options(&self, choice: Option<&str>) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let values =
            [("--adapter", choice.map(String::from)), ("--cases", path(&self.cases)), ("--specs", path(&self.specs))];
        let given = values.into_iter().filter_map(|(option, value)| Some([option.into(), value?]));
        given.flatten().chain(self.webgpu.then(|| "--webgpu".into())).collect()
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
        suite::from_file(&name, &fs::read(path).and_then(decode_utf8).map_err(|error| format!("{name}: {error}"))?)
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

fn seconds(text: &str) -> Result<Duration, String> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("it must be a positive number of seconds".into())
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
