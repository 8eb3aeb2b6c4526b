//! Batched BLAS and LAPACK for any GPU, on [wgpu].
//!
//! Arrays live on the device as [`Tensor`]s. As in NumPy, the last axes hold one problem's vector or matrix, and the
//! leading axes are the batch and broadcast. Each op is a function that builds a [`Call`], with a method per option.
//!
//! ```
//! let gpu = glass::Gpu::open()?;
//! let a = gpu.upload(&[2, 2], &[4.0f32, 2.0, 2.0, 10.0])?;
//! let b = gpu.upload(&[2], &[8.0f32, 22.0])?;
//! let info = gpu.zeros::<i32>(&[])?;
//! glass::posv(&a, &b, &info).run(&gpu)?;
//! assert_eq!(gpu.read(&info)?, [0]);
//! assert_eq!(gpu.read(&b)?, [1.0, 2.0]);
//! # Ok::<(), glass::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | work on your own device and buffers | [`Gpu::from_device`], [`Tensor::packed`], [`Tensor::strided`] |
//! | record into your encoder, and replay | [`Call::prepare`], [`Prepared`] |
//! | call the maths from your own kernel | [`Shader`] |
//! | choose the op at run time | [`dynamic`], [`registry`] |

#![warn(missing_docs)]

/// Runs the manual's examples.
#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/library.md"), include_str!("../docs/shaders.md"))]
struct Manual;

mod error;
mod gpu;
mod kernels;
mod ops;

pub use error::{Error, Result};
pub use gpu::{
    Axis, DType, Element, Gpu, Hints, PlanEntry, PlanTable, Prepared, Real, Storage, Strided, Tensor, Tier, Values,
    adapter,
};
pub use kernels::{CallPlan, Export, KernelPlan};
pub use ops::{Arg, Call, Scalar, Shader, dynamic, flags::*, registry, typed::*};
pub use wgpu;

/// The shaders' templates, for `glass test`. No part of the stable interface.
#[doc(hidden)]
pub mod shaders {
    pub use crate::kernels::{SHADERS, render, templates};
}
