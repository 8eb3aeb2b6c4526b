//! Launches solves from factors that are already there.

use super::batch::{Batch, SMALL, shape, transposed};
use crate::gpu::View;
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Result, Trans, Uplo};

/// The right-hand sides that one team solves for together.
const COLUMNS: usize = 8;
/// Larger factors are read directly, since their stage would leave a core room for few teams.
const STAGED_ORDER: usize = 4;

/// What a matrix holds.
#[derive(Clone)]
pub(super) enum Factors {
    /// L and U, with their pivots.
    Lu(View),
    /// Uᵀ below and Lᵀ above, with their pivots.
    TransposedLu(View),
    /// L of LLᵀ.
    Cholesky,
    /// L and D of LDLᵀ, with their pivots.
    Ldlt(View),
    Lower,
    Upper,
}

pub(super) fn getrs(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (lu, piv) = (call.view("A"), call.view("piv"));
    let (factors, a) = match call.is("trans", Trans::Transpose) {
        true => (Factors::TransposedLu(piv), transposed(lu)),
        false => (Factors::Lu(piv), lu),
    };
    Batch::new(call, launcher).substitute(&factors, &a, &call.view("B"), false)
}

pub(super) fn potrs(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let l = call.view("A").transposed_if(call.is("uplo", Uplo::Upper));
    Batch::new(call, launcher).substitute(&Factors::Cholesky, &l, &call.view("B"), false)
}

pub(super) fn ldlt_solve(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let a = call.view("A").transposed_if(call.is("uplo", Uplo::Upper));
    Batch::new(call, launcher).substitute(&Factors::Ldlt(call.view("piv")), &a, &call.view("B"), false)
}

impl Batch<'_, '_> {
    /// Replaces `b` by the solution. If the solve `continues` a factorization, `info` tells which problems to skip.
    pub(super) fn substitute(&mut self, factors: &Factors, a: &View, b: &View, continues: bool) -> Result<()> {
        let (n, nrhs) = shape(b);
        // The first teams write `info`, and the others may only add that their part is not finite.
        let leading = nrhs.saturating_sub(1) % COLUMNS + nrhs.min(1);
        for (range, columns, continues) in [(0..leading, leading, continues), (leading..nrhs, COLUMNS, true)] {
            let (groups_axis, part) = (self.call.batch.len() as isize, b.clone().slice(-1, range.clone()));
            let (groups, part) = match columns {
                0 => (1, part.repeat(groups_axis, 1)),
                _ => (range.len() / columns, part.split(-1, columns).swap(-3, -2)),
            };
            let for_each_group = |view: View| view.repeat(groups_axis, groups);
            let staged_to = |order, operand: Operand| if n <= order { operand.stageable() } else { operand };
            let (kernel, matrix, piv) = factors.kernel(self.call.batch.len() + 1);
            let kernel = kernel
                .constant("n", n)
                .constant("columns", columns)
                .constant("continues", continues)
                .operand(Operand::update("info"), for_each_group(self.call.view("info")))
                .operand(Operand::read("active"), self.call.optional("active").map(for_each_group))
                .operand(staged_to(STAGED_ORDER, matrix.wide()), for_each_group(a.clone()))
                .operand(staged_to(STAGED_ORDER, Operand::read("piv").wide()), piv.map(for_each_group))
                .operand(staged_to(SMALL, Operand::update("b")), part)
                .team(n.max(columns))
                .prefer(Hints { threads: (n <= STAGED_ORDER).then_some(32), ..self.plan(n, columns) });
            if n <= SMALL { self.launcher.run(kernel) } else { self.run_unhinted(kernel) }?;
        }
        Ok(())
    }
}

impl Factors {
    /// The kernel, how it reads the matrix, and the pivots.
    fn kernel(&self, batch_rank: usize) -> (Kernel, Operand, Option<View>) {
        let (lower, upper, piv) = match self {
            Self::Lu(piv) => ("unit", "non-unit", Some(piv)),
            Self::TransposedLu(piv) => ("non-unit", "unit", Some(piv)),
            Self::Cholesky => ("non-unit", "non-unit", None),
            Self::Ldlt(piv) => ("unit", "unit", Some(piv)),
            Self::Lower => ("non-unit", "absent", None),
            Self::Upper => ("absent", "non-unit", None),
        };
        let mirrored = matches!(self, Self::Cholesky | Self::Ldlt(_));
        let kernel = Kernel::new("factor/substitute.wgsl", batch_rank)
            .constant("lower", lower)
            .constant("upper", upper)
            .constant("mirrored", mirrored)
            .constant("blocks", matches!(self, Self::Ldlt(_)))
            .constant("permutes_before", matches!(self, Self::Lu(_) | Self::Ldlt(_)))
            .constant("permutes_after", matches!(self, Self::TransposedLu(_) | Self::Ldlt(_)));
        (kernel, if mirrored { Operand::read("a").lower() } else { Operand::read("a") }, piv.cloned())
    }
}
