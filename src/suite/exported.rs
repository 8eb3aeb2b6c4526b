//! Cases that call each exported function from a kernel of the suite's own, and judge it by its op's oracle.

use super::{Case, Context, Miss, Profile, Verdict};
use super::{execute::outputs, fault::Fault, structural::require_same};
use crate::oracle::{self, Problem, Setup, Trial, entries};
use faer::Mat;
use glass::registry::{self, Access, Convention, Kind, Op, Param, Part};
use glass::{DType, Error, Export, Gpu, Real, Shader, Tier, wgpu};
use minijinja::{Environment, Value, context, value::Serde};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::Serialize;
use std::collections::HashSet;

const THREADS: usize = 128;
const QUICK_TEAMS: &str = "n/tier/lanes=3/thread/1,5/subgroup/4,5/workgroup/3";
const FULL_TEAMS: &str = "n/tier/lanes=1/thread/1,6/thread/1,13/subgroup/8,20/workgroup/16";
/// The cases that only some functions have: problems that fail, and matrices that are not square.
const FURTHER: &[(&str, &str)] = &[
    ("posv", "n=5 tier=workgroup lanes=3 inputs=indefinite"),
    ("getrs", "n=5 tier=workgroup lanes=3 inputs=bad-pivots,zero-column"),
    ("inv", "n=5 tier=workgroup lanes=3 inputs=zero-column,overflowing"),
    ("det", "n=5 tier=workgroup lanes=3 inputs=zero-column,huge"),
    ("slogdet", "n=5 tier=workgroup lanes=3 inputs=zero-column"),
    ("ldlt_solve", "n=5 tier=workgroup lanes=3 inputs=bad-pivots"),
    ("ldlt", "n=5 tier=workgroup lanes=3 inputs=zero-diagonal"),
    ("geqrf", "m/n/tier/lanes=7/3/thread/1,3/7/subgroup/4,18/5/workgroup/3"),
    ("orgqr", "m/n/k/tier/lanes=7/4/3/thread/1,9/5/2/subgroup/4,18/5/5/workgroup/3"),
    ("gels", "m/n/tier/lanes=7/3/subgroup/4,6/7/thread/1,3/7/subgroup/4,5/18/workgroup/3,4/4/workgroup/8"),
    ("gels", "m/n=6/5 tier=workgroup lanes=3 inputs=zero-column"),
];

