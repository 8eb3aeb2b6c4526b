//! Launches reductions over the last axis, as a tree of fixed segments.

use super::map;
use crate::gpu::{DType, View};
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Error, Result};
use std::ops::Range;

const MOST_ROWS: usize = 32;
const MOST_STEPS: usize = 8;
/// The elements that one team takes.
pub(in crate::ops) const SEGMENT: usize = MOST_ROWS * MOST_STEPS * 4;
/// The lanes of a workgroup that takes a longer segment.
const LONG_ROWS: usize = 256;
/// Each level of the tree is a dispatch, so a vector that two levels of teams cannot take has long segments.
const LONGEST_SHORT: usize = SEGMENT * SEGMENT;
const LONG_SEGMENT: usize = 16384;

/// What a reduction carries from term to term.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::ops) enum State {
    /// `real`
    Real,
    /// `vec4<real>`
    Reals,
    /// `vec4<u32>`, with an index that counts from the start of a segment.
    Indexed,
}

/// A way to reduce. `shaders/level1/reduce.wgsl` says what its shader declares.
#[derive(Clone, Copy)]
pub(in crate::ops) struct Fold {
    /// A path under `shaders/`.
    pub shader: &'static str,
    /// Which of the shader's variants to use. It sees this as `variant`.
    pub variant: &'static str,
    pub state: State,
}

