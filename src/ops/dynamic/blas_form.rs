//! Calls with flat buffers, whose sizes and strides are arguments as in reference BLAS.

use super::{Given, HostCall};
use crate::gpu::{Axis, Strided};
use crate::ops::param::{Kind, Param};
use crate::ops::shapes::{Shapes, Sizes, spelled};
use crate::registry::{Family, Op};
use crate::{Arg, Error, Layout, Result, Rhs};
use std::collections::BTreeMap;

/// What an argument of the BLAS form says.
#[derive(Clone, Copy, Debug)]
pub enum BlasRole {
    /// Whether matrices are row-major or column-major.
    Layout,
    /// One of the op's sizes.
    Size,
    /// The number of problems. Without it there is one, and single results are not lists.
    Batch,
    /// A matrix's leading dimension, or a vector's increment.
    Step(&'static Param),
    /// The position in its buffer at which an array starts.
    Offset(&'static Param),
    /// The distance between an array's problems. The default leaves no gaps.
    BatchStride(&'static Param),
}

/// An argument that only the BLAS form has.
#[derive(Clone, Debug)]
pub struct BlasArgument {
    /// Its name.
    pub name: String,
    /// What it says.
    pub role: BlasRole,
}

fn flat_buffers(op: &Op) -> impl Iterator<Item = &'static Param> {
    op.params.iter().filter(|param| param.is_flat_in_blas_form())
}

/// The arguments that the BLAS form adds to an op's parameters. Giving `n` selects that form.
pub fn blas_arguments(op: &Op) -> Vec<BlasArgument> {
    if !op.family.has_blas_form() {
        return Vec::new();
    }
    let layout = flat_buffers(op).any(|param| param.rank() == 2).then(|| ("layout".into(), BlasRole::Layout));
    let sizes = op
        .size_names()
        .into_iter()
        .filter(|name| op.position(name).is_none())
        .map(|name| (name.into(), BlasRole::Size));
    let steps = flat_buffers(op).filter_map(|param| Some((param.step?.into(), BlasRole::Step(param))));
    let offsets = flat_buffers(op).map(|param| (format!("offset{}", param.name), BlasRole::Offset(param)));
    let strides = flat_buffers(op).map(|param| (format!("stride{}", param.name), BlasRole::BatchStride(param)));
    let all = layout
        .into_iter()
        .chain(sizes)
        .chain(steps)
        .chain(offsets)
        .chain([("batch".into(), BlasRole::Batch)])
        .chain(strides);
    all.map(|(name, role)| BlasArgument { name, role }).collect()
}

type Args = BTreeMap<String, Given>;

fn layout(args: &Args) -> Result<&'static str> {
    args.get("layout").map_or(Ok(Layout::RowMajor.word()), |given| given.word("layout", Layout::CHOICES))
}

fn count(args: &Args, name: &str) -> Result<Option<usize>> {
    args.get(name).map(|given| given.count(name)).transpose()
}

/// Refuses the BLAS form's arguments in a call of the shaped form, whose matrices are always listed by rows.
pub(super) fn refuse_arguments(args: &Args) -> Result<()> {
    let by_rows = layout(args)? == Layout::RowMajor.word();
    match args.keys().find(|name| *name != "layout" || !by_rows) {
        Some(name) => Err(Error::argument(name, "belongs to the BLAS form, which needs n: its sizes must be integers")),
        None => Ok(()),
    }
}

/// Gives each flat buffer the shape and strides that the arguments describe.
pub(super) fn arrange(host: &mut HostCall, args: &Args) -> Result<()> {
    let op = host.call.op;
    let shapes =
        Shapes { sizes: sizes(host, args)?, batch: count(args, "batch")?.into_iter().collect(), vector_rhs: false };
    if host.call.word("rhs").is_some() {
        host.call.set("rhs", Rhs::Matrix.into());
    }
    for param in op.params.iter().filter(|param| param.kind == Kind::Array) {
        match host.array(param.name) {
            Some(buffer) if param.is_flat_in_blas_form() => {
                let array = place(host, param, buffer, &shapes, args)?;
                host.call.set(param.name, Arg::Array(array));
            }
            None if param.is_required() && host.only_writes(param) && !is_placed(param, args)? => {
                host.supply(param, &shapes)?
            }
            _ => {}
        }
    }
    host.call.check_kinds()?;
    host.call.shapes().map(drop)
}

/// Whether the arguments say how an array lies in a buffer, which the call must then give.
fn is_placed(param: &Param, args: &Args) -> Result<bool> {
    let names = [param.step.unwrap_or_default(), &format!("offset{}", param.name), &format!("stride{}", param.name)];
    let by_columns = param.step.is_some() && param.rank() == 2 && layout(args)? != Layout::RowMajor.word();
    Ok(by_columns || names.iter().any(|name| args.contains_key(*name)))
}

fn sizes(host: &HostCall, args: &Args) -> Result<Sizes> {
    let op = host.call.op;
    let mut sizes = Sizes::default();
    for name in op.size_names().into_iter().filter(|name| op.position(name).is_none()) {
        let size = match args.get(name) {
            // As in reference BLAS, Level 1 takes a negative length for an empty vector.
            Some(given) if op.family == Family::Level1 && name == "n" => given.integer(name)?.max(0) as usize,
            Some(given) => given.count(name)?,
            None if name == "nrhs" => 1,
            None if ["m", "k"].contains(&name) => {
                return Err(Error::argument(name, "is missing, and sizes must be integers"));
            }
            None => continue,
        };
        sizes.require(name, size)?;
    }
    host.call.complete_sizes(&mut sizes)?;
    Ok(sizes)
}

fn place(
    host: &HostCall,
    param: &Param,
    buffer: &Strided<usize>,
    shapes: &Shapes,
    args: &Args,
) -> Result<Strided<usize>> {
    let [Axis { len: held, .. }] = buffer.axes[..] else {
        let shape = spelled(buffer.shape());
        return Err(Error::argument(
            param.name,
            format_args!("must be a flat list in BLAS form, but its shape is {shape}"),
        ));
    };
    let (names, shape) = (host.call.axis_names(param), host.call.problem_shape(param, &shapes.sizes)?);
    let step_name = param.step.unwrap_or_default();
    let step = args.get(step_name).map(|given| given.integer(step_name)).transpose()?;
    let mut array = Strided::packed(buffer.storage, &shape);
    array.offset = count(args, &format!("offset{}", param.name))?.unwrap_or(0);
    let outer = if let [_, _] = shape[..] {
        let (outer, inner) = if layout(args)? == Layout::RowMajor.word() { (0, 1) } else { (1, 0) };
        let least = shape[inner].max(1) as isize;
        if let Some(step) = step.filter(|&step| step < least) {
            return Err(Error::argument(
                step_name,
                format_args!("must be >= {} ({least}), but it is {step}", names[inner]),
            ));
        }
        (array.axes[outer].stride, array.axes[inner].stride) = (step.unwrap_or(least), 1);
        array.axes[outer]
    } else {
        if step == Some(0) {
            return Err(Error::argument(step_name, "must be positive or negative, but it is 0"));
        }
        array.axes[0].stride = step.unwrap_or(1);
        // A negative increment walks backwards from the vector's far end.
        array.offset =
            array.offset.saturating_add(if step.is_some_and(isize::is_negative) { array.axes[0].reach() } else { 0 });
        array.axes[0]
    };
    let stride_name = format!("stride{}", param.name);
    match (&shapes.batch[..], count(args, &stride_name)?) {
        (&[len], stride) => {
            let stride =
                stride.map_or((outer.len as isize).saturating_mul(outer.stride.abs()), |stride| stride as isize);
            array.axes.insert(0, Axis { len, stride });
        }
        (_, Some(_)) => return Err(Error::argument(&stride_name, "needs batch, the number of problems")),
        (_, None) => {}
    }
    let needed = array.checked_span().map_or(usize::MAX, |span| span.end);
    if needed > held {
        let complaint =
            format_args!("does not have enough elements: the sizes and strides need {needed}, and it has {held}");
        return Err(Error::argument(param.name, complaint));
    }
    Ok(array)
}
