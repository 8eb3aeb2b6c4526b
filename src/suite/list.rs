//! Lists the cases, and selects among them.

use super::{
    Case, Context, Miss, Outline, Profile, calls,
    execute::{differentiated, judged},
    exported, interface, long_sums, queries, specs, structural, typed,
};
use crate::oracle::{self, Embedding, Filler, Filter, Setup, Trial};
use crate::receipt::Shard;
use crate::validate::Library;
use glass::DType;
use glass::registry::{self, Kind, Op};
use std::collections::{HashMap, HashSet};

/// Every case of the exhaustive profile.
pub fn built_in(library: &Library) -> Result<Vec<Case>, String> {
    let mut cases: Vec<Case> = registry::all()
        .enumerate()
        .flat_map(|(turn, op)| op_cases(op, turn).into_iter().chain(specs::cases(library, op)))
        .chain(exported::cases())
        .chain(typed::cases())
        .chain(long_sums::cases())
        .chain(queries::cases())
        .chain(calls::built_in()?)
        .collect();
    // Grids may meet, and then the smaller profile has the case.
    let mut smallest = HashMap::new();
    for case in &cases {
        smallest.entry(case.id.clone()).and_modify(|known| *known = case.profile.min(*known)).or_insert(case.profile);
    }
    cases.retain_mut(|case| smallest.remove(&case.id).map(|profile| case.profile = profile).is_some());
    Ok(cases)
}

/// Each layout and plan is another pipeline, and compiling takes most of the time. So the precisions take turns at them.
fn in_turn(dtype: DType, turn: usize) -> Profile {
    if dtype == DType::REALS[turn % 2] { Profile::Full } else { Profile::Exhaustive }
}

/// A grid's setups, each with its profile. Those that differ only in flags and storage share out the precisions.
fn shared_out(op: &Op, dtype: DType, grid: &str) -> Vec<(Setup, Profile)> {
    let is_flag = |key: &str| op.params.iter().any(|param| param.name == key && matches!(param.kind, Kind::Flag(_)));
    let mut groups: Vec<(Setup, Vec<Setup>)> = Vec::new();
    for setup in Setup::grid(grid) {
        let problem = setup.without(|key| key == "storage" || is_flag(key));
        match groups.iter_mut().find(|group| group.0 == problem) {
            Some(group) => group.1.push(setup),
            None => groups.push((problem, vec![setup])),
        }
    }
    let share = |(turn, (_, layouts)): (usize, (Setup, Vec<Setup>))| {
        let is_alone = layouts.len() == 1;
        // Counting bits gives each precision both values of every flag.
        let profile = move |at: usize| in_turn(dtype, turn + at.count_ones() as usize);
        layouts.into_iter().zip(0..).map(move |(setup, at)| (setup, if is_alone { Profile::Full } else { profile(at) }))
    };
    groups.into_iter().enumerate().flat_map(share).collect()
}

