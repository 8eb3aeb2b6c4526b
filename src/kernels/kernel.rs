//! What an op asks to have run.

use super::key::{Constant, Shared};
use super::{Hints, Operand};
use crate::gpu::View;
use std::{collections::BTreeMap, rc::Rc};

/// How a problem is shared among lanes.
#[derive(Clone, Copy)]
pub(super) enum Sharing {
    /// One lane per problem.
    Alone,
    /// A team per problem, whose lanes hold `rows` rows between them.
    Team { rows: usize },
    /// A team of `lanes` per problem, which talk through workgroup memory whatever the tier.
    Workspace { lanes: usize },
    /// `groups` workgroups of `threads` lanes per problem, which arrange their own work.
    Groups { groups: usize, threads: usize },
}

impl Sharing {
    /// The most workgroups that one problem takes.
    pub fn groups(self) -> usize {
        if let Sharing::Groups { groups, .. } = self { groups } else { 1 }
    }
}

/// A shader and its operands, over a batch of problems.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub(super) shader: &'static str,
    pub(super) batch_rank: usize,
    pub(super) constants: BTreeMap<&'static str, Shared>,
    pub(super) sizes: Vec<(&'static str, usize)>,
    pub(super) operands: Vec<Operand>,
    pub(super) views: Vec<View>,
    pub(super) sharing: Sharing,
    pub(super) team_bytes: usize,
    pub(super) preferred: Hints,
    pub(super) trusted: bool,
}

impl Kernel {
    /// `shader` is a path under `shaders/`. The first `batch_rank` axes of every operand count the problems.
    pub fn new(shader: &'static str, batch_rank: usize) -> Self {
        Self {
            shader,
            batch_rank,
            constants: BTreeMap::new(),
            sizes: Vec::new(),
            operands: Vec::new(),
            views: Vec::new(),
            sharing: Sharing::Alone,
            team_bytes: 0,
            preferred: Hints::default(),
            trusted: false,
        }
    }

    /// A template variable. Each value costs another pipeline.
    pub fn constant(mut self, name: &'static str, value: impl Constant + 'static) -> Self {
        self.constants.insert(name, Shared(Rc::new(value)));
        self
    }

    /// A `u32` that the shader reads at run time, as `params.NAME`.
    pub fn size(mut self, name: &'static str, value: usize) -> Self {
        self.sizes.push((name, value));
        self
    }

    /// An array that the shader reaches through the accessors of `common/operands.wgsl`. `None` leaves it out.
    pub fn operand(mut self, operand: Operand, view: impl Into<Option<View>>) -> Self {
        if let Some(view) = view.into() {
            // An empty range cannot be bound.
            self.views.push(if view.count() == 0 { View::filled(0.0, view.dtype(), &view.shape()) } else { view });
            self.operands.push(operand);
        }
        self
    }

    /// Gives each problem a team, with row `i` of `rows` on lane `i mod lanes`.
    pub fn team(mut self, rows: usize) -> Self {
        self.sharing = Sharing::Team { rows: rows.max(1) };
        self
    }

    /// Gives each problem a team of exactly `lanes`, which arrange their own work and talk through workgroup memory.
    pub fn fixed_team(mut self, lanes: usize) -> Self {
        self.sharing = Sharing::Workspace { lanes };
        self
    }

    /// Gives each problem `groups` whole workgroups of `threads` lanes.
    pub fn groups(mut self, groups: usize, threads: usize) -> Self {
        self.sharing = Sharing::Groups { groups, threads };
        self
    }

    /// The workgroup memory that the shader declares for each team, beside that of the team primitives.
    pub fn team_bytes(mut self, bytes: usize) -> Self {
        self.team_bytes = bytes;
        self
    }

    /// Leaves out wgpu's checks on indices, divisions and loops, where they are measured to be slow.
    ///
    /// # Safety
    ///
    /// Whatever the operands hold, every index must be in range, no integer divisor zero, and every loop must end.
    pub unsafe fn trusted(mut self) -> Self {
        self.trusted = true;
        self
    }

    /// The plan to use where the caller's hints are silent.
    pub fn prefer(mut self, preferred: Hints) -> Self {
        self.preferred = preferred;
        self
    }
}
