//! What the selected tests would cover and compile, with none of them run.

use super::Session;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::terminal::{table, tell};
use crate::files;
use crate::suite::{Case, Coverage, Survey};
use glass::shaders::{render, templates};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::{fs, path::Path};

pub(super) fn at(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |error| Failure::bad_input(format!("{}: {error}", path.display()))
}

pub fn coverage(session: &Session, cases: &[Case], badge: Option<&Path>) -> Outcome {
    let coverage = Coverage::of(&Vec::from_iter(cases), &session.devices);
    badge.map(|path| files::replace(path, &coverage.badge()).map_err(at(path))).transpose()?;
    let (counts, untested) = (coverage.counts(), Vec::from_iter(coverage.untested().map(ToString::to_string)));
    let rows = counts.iter().map(|(kind, (tested, all))| vec![kind.to_string(), tested.to_string(), all.to_string()]);
    let gaps: String = untested.iter().map(|item| format!("UNTESTED {item}\n")).collect();
    let json = serde_json::json!({"counts": counts, "untested": untested});
    session.print(&json, Some(gaps + &table(&["", "tested", "of"], rows)));
    Ok(if untested.is_empty() { Exit::Success } else { Exit::Failed })
}

pub fn write_shaders(session: &Session, cases: &[Case], folder: &Path) -> Outcome {
    fs::create_dir_all(folder).map_err(at(folder))?;
    let mut kernels = Survey::of(cases, &session.devices, usize::MAX).kernels;
    kernels.retain(|kernel| kernel.exported.is_none());
    let templates = templates(|_, text| text.into());
    kernels.par_iter().try_for_each(|kernel| {
        let source = render(&templates, &kernel.shader, kernel.variables.clone())?;
        let digest: String = Sha256::digest(&source)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let path = folder.join(kernel.shader.replace('/', "-")).with_extension(format!("{digest}.wgsl"));
        fs::write(&path, source).map_err(at(&path))
    })?;
    tell(format_args!("Wrote the WGSL of {} pipelines to {}", kernels.len(), folder.display()));
    Ok(Exit::Success)
}
