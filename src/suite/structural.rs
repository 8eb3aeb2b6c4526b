//! The properties that every op must have. They are driven by its declaration, so a new op gets them with no test code.

use super::execute::{judged, outputs, read_back};
use super::fault::Fault;
use super::{Context, Miss, Profile, Verdict};
use crate::oracle::{self, Embedding, Filler, Problem, STORAGES, Setup, Trial};
use glass::registry::Op;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

/// Checks a trial under a variation of its setup.
type Check = fn(&Context, &Trial, &Setup) -> Verdict;

/// One check of one property.
pub struct Property {
    pub name: &'static str,
    pub variation: Setup,
    pub profile: Profile,
    pub check: Check,
    /// Its place among the property's variations, if it needs pipelines of its own.
    pub turn: Option<usize>,
}

/// A property's name in the ids of cases, and its check.
pub type Named = (&'static str, Check);

pub const LANES: Named = ("lanes", same_bytes);
pub const TIER: Named = ("tier", same_bytes);
pub const RACES: Named = ("races", same_bytes);
pub const ISOLATION: Named = ("isolation", isolation);
pub const MATRIX_UNITS: Named = ("matrix-units", uses_matrix_units);
pub const STRAY_READS: Named = ("stray-reads", |context, trial, storage| among(context, trial, storage, Filler::Nan));
const STRAY_WRITES: Named =
    ("stray-writes", |context, trial, storage| among(context, trial, storage, Filler::Distinct));

pub fn properties(op: &Op) -> Vec<Property> {
    let mut list: Vec<Property> = Vec::new();
    let mut add = |(name, check): Named, profile, grid: &str| {
        for variation in Setup::grid(grid) {
            // Every op has the pipelines for these anyway. A cramped device compiles the same code again, which is quick.
            let is_free = ["", "storage=packed", "device=cramped"].contains(&grid);
            let turn = (!is_free).then(|| list.iter().filter(|earlier| earlier.name == name).count());
            list.push(Property { name, variation, profile, check, turn });
        }
    };
    use Profile::{Full, Quick};
    add(LANES, Quick, "lanes=7");
    add(LANES, Full, "lanes=1,31,32,33,57,64,96,256");
    add(TIER, Quick, "tier/staged=thread/true,subgroup/false");
    add(TIER, Full, "tier/staged=thread/false,subgroup/true,workgroup/false,workgroup/true");
    add(TIER, Full, "tier=subgroup lanes=2,32");
    add(TIER, Quick, "tile=32");
    add(TIER, Full, "tile/block=64/4,64/8,128/8");
    add(("position", position), Quick, "");
    let may_alias = op.params.iter().any(|param| !param.may_be.is_empty());
    for storage in STORAGES.into_iter().filter(|storage| *storage != "aliased" || may_alias) {
        let profile = if ["packed", "padded", "aliased"].contains(&storage) { Quick } else { Full };
        let grid = format!("storage={storage}{}", if storage == "nested" { " batch=54" } else { "" });
        add(STRAY_READS, profile, &grid);
        add(STRAY_WRITES, profile, &grid);
    }
    add(ISOLATION, Quick, "");
    if op.position("active").is_some() {
        add(("mask", mask), Quick, "active=given");
    }
    add(("replay", replay), Quick, "");
    add(("own-device", replay), Full, "device=webgpu");
    add(("own-device", replay), Quick, "device=cramped");
    add(RACES, Full, "device=staggered");
    // Teams of 7 lie across the borders of subgroups, however few rows they hold.
    add(RACES, Full, "device=staggered lanes=7 threads=128 staged=false,true");
    add(ISOLATION, Full, "device=staggered lanes=7 threads=128 staged=false");
    list
}

fn varied(trial: &Trial, variation: &Setup) -> Trial {
    let mut trial = trial.clone();
    trial.setup = trial.setup.and(variation);
    trial
}

/// Fails unless each of the listed problems has the same outputs in both runs.
pub fn require_same(got: &[Problem], usual: &[Problem], indices: impl IntoIterator<Item = usize>) -> Verdict {
    match indices.into_iter().find_map(|index| Some((index, got[index].difference(&usual[index])?))) {
        Some((index, difference)) => Err(Miss::Failed(format!("problem {index}: {difference} as in the usual run"))),
        None => Ok(None),
    }
}

fn same_bytes(context: &Context, trial: &Trial, plan: &Setup) -> Verdict {
    let got = outputs(context, &varied(trial, plan))?;
    require_same(&got, &outputs(context, trial)?, 0..got.len())?;
    Ok(Some(trial.judge(&got)?))
}

/// A tile that the units refuse is redone and comes out right, so only its rounding shows that too many were refused.
fn uses_matrix_units(context: &Context, trial: &Trial, device: &Setup) -> Verdict {
    let (split, plain) = (outputs(context, &varied(trial, device))?, outputs(context, trial)?);
    match split.iter().zip(&plain).position(|(split, plain)| split.difference(plain).is_none()) {
        Some(index) => Err(Miss::Failed(format!("the matrix units refused all of problem {index}"))),
        None => Ok(Some(trial.judge(&split)?)),
    }
}

/// A problem gives the same bytes alone and anywhere in a batch.
fn position(context: &Context, trial: &Trial, _: &Setup) -> Verdict {
    let usual = outputs(context, trial)?;
    let mut moved = trial.clone();
    moved.problems.reverse();
    let mut got = outputs(context, &moved)?;
    got.reverse();
    require_same(&got, &usual, 0..got.len())?;
    let middle = usual.len() / 2;
    moved.problems = vec![trial.problems[middle].clone()];
    require_same(&outputs(context, &moved)?, &usual[middle..], [0])
}

fn among(context: &Context, trial: &Trial, storage: &Setup, filler: Filler) -> Verdict {
    judged(context, &Trial::new(trial.call.op, trial.call.dtype, &trial.setup.and(storage), context.seed)?, filler)
}

/// NaN, infinite and singular problems end, are flagged where the op has `info`, and leave the others as they were.
fn isolation(context: &Context, trial: &Trial, plan: &Setup) -> Verdict {
    let trial = &varied(trial, plan);
    let usual = outputs(context, trial)?;
    let last = usual.len() - 1;
    let must_flag = oracle::find(trial.call.op.name).is_some_and(|oracle| oracle.flags_non_finite);
    let victims = [0, last / 3, last / 2 + 1, last];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(context.seed);
    for fault in Fault::all(trial) {
        let mut spoiled = trial.clone();
        let is_hit = |&index: &usize| fault.spoil(trial, &mut spoiled.problems[index], &mut rng);
        let hit = Vec::from_iter(victims.into_iter().filter(is_hit));
        let got = outputs(context, &spoiled)?;
        let unflagged = |&&index: &&usize| got[index].get("info").is_some_and(|info| info[(0, 0)] == 0.0);
        if let Some(index) = hit.iter().find(unflagged).filter(|_| must_flag) {
            return Err(Miss::Failed(format!("problem {index} has {fault}, but its info is 0")));
        }
        require_same(&got, &usual, (0..=last).filter(|index| !hit.contains(index)))?;
    }
    Ok(None)
}

/// Masked problems keep every byte, which the embedding checks, and the others are as usual.
fn mask(context: &Context, trial: &Trial, variation: &Setup) -> Verdict {
    let is_active = |index: &usize| index % 3 != 1 && !(32..48).contains(index);
    let mut masked = varied(trial, variation);
    for (index, problem) in masked.problems.iter_mut().enumerate() {
        problem.set("active", faer::Mat::full(1, 1, f64::from(is_active(&index)) * 7.0));
    }
    require_same(&outputs(context, &masked)?, &outputs(context, trial)?, (0..trial.problems.len()).filter(is_active))
}

/// A prepared call is recorded into the caller's encoder and then the caller's pass, with its inputs restored between.
fn replay(context: &Context, trial: &Trial, device: &Setup) -> Verdict {
    let gpu = context.devices.get(device.get("device"))?;
    let embedding = Embedding::new(trial, Filler::Nan);
    let on_device = embedding.host.upload(gpu)?;
    let prepared = on_device.call.prepare(gpu)?;
    gpu.encode(|encoder| prepared.record(encoder))?;
    let first = read_back(gpu, &embedding, &on_device)?;
    for index in 0..embedding.host.buffers.len() {
        gpu.queue().write_buffer(on_device.buffer(index), 0, embedding.before(index).bytes());
    }
    gpu.encode(|encoder| prepared.record_in(&mut encoder.begin_compute_pass(&Default::default())))?;
    require_same(&read_back(gpu, &embedding, &on_device)?, &first, 0..first.len())?;
    Ok(Some(trial.judge(&first)?))
}
