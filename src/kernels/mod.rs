//! Specialises shaders, picks a plan, and compiles and caches pipelines.
//!
//! An op describes a [`Kernel`], and a [`Launcher`] turns it into as many dispatches as the device's limits call for.

mod bindings;
mod compile;
mod disk_cache;
mod export;
mod kernel;
mod key;
mod launcher;
mod link;
mod operand;
mod pending;
mod plan;
mod query;
mod relocate;
mod uniforms;
mod workspace;

pub(crate) use crate::gpu::{Hints, Tier};
pub use compile::{SHADERS, render, templates};
pub use export::Export;
pub(crate) use export::Teams;
pub(crate) use kernel::Kernel;
pub(crate) use launcher::Launcher;
pub(crate) use operand::{Operand, VECTOR_BYTES};
pub use query::{CallPlan, KernelPlan};
pub(crate) use workspace::Workspace;
