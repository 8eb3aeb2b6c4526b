//! Cases for every op's typed function, and for the ways to give a right-hand side.

use super::coverage::{Item, precision};
use super::execute::{outputs, read_back};
use super::{Case, Context, Miss, Profile, Verdict};
use crate::oracle::{Embedding, Filler, Setup, Trial};
use glass::dynamic::{HostBuffer, HostCall};
use glass::registry::{Kind, Op};
use glass::{Arg, Call, DType, Rhs};

pub fn cases(op: &'static Op, dtype: DType, profile: Profile, setup: &Setup) -> Vec<Case> {
    // A typed function takes every operand.
    let whole = setup.without(|key| op.params.iter().any(|param| param.replaced_by == Some(key)));
    let id = format!("{}/{dtype}/typed/{whole}", op.name);
    let run = move |context: &Context| typed(context, &Trial::new(op, dtype, &whole, context.seed)?);
    let mut cases = vec![Case::new(id, profile, run).covering(Item::Typed(op.name, precision(dtype)))];
    let columns = op.params.iter().find(|param| param.is_rhs).and_then(|param| param.shape.rsplit(' ').next());
    let Some(columns) = columns else { return cases };
    for rhs in [Rhs::Vectors, Rhs::Infer] {
        let setup = setup.clone().with(columns, 1);
        let id = format!("{}/{dtype}/rhs/{setup},rhs={}", op.name, rhs.word());
        let run = move |context: &Context| vectors(context, &Trial::new(op, dtype, &setup, context.seed)?, rhs);
        cases.push(Case::new(id, profile, run).covering(Item::Flag(op.name, "rhs", rhs.word())));
    }
    cases
}

/// The same call through the typed function and the option methods, which must pass each argument on as it is.
fn retyped(call: &Call) -> Result<Call, Miss> {
    let typed = call.retyped().ok_or_else(|| "a type in the typed call does not match its parameter".to_string())?;
    let is_same = |name| match (typed.get(name), call.get(name)) {
        (Some(Arg::Array(got)), Some(Arg::Array(given))) => got == given,
        (got, given) => format!("{got:?}") == format!("{given:?}"),
    };
    match call.op.params.iter().find(|param| !is_same(param.name)) {
        Some(param) => Err(Miss::Failed(format!("the typed call does not pass {} on", param.name))),
        None => Ok(typed),
    }
}

fn typed(context: &Context, trial: &Trial) -> Verdict {
    let gpu = &context.devices.usual;
    let mut host = HostCall::new(Call::new(trial.call.op, trial.call.dtype));
    for (index, param) in trial.call.op.params.iter().enumerate() {
        let arg = match param.kind {
            Kind::Array => Arg::Array(host.add(HostBuffer::Zeros(trial.call.dtype_of(param), 1), &[])),
            Kind::Scalar(_) => Arg::Float(index as f64 + 0.25),
            Kind::Integer(_) => Arg::Integer(index + 1000),
            Kind::Flag(_) => continue,
        };
        host.call.set(param.name, arg);
    }
    let mut with_every_option = host.upload(gpu)?.call;
    for param in trial.call.op.params {
        let Kind::Flag(choices) = param.kind else { continue };
        for choice in choices {
            with_every_option.set(param.name, Arg::Word(choice[0]));
            retyped(&with_every_option)?;
        }
    }
    retyped(&with_every_option)?;

    let embedding = Embedding::new(trial, Filler::Nan);
    let device = embedding.host.upload(gpu)?;
    retyped(&device.call)?.run(gpu)?;
    Ok(Some(embedding.trial.judge(&read_back(gpu, &embedding, &device)?)?))
}

/// Vectors give the bytes that matrices of one column do.
fn vectors(context: &Context, trial: &Trial, rhs: Rhs) -> Verdict {
    let (gpu, embedding) = (&context.devices.usual, Embedding::new(trial, Filler::Nan));
    let device = embedding.host.upload(gpu)?;
    // With no other matrix to go by, `infer` takes two axes for a matrix.
    let has_matrix = trial.call.op.params.iter().any(|param| !param.is_rhs && param.rank() >= 2);
    let as_vectors = rhs == Rhs::Vectors || has_matrix;
    let mut call = device.call.map(|param, array| {
        let mut array = array.clone();
        array.axes.truncate(array.axes.len() - usize::from(param.is_rhs && as_vectors));
        array
    });
    call.set("rhs", rhs.into());
    call.run(gpu)?;
    let got = read_back(gpu, &embedding, &device)?;
    super::structural::require_same(&got, &outputs(context, trial)?, 0..got.len())
}
