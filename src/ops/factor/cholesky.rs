//! Launches Cholesky factorizations and solves.

use crate::gpu::{DType, View};
use crate::kernels::{Hints, Kernel, Launcher, Operand, Tier};
use crate::ops::checked::Checked;
use crate::{Result, ShiftBy, Uplo};

/// The right-hand sides that one team solves for. More are spread over teams, after the factorization.
const COLUMNS: usize = 16;

pub(super) fn launch(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let a = call.view("A").transposed_if(call.is("uplo", Uplo::Upper));
    let (fused, spread) = match call.optional("B") {
        Some(b) if b.axis(-1).len > COLUMNS => (None, Some(b)),
        b => (b, None),
    };
    launcher.run(
        kernel(launcher.real, &a, fused)
            .constant("factors", true)
            .constant("relative_shift", call.is("shift_by", ShiftBy::Diagonal))
            .operand(Operand::update("a").wide_rows().stageable().lower(), a.clone())
            .operand(Operand::read("shift"), call.optional("shift").filter(|shift| shift.value() != Some(0.0)))
            .operand(Operand::read("active"), call.optional("active"))
            .operand(Operand::update("info"), call.view("info")),
    )?;
    let Some(b) = spread else { return Ok(()) };
    let (nrhs, groups_axis) = (b.axis(-1).len, call.batch.len() as isize);
    let whole = nrhs / COLUMNS * COLUMNS;
    for (range, columns) in [(0..whole, COLUMNS), (whole..nrhs, (nrhs - whole).max(1))] {
        let for_each_group = |view: View| view.repeat(groups_axis, range.len() / columns);
        let a = for_each_group(a.clone());
        launcher.run(
            kernel(launcher.real, &a, Some(b.clone().slice(-1, range.clone()).split(-1, columns).swap(-3, -2)))
                .constant("factors", false)
                .operand(Operand::read("a"), a)
                .operand(Operand::read("active"), call.optional("active").map(for_each_group))
                .operand(Operand::update("info"), for_each_group(call.view("info"))),
        )?;
    }
    Ok(())
}

fn kernel(real: DType, a: &View, b: Option<View>) -> Kernel {
    let (n, columns) = (a.axis(-1).len, b.as_ref().map_or(0, |b| b.axis(-1).len));
    Kernel::new("factor/posv.wgsl", a.axes.len() - 2)
        .constant("n", n)
        .constant("solves", b.is_some())
        .constant("one_column", columns == 1)
        .size("columns", columns)
        .operand(Operand::update("b").stageable(), b)
        .team(n)
        .prefer(preferred_plan(real, n))
}

fn preferred_plan(real: DType, n: usize) -> Hints {
    let (tier, lanes) = match n {
        0..=4 => (Tier::Thread, 1),
        5..=16 => (Tier::Subgroup, 8),
        17..=32 => (Tier::Workgroup, 16),
        _ if real == DType::F32 => (Tier::Workgroup, 32),
        _ => (Tier::Workgroup, 64),
    };
    Hints { tier: Some(tier), lanes: Some(lanes), ..Hints::default() }
}
