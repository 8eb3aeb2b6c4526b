//! Finds the kernels that cases run, without running them.

use super::{Case, Devices, Exporter, Miss};
use crate::oracle::Setup;
use glass::dynamic::HostCall;
use glass::{CallPlan, KernelPlan};
use minijinja::Value;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, mpsc};

/// The call that a case makes. Its buffers may hold zeros in place of the case's inputs.
pub struct Outline {
    pub host: HostCall,
    /// Names the device and the hints.
    pub setup: Setup,
}

impl Outline {
    pub fn elements(&self) -> usize {
        self.host.buffers.iter().map(|buffer| buffer.count()).sum()
    }

    pub fn plan(&self, devices: &Devices) -> Result<CallPlan, Miss> {
        let gpu = devices.get(self.setup.get("device"))?;
        Ok(self.host.upload(gpu)?.call.plan_with(gpu, self.setup.hints()?)?)
    }
}

/// A template and its variables.
pub struct Rendering {
    pub shader: String,
    pub variables: Value,
    /// The function that is wanted, where there is no entry point.
    pub exported: Option<String>,
}

pub struct Survey<'a> {
    /// No two are the same pipeline.
    pub kernels: Vec<Rendering>,
    pub(super) cases: Vec<Surveyed<'a>>,
    /// Each kernel's index, by its [`key`].
    pub(super) indices: Arc<HashMap<String, usize>>,
}

pub(super) struct Surveyed<'a> {
    pub case: &'a Case,
    /// Indices into the survey's kernels.
    pub kernels: Vec<usize>,
    /// In all its buffers.
    pub elements: usize,
}

impl<'a> Survey<'a> {
    /// Leaves out the cases that have no outline, or that these devices cannot run, or with over `most_elements`.
    pub fn of(cases: &'a [Case], devices: &Devices, most_elements: usize) -> Self {
        let known = Mutex::new((HashMap::new(), Vec::new()));
        let index_of = |kernel: Rendering| {
            let key = key(&kernel.variables);
            let (indices, kernels) = &mut *known.lock();
            *indices.entry(key).or_insert_with(|| {
                kernels.push(kernel);
                kernels.len() - 1
            })
        };
        let survey = |case: &'a Case| {
            if let Some(export) = &case.export {
                return Some(Surveyed { case, kernels: vec![index_of(rendering_of(export, devices)?)], elements: 0 });
            }
            let outline = case.outline()?;
            let elements = Some(outline.elements()).filter(|elements| *elements <= most_elements)?;
            let rendering =
                |KernelPlan { shader, variables, .. }| Rendering { shader: shader.into(), variables, exported: None };
            let mut kernels =
                Vec::from_iter(outline.plan(devices).ok()?.kernels.into_iter().map(rendering).map(index_of));
            kernels.sort_unstable();
            kernels.dedup();
            Some(Surveyed { case, kernels, elements })
        };
        let cases = cases.par_iter().filter_map(survey).collect();
        let (indices, kernels) = known.into_inner();
        Self { kernels, cases, indices: Arc::new(indices) }
    }
}

fn rendering_of(export: &Exporter, devices: &Devices) -> Option<Rendering> {
    let (sender, asked) = mpsc::channel();
    let note = move |shader: &str, variables: Value| {
        let exported = variables.get_attr("op").ok().map(|op| op.to_string());
        drop(sender.send(Rendering { shader: shader.into(), variables, exported }));
        Ok(None)
    };
    export(&devices.usual.rendering_with(Box::new(note))).ok()?;
    asked.try_recv().ok()
}

/// What tells one pipeline's variables from another's.
pub(super) fn key(variables: &Value) -> String {
    serde_json::to_string(variables).expect("a pipeline's variables are JSON")
}

/// The path and the text of every shader's template.
pub(super) fn shader_files() -> Vec<(&'static str, &'static str)> {
    let (mut files, mut folders) = (Vec::new(), vec![&glass::shaders::SHADERS]);
    while let Some(folder) = folders.pop() {
        files.extend(folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?))));
        folders.extend(folder.dirs());
    }
    files.sort_unstable();
    files
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::validate::Library;

    /// NVIDIA's driver 580 compiles these wrongly in some kernels only, so no choice of sizes would be sure to show it.
    #[test]
    fn no_shader_has_a_built_in_reduction_over_a_subgroup() {
        let calls = ["Add", "Mul", "Min", "Max", "And", "Or", "Xor"].map(|name| format!("subgroup{name}("));
        let users = shader_files().into_iter().filter(|(_, text)| calls.iter().any(|call| text.contains(call)));
        assert_eq!(Vec::from_iter(users.map(|(file, _)| file)), [""; 0]);
    }

    /// Software adapters take other plans, so nothing else compiles these before a card does.
    #[test]
    fn the_kernels_of_an_nvidia_card_are_valid_and_fit_its_workgroup_memory() {
        let cases = crate::suite::built_in(&Library::load(None).unwrap()).unwrap();
        let devices = Devices::open(glass::adapter::find(None).unwrap(), false).unwrap().posing_as_nvidia();
        let seen = Mutex::new(std::collections::HashSet::new());
        let fault = |case: &Case| {
            let outline = case.outline()?;
            let room = if outline.setup.get("device") == Some("webgpu") { 16 << 10 } else { 48 << 10 };
            let kernels = match outline.plan(&devices) {
                Ok(plan) => plan.kernels,
                Err(miss) => return Some(format!("{}: {miss:?}", case.id)),
            };
            let is_new = |kernel: &&KernelPlan| seen.lock().insert((room, key(&kernel.variables)));
            let mut needs = kernels.iter().filter(is_new).map(KernelPlan::workgroup_bytes);
            needs
                .find(|bytes| !bytes.as_ref().is_ok_and(|bytes| *bytes <= room))
                .map(|bytes| format!("{}: {bytes:?}", case.id))
        };
        assert_eq!(cases.par_iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
        assert!(seen.into_inner().len() > 1000);
    }
}
