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
use std::collections::HashSet;

/// Every case of the full profile.
pub fn built_in(library: &Library) -> Result<Vec<Case>, String> {
    let mut cases: Vec<Case> = registry::all()
        .flat_map(|op| op_cases(op).into_iter().chain(specs::cases(library, op)))
        .chain(exported::cases())
        .chain(typed::cases())
        .chain(long_sums::cases())
        .chain(queries::cases())
        .chain(calls::built_in()?)
        .collect();
    // Grids may meet. Quick ones are listed first, so a case that both have stays quick.
    let mut seen = HashSet::new();
    cases.retain(|case| seen.insert(case.id.clone()));
    Ok(cases)
}

fn op_cases(op: &'static Op) -> Vec<Case> {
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
        let outline = |setup: Setup| {
            move || Some(Outline { host: Embedding::outline(op, dtype, &setup).ok()?, setup: setup.clone() })
        };
        let by_oracle = |setup: Setup, profile| {
            let (id, outline) = (format!("{}/{dtype}/oracle/{setup}", op.name), outline(setup.clone()));
            let run =
                move |context: &Context| judged(context, &Trial::new(op, dtype, &setup, context.seed)?, Filler::Nan);
            Case::new(id, profile, run).outlined(outline)
        };
        for (grids, profile) in [(oracle.quick, Profile::Quick), (oracle.full, Profile::Full)] {
            cases.extend(setups(grids).map(|setup| by_oracle(setup, profile)));
        }
        let profile = if dtype == DType::F32 { Profile::Quick } else { Profile::Full };
        cases
            .extend(unlisted_flags(op, &listed).map(|(flag, word)| by_oracle(first.clone().with(flag, word), profile)));
        cases.extend(interface::cases(op, dtype, profile, &first));
        for (index, setup) in setups(oracle.structural).enumerate() {
            // Both precisions have the same barriers.
            let is_needed = |property: &structural::Property| dtype == DType::F32 || property.name != "races";
            cases.extend(structural::properties(op).into_iter().filter(is_needed).map(|property| {
                let id = format!("{}/{dtype}/{}/{}", op.name, property.name, setup.and(&property.variation));
                let profile = if index == 0 && dtype == DType::F32 { property.profile } else { Profile::Full };
                let (outline, setup) = (outline(setup.and(&property.variation)), setup.clone());
                Case::new(id, profile, move |context| {
                    (property.check)(context, &Trial::new(op, dtype, &setup, context.seed)?, &property.variation)
                })
                .outlined(outline)
            }));
        }
    }
    cases.extend(oracle.derivative.iter().flat_map(|derivative| setups(derivative.cases)).map(|setup| {
        Case::new(format!("{}/f64/derivative/{setup}", op.name), Profile::Quick, move |context| {
            differentiated(context, &Trial::new(op, DType::F64, &setup, context.seed)?)
        })
    }));
    cases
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
