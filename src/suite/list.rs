//! Lists the cases, and selects among them.

use super::{
    Case, Context, Miss, Profile, calls,
    execute::{differentiated, judged},
    op_of, specs, structural, typed,
};
use crate::oracle::{self, Filler, Setup, Trial};
use crate::receipt::Shard;
use crate::validate::Library;
use glass::DType;
use glass::registry::{self, Op};
use std::collections::HashSet;

/// Every case of the full profile.
pub fn built_in(library: &Library) -> Result<Vec<Case>, String> {
    let mut cases: Vec<Case> = registry::all()
        .flat_map(|op| op_cases(op).into_iter().chain(specs::cases(library, op)))
        .chain(typed::cases())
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
    for dtype in DType::REALS {
        for (grids, profile) in [(oracle.quick, Profile::Quick), (oracle.full, Profile::Full)] {
            cases.extend(setups(grids).map(|setup| {
                Case::new(format!("{}/{dtype}/oracle/{setup}", op.name), profile, move |context| {
                    judged(context, &Trial::new(op, dtype, &setup, context.seed)?, Filler::Nan)
                })
            }));
        }
        for (index, setup) in setups(oracle.structural).enumerate() {
            cases.extend(structural::properties(op).into_iter().map(|property| {
                let id = format!("{}/{dtype}/{}/{}", op.name, property.name, setup.and(&property.variation));
                let profile = if index == 0 && dtype == DType::F32 { property.profile } else { Profile::Full };
                let setup = setup.clone();
                Case::new(id, profile, move |context| {
                    (property.check)(context, &Trial::new(op, dtype, &setup, context.seed)?, &property.variation)
                })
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

pub struct Selection<'a> {
    pub profile: Profile,
    /// Each is an op's name, a whole id, or else any part of an id. None selects everything.
    pub filters: &'a [String],
    pub shard: Shard,
}

pub fn select(mut cases: Vec<Case>, selection: &Selection) -> Vec<Case> {
    let is_id = |filter: &String| cases.iter().any(|case| case.id == *filter);
    let (ids, parts): (Vec<&String>, Vec<&String>) = selection.filters.iter().partition(|filter| is_id(filter));
    let parts: Vec<_> = parts.into_iter().map(|part| (part, registry::find(part.trim_end_matches('/')))).collect();
    cases.retain(|case| {
        let has = |(part, op): &(&String, Option<&Op>)| {
            op.map_or_else(|| case.id.contains(*part), |op| op.name == op_of(&case.id))
        };
        let wanted = selection.filters.is_empty() || parts.iter().any(has);
        ids.contains(&&case.id) || (wanted && case.profile <= selection.profile)
    });
    cases.into_iter().skip(selection.shard.index() - 1).step_by(selection.shard.count()).collect()
}
