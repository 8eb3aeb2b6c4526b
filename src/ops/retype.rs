//! Turns a call's arguments back into the Rust types of its typed function, so that the suite can test every such function.

use super::call::{Arg, Call, Scalar};
use crate::gpu::{Element, Tensor};
use std::{any::Any, cell::OnceCell};

/// An argument, and room for the tensor that a typed function borrows.
pub(super) struct Held(pub Arg, OnceCell<Box<dyn Any>>);

impl Held {
    pub fn of(call: &Call, name: &str) -> Option<Self> {
        Some(Self(call.get(name)?.clone(), OnceCell::new()))
    }
}

/// A type that typed functions take.
pub(super) trait Typed<'a>: Sized {
    /// The value that stands for the argument, if this type has one.
    fn from_held(held: &'a Held) -> Option<Self>;
}

impl<'a, T: Element> Typed<'a> for &'a Tensor<T> {
    fn from_held(held: &'a Held) -> Option<Self> {
        let Arg::Array(view) = &held.0 else { return None };
        let tensor = held.1.get_or_init(|| Box::new(Tensor::<T>::from_view(view.clone())));
        tensor.downcast_ref().filter(|_| view.dtype() == T::DTYPE)
    }
}

impl Typed<'_> for usize {
    fn from_held(held: &Held) -> Option<Self> {
        if let Arg::Integer(value) = held.0 { Some(value) } else { None }
    }
}

impl Typed<'_> for bool {
    fn from_held(held: &Held) -> Option<Self> {
        if let Arg::Word(word) = held.0 { word.parse().ok() } else { None }
    }
}

pub(super) struct AnyScalar(Arg);

impl From<AnyScalar> for Arg {
    fn from(scalar: AnyScalar) -> Self {
        scalar.0
    }
}

impl<T> Scalar<T> for AnyScalar {}

/// No type can be inferred for an `impl Scalar` parameter, so those take another way than the rest.
pub(super) struct Way<const IS_SCALAR: bool>;

impl Way<true> {
    pub fn take(held: &Held) -> Option<AnyScalar> {
        Some(AnyScalar(held.0.clone()))
    }
}

impl Way<false> {
    pub fn take<'a, T: Typed<'a>>(held: &'a Held) -> Option<T> {
        T::from_held(held)
    }
}

/// The typed value of a held argument of `$param`. The enclosing function returns `None` if there is none.
macro_rules! retyped {
    ($held:expr, $param:expr) => {
        $crate::ops::retype::Way::<{ matches!($param.kind, $crate::registry::Kind::Scalar(_)) }>::take(&$held)?
    };
}
