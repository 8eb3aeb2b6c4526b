//! The device, opened when it is first needed, and the precision that a call gets on it.

use crate::cli::exit::{Exit, Failure};
use crate::cli::terminal::tell;
use glass::dynamic::{HostCall, Reply, Request};
use glass::{DType, Gpu};
use std::sync::{Once, OnceLock};

pub struct Device<'a> {
    adapter: Option<&'a str>,
    bare: bool,
    gpu: OnceLock<glass::Result<Gpu>>,
    told_of_f32: Once,
}

impl<'a> Device<'a> {
    pub fn new(adapter: Option<&'a str>, bare: bool) -> Self {
        Self { adapter, bare, gpu: OnceLock::new(), told_of_f32: Once::new() }
    }

    pub fn open(&self) -> glass::Result<&Gpu> {
        let open = if self.bare { Gpu::bare } else { crate::cli::tune::open };
        self.gpu.get_or_init(|| open(&glass::adapter::find(self.adapter)?)).as_ref().map_err(Clone::clone)
    }

    /// Bad input is refused as such even where there is no device.
    pub fn check(&self, request: Request) -> Result<HostCall, Failure> {
        let dtype = request.precision().unwrap_or_else(|| {
            let Some(gpu) = self.open().ok().filter(|gpu| !gpu.supports(DType::F64)) else { return DType::F64 };
            self.told_of_f32.call_once(|| tell(format_args!("note: {} has no f64, so f32 is used", gpu.info().name)));
            DType::F32
        });
        Ok(request.check(dtype)?)
    }

    pub fn run(&self, call: HostCall, wanted: impl Fn(&str) -> bool) -> Result<Reply, Failure> {
        let gpu = self.open()?;
        if !gpu.supports(call.call.dtype) {
            let advice = "Say dtype=f32 to convert the input, or pick another adapter from `glass devices`";
            return Err(Failure::new(Exit::NoDevice, format!("{} has no f64. {advice}", gpu.info().name)));
        }
        Ok(call.run(gpu, wanted)?)
    }
}
