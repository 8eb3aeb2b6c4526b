//! The test runner: case lists, structural properties and reporters.

mod calls;
mod devices;
mod execute;
mod list;
mod long_sums;
mod report;
mod runner;
mod specs;
mod structural;
mod typed;

pub use devices::Devices;
pub use list::{Selection, built_in, select};
pub use report::{Record, Summary, write_junit};
pub use runner::run;

pub use calls::from_file;

/// How much of the suite runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Every op, at a few small sizes
    Quick,
    /// Every case
    Full,
}

/// Why a case did not pass.
#[derive(Debug)]
pub enum Miss {
    Failed(String),
    /// The adapter lacks the named feature.
    Skipped(&'static str),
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

pub struct Case {
    /// Starts with the op's name and a slash.
    pub id: String,
    /// The smallest profile that has it.
    pub profile: Profile,
    run: Box<dyn Fn(&Context) -> Verdict + Send + Sync>,
}

impl Case {
    pub fn new(id: String, profile: Profile, run: impl Fn(&Context) -> Verdict + Send + Sync + 'static) -> Self {
        Self { id, profile, run: Box::new(run) }
    }
}
