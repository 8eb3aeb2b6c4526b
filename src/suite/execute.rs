//! Runs a trial on a device.

use super::{Context, Miss, Verdict};
use crate::oracle::{Embedding, Filler, Problem, Trial};
use glass::dynamic::DeviceCall;
use glass::{Error, Gpu};

/// Runs an embedded trial on the device and with the plan that its setup names, and returns each problem's outputs.
pub fn execute(context: &Context, embedding: &Embedding) -> Result<Vec<Problem>, Miss> {
    let setup = &embedding.trial.setup;
    let gpu = context.devices.get(setup.get("device"))?;
    let device = embedding.host.upload(gpu)?;
    match device.call.prepare_with(gpu, setup.hints()?) {
        // Such an op needs its operands to share buffers there, which this trial's do not.
        Err(Error::Limit { what, .. }) if context.devices.bare && what.starts_with("buffers") => {
            return Err(Miss::Skipped("room for over 8 buffers in a dispatch"));
        }
        prepared => prepared?.submit(gpu)?,
    }
    read_back(gpu, embedding, &device)
}

pub fn read_back(gpu: &Gpu, embedding: &Embedding, device: &DeviceCall) -> Result<Vec<Problem>, Miss> {
    let after = (0..embedding.host.buffers.len()).map(|index| device.read(gpu, index)).collect::<Result<_, _>>()?;
    Ok(embedding.extract(after)?)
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
