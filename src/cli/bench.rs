//! `glass bench`.

use super::evidence::describe;
use super::exit::{Exit, Failure, Outcome};
use super::terminal::{printable, progress, table, tell};
use super::tune;
use crate::bench::{self, Cpu, Cuda, Peer, Report, Row};
use crate::files;
use crate::oracle::Filter;
use crate::suite::Profile;
use glass::Gpu;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const LATENCY_ID: &str = "posv/f32/latency";
const LARGEST_REPORT: u64 = 64 << 20;
const EXAMPLES: &str = "\
Examples:
  glass bench posv --vs cuda --plot posv.svg
  glass bench potrf/f32 --set 'n=10,20 batch=50000' --vs cpu
  glass bench --json before.json && glass bench --baseline before.json";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rival {
    /// cuBLAS and cuSOLVER on the same card
    Cuda,
    /// faer on all cores
    Cpu,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// An op's name, a benchmark's id, or a part of an id
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Time another library on the same work
    #[arg(long, value_name = "PEER")]
    vs: Option<Rival>,
    /// How much to time [default: quick on a software adapter, full on hardware]
    #[arg(long)]
    profile: Option<Profile>,
    /// Change sizes, options or the plan. Commas list several values
    #[arg(long, value_name = "'KEY=VALUE …'", default_value = "", hide_default_value = true)]
    set: String,
    /// Print the ids of the selected benchmarks, and time none
    #[arg(long)]
    list: bool,
    /// Save the results
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Draw the results
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Fail if a row is over 10% slower than in these saved results, beyond its spread
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

fn about(path: &Path) -> impl Fn(String) -> Failure {
    move |complaint| Failure::bad_input(format!("{}: {complaint}", path.display()))
}

impl Command {
    pub fn run(self, choice: Option<&str>) -> Outcome {
        let baseline = self.baseline.as_deref().map(|path| read_report(path).map_err(about(path))).transpose()?;
        for path in self.json.iter().chain(&self.plot) {
            if path.is_dir() || !std::path::absolute(path)?.parent().is_some_and(Path::is_dir) {
                return Err(about(path)("no file can be written there".into()));
            }
        }
        let adapter = glass::adapter::find(choice)?;
        let quick = self.profile.map_or(describe(&adapter).is_software(), |profile| profile == Profile::Quick);
        let mut jobs = bench::jobs(&self.filters, quick, &self.set).map_err(Failure::bad_input)?;
        let latency = self.set.is_empty() && Filter::new(&self.filters, [LATENCY_ID].into_iter()).matches(LATENCY_ID);
        if self.list && (latency || !jobs.is_empty()) {
            let mut ids = jobs.iter().map(bench::Job::id).chain(latency.then(|| LATENCY_ID.into()));
            ids.try_for_each(|id| writeln!(io::stdout(), "{}", printable(&id)))?;
            return Ok(Exit::Success);
        }
        for job in &jobs {
            job.pool().and(job.setup.hints()).map_err(|error| Failure::bad_input(format!("{}: {error}", job.id())))?;
        }
        let gpu = tune::open(&adapter)?;
        jobs.retain(|job| gpu.supports(job.dtype));
        if jobs.is_empty() && !latency {
            return Err(Failure::new(
                Exit::NothingMatched,
                "no benchmark matches. `glass bench --list` shows them all",
            ));
        }
        let (report, mut faults) = self.measure(&gpu, &jobs, quick, latency)?;

        if let Some(path) = &self.json {
            let text = serde_json::to_string_pretty(&report).expect("keys are text");
            files::replace(path, &text).map_err(|error| about(path)(error.to_string()))?;
        }
        self.journal().map(fs::remove_file).transpose()?;
        if let Some(path) = &self.plot {
            bench::plot(&report)
                .and_then(|svg| Ok(files::replace(path, &svg)?))
                .map_err(|error| about(path)(error.to_string()))?;
        }
        // A closed pipe must not hide the verdict.
        let _ = writeln!(io::stdout(), "{}", summary(&report));
        if let Some(baseline) = baseline {
            if baseline.adapter != report.adapter {
                tell(format_args!("warning: the baseline was measured on {}", baseline.adapter));
            }
            faults.extend(report.regressions(&baseline).map_err(Failure::bad_input)?);
        }
        faults.iter().for_each(|fault| tell(format_args!("FAILED {fault}")));
        Ok(if faults.is_empty() { Exit::Success } else { Exit::Failed })
    }

