//! Launches LDLᵀ factorizations.

use super::batch::{Batch, PANEL, SMALL, Then, panels, transposed};
use crate::gpu::block;
use crate::kernels::{Hints, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Result, Uplo};

/// A 2×2 block may take a panel one column further, and the product reads whole vectors.
const PENDING: usize = PANEL + 4;

pub(super) fn launch(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (mut batch, given) = (Batch::new(call, launcher), call.view("A").transposed_if(call.is("uplo", Uplo::Upper)));
    let (n, piv, inertia) = (given.axis(-1).len, call.view("piv"), call.view("inertia"));
    let kernel = |batch: &Batch, shader| {
        batch.kernel(shader).constant("n", n).constant("pivots", call.is("pivot", true)).team(n)
    };
    if n <= SMALL {
        // Long rows go one to a lane, which compiles twice as quickly.
        let is_short = n <= 32 && n * batch.launcher.real.size() <= 192;
        let lanes = n.div_ceil(if is_short { 3 } else { 1 }).next_power_of_two();
        let kernel = kernel(&batch, "factor/ldlt.wgsl")
            .operand(Operand::update("a").wide_rows().stageable().lower(), given)
            .operand(Operand::write("piv").stageable(), piv)
            .operand(Operand::write("inertia"), inertia)
            .prefer(Hints { lanes: Some(lanes), staged: Some(lanes == 1), ..Hints::default() });
        return launcher.run(kernel);
    }
    let a = batch.working_copy(&given, true, Then::Nothing)?;
    let real = batch.launcher.real;
    let (l, w) = (batch.scratch(real, &[n, PENDING])?, batch.scratch(real, &[n, PENDING])?);
    for panel in panels(n) {
        let steps = kernel(&batch, "factor/ldlt_panel.wgsl")
            .constant("pending", PENDING)
            .size("first", panel.start)
            .size("end", panel.end)
            .operand(Operand::update("a"), a.clone())
            .operand(Operand::update("l"), l.clone())
            .operand(Operand::update("w"), w.clone())
            .operand(Operand::update("piv"), piv.clone())
            .operand(Operand::update("inertia"), inertia.clone())
            .prefer(batch.plan(n, 2));
        batch.run_unhinted(steps)?;
        let rest = panel.end..n;
        let [l, w] = [&l, &w].map(|columns| block(columns, rest.clone(), 0..PENDING));
        batch.subtract_product(l, transposed(w), block(&a, rest.clone(), rest), Some(Uplo::Lower))?;
    }
    batch.copy(&a, &given, true, Then::Nothing)
}