type Check = fn(&Context, &'static Op, DType, &Setup) -> Verdict;

pub fn cases() -> Vec<Case> {
    let (mut cases, mut libraries) = (Vec::new(), HashSet::new());
    for op in registry::all() {
        let (Some(convention), Some(oracle)) = (op.convention, oracle::find(op.name)) else { continue };
        // The quick profile takes one op of each file.
        let is_first = libraries.insert(op.library.last());
        let grids = match convention {
            Convention::Team => vec![(QUICK_TEAMS, is_first), (FULL_TEAMS, false)],
            _ => oracle.structural.iter().take(1).map(|grid| (*grid, is_first)).collect(),
        };
        let further = FURTHER.iter().filter(|(name, _)| *name == op.name).map(|(_, grid)| (*grid, false));
        let mut add = |kind, check: Check, grid, is_quick| {
            for (setup, dtype) in Setup::grid(grid).into_iter().flat_map(|s| DType::REALS.map(|t| (s.clone(), t))) {
                let profile = if is_quick && dtype == DType::F32 { Profile::Quick } else { Profile::Full };
                let id = format!("{}/{dtype}/{kind}/{setup}", op.name);
                let empty = setup.clone().with("batch", 0);
                let mut case = Case::new(id, profile, move |context| check(context, op, dtype, &setup));
                // Other functions are the very text of their ops' kernels.
                if convention == Convention::Team {
                    case.export =
                        Some(Box::new(move |gpu| exported(gpu, &Trial::new(op, dtype, &empty, 0)?).map(drop)));
                }
                cases.push(case);
            }
        };
        grids.into_iter().chain(further).for_each(|(grid, is_quick)| add("exported", judged, grid, is_quick));
        // The exported potrs takes its factor on trust.
        if convention == Convention::Team && op.position("info").is_some() && op.name != "potrs" {
            add("exported-info", flagged, "n=5 tier=workgroup lanes=3", false);
        }
    }
    cases
}

/// An array or a scalar in a problem's stretch of the buffer.
#[derive(Serialize)]
struct Stored {
    #[serde(skip)]
    param: &'static Param,
    name: &'static str,
    output: &'static str,
    scalar: DType,
    start: usize,
    shape: Vec<usize>,
    /// Those of each element, by rows.
    indices: Vec<Vec<usize>>,
    is_argument: bool,
    is_matrix: bool,
    /// For a team: whether its lanes share out the rows, and whether each of those is an array.
    is_shared: bool,
    has_columns: bool,
}

/// The function that a trial asks for, its tier, and the size of the workgroup that calls it.
fn exported(gpu: &Gpu, trial: &Trial) -> Result<(Export, Tier, usize), Miss> {
    let (op, dtype, hints) = (trial.call.op, trial.call.dtype, trial.setup.hints()?);
    let (tier, lanes) = (hints.tier.unwrap_or(Tier::Thread), hints.lanes.unwrap_or(1));
    if !gpu.supports(dtype) {
        return Err(Miss::Skipped("f64"));
    }
    let lanes = match tier {
        Tier::Subgroup => lanes.min(gpu.subgroup_size().ok_or(Miss::Skipped("subgroups"))?),
        _ => lanes,
    };
    let threads = THREADS / lanes * lanes;
    let shader = Shader::new(op.name)?.dtype(dtype).prefix("my_").tier(tier).lanes(lanes).threads(threads);
    let sized = |shader: Shader, name| shader.size(name, trial.sizes[name]);
    Ok((op.exported_sizes().into_iter().fold(shader, sized).export_for(Some(gpu))?, tier, threads))
}

fn judged(context: &Context, op: &'static Op, dtype: DType, setup: &Setup) -> Verdict {
    let trial = Trial::new(op, dtype, setup, context.seed)?;
    Ok(Some(trial.judge(&called(&context.devices.usual, &trial)?)?))
}

/// Problems that are not finite or are singular get the `info` that the op gives them.
fn flagged(context: &Context, op: &'static Op, dtype: DType, setup: &Setup) -> Verdict {
    let mut trial = Trial::new(op, dtype, setup, context.seed)?;
    let (sound, mut rng) = (trial.clone(), Xoshiro256PlusPlus::seed_from_u64(context.seed));
    for (problem, fault) in trial.problems.iter_mut().zip(Fault::all(&sound).into_iter().cycle()) {
        fault.spoil(&sound, problem, &mut rng);
    }
    let only_info =
        |all: Vec<Problem>| Vec::from_iter(all.iter().map(|one| Problem::of([("info", one["info"].clone())])));
    let got = only_info(called(&context.devices.usual, &trial)?);
    trial.setup = setup.without(|key| ["tier", "lanes"].contains(&key));
    require_same(&got, &only_info(outputs(context, &trial)?), 0..got.len())
}

/// Each problem's outputs from the exported function.
fn called(gpu: &Gpu, trial: &Trial) -> Result<Vec<Problem>, Miss> {
    let (export, tier, threads) = exported(gpu, trial)?;
    let (lanes, dtype) = (export.lanes, trial.call.dtype);

    let values = stored(trial);
    let length = values.iter().map(|value| value.indices.len()).sum();
    let source = export.to_string() + &kernel(trial, &export, &values, tier, threads, length)?;
    let groups = trial.problems.len().div_ceil(threads / lanes);
    let problems = trial.problems.iter().cycle().take(groups * threads / lanes);
    let data = problems.flat_map(|problem| values.iter().flat_map(|value| input(trial, problem, value.param)));
    let data = match dtype {
        DType::F64 => run::<f64>(gpu, source, data.collect(), groups)?,
        _ => run(gpu, source, data.map(|value| value as f32).collect(), groups)?,
    };
    let output = |numbers: &[f64], value: &Stored| {
        let (rows, columns) = trial.matrix_shape(value.param);
        let entry = |i, j| if trial.writes(value.param, (i, j)) { numbers[value.start + i * columns + j] } else { 0.0 };
        (value.name, Mat::from_fn(rows, columns, entry))
    };
    let written = || values.iter().filter(|value| value.param.is_written());
    let problems = data.chunks(length).take(trial.problems.len());
    Ok(problems.map(|numbers| Problem::of(written().map(|value| output(numbers, value)))).collect())
}

fn stored(trial: &Trial) -> Vec<Stored> {
    let (op, mut start) = (trial.call.op, 0);
    let is_passed = |param: &&Param| match op.convention {
        Some(Convention::Team) => param.is_required(),
        _ => matches!(param.kind, Kind::Array | Kind::Scalar(_)) && param.name != "active",
    };
    let store = |param: &'static Param| {
        let shape = trial.shape(param);
        let extend = |lists: Vec<Vec<usize>>, &len| {
            lists.iter().flat_map(|list| (0..len).map(move |index| [&list[..], &[index]].concat())).collect()
        };
        let indices: Vec<_> = shape.iter().fold(vec![Vec::new()], extend);
        start += indices.len();
        Stored {
            param,
            name: param.name,
            output: param.output,
            scalar: trial.call.dtype_of(param),
            start: start - indices.len(),
            is_argument: param.access != Access::Write,
            is_matrix: shape.len() == 2 && shape.iter().all(|len| (2..=4).contains(len)),
            is_shared: param.shape.starts_with(char::is_alphabetic),
            has_columns: shape.len() == 2 && !param.shape.ends_with("nrhs"),
            shape,
            indices,
        }
    };
    op.params.iter().filter(is_passed).map(store).collect()
}

