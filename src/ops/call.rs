//! An op with its arguments. Typed and dynamic calls both end here.

use super::checked::Checked;
use super::declare::Op;
use super::param::{Kind, Param};
use crate::gpu::{DType, Element, Gpu, Prepared, Real, Storage, Strided, Tensor};
use crate::kernels::{CallPlan, Hints, Launcher};
use crate::{Error, Result};

/// An argument, whose array lies in storage of type `S`.
#[derive(Clone, Debug)]
pub enum Arg<S = Storage> {
    /// An array.
    Array(Strided<S>),
    /// One number for all problems.
    Float(f64),
    /// A size or a count.
    Integer(usize),
    /// A flag's word.
    Word(&'static str),
}

impl<T: Element> From<&Tensor<T>> for Arg {
    fn from(tensor: &Tensor<T>) -> Self {
        Arg::Array(tensor.view.clone())
    }
}

impl From<f32> for Arg {
    fn from(value: f32) -> Self {
        Arg::Float(value.into())
    }
}

impl From<f64> for Arg {
    fn from(value: f64) -> Self {
        Arg::Float(value)
    }
}

impl From<usize> for Arg {
    fn from(value: usize) -> Self {
        Arg::Integer(value)
    }
}

/// One number for all problems, or a tensor with one for each.
pub trait Scalar<T>: Into<Arg> {}

impl Scalar<f32> for f32 {}
impl Scalar<f64> for f64 {}
impl<T: Real> Scalar<T> for &Tensor<T> {}

/// An op with its arguments, not yet checked.
#[derive(Clone, Debug)]
pub struct Call<S = Storage> {
    /// The op's declaration.
    pub op: &'static Op,
    /// The precision.
    pub dtype: DType,
    args: Vec<Option<Arg<S>>>,
}

impl<S> Call<S> {
    /// A call whose options have their defaults, and that has no operands yet.
    pub fn new(op: &'static Op, dtype: DType) -> Self {
        let default = |param: &Param| match param.kind {
            Kind::Array => None,
            Kind::Scalar(default) => default.map(Arg::Float),
            Kind::Integer(default) => default.map(Arg::Integer),
            Kind::Flag(choices) => Some(Arg::Word(choices[0][0])),
        };
        Self { op, dtype, args: op.params.iter().map(default).collect() }
    }

    /// Gives a parameter its argument.
    ///
    /// # Panics
    /// If the op has no parameter of exactly this name.
    pub fn set(&mut self, name: &str, arg: Arg<S>) {
        self.args[self.op.position(name).expect("the op has this parameter")] = Some(arg);
    }

    /// The argument of the parameter `name`, if the op has one and it is given.
    pub fn get(&self, name: &str) -> Option<&Arg<S>> {
        self.args[self.op.position(name)?].as_ref()
    }

    /// The word of the flag `name`, if the op has that flag.
    pub fn word(&self, name: &str) -> Option<&'static str> {
        if let Some(Arg::Word(word)) = self.get(name) { Some(word) } else { None }
    }

    /// The parameters that hold arrays, with their arrays.
    pub fn arrays(&self) -> impl Iterator<Item = (&'static Param, &Strided<S>)> {
        self.op.params.iter().zip(&self.args).filter_map(|(param, arg)| match arg {
            Some(Arg::Array(array)) => Some((param, array)),
            _ => None,
        })
    }

