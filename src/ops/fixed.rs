//! Launches a fixed-size op: a plain WGSL function of the op's name, inside `shaders/common/fixed.wgsl`.

use super::call::Arg;
use super::checked::Checked;
use super::declare::{Convention, Family, Op};
use super::flags::{QuatOrder, Uplo};
use super::param::{ACTIVE, Access, Kind, Param, Part};
use crate::Result;
use crate::gpu::{Axis, DType, Strided, View};
use crate::kernels::{Hints, Kernel, Launcher, Operand, VECTOR_BYTES};
use serde::Serialize;

/// The option of every op that has a parameter with a quaternion in it.
pub(super) const QUAT_ORDER: Param = Param::flag("quat_order", QuatOrder::CHOICES).storage_only();

/// A long result passes through workgroup memory this many elements at a time, which fill whole cache sectors.
const PART: usize = 24;
/// A result takes about this much workgroup memory at most. More would leave room for too few workgroups at once.
const STAGE_BYTES: usize = 4096;

impl Op {
    /// As [`Op::usual`], for the function of the op's name in `library`. The function's own file comes last.
    pub(super) const fn fixed(family: Family, library: &'static [&'static str]) -> Self {
        Self::usual(family, launch).exporting(Convention::Fixed, library)
    }

    /// As [`Op::fixed`], where every operand is one number, so that a lane can take several problems in one access.
    /// A function with several outputs returns them as a vector.
    pub(super) const fn elementwise(family: Family, library: &'static [&'static str]) -> Self {
        Self { launch: launch_elementwise, convention: Some(Convention::Elementwise), ..Self::fixed(family, library) }
    }
}

/// An array or a scalar that the function takes, returns, or both.
#[derive(Hash, Serialize)]
struct Passed {
    name: &'static str,
    scalar: DType,
    shape: Vec<usize>,
    is_matrix: bool,
    /// The operand's axes: `shape`, or one axis where the rows follow each other.
    stored: Vec<usize>,
    /// Which of the function's elements each stored element is, counting both by rows.
    order: Vec<usize>,
    is_argument: bool,
    /// An argument that is not loaded is zero.
    is_loaded: bool,
    unread_if_zero: Option<&'static str>,
    output: &'static str,
}