/// An operand's name in the shader, and its array.
pub(in crate::ops) type Named = (&'static str, View);

impl Fold {
    /// Of x, or of `products` of x and y, `magnitudes` of x, or `distances` between x and y.
    pub const fn sum(variant: &'static str) -> Self {
        Self { shader: "level1/folds/sum.wgsl", variant, state: State::Real }
    }

    /// The `largest` or `smallest` x, or the largest `magnitude`. One NaN makes it NaN.
    pub const fn extreme(variant: &'static str) -> Self {
        Self { shader: "level1/folds/extreme.wgsl", variant, state: State::Real }
    }

    /// The first index of that value, as `result`, and the value as `value` if there is such an output. NaN is ignored.
    pub const fn position(variant: &'static str) -> Self {
        Self { shader: "level1/folds/position.wgsl", variant, state: State::Indexed }
    }

    /// As [`Self::position`], for two vectors: keys, and the index that goes with each.
    pub const fn pair(variant: &'static str) -> Self {
        Self { shader: "level1/folds/pair.wgsl", ..Self::position(variant) }
    }

    pub const NORM: Self = Self { shader: "level1/folds/norm.wgsl", variant: "", state: State::Reals };

    /// Reduces the call's vectors `inputs` into its `result`.
    pub fn of(self, inputs: &[&'static str], call: &Checked, launcher: &mut Launcher) -> Result<()> {
        self.launch(launcher, call.named(inputs), &[], &call.named(&["result"]))
    }

    /// `vectors` have one axis more than `scalars` and `outputs`, which hold one value per problem.
    pub fn launch(
        self,
        launcher: &mut Launcher,
        vectors: Vec<Named>,
        scalars: &[Named],
        outputs: &[Named],
    ) -> Result<()> {
        let (batch, mut len) = (outputs[0].1.shape(), vectors[0].1.axis(-1).len);
        Error::check_limit("elements in a vector", len as u64, u32::MAX.into())?;
        let axis = batch.len() as isize;
        let segment = self.segment_for(len, launcher);
        let gathered = vectors.into_iter().map(|(name, view)| Ok((name, within_bindings(launcher, view)?)));
        let mut inputs: Vec<Named> = gathered.collect::<Result<_>>()?;
        let (dtype, words) = match self.state {
            State::Real => (launcher.real, 1),
            State::Reals => (launcher.real, 4),
            State::Indexed => (DType::U32, 4),
        };
        // The elements that each entry of the inputs stands for.
        let mut span = 1;
        while len > segment {
            let partials = launcher.gpu.allocate(dtype, &[&batch[..], &[len.div_ceil(segment), words]].concat())?;
            for (segments, cut) in segments(axis, len, segment) {
                let inputs = inputs.iter().map(|(name, view)| (*name, cut(view))).collect();
                let scalars = scalars.iter().map(|(name, view)| (*name, view.clone().repeat(-1, segments.len())));
                let kernel = self.kernel(batch.len() + 1, inputs, scalars, span);
                launcher.run(kernel.operand(Operand::write("partial"), partials.clone().slice(axis, segments)))?;
            }
            (inputs, len, span) = (vec![("partials", partials)], len.div_ceil(segment), span * segment);
        }
        let kernel = self.kernel(batch.len(), inputs, scalars.iter().cloned(), span);
        launcher
            .run(outputs.iter().fold(kernel, |kernel, (name, view)| kernel.operand(Operand::write(name), view.clone())))
    }

    /// The length of a vector's segments. Where partial results are costly to combine, there are fewer.
    fn segment_for(self, len: usize, launcher: &Launcher) -> usize {
        let is_costly =
            self.shader == Self::NORM.shader || (self.state == State::Indexed && launcher.real == DType::F32);
        match len {
            ..=LONGEST_SHORT => SEGMENT,
            _ if is_costly => 2 * LONG_SEGMENT,
            _ => LONG_SEGMENT,
        }
    }

    fn kernel(
        self,
        batch_rank: usize,
        inputs: Vec<Named>,
        scalars: impl Iterator<Item = Named>,
        span: usize,
    ) -> Kernel {
        let kernel = segment_kernel("level1/reduce.wgsl", batch_rank, inputs[0].1.axes[batch_rank].len)
            .prefer(reducing_plan(&inputs[0].1, batch_rank))
            .constant("fold", self.shader)
            .constant("variant", self.variant)
            .constant("glances", self.shader == Self::NORM.shader)
            .constant("words", if self.state == State::Real { 1 } else { 4 })
            .constant("indexed", self.state == State::Indexed)
            .constant("vectors", inputs.iter().map(|input| input.0).collect::<Vec<_>>())
            .size("span", span);
        let operands = inputs.into_iter().chain(scalars);
        operands.fold(kernel, |kernel, (name, view)| kernel.operand(Operand::read(name).wide_rows(), view))
    }
}

/// A team or a workgroup, whose `rows` each take `steps` runs of four elements. Both numbers are powers of two.
pub(in crate::ops) fn segment_kernel(shader: &'static str, batch_rank: usize, length: usize) -> Kernel {
    let (kernel, runs) = (Kernel::new(shader, batch_rank), length.div_ceil(4).next_power_of_two());
    let rows = if length > SEGMENT { LONG_ROWS } else { runs.min(MOST_ROWS) };
    if length > SEGMENT { kernel.groups(1, rows) } else { kernel.team(rows) }
        .constant("rows", rows)
        .constant("steps", runs / rows)
        .constant("whole", length == 4 * runs)
        .size("length", length)
}

/// Every lane repeats the work of combining and finishing, so each takes 64 bytes of a short vector, or eight runs.
pub(in crate::ops) fn reducing_plan(vectors: &View, axis: usize) -> Hints {
    let runs = vectors.axes[axis].len.div_ceil(4).next_power_of_two();
    let lanes = (runs * 4 * vectors.dtype().size() / 64).clamp(1, 4).max(runs / MOST_STEPS);
    Hints { lanes: Some(lanes), threads: Some(256), ..Hints::default() }
}

/// The whole segments of an axis, and then the rest: their numbers, and what makes them another batch axis of a view.
pub(super) fn segments(axis: isize, len: usize, segment: usize) -> [(Range<usize>, impl Fn(&View) -> View); 2] {
    let whole = len / segment;
    [(0..whole, segment), (whole..len.div_ceil(segment), len % segment)].map(|(segments, length)| {
        let elements = segments.start * segment..segments.start * segment + segments.len() * length;
        (segments, move |view: &View| view.clone().slice(axis, elements.clone()).split(axis, length.max(1)))
    })
}

/// Whether the increment is so large that one segment spans more than a binding.
pub(super) fn is_too_sparse(launcher: &Launcher, vectors: &View) -> bool {
    let len = vectors.axis(-1).len;
    let segment = vectors.clone().slice(-1, 0..len.min(if len <= LONGEST_SHORT { SEGMENT } else { 2 * LONG_SEGMENT }));
    launcher.axis_to_cut(vectors, &[segment.axis(-1)]).is_some()
}

/// The vectors themselves, or a packed copy of those that are too sparse.
pub(in crate::ops) fn within_bindings(launcher: &mut Launcher, vectors: View) -> Result<View> {
    if !is_too_sparse(launcher, &vectors) {
        return Ok(vectors);
    }
    let packed = launcher.gpu.allocate(vectors.dtype(), &vectors.shape())?;
    map::copy(launcher, vectors, packed.clone())?;
    Ok(packed)
}
