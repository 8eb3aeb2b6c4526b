//! The properties that every op must have. They are driven by its declaration, so a new op gets them with no test code.

use super::execute::{judged, outputs, read_back};
use super::fault::Fault;
use super::{Context, Miss, Profile, Verdict};
use crate::oracle::{self, Embedding, Filler, Problem, STORAGES, Setup, Trial};
use glass::{DType, registry::Op};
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

/// Ops, a property, the setups and its variations, for kernels and paths that no oracle's structural problems reach.
const FURTHER: &[(&str, &str, &str, &str)] = &[
    ("gemm", "races", "m/n/k=70/66/72 batch=2 beta=1.3 tile/block=32/4,64/4,128/8", "device=staggered"),
    ("gemm", "races", "m/n/k=9/7/35,32/32/32", "device=staggered"),
    ("laswp", "races", "m/n/k=40/40/40 batch=3", "device=staggered"),
    // Emulated matrix units give other bytes than real ones, so the oracle judges these.
    (
        "gemm",
        "stray-reads",
        "m/n/k=132/68/52 batch=4 beta=0.5 inputs=graded,lopsided,non-finite",
        "device=split-staggered",
    ),
    ("gemm", "stray-reads", "m/n/k=132/132/64 batch=24 inputs=lopsided", "device=split-staggered"),
    ("orgqr gels", "races", "n=100 batch=2", "device=staggered"),
    ("ldlt", "races", "n=100 batch=5 inputs=random,zero-diagonal", "device=staggered"),
    ("trsv", "races", "n=601 batch=2 uplo=L,U", "device=staggered"),
    ("reduce", "races", "n=1100001 batch=1", "device=staggered"),
    // Only products have tiles, so the hint must not reach another kernel's order of summation.
    ("reduce", "tier", "n=1100001 batch=1", "tile=32"),
    ("trsv", "tier", "n=601 batch=2", "tile=32"),
    // Ties between rows that lie in different subgroups.
    ("getrf", "lanes", "n=40 batch=9 inputs=signs,near-ties", "lanes=64"),
    // Otherwise only software adapters cut a chain of steps into several dispatches.
    ("bdsv", "tier", "K/d=7/3 batch=9 inputs=random,indefinite", "block=1,3"),
    ("pcg", "tier", "K/d=4/3 batch=9 inputs=random,indefinite", "block=1,3"),
    ("box_qp", "tier", "n=7 inputs=random,ill-conditioned,singular,degenerate,unbounded", "block=1"),
    ("riccati_sweep", "tier", "nx/nu/N=3/2/7 batch=9", "block=1,3"),
    ("riccati_sweep", "stray-reads", "nx/nu/N=3/2/7 batch=9 inputs=indefinite", "block=1,3"),
    ("potrf posv getrf gesv inv det ldlt geqrf gels", "isolation", "n=100 batch=6", ""),
];

pub fn further(op: &Op, dtype: DType) -> Vec<(Setup, Property)> {
    let mut list = Vec::new();
    let mut add = |name, check: Check, setups, variations| {
        for setup in Setup::grid(setups) {
            let property = |variation| Property { name, variation, profile: Profile::Full, check, turn: None };
            list.extend(Setup::grid(variations).into_iter().map(|variation| (setup.clone(), property(variation))));
        }
    };
    for &(_, name, setups, variations) in FURTHER.iter().filter(|row| row.0.split(' ').any(|name| name == op.name)) {
        let known = properties(op).into_iter().find(|known| known.name == name).expect("a row names a property");
        add(name, known.check, setups, variations);
    }
    if (op.name, dtype) == ("gemm", DType::F32) {
        add("matrix-units", uses_matrix_units, "m/n/k=288/288/64 batch=12 inputs=random,non-finite", "device=split");
    }
    list
}

pub fn properties(op: &Op) -> Vec<Property> {
    let mut list: Vec<Property> = Vec::new();
    let mut add = |name, check: Check, profile, grid: &str| {
        for variation in Setup::grid(grid) {
            // Every op has the pipelines for these anyway. A cramped device compiles the same code again, which is quick.
            let is_free = ["", "storage=packed", "device=cramped"].contains(&grid);
            let turn = (!is_free).then(|| list.iter().filter(|earlier| earlier.name == name).count());
            list.push(Property { name, variation, profile, check, turn });
        }
    };
    use Profile::{Full, Quick};
    add("lanes", same_bytes, Quick, "lanes=7");
    add("lanes", same_bytes, Full, "lanes=1,31,32,33,57,64,96,256");
    add("tier", same_bytes, Quick, "tier/staged=thread/true,subgroup/false");
    add("tier", same_bytes, Full, "tier/staged=thread/false,subgroup/true,workgroup/false,workgroup/true");
    add("tier", same_bytes, Full, "tier=subgroup lanes=2,32");
    add("tier", same_bytes, Quick, "tile=32");
    add("tier", same_bytes, Full, "tile/block=64/4,64/8,128/8");
    add("position", position, Quick, "");
    let may_alias = op.params.iter().any(|param| !param.may_be.is_empty());
    for storage in STORAGES.into_iter().filter(|storage| *storage != "aliased" || may_alias) {
        let profile = if ["packed", "padded", "aliased"].contains(&storage) { Quick } else { Full };
        let grid = format!("storage={storage}{}", if storage == "nested" { " batch=54" } else { "" });
        add("stray-reads", |context, trial, variation| among(context, trial, variation, Filler::Nan), profile, &grid);
        add(
            "stray-writes",
            |context, trial, variation| among(context, trial, variation, Filler::Distinct),
            profile,
            &grid,
        );
    }
    add("isolation", isolation, Quick, "");
    if op.position("active").is_some() {
        add("mask", mask, Quick, "active=given");
    }
    add("replay", replay, Quick, "");
    add("own-device", replay, Full, "device=webgpu");
    add("own-device", replay, Quick, "device=cramped");
    add("races", same_bytes, Full, "device=staggered");
    // Teams of 7 lie across the borders of subgroups, however few rows they hold.
    add("races", same_bytes, Full, "device=staggered lanes=7 threads=128 staged=false,true");
    add("isolation", isolation, Full, "device=staggered lanes=7 threads=128 staged=false");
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
