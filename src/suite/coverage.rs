//! What the suite must test, from the registry and the shaders, against what its cases do test.

use super::survey::{Outline, shader_files};
use super::{Case, Devices};
use crate::oracle::Setup;
use glass::registry::{self, Kind};
use glass::{DType, KernelPlan, Tier};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Something that needs a test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Op(&'static str, &'static str),
    /// The typed function, with every option method.
    Typed(&'static str, &'static str),
    Flag(&'static str, &'static str, &'static str),
    Shader(&'static str),
    Plan(&'static str, String),
}

pub fn precision(dtype: DType) -> &'static str {
    if dtype == DType::F64 { "f64" } else { "f32" }
}

impl Item {
    fn plan(kernel: &KernelPlan) -> Self {
        Self::Plan(kernel.shader, format!("{:?}", kernel.tier).to_lowercase())
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Op(..) => "ops, by precision",
            Self::Typed(..) => "typed calls, by precision",
            Self::Flag(..) => "flag values",
            Self::Shader(_) => "kernel files",
            Self::Plan(..) => "kernel files, by tier",
        }
    }
}

impl std::fmt::Display for Item {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Op(op, dtype) => write!(formatter, "{op} in {dtype}"),
            Self::Typed(op, dtype) => write!(formatter, "the typed call of {op} in {dtype}"),
            Self::Flag(op, flag, word) => write!(formatter, "{op} with {flag}={word}"),
            Self::Shader(file) => write!(formatter, "shaders/{file}"),
            Self::Plan(file, tier) => write!(formatter, "shaders/{file} with tier={tier}"),
        }
    }
}

pub struct Coverage {
    needed: BTreeSet<Item>,
    tested: BTreeSet<Item>,
}

impl Coverage {
    /// What `cases` test on these devices. Nothing is run: after a run, give it the cases that passed.
    pub fn of(cases: &[&Case], devices: &Devices) -> Self {
        let items: Vec<Vec<Item>> = cases.par_iter().map(|case| tested_by(case, devices).unwrap_or_default()).collect();
        // A kernel needs a test in each tier that hints can put it in. Each op's first case with it shows which those are.
        let mut samples = BTreeMap::new();
        for (case, items) in cases.iter().zip(&items) {
            for item in items.iter().filter(|item| matches!(item, Item::Shader(_))) {
                samples.entry((crate::oracle::op_of(&case.id), item)).or_insert(*case);
            }
        }
        let mut needed: BTreeSet<Item> =
            samples.par_iter().flat_map_iter(|(_, case)| tiers_of(case, devices)).collect();
        needed.extend(declared(devices));
        Self { needed, tested: items.into_iter().flatten().collect() }
    }

    pub fn untested(&self) -> impl Iterator<Item = &Item> {
        self.needed.difference(&self.tested)
    }

    /// For each kind of item, how many are tested and how many there are.
    pub fn counts(&self) -> BTreeMap<&'static str, (usize, usize)> {
        let mut counts = BTreeMap::<_, (usize, usize)>::new();
        for item in &self.needed {
            let count = counts.entry(item.kind()).or_default();
            *count = (count.0 + usize::from(self.tested.contains(item)), count.1 + 1);
        }
        counts
    }

    pub fn badge(&self) -> String {
        let percent = 100 * (self.needed.len() - self.untested().count()) / self.needed.len();
        crate::receipt::badge("tested", &format!("{percent}% of ops, calls, flags and plans"), percent == 100)
    }
}

fn declared(devices: &Devices) -> Vec<Item> {
    let mut items = Vec::new();
    for op in registry::all() {
        for dtype in DType::REALS.into_iter().filter(|dtype| devices.usual.supports(*dtype)).map(precision) {
            items.extend([Item::Op(op.name, dtype), Item::Typed(op.name, dtype)]);
        }
        for param in op.params {
            let Kind::Flag(choices) = param.kind else { continue };
            items.extend(choices.iter().map(|choice| Item::Flag(op.name, param.name, choice[0])));
        }
    }
    // Some kernels need a feature.
    if devices.usual.supports(DType::F64) && devices.usual.subgroup_size().is_some() {
        let files = shader_files();
        let is_part = |path: &str| files.iter().any(|(_, text)| text.contains(&format!("\"{path}\"")));
        let has_entry_point = |text: &str| text.contains("entry.main(") || text.contains("@compute");
        items.extend(
            files
                .iter()
                .filter(|(path, text)| has_entry_point(text) && !is_part(path))
                .map(|file| Item::Shader(file.0)),
        );
    }
    items
}

fn tested_by(case: &Case, devices: &Devices) -> Option<Vec<Item>> {
    let mut items = case.covers.clone();
    let Some(outline) = case.outline() else { return Some(items) };
    let (call, kernels) = (&outline.host.call, outline.plan(devices).ok()?.kernels);
    // An empty call says nothing about its flags.
    kernels.first()?;
    items.push(Item::Op(call.op.name, precision(call.dtype)));
    items.extend(
        call.op.params.iter().filter_map(|flag| Some(Item::Flag(call.op.name, flag.name, call.word(flag.name)?))),
    );
    items.extend(kernels.iter().flat_map(|kernel| [Item::Shader(kernel.shader), Item::plan(kernel)]));
    items.sort_unstable();
    items.dedup();
    Some(items)
}

fn tiers_of(case: &Case, devices: &Devices) -> Vec<Item> {
    let plan_in = |tier: Tier| {
        let Outline { host, setup } = case.outline()?;
        let setup: Setup = setup.with("tier", format!("{tier:?}").to_lowercase());
        Some(Outline { host, setup }.plan(devices).ok()?.kernels)
    };
    let kernels = [Tier::Thread, Tier::Subgroup, Tier::Workgroup].into_iter().filter_map(plan_in).flatten();
    kernels.map(|kernel| Item::plan(&kernel)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::validate::Library;

    fn suite() -> (Vec<Case>, Devices) {
        let cases = crate::suite::built_in(&Library::load(None).unwrap()).unwrap();
        (cases, Devices::open(glass::adapter::find(None).unwrap(), false).unwrap())
    }

    fn untested(coverage: &Coverage) -> Vec<String> {
        coverage.untested().map(Item::to_string).collect()
    }

    #[test]
    fn the_full_suite_would_leave_nothing_untested_on_an_nvidia_card() {
        let (cases, devices) = suite();
        let coverage = Coverage::of(&Vec::from_iter(&cases), &devices.posing_as_nvidia());
        assert_eq!(untested(&coverage), [""; 0]);
        assert_eq!(
            coverage.badge(),
            include_str!("../../docs/coverage.svg"),
            "glass test --coverage --badge rewrites it"
        );
    }

    #[test]
    fn every_kind_of_gap_shows() {
        let (cases, devices) = suite();
        let only = cases.iter().find(|case| case.id.starts_with("potrf/f32/position/")).unwrap();
        let gaps = untested(&Coverage::of(&[only], &devices));
        let has = |gap: &str| gaps.iter().any(|known| known.ends_with(gap));
        let expected = [
            "potrf in f64",
            "typed call of potrf in f32",
            "potrf with uplo=upper",
            "common/copy.wgsl",
            "tier=workgroup",
        ];
        assert_eq!(expected.map(has), [true; 5]);
        assert!(!gaps.contains(&"potrf in f32".into()) && !has("potrf with uplo=lower"));
    }
}