    /// Where an interrupted run leaves the rows that it has timed.
    fn journal(&self) -> Option<PathBuf> {
        self.json.as_ref().map(|path| [path.as_os_str(), ".part".as_ref()].into_iter().collect::<OsString>().into())
    }

    fn measure(
        &self,
        gpu: &Gpu,
        jobs: &[bench::Job],
        quick: bool,
        latency: bool,
    ) -> Result<(Report, Vec<String>), Failure> {
        let no_device = |message| Failure::new(Exit::NoDevice, message);
        let info = gpu.info();
        // One small call is timed as in a program that has just started.
        let latencies = if latency { bench::latencies(gpu, quick)? } else { Vec::new() };
        let peer: Option<Box<dyn Peer>> = match self.vs {
            Some(Rival::Cuda) => Some(Box::new(Cuda::open(&info.name).map_err(no_device)?)),
            Some(Rival::Cpu) => Some(Box::new(Cpu)),
            None => None,
        };
        let copy_gbps = bench::copy_bandwidth(gpu, quick).map_err(no_device)?;
        let driver = format!("{} {}", info.driver, info.driver_info);
        let (mut report, mut faults) =
            (Report { adapter: info.name.clone(), driver, copy_gbps, rows: Vec::new() }, Vec::new());
        let bar = progress(jobs.len());
        let mut journal = self.journal().map(File::create).transpose()?;
        bench::run(gpu, jobs, peer.as_deref(), |job, row| {
            bar.inc(1);
            match row {
                Ok(row) => {
                    // A full disk is reported when the whole is saved.
                    let _ = journal.as_mut().map(|journal| writeln!(journal, "{}", serde_json::json!(row)));
                    report.rows.push(row);
                }
                Err(fault) => faults.push(format!("{}: {fault}", job.id())),
            }
        });
        report.rows.extend(latencies);
        Ok((report, faults))
    }
}

fn read_report(path: &Path) -> Result<Report, String> {
    let text = files::read_text(path, LARGEST_REPORT).map_err(|error| error.to_string())?;
    serde_json::from_str(&text).map_err(|error| format!("this is not the output of `glass bench --json`: {error}"))
}

fn summary(report: &Report) -> String {
    let header = [
        "op", "type", "n", "batch", "variant", "µs", "spread", "GB/s", "of copy", "GFLOP/s", "peer", "peer µs",
        "speedup",
    ];
    let columns = if report.mean_speedup().is_some() { header.len() } else { header.len() - 3 };
    let cells = |row: &Row| {
        let rate =
            |value: f64| if value > 0.0 { format!("{value:.0$}", usize::from(value < 100.0)) } else { String::new() };
        let percent = |share: f64| if share > 0.0 { format!("{:.0}%", 100.0 * share) } else { String::new() };
        let cells = [
            row.op.clone(),
            row.dtype.clone(),
            row.n.to_string(),
            row.batch.to_string(),
            row.variant.clone().unwrap_or_default(),
            format!("{:.1}", row.us),
            percent(row.spread),
            rate(row.gbps),
            percent(row.gbps / report.copy_gbps),
            rate(row.gflops),
            row.peer.clone().unwrap_or_default(),
            row.peer_us.map(|us| format!("{us:.1}")).unwrap_or_default(),
            row.speedup().map(|speedup| format!("{speedup:.2}×")).unwrap_or_default(),
        ];
        cells[..columns].to_vec()
    };
    let mean = report.mean_speedup().map(|mean| format!("\nThe geometric mean of the speedups is {mean:.2}×."));
    format!(
        "{} copies at {:.0} GB/s.\n{}{}",
        printable(&report.adapter),
        report.copy_gbps,
        table(&header[..columns], report.rows.iter().map(cells)),
        mean.unwrap_or_default(),
    )
}