#[derive(Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Argument {
    Value(&'static str),
    Size(&'static str),
    Constant(serde_json::Value),
}

fn launch_elementwise(checked: &Checked, launcher: &mut Launcher) -> Result<()> {
    let op = checked.call.op;
    let names = |written| op.params.iter().filter(|p| p.is_written() == written).map(|p| p.name).collect::<Vec<_>>();
    super::level1::map::launch(checked, launcher, op.name, &names(false), &names(true))
}

/// One tiny problem on each lane would keep too few bytes in flight, so lanes take those in pairs.
fn launch(checked: &Checked, launcher: &mut Launcher) -> Result<()> {
    let views = checked.call.op.params.iter().filter_map(|param| checked.optional(param.name));
    let mut arrays = views.filter(|view| view.buffer().is_some());
    let packed_bytes = arrays.try_fold(0usize, |bytes, view| {
        view.is_packed().then(|| bytes.saturating_add(view.count().saturating_mul(view.dtype().size())))
    });
    let is_plain = checked.call.get(ACTIVE.name).is_none();
    match (&checked.batch[..], packed_bytes) {
        (&[len], Some(bytes)) if is_plain && bytes.div_ceil(VECTOR_BYTES) <= len => {
            let paired = len / 2 * 2;
            launch_part(checked, launcher, 2, |view| view.slice(0, 0..paired).split(0, 2))?;
            launch_part(checked, launcher, 1, |view| view.slice(0, paired..len))
        }
        _ => launch_part(checked, launcher, 1, |view| view),
    }
}

/// `cut` picks the problems of a view, and gives it an axis for those that a lane takes `together`, if there are several.
fn launch_part(checked: &Checked, launcher: &mut Launcher, together: usize, cut: impl Fn(View) -> View) -> Result<()> {
    let (call, batch_rank) = (&checked.call, checked.batch.len());
    let kernel = Kernel::new("common/fixed.wgsl", batch_rank);
    let mut kernel = checked.sizes.iter().fold(kernel, |kernel, (name, len)| kernel.constant(name, len));
    let is_masked = call.get(ACTIVE.name).is_some();
    let (mut values, mut arguments) = (Vec::new(), Vec::new());
    for param in call.op.params.iter().filter(|param| !param.is_storage_only && param.name != ACTIVE.name) {
        match (param.kind, call.get(param.name)) {
            (Kind::Flag(choices), _) => {
                let word = call.word(param.name).unwrap_or_default();
                let index = choices.iter().position(|choice| choice[0] == word);
                arguments.push(Argument::Constant(word.parse::<bool>().map_or(index.into(), Into::into)));
            }
            (Kind::Integer(_), given) => {
                kernel = kernel.size(param.name, if let Some(&Arg::Integer(value)) = given { value } else { 0 });
                arguments.push(Argument::Size(param.name));
            }
            (Kind::Array | Kind::Scalar(_), _) => {
                let mut value = Passed::new(checked, param);
                if let Some(view) = checked.optional(param.name) {
                    let pair = (together > 1).then_some(together);
                    let view = as_stored(cut(view), &[pair.as_slice(), &value.shape].concat());
                    value.stored = view.shape().split_off(batch_rank);
                    value.is_loaded = value.is_argument && !call.skips(param);
                    if value.is_loaded || param.is_written() {
                        kernel = kernel.operand(operand(param, &value, is_masked), view);
                    }
                }
                arguments.extend(value.is_argument.then_some(Argument::Value(param.name)));
                values.push(value);
            }
        }
    }
    // Starting a workgroup takes time, but a large one holds its stage for longer.
    let is_staged = values.iter().any(|value| !value.output.is_empty() && !value.is_one_access());
    launcher.run(
        kernel
            .prefer(Hints { threads: Some(if is_staged { 128 } else { 256 }), ..Hints::default() })
            .operand(Operand::read(ACTIVE.name), checked.optional(ACTIVE.name))
            .constant("library", call.op.library)
            .constant("function", call.op.name)
            .constant("together", together)
            .constant("values", values)
            .constant("arguments", arguments),
    )
}

impl Passed {
    fn new(checked: &Checked, param: &Param) -> Self {
        let len = |len: &str| checked.sizes.get(len).expect("the arrays give every size");
        let shape: Vec<usize> = param.shape.split_whitespace().map(len).collect();
        let mut order: Vec<usize> = (0..shape.iter().product()).collect();
        if param.part == Part::EndsInQuaternion && checked.is(QUAT_ORDER.name, QuatOrder::Wxyz) {
            order[shape[0] - 4..].rotate_right(1);
        }
        if param.part == Part::Symmetric && checked.is("uplo", Uplo::Upper) {
            order.iter_mut().for_each(|at| *at = *at % shape[0] * shape[0] + *at / shape[0]);
        }
        Self {
            name: param.name,
            scalar: checked.call.dtype_of(param),
            is_matrix: shape.len() == 2 && shape.iter().all(|len| (2..=4).contains(len)),
            shape,
            stored: Vec::new(),
            order,
            is_argument: param.access != Access::Write,
            is_loaded: false,
            unread_if_zero: param.unread_if_zero,
            output: param.output,
        }
    }

    fn bytes(&self) -> usize {
        self.stored.iter().product::<usize>() * self.scalar.size()
    }

    fn is_one_access(&self) -> bool {
        self.bytes().is_power_of_two() && self.bytes() <= VECTOR_BYTES
    }
}

/// Each problem's leading block of `shape`, as one axis if it has no gaps, which allows wider accesses.
fn as_stored(view: View, shape: &[usize]) -> View {
    let batch_rank = view.axes.len() - shape.len();
    let mut view = shape.iter().zip(batch_rank as isize..).fold(view, |view, (&len, axis)| view.slice(axis, 0..len));
    let problem = Strided { storage: (), offset: 0, axes: view.axes[batch_rank..].to_vec() };
    if shape.len() > 1 && problem.is_packed() {
        view.axes.splice(batch_rank.., [Axis { len: problem.count(), stride: 1 }]);
    }
    view
}

/// Loads go straight to memory, since the cache serves the lanes that share a line. Stores that leave gaps in a line are
/// slow, so results are staged.
fn operand(param: &Param, value: &Passed, is_masked: bool) -> Operand {
    let operand = match (param.is_written(), value.is_loaded) {
        (false, _) => Operand::read(param.name),
        (true, true) => Operand::update(param.name),
        (true, false) => Operand::write(param.name),
    };
    let operand = if value.stored.len() == 1 { operand.wide() } else { operand };
    let count = value.order.len();
    if value.is_one_access() || !param.is_written() {
        operand
    } else if value.is_loaded || is_masked {
        operand.stageable()
    } else if value.stored.len() == 1 && count > 2 * PART && count.is_multiple_of(PART) {
        operand.stageable().in_parts(count / PART)
    } else {
        operand.stageable().in_turns(1 << (STAGE_BYTES / value.bytes()).max(8).ilog2())
    }
}
