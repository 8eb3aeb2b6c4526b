//! The test runner: case lists, structural properties and reporters.

mod calls;
mod coverage;
mod devices;
mod execute;
mod exported;
mod fault;
mod further;
mod interface;
mod list;
mod long_sums;
mod mutants;
mod queries;
mod report;
mod runner;
mod specs;
mod stagger;
mod structural;
mod survey;
mod typed;
mod watchdog;

pub use coverage::Coverage;
pub use devices::Devices;
pub use list::{Selection, built_in, select};
pub use mutants::{Fate, Mutant, Mutator, Wanted};
pub use report::{Record, Status, Summary, write_junit};
pub use runner::Runner;
pub use survey::Survey;
pub use watchdog::Watchdog;

pub use calls::from_file;

use coverage::Item;
use survey::Outline;

/// How much of the suite runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Every op, at a few small sizes
    Quick,
    /// Every size, input, layout and plan. The precisions take turns at the layouts and plans
    Full,
    /// Every case in both precisions
    Exhaustive,
}

/// Why a case did not pass.
#[derive(Debug)]
pub enum Miss {
    Failed(String),
    /// The adapter lacks the named feature.
    Skipped(&'static str),
    /// The device did not take the work, as with a shader that does not compile.
    Rejected(String),
    OutOfMemory(String),
}

impl From<String> for Miss {
    fn from(message: String) -> Self {
        Miss::Failed(message)
    }
}

impl From<glass::Error> for Miss {
    fn from(error: glass::Error) -> Self {
        match error {
            glass::Error::Unsupported(feature) => Miss::Skipped(feature),
            glass::Error::Device(_) => Miss::Rejected(error.to_string()),
            glass::Error::OutOfMemory(_) => Miss::OutOfMemory(error.to_string()),
            _ => Miss::Failed(error.to_string()),
        }
    }
}

/// A pass holds the worst error ratio, if the case measures one.
pub type Verdict = Result<Option<f64>, Miss>;

/// What a case gets to run with.
pub struct Context<'a> {
    pub devices: &'a Devices,
    /// Follows from the run's seed and the case's id alone.
    pub seed: u64,
}

/// Exports the function that a case calls from a kernel of its own.
type Exporter = Box<dyn Fn(&glass::Gpu) -> Result<(), Miss> + Send + Sync>;

pub struct Case {
    /// Starts with the op's name and a slash.
    pub id: String,
    /// The smallest profile that has it.
    pub profile: Profile,
    run: Box<dyn Fn(&Context) -> Verdict + Send + Sync>,
    outline: Box<dyn Fn() -> Option<Outline> + Send + Sync>,
    export: Option<Exporter>,
    /// What it tests beyond what its outline shows.
    covers: Vec<Item>,
}

impl Case {
    pub fn new(id: String, profile: Profile, run: impl Fn(&Context) -> Verdict + Send + Sync + 'static) -> Self {
        Self { id, profile, run: Box::new(run), outline: Box::new(|| None), export: None, covers: Vec::new() }
    }

    /// A case counts towards coverage, and judges mutants, only if it says which call it makes.
    fn outlined(self, outline: impl Fn() -> Option<Outline> + Send + Sync + 'static) -> Self {
        Self { outline: Box::new(outline), ..self }
    }

    fn covering(mut self, item: Item) -> Self {
        self.covers.push(item);
        self
    }

    fn outline(&self) -> Option<Outline> {
        (self.outline)()
    }
}
