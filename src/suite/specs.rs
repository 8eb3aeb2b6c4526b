//! Cases from the parameter specs. They take the path of `glass run`, and accepted calls run on the device.

use super::{Case, Context, Miss, Profile, Verdict};
use crate::oracle::{self, Setup, Trial};
use crate::validate::{Entry, Expected, Library, Routine};
use glass::dynamic::{DeviceCall, HostBuffer, HostCall};
use glass::registry::Op;
use glass::{DType, Error, Gpu};
use std::sync::Arc;

pub fn cases(library: &Library, op: &'static Op) -> Vec<Case> {
    let grid = oracle::find(op.name).and_then(|oracle| oracle.structural.first());
    let setup = grid.and_then(|grid| Setup::grid(grid).into_iter().next()).unwrap_or_default();
    let trial = Trial::new(op, DType::F32, &setup.clone().with("batch", 0), 0).ok();
    // A setup may leave these to their usual values.
    let usual = |name: &str| trial.as_ref().filter(|_| ["m", "k", "nrhs"].contains(&name))?.sizes.get(name);
    let routine = match Routine::new(library, op, |name| setup.parsed(name).ok()?.or_else(|| usual(name))) {
        Ok(routine) => Arc::new(routine),
        Err(fault) => {
            return vec![Case::new(format!("{}/spec", op.name), Profile::Quick, move |_| Err(fault.clone().into()))];
        }
    };
    let mut cases = Vec::new();
    for (dtype, profile) in [(DType::F32, Profile::Quick), (DType::F64, Profile::Full)] {
        for (name, entries) in routine.entries() {
            cases.extend(entries.into_iter().zip(1..).map(|(entry, number)| {
                let id = format!("{}/{dtype}/spec/{name}/{}/{number}/{}", op.name, entry.list(), entry.label);
                let (routine, name) = (routine.clone(), name.to_string());
                Case::new(id, profile, move |context| check(context, &routine, &name, &entry, dtype))
            }));
        }
    }
    cases
}

fn check(context: &Context, routine: &Routine, name: &str, entry: &Entry, dtype: DType) -> Verdict {
    let gpu = &context.devices.usual;
    let host = match routine.request(name, entry, context.seed)?.and_then(|request| request.check(dtype)) {
        Ok(host) => host,
        // No buffer exists yet.
        Err(error) => return judge_refusal(error, &entry.expected),
    };
    let device = match host.upload(gpu) {
        Ok(device) => device,
        Err(error) => return judge_refusal(error, &entry.expected),
    };
    let outcome = device.call.run(gpu);
    match (outcome, &entry.expected, changed_buffer(gpu, &host, &device)?) {
        (Err(error), _, Some(name)) => Err(format!("the call was refused ({error}), but it changed {name}").into()),
        (Err(error), expected, None) => judge_refusal(error, expected),
        (Ok(()), Expected::Refused(text), _) => Err(format!("accepted, but it must be refused with {text:?}").into()),
        (Ok(()), Expected::NoOp, Some(name)) => Err(format!("it must do nothing, but it changed {name}").into()),
        (Ok(()), ..) => Ok(None),
    }
}

fn judge_refusal(error: Error, expected: &Expected) -> Verdict {
    let message = error.to_string();
    match expected {
        _ if matches!(error, Error::Unsupported(_) | Error::Device(_) | Error::OutOfMemory(_)) => Err(error.into()),
        Expected::Refused(text) if message.contains(text) => Ok(None),
        Expected::Refused(text) => Err(Miss::Failed(format!("refused with {message:?}, which lacks {text:?}"))),
        Expected::Accepted | Expected::NoOp => {
            Err(Miss::Failed(format!("refused with {message:?}, but it must be accepted")))
        }
    }
}

/// Waits for the device, and names the first array of the caller's that is not as it was.
fn changed_buffer(gpu: &Gpu, host: &HostCall, device: &DeviceCall) -> glass::Result<Option<&'static str>> {
    let after = device.read_all(gpu)?;
    for (param, array) in host.call.arrays() {
        if let HostBuffer::Values(before) = &host.buffers[array.storage]
            && after[array.storage].bytes() != before.bytes()
        {
            return Ok(Some(param.name));
        }
    }
    Ok(None)
}
