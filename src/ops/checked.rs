//! A call that has passed every check, as an op's launch function sees it.

use super::call::{Arg, Call};
use super::param::Param;
use super::shapes::{Sizes, spelled};
use crate::gpu::View;
use crate::kernels::{Kernel, Operand};
use crate::{Error, Result, Uplo};

/// Every array and scalar here has the whole batch as its leading axes.
pub(crate) struct Checked {
    pub call: Call,
    pub sizes: Sizes,
    pub batch: Vec<usize>,
}

impl Checked {
    pub fn new(call: &Call) -> Result<Self> {
        call.check_kinds()?;
        let shapes = call.shapes()?;
        for (param, view) in call.arrays() {
            view.check(param.name)?;
            let wanted = call.dtype_of(param);
            if view.dtype() != wanted || (param.is_written() && view.buffer().is_none()) {
                return Err(Error::argument(param.name, format_args!("must be a buffer of {wanted}")));
            }
        }
        let broadcast = call.map(|param, view| {
            let view = if param.is_rhs && shapes.vector_rhs { view.clone().repeat(-1, 1) } else { view.clone() };
            view.broadcast(&shapes.batch, param.rank())
        });
        for ((param, view), (_, given)) in
            broadcast.arrays().zip(call.arrays()).filter(|(array, _)| array.0.is_written())
        {
            if view.count() > given.count() {
                let (shape, batch) = (spelled(given.shape()), spelled(&shapes.batch));
                let complaint = format!("is written, so it needs all the batch axes {batch}, but its shape is {shape}");
                return Err(Error::argument(param.name, complaint));
            }
            check_overlap(param, view, &broadcast)?;
        }
        Ok(Self { call: broadcast, sizes: shapes.sizes, batch: shapes.batch })
    }

    /// An array or a scalar, if the call has it.
    pub fn optional(&self, name: &str) -> Option<View> {
        match self.call.get(name)? {
            Arg::Array(view) => Some(view.clone()),
            Arg::Float(value) => Some(View::filled(*value, self.call.dtype, &self.batch)),
            Arg::Integer(_) | Arg::Word(_) => None,
        }
    }

    pub fn view(&self, name: &str) -> View {
        self.optional(name).expect("the op requires this parameter or has a default for it")
    }

    /// Each name with its view.
    pub fn named(&self, names: &[&'static str]) -> Vec<(&'static str, View)> {
        names.iter().map(|&name| (name, self.view(name))).collect()
    }

    /// A whole number, if the call has it.
    pub fn integer(&self, name: &str) -> Option<usize> {
        if let Some(&Arg::Integer(value)) = self.call.get(name) { Some(value) } else { None }
    }

    /// A matrix whose lower triangle is the triangle `uplo` of the operand.
    pub fn lower(&self, name: &str) -> View {
        self.view(name).transposed_if(self.is("uplo", Uplo::Upper))
    }

    /// A kernel over the call's batch, with its `info` and its `active` mask.
    pub fn solver_kernel(&self, shader: &'static str) -> Kernel {
        Kernel::new(shader, self.batch.len())
            .operand(Operand::update("info"), self.view("info"))
            .operand(Operand::read("active"), self.optional("active"))
    }

    /// Whether the flag `name` has this value.
    pub fn is(&self, name: &str, value: impl Into<Arg>) -> bool {
        matches!(value.into(), Arg::Word(word) if self.call.word(name) == Some(word))
    }
}

fn check_overlap(written: &Param, view: &View, call: &Call) -> Result<()> {
    let clashes = |(other, other_view): &(&Param, &View)| {
        let may_be_same = written.may_be.contains(&other.name) && view == *other_view;
        other.name != written.name && !may_be_same && view.overlaps(other_view)
    };
    let other =
        if view.overlaps_itself() { Some("itself") } else { call.arrays().find(clashes).map(|other| other.0.name) };
    other.map_or(Ok(()), |other| Err(Error::Overlap { written: written.name, other }))
}