/// `turn` tells which precision starts, so that ops that share a kernel cover it in both.
fn op_cases(op: &'static Op, turn: usize) -> Vec<Case> {
    let Some(oracle) = oracle::find(op.name).filter(|oracle| !oracle.quick.is_empty() && !oracle.structural.is_empty())
    else {
        let missing = |_: &Context| Err(Miss::Failed("the op needs an oracle with quick and structural cases".into()));
        return vec![Case::new(format!("{}/oracle", op.name), Profile::Quick, missing)];
    };
    let setups = |grids: &'static [&str]| grids.iter().flat_map(|grid| Setup::grid(grid));
    let mut cases = Vec::new();
    let first = setups(oracle.structural).next().unwrap_or_default();
    let listed: Vec<Setup> = [oracle.quick, oracle.full, oracle.structural].into_iter().flat_map(setups).collect();
    for dtype in DType::REALS {
        let by_oracle = |setup: Setup, profile| {
            let (id, outline) = (format!("{}/{dtype}/oracle/{setup}", op.name), outline(op, dtype, setup.clone()));
            let run =
                move |context: &Context| judged(context, &Trial::new(op, dtype, &setup, context.seed)?, Filler::Nan);
            Case::new(id, profile, run).outlined(outline)
        };
        cases.extend(setups(oracle.quick).map(|setup| by_oracle(setup, Profile::Quick)));
        let full = oracle.full.iter().flat_map(|grid| shared_out(op, dtype, grid));
        cases.extend(full.map(|(setup, profile)| by_oracle(setup, profile)));
        let profile = if dtype == DType::F32 { Profile::Quick } else { Profile::Full };
        cases
            .extend(unlisted_flags(op, &listed).map(|(flag, word)| by_oracle(first.clone().with(flag, word), profile)));
        cases.extend(special_scalars(op).iter().map(|scalars| by_oracle(first.and(scalars), Profile::Full)));
        cases.extend(interface::cases(op, dtype, profile, &first));
        let checked = |setup: &Setup, property: structural::Property, profile| {
            let id = format!("{}/{dtype}/{}/{}", op.name, property.name, setup.and(&property.variation));
            let (outline, setup) = (outline(op, dtype, setup.and(&property.variation)), setup.clone());
            Case::new(id, profile, move |context| {
                (property.check)(context, &Trial::new(op, dtype, &setup, context.seed)?, &property.variation)
            })
            .outlined(outline)
        };
        for (index, setup) in setups(oracle.structural).enumerate() {
            cases.extend(structural::properties(op).into_iter().map(|property| {
                let profile = match (index == 0 && property.profile == Profile::Quick, property.turn) {
                    (true, _) if dtype == DType::F32 => Profile::Quick,
                    (_, None) => Profile::Full,
                    (true, _) => Profile::Exhaustive,
                    (false, Some(own)) => in_turn(dtype, turn + index + own),
                };
                checked(&setup, property, profile)
            }));
        }
        let further = super::further::further(op, dtype).into_iter();
        cases.extend(further.map(|(setup, property)| checked(&setup, property, Profile::Full)));
    }
    cases.extend(oracle.derivative.iter().flat_map(|derivative| setups(derivative.cases)).map(|setup| {
        let outline = outline(op, DType::F64, setup.clone());
        Case::new(format!("{}/f64/derivative/{setup}", op.name), Profile::Quick, move |context| {
            differentiated(context, &Trial::new(op, DType::F64, &setup, context.seed)?)
        })
        .outlined(outline)
    }));
    cases
}

fn outline(op: &'static Op, dtype: DType, setup: Setup) -> impl Fn() -> Option<Outline> {
    move || Some(Outline { host: Embedding::outline(op, dtype, &setup).ok()?, setup: setup.clone() })
}

/// The flags' values that none of an oracle's setups has. `rhs` has cases of its own.
fn unlisted_flags(op: &Op, listed: &[Setup]) -> impl Iterator<Item = (&'static str, &'static str)> {
    op.params.iter().filter(|param| param.name != "rhs").flat_map(move |param| {
        let choices = if let Kind::Flag(choices) = param.kind { choices } else { &[] };
        let given: HashSet<&str> = listed.iter().map(|setup| setup.get(param.name).unwrap_or_default()).collect();
        let is_listed = move |index: usize| {
            (index == 0 && given.contains("")) || choices[index].iter().any(|word| given.contains(word))
        };
        (0..choices.len()).filter(move |&index| !is_listed(index)).map(move |index| (param.name, choices[index][0]))
    })
}

/// Kernels take short cuts where BLAS's scalars are 0 or 1.
fn special_scalars(op: &Op) -> Vec<Setup> {
    let scalars =
        op.params.iter().filter(|param| matches!((param.name, param.kind), ("alpha" | "beta", Kind::Scalar(_))));
    let axes: String = scalars.map(|param| format!("{}=0,1 ", param.name)).collect();
    if axes.is_empty() { Vec::new() } else { Setup::grid(&axes) }
}

pub struct Selection<'a> {
    pub profile: Profile,
    pub filters: &'a [String],
    pub shard: Shard,
}

pub fn select(mut cases: Vec<Case>, selection: &Selection) -> Vec<Case> {
    let filter = Filter::new(selection.filters, cases.iter().map(|case| &case.id));
    cases.retain(|case| filter.names(&case.id) || (case.profile <= selection.profile && filter.matches(&case.id)));
    cases.into_iter().skip(selection.shard.index() - 1).step_by(selection.shard.count()).collect()
}
