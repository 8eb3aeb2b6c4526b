//! Launches Cholesky factorizations and solves.

use super::batch::{Batch, FUSED_COLUMNS, PANEL, SMALL, Then, panels, transposed};
use super::substitute::Factors;
use crate::gpu::{DType, View, block};
use crate::kernels::{Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Diag, Result, ShiftBy, Uplo};

/// A team that also solves holds both triangles, which beyond this order leaves it too few registers.
const MOST_FUSED: usize = 28;

pub(super) fn launch(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (a, mut b) = (call.view("A").transposed_if(call.is("uplo", Uplo::Upper)), call.optional("B"));
    let (mut batch, n) = (Batch::new(call, launcher), a.axis(-1).len);
    if n <= SMALL {
        let kernel =
            kernel(&batch, a.clone(), b.take_if(|b| n <= MOST_FUSED && b.axis(-1).len <= FUSED_COLUMNS), false)
                .constant("relative_shift", call.is("shift_by", ShiftBy::Diagonal))
                .operand(Operand::read("shift"), call.optional("shift").filter(|shift| shift.value() != Some(0.0)))
                .operand(Operand::read("orders"), call.optional("orders"));
        batch.launcher.run(kernel)?;
    } else {
        blocked(&mut batch, &a)?;
    }
    b.map_or(Ok(()), |b| batch.substitute(&Factors::Cholesky, &a, &b, true))
}

fn blocked(batch: &mut Batch, given: &View) -> Result<()> {
    let (a, n) = (batch.working_copy(given, true, Then::Start)?, given.axis(-1).len);
    for panel in panels(n) {
        let rest = panel.end..n;
        let (diagonal, below) = (block(&a, panel.clone(), panel.clone()), block(&a, rest.clone(), panel.clone()));
        batch.launcher.run(kernel(batch, diagonal.clone(), None, true).size("first", panel.start))?;
        batch.solve_panel(diagonal, Diag::NonUnit, transposed(below))?;
        // As in a recursion by halves, each finished half updates its sibling, which saves passes over A.
        let half = PANEL << (panel.start / PANEL).trailing_ones();
        let (done, next) = (panel.start + PANEL - half..panel.end, panel.end..n.min(panel.end + half));
        let (left, top) = (block(&a, rest.clone(), done.clone()), block(&a, next.clone(), done));
        let triangle = (next == rest).then_some(Uplo::Lower);
        batch.subtract_product(left, transposed(top), block(&a, rest, next), triangle)?;
    }
    batch.copy(&a, given, true, Then::Keep)
}

fn kernel(batch: &Batch, a: View, b: Option<View>, continues: bool) -> Kernel {
    let (n, columns) = (a.axis(-1).len, b.as_ref().map_or(0, |b| b.axis(-1).len));
    let plan = batch.cholesky_plan(n, b.is_some());
    batch
        .kernel("factor/posv.wgsl")
        .constant("n", n)
        .constant("solves", b.is_some())
        .constant("one_column", columns == 1)
        .constant("continues", continues)
        // The largest triangles leave no registers for transposing rows.
        .constant("walks_rows", batch.launcher.real == DType::F64 && n > 48)
        .size("columns", columns)
        .operand(Operand::update("a").wide_rows().stageable().lower(), a)
        .operand(Operand::update("b").stageable(), b)
        .team(n)
        .prefer(plan)
}
