//! Runs a trial on a device.

use super::{Context, Miss, Verdict};
use crate::oracle::{Embedding, Filler, Problem, Trial};
use glass::Gpu;
use glass::dynamic::DeviceCall;

/// Runs an embedded trial on the device and with the plan that its setup names, and returns each problem's outputs.
pub fn execute(context: &Context, embedding: &Embedding) -> Result<Vec<Problem>, Miss> {
    let setup = &embedding.trial.setup;
    let gpu = context.devices.get(setup.get("device"))?;
    let device = embedding.host.upload(gpu)?;
    device.call.prepare_with(gpu, setup.hints()?)?.submit(gpu)?;
    read_back(gpu, embedding, &device)
}

pub fn read_back(gpu: &Gpu, embedding: &Embedding, device: &DeviceCall) -> Result<Vec<Problem>, Miss> {
    Ok(embedding.extract(device.read_all(gpu)?)?)
}

pub fn outputs(context: &Context, trial: &Trial) -> Result<Vec<Problem>, Miss> {
    execute(context, &Embedding::new(trial, Filler::Nan))
}

/// Runs a trial among `filler`, and judges it by its oracle.
pub fn judged(context: &Context, trial: &Trial, filler: Filler) -> Verdict {
    let embedding = Embedding::new(trial, filler);
    Ok(Some(embedding.trial.judge(&execute(context, &embedding)?)?))
}

/// Runs a trial, and judges it against central differences of another op's outputs.
pub fn differentiated(context: &Context, trial: &Trial) -> Verdict {
    let device = |lower: &Trial| outputs(context, lower).map_err(|miss| format!("{miss:?}"));
    Ok(Some(trial.judge_derivative(&outputs(context, trial)?, &device)?))
}