    /// The same call, with each array replaced by what `convert` makes of it.
    pub fn map<R>(&self, mut convert: impl FnMut(&'static Param, &Strided<S>) -> Strided<R>) -> Call<R> {
        let arg = |(param, arg): (&'static Param, &Option<Arg<S>>)| {
            arg.as_ref().map(|arg| match *arg {
                Arg::Array(ref array) => Arg::Array(convert(param, array)),
                Arg::Float(value) => Arg::Float(value),
                Arg::Integer(value) => Arg::Integer(value),
                Arg::Word(word) => Arg::Word(word),
            })
        };
        Call { op: self.op, dtype: self.dtype, args: self.op.params.iter().zip(&self.args).map(arg).collect() }
    }

    /// The element type of a parameter's array.
    pub fn dtype_of(&self, param: &Param) -> DType {
        param.dtype.unwrap_or(self.dtype)
    }

    /// Whether a dynamic call has a value for a parameter, be it one that it supplies itself.
    pub fn expects(&self, param: &Param) -> bool {
        (param.is_required() && !self.replaces(param))
            || param.supplied_unless.is_some_and(|option| self.word(option) == Some("false"))
    }

    /// Whether a flag takes the place of a parameter's array, which may then be left out.
    pub fn replaces(&self, param: &Param) -> bool {
        param.replaced_by.is_some_and(|flag| self.word(flag) != Self::new(self.op, self.dtype).word(flag))
    }

    /// Whether a flag or a scalar of zero keeps the op from reading a parameter's array.
    pub fn skips(&self, param: &Param) -> bool {
        self.replaces(param)
            || (param.starts_at_zero && self.word("accumulate") == Some("false"))
            || matches!(param.unread_if_zero.and_then(|scalar| self.get(scalar)), Some(Arg::Float(0.0)))
    }

    /// Scalar operands that go together, as a rotation's c and s do, share the rule.
    fn not_a_number(&self, param: &Param) -> Error {
        let operands = self.op.params.iter().filter(|other| other.kind == Kind::Scalar(None));
        match operands.map(|other| other.name).collect::<Vec<_>>()[..] {
            [first, second] if param.is_required() => Error::Argument {
                name: param.name.into(),
                message: format!("{first} and {second} must not be NaN, but {} is", param.name),
            },
            _ => Error::argument(param.name, "must not be NaN"),
        }
    }

    /// Refuses arguments that are missing or of the wrong kind, and scalars that are not finite.
    pub(super) fn check_kinds(&self) -> Result<()> {
        for (param, arg) in self.op.params.iter().zip(&self.args) {
            let complaint = match (param.kind, arg) {
                (_, None) if param.is_required() && !self.replaces(param) => "is missing",
                (Kind::Scalar(_), Some(Arg::Float(value))) if value.is_nan() => return Err(self.not_a_number(param)),
                (Kind::Scalar(_), Some(Arg::Float(value))) if !self.dtype.round(*value).is_finite() => {
                    &format!("must be finite in {}, but it is {value:e}", self.dtype)
                }
                (_, Some(Arg::Float(value))) if param.is_positive && *value < self.dtype.normal_range().0 => {
                    &format!("must be positive in {}, but it is {value:?}", self.dtype)
                }
                (Kind::Flag(choices), Some(Arg::Word(word))) if choices.iter().any(|c| c[0] == *word) => continue,
                (_, None)
                | (Kind::Array | Kind::Scalar(_), Some(Arg::Array(_)))
                | (Kind::Scalar(_), Some(Arg::Float(_)))
                | (Kind::Integer(_), Some(Arg::Integer(_))) => continue,
                _ => "has the wrong kind of value",
            };
            return Err(Error::argument(param.name, complaint));
        }
        Ok(())
    }
}

impl Call {
    /// Checks the call and submits it, without waiting for it. Later calls and reads see its results.
    pub fn run(&self, gpu: &Gpu) -> Result<()> {
        self.prepare(gpu)?.submit(gpu)
    }

    /// Checks and compiles the call, to be recorded or submitted any number of times.
    pub fn prepare(&self, gpu: &Gpu) -> Result<Prepared> {
        self.prepare_with(gpu, Hints::default())
    }

    /// As [`Self::prepare`], with `hints` in place of the measured plan.
    pub fn prepare_with(&self, gpu: &Gpu, hints: Hints) -> Result<Prepared> {
        self.launch(gpu, hints, false, Launcher::finish)
    }

    /// Checks the call and tells how it would run, with its scratch and workgroup memory. Nothing is compiled or run.
    pub fn plan(&self, gpu: &Gpu) -> Result<CallPlan> {
        self.plan_with(gpu, Hints::default())
    }

    /// As [`Self::plan`], with `hints` in place of the measured plan.
    pub fn plan_with(&self, gpu: &Gpu, hints: Hints) -> Result<CallPlan> {
        let mut notes = self.launch(gpu, hints, true, |launcher| Ok(launcher.notes.unwrap_or_default()))?;
        notes.buffers.retain(|buffer| self.arrays().all(|(_, view)| view.buffer() != Some(buffer)));
        notes.buffers.sort();
        notes.buffers.dedup();
        Ok(CallPlan { kernels: notes.kernels, scratch_bytes: notes.buffers.iter().map(wgpu::Buffer::size).sum() })
    }

    /// The call that the op's typed function and option methods make of the same arguments, if their types take them.
    #[doc(hidden)]
    pub fn retyped(&self) -> Option<Self> {
        self.op.retype[usize::from(self.dtype == DType::F64)](self)
    }

    fn launch<'a, T>(
        &self,
        gpu: &'a Gpu,
        hints: Hints,
        only_plan: bool,
        finish: fn(Launcher<'a>) -> Result<T>,
    ) -> Result<T> {
        let checked = Checked::new(self)?;
        if !gpu.supports(self.dtype) {
            return Err(Error::Unsupported("f64"));
        }
        let launch = |hints| {
            let mut launcher = Launcher::new(gpu, self.dtype, hints);
            launcher.notes = only_plan.then(Default::default);
            (self.op.launch)(&checked, &mut launcher).and_then(|()| finish(launcher))
        };
        let batch = crate::gpu::element_count(checked.batch.iter().copied());
        let measured = gpu.plans().lookup(self.op.name, self.dtype, |name| checked.sizes.get(name), batch);
        if hints != Hints::default() || measured == hints {
            return launch(hints);
        }
        // The plan was measured on a device that may have had more features or room than this one.
        launch(measured).or_else(|_| launch(hints))
    }
}
