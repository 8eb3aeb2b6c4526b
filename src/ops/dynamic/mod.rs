//! Calls whose op, precision and arguments are known only at run time: JSON lines, array files and test cases.
//!
//! A [`Request`] is checked, with no device, into a [`HostCall`], which runs to a [`Reply`].
//!
//! ```
//! use glass::{DType, Gpu, dynamic::Request};
//! let request = Request::from_json(serde_json::json!({"op": "dot", "x": [1, 2], "y": [3, 4]}))?;
//! let reply = request.check(DType::F32)?.run(&Gpu::open()?, |_| true)?;
//! assert_eq!(serde_json::to_string(&reply).unwrap(), r#"{"dtype":"f32","outputs":{"result":11.0}}"#);
//! # Ok::<(), glass::Error>(())
//! ```

mod array;
mod blas_form;
mod given;
mod host_call;
mod piece;
mod request;
mod shaped_form;
mod symmetry;
mod triangle;

pub use array::{Array, number};
pub use blas_form::{BlasArgument, BlasRole, blas_arguments};
pub use given::Given;
pub use host_call::{DeviceCall, HostBuffer, HostCall, Reply};
pub use request::{Request, resolve_op};
