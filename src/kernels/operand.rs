//! How a kernel reaches one operand: the width of its accesses, and its copy in workgroup memory.

use super::uniforms::STRIDES;
use crate::gpu::{Axis, DType, View};
use serde::Serialize;

/// The widest access that GPUs make in one instruction.
pub(crate) const VECTOR_BYTES: usize = 16;

/// What a shader does with an operand.
#[derive(Clone, Copy, Hash, Serialize)]
pub(crate) struct Operand {
    pub(super) name: &'static str,
    pub(super) reads: bool,
    pub(super) writes: bool,
    #[serde(skip)]
    wide_axes: usize,
    #[serde(skip)]
    block: Option<[usize; 2]>,
    #[serde(skip)]
    pub(super) stageable: bool,
    lower: bool,
    parts: usize,
    turn: Option<usize>,
}

impl Operand {
    pub const fn read(name: &'static str) -> Self {
        Self {
            name,
            reads: true,
            writes: false,
            wide_axes: 0,
            block: None,
            stageable: false,
            lower: false,
            parts: 1,
            turn: None,
        }
    }

    /// An operand that is read, or that may be written only in part.
    pub const fn update(name: &'static str) -> Self {
        Self { writes: true, ..Self::read(name) }
    }

    /// An operand whose every element is written, and none read.
    pub const fn write(name: &'static str) -> Self {
        Self { reads: false, ..Self::update(name) }
    }

    /// The shader stores whole runs of `width` elements, so a contiguous axis may be bound as vectors.
    pub const fn wide(self) -> Self {
        Self { wide_axes: STRIDES.len(), ..self }
    }

    /// As [`Self::wide`], for a shader that stores runs along the last axis only.
    pub const fn wide_rows(self) -> Self {
        Self { wide_axes: 1, ..self }
    }

    /// As [`Self::wide`], for a matrix that moves in blocks of these `sides`, which the runs must divide.
    pub const fn in_blocks(self, sides: [usize; 2]) -> Self {
        Self { block: Some(sides), ..self.wide() }
    }

    /// The plan may copy the operand through workgroup memory, so that neighbouring lanes touch neighbouring addresses.
    /// Its shape then becomes a constant of the pipeline.
    pub const fn stageable(self) -> Self {
        Self { stageable: true, ..self }
    }

    /// For a long vector that is only written, and in order: the stage holds one of its equal `parts` at a time, and the
    /// shader calls `entry.next_part` between them.
    pub const fn in_parts(self, parts: usize) -> Self {
        Self { parts, ..self }
    }

    /// For an operand that is only written: the stage holds at most so many `problems` at a time, and the shader stores
    /// within `entry.in_turns`.
    pub const fn in_turns(self, problems: usize) -> Self {
        Self { turn: Some(problems), ..self }
    }

    /// Only the lower triangle matters, so staging skips the rest.
    pub const fn lower(self) -> Self {
        Self { lower: true, ..self }
    }
}

/// An operand as the templates see it. Everything here is part of the pipeline's key.
#[derive(Hash, Serialize)]
pub(super) struct Access {
    #[serde(flatten)]
    pub operand: Operand,
    pub scalar: DType,
    /// The number of axes in one problem.
    pub rank: usize,
    /// The problem's axis that has stride 1.
    pub unit: Option<usize>,
    /// Elements per access, along `unit`.
    pub width: usize,
    /// Absent for a value that is passed with the dispatch.
    pub binding: Option<usize>,
    pub stage: Option<Stage>,
}

/// One problem's copy in workgroup memory: `lines` lines of `runs` accesses each.
#[derive(Clone, Copy, Hash, Serialize)]
pub(super) struct Stage {
    /// The axis that a line follows.
    along: usize,
    lines: usize,
    runs: usize,
    /// Odd pitches put neighbouring lines and problems in different banks.
    line_pitch: usize,
    pitch: usize,
    /// Whether the lines and the problems follow each other with no gaps in the buffer.
    packed: bool,
    #[serde(skip)]
    pub bytes: usize,
}

impl Access {
    pub fn new(operand: Operand, view: &View, batch_rank: usize) -> Self {
        let core = &view.axes[batch_rank..];
        let unit = core.iter().rposition(|axis| axis.stride == 1 && axis.len > 1);
        let aligned = |width: usize, unit: usize| {
            let others = view.axes.iter().enumerate().filter(|(at, axis)| *at != batch_rank + unit && axis.len > 1);
            let lengths = [view.offset, core[unit].len, operand.block.map_or(0, |sides| sides[unit])];
            let mut multiples = others.map(|(_, axis)| axis.stride.unsigned_abs()).chain(lengths);
            width * view.dtype().size() <= VECTOR_BYTES && multiples.all(|step| step.is_multiple_of(width))
        };
        let wide_unit = unit.filter(|unit| core.len() - unit <= operand.wide_axes);
        let width = wide_unit.and_then(|unit| [4, 2].into_iter().find(|&w| aligned(w, unit)));
        let (scalar, rank) = (view.dtype(), core.len());
        Self { operand, scalar, rank, unit, width: width.unwrap_or(1), binding: None, stage: None }
    }

    /// The copy that staging would make, for an operand that can have one.
    pub fn possible_stage(&self, view: &View, lanes: usize) -> Option<Stage> {
        if !self.operand.stageable || self.binding.is_none() || !(1..=2).contains(&self.rank) {
            return None;
        }
        let (batch, core) = view.axes.split_at(view.axes.len() - self.rank);
        let along = self.unit.unwrap_or(self.rank - 1);
        let line = core[along];
        let across = if self.rank == 2 { core[1 - along] } else { Axis { len: 1, stride: 0 } };
        let steps_by = |axis: &Axis, stride: usize| axis.len == 1 || axis.stride == stride as isize;
        let packed = self.operand.parts == 1
            && steps_by(&line, 1)
            && steps_by(&across, line.len)
            && batch.len() <= 1
            && batch.iter().all(|axis| steps_by(axis, across.len * line.len));
        let (lines, runs) = (across.len, line.len / self.width / self.operand.parts);
        let line_pitch = if lanes == 1 { runs } else { runs | 1 };
        let pitch = (lines * line_pitch) | 1;
        Some(Stage { along, lines, runs, line_pitch, pitch, packed, bytes: pitch * self.width * self.scalar.size() })
    }

    /// Whether lanes that each walk their own row would make narrow accesses to addresses far apart.
    pub fn scatters(&self, stage: &Stage) -> bool {
        stage.lines > 1 && self.width * self.scalar.size() < VECTOR_BYTES
    }
}
