//! `glass tune`, and the tables that it saves.

use super::evidence::describe;
use super::exit::{Exit, Failure, Outcome};
use super::terminal::{progress, table, tell};
use crate::bench::{self, Job};
use crate::files;
use glass::{Gpu, PlanEntry, PlanTable, wgpu};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const LARGEST_TABLE: u64 = 16 << 20;
/// Larger problems take seconds each to draw, and have no teams to tune.
const MOST_ELEMENTS: usize = 1 << 22;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  glass tune posv gesv\n  glass tune potrf/f32 --set 'n=10,20 batch=50000'")]
pub struct Command {
    /// An op's name, a benchmark's id, or a part of an id
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Tune other sizes. Commas list several values
    #[arg(long, value_name = "'KEY=VALUE …'", default_value = "", hide_default_value = true)]
    set: String,
    /// The table to update [default: this adapter's, in the config folder, which `run` and `bench` use]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

fn saved_path(adapter: &wgpu::Adapter) -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("glass/plans").join(describe(adapter).file_stem() + ".json"))
}

fn load(path: &Path) -> glass::Result<Option<PlanTable>> {
    let refuse = |complaint: String| glass::Error::Argument {
        name: "plans".into(),
        message: format!("{}: {complaint}. Mend or delete that file", path.display()),
    };
    match files::read_text(path, LARGEST_TABLE) {
        Ok(text) => PlanTable::from_json(&text).map(Some).map_err(|error| refuse(error.to_string())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(refuse(error.to_string())),
    }
}

/// Opens an adapter, with its saved plans laid over the shipped ones, and the user's cache of pipelines.
pub fn open(adapter: &wgpu::Adapter) -> glass::Result<Gpu> {
    let mut gpu = Gpu::on(adapter)?;
    dirs::cache_dir().into_iter().for_each(|folder| gpu.cache_pipelines_in(folder.join("glass/pipelines")));
    if let Some(mut saved) = saved_path(adapter).map(|path| load(&path)).transpose()?.flatten() {
        saved.plans.extend(gpu.plans().plans.iter().cloned());
        gpu.set_plans(saved);
    }
    Ok(gpu)
}

impl Command {
    pub fn run(self, choice: Option<&str>) -> Outcome {
        let adapter = glass::adapter::find(choice)?;
        let path = self
            .out
            .or_else(|| saved_path(&adapter))
            .ok_or_else(|| Failure::bad_input("there is no config folder: give --out"))?;
        let empty = PlanTable::empty(&adapter.get_info().name);
        let mut saved = load(&path)?.unwrap_or_else(|| empty.clone());
        files::create_folder_of(&path)?;
        let mut gpu = Gpu::on(&adapter)?;
        gpu.set_plans(empty);

        let mut jobs =
            bench::jobs(&self.filters, describe(&adapter).is_software(), &self.set).map_err(Failure::bad_input)?;
        // A table knows sizes only, so rows that differ in options or layout are left out.
        let is_plain = |job: &Job| {
            job.setup.without(|key| key == "batch" || job.op.size_names().contains(&key)) == Default::default()
        };
        jobs.retain(|job| {
            gpu.supports(job.dtype) && is_plain(job) && !job.problem_elements().is_ok_and(|count| count > MOST_ELEMENTS)
        });
        if jobs.is_empty() {
            return Err(Failure::new(Exit::NothingMatched, "no benchmark with a plan to tune matches"));
        }
        let bar = progress(2 * jobs.len());
        let same_call =
            |a: &PlanEntry, b: &PlanEntry| (&a.op, a.dtype, &a.sizes, a.batch) == (&b.op, b.dtype, &b.sizes, b.batch);
        let mut entries = Vec::new();
        // An interrupted run keeps the ops that it has finished.
        for jobs in jobs.chunk_by(|a, b| a.op.name == b.op.name) {
            let found = bench::tune(&gpu, jobs, || bar.inc(1)).map_err(Failure::bad_input)?;
            saved.plans.retain(|old| !found.iter().any(|new| same_call(old, new)));
            saved.plans.extend(found.iter().cloned());
            files::replace(&path, &saved.to_json())?;
            entries.extend(found);
        }
        drop(bar);
        tell(format_args!("Saved {}", path.display()));
        let cells = |entry: &PlanEntry| {
            let (sizes, plan) = (pairs(&entry.sizes), pairs(&entry.plan));
            vec![
                entry.op.clone(),
                entry.dtype.to_string(),
                sizes,
                entry.batch.to_string(),
                plan,
                format!("{:.2}×", entry.speedup),
            ]
        };
        writeln!(
            io::stdout(),
            "{}",
            table(&["op", "type", "sizes", "batch", "plan", "speedup"], entries.iter().map(cells))
        )?;
        Ok(Exit::Success)
    }
}

/// A map's entries as `--set` takes them.
fn pairs(map: &impl serde::Serialize) -> String {
    serde_json::to_string(map).expect("keys are text").replace(['{', '}', '"'], "").replace(':', "=").replace(',', " ")
}