/// A parameter's entries by rows. Those that the op would not read are zero.
fn input(trial: &Trial, problem: &Problem, param: &Param) -> Vec<f64> {
    let (rows, columns) = trial.matrix_shape(param);
    let zeros = Mat::zeros(rows, columns);
    let matrix = problem.get(param.name).filter(|_| trial.reads(param, problem)).unwrap_or(&zeros);
    let entry = |(i, j): (usize, usize)| match param.part {
        // The solve takes its factor in both triangles.
        Part::Triangular => matrix[(i.max(j), i.min(j))],
        _ if trial.uses(param, (i, j)) => matrix[(i, j)],
        _ => f64::NAN,
    };
    entries(matrix).map(entry).collect()
}

fn kernel(
    trial: &Trial,
    export: &Export,
    values: &[Stored],
    tier: Tier,
    threads: usize,
    length: usize,
) -> Result<String, String> {
    let op = trial.call.op;
    let argument = |param: &Param| match (param.kind, trial.call.word(param.name)) {
        (Kind::Flag(_), Some(word @ ("true" | "false"))) => Some(Value::from(word == "true")),
        (Kind::Flag(choices), word) => choices.iter().position(|choice| Some(choice[0]) == word).map(Value::from),
        _ => values.iter().any(|value| value.name == param.name && value.is_argument).then(|| param.name.into()),
    };
    let variables = context! {
        function => export.function.as_str(),
        real => trial.call.dtype.to_string(),
        team => op.convention == Some(Convention::Team),
        elementwise => op.convention == Some(Convention::Elementwise),
        values => Value::from(Serde(values)),
        arguments => op.params.iter().filter(|param| !param.is_storage_only).filter_map(argument).collect::<Vec<_>>(),
        tier => Value::from(Serde(tier)),
        lanes => export.lanes,
        threads,
        length,
    };
    Environment::new().render_str(include_str!("exported.wgsl"), variables).map_err(|error| format!("{error:#}"))
}

fn run<T: Real + Into<f64>>(gpu: &Gpu, source: String, data: Vec<T>, groups: usize) -> Result<Vec<f64>, Error> {
    let data = gpu.upload(&[data.len()], &data)?;
    let (pipeline, bindings) = gpu.guarded(|device| {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: data.buffer().as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        (pipeline, bindings)
    })?;
    gpu.encode(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(groups as u32, 1, 1);
    })?;
    Ok(gpu.read(&data)?.into_iter().map(Into::into).collect())
}
