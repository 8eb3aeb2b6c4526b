//! cuBLAS and cuSOLVER, loaded at run time, and timed with CUDA events.

/// Calls the single or the double precision form of a routine, and turns its status into a result.
macro_rules! by_precision {
    ($work:ident, $single:ident, $double:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: `Work` sizes every buffer from the same trial that the sizes in the arguments come from.
        unsafe { if $work.is_single() { $single($($argument),*) } else { $double($($argument),*) } }
            .result()
            .map_err(|error| format!("{}: {error:?}", stringify!($single)))
    };
}

mod blas;
mod solvers;
mod work;

use super::Peer;
use super::timer::{Timing, measure};
use crate::oracle::Trial;
use cudarc::driver::{CudaContext, CudaStream, sys::CUevent_flags};
use cudarc::{cublas::CudaBlas, cusolver::DnHandle};
use std::sync::Arc;
use work::Work;

/// A way to do an op's work, and its name.
type Routine<'a> = (&'static str, Box<dyn Fn() -> Result<(), String> + 'a>);

fn routine<'a>(name: &'static str, run: impl Fn() -> Result<(), String> + 'a) -> Vec<Routine<'a>> {
    vec![(name, Box::new(run))]
}

fn text(error: impl std::fmt::Debug) -> String {
    format!("CUDA: {error:?}")
}

pub struct Cuda {
    stream: Arc<CudaStream>,
    blas: CudaBlas,
    solver: DnHandle,
}

impl Cuda {
    /// Opens the CUDA device that has the same name as the adapter.
    pub fn open(adapter: &str) -> Result<Self, String> {
        use cudarc::{cublas, cusolver, driver};
        // SAFETY: this only loads NVIDIA's libraries.
        if !unsafe {
            driver::sys::is_culib_present() && cublas::sys::is_culib_present() && cusolver::sys::is_culib_present()
        } {
            return Err(
                "--vs cuda needs NVIDIA's driver, and cuBLAS and cuSOLVER of CUDA 13 on the library path".into()
            );
        }
        let mut contexts =
            (0..CudaContext::device_count().map_err(text)?).filter_map(|at| CudaContext::new(at as usize).ok());
        let context = contexts.find(|context| context.name().is_ok_and(|name| name == adapter));
        let context = context.ok_or_else(|| format!("CUDA has no device called {adapter}"))?;
        // SAFETY: all work is on one stream, so nothing needs the events that would otherwise be timed with it.
        unsafe { context.disable_event_tracking() };
        let stream = context.default_stream();
        Ok(Self {
            blas: CudaBlas::new(stream.clone()).map_err(text)?,
            solver: DnHandle::new(stream.clone()).map_err(text)?,
            stream,
        })
    }

    fn sample(&self, work: &Work, run: &dyn Fn() -> Result<(), String>, count: usize) -> Result<Vec<f64>, String> {
        let event = || self.stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT)).map_err(text);
        let timed = |_| {
            work.restore()?;
            let begin = event()?;
            run()?;
            Ok((begin, event()?))
        };
        let events: Vec<_> = (0..count).map(timed).collect::<Result<_, String>>()?;
        events.iter().map(|(begin, end)| Ok(f64::from(begin.elapsed_ms(end).map_err(text)?) * 1e3)).collect()
    }
}

impl Peer for Cuda {
    fn time(&self, trial: &Trial, batch: usize) -> Result<Option<(String, Timing)>, String> {
        let work = Work::new(self, trial, batch)?;
        let mut timings = Vec::new();
        for (name, run) in blas::routines(&work)?.into_iter().chain(solvers::routines(&work)?) {
            timings.push((name.to_string(), measure(|count| self.sample(&work, &run, count))?));
        }
        Ok(timings.into_iter().min_by(|a, b| a.1.median.total_cmp(&b.1.median)))
    }
}
