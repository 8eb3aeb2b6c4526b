//! Launches exchanges of rows.

use super::batch::{Batch, SMALL, shape};
use crate::gpu::View;
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Arg, Result};
use std::ops::Range;

pub(super) fn laswp(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let piv = call.view("piv");
    let bound = |name| if let Some(&Arg::Integer(bound)) = call.call.get(name) { Some(bound) } else { None };
    let steps = bound("k0").unwrap_or(0)..bound("k1").unwrap_or(piv.axis(-1).len);
    Batch::new(call, launcher).exchange_rows(&call.view("A"), &piv, steps, call.optional("info"))
}

impl Batch<'_, '_> {
    pub(super) fn exchange_rows(
        &mut self,
        a: &View,
        piv: &View,
        steps: Range<usize>,
        info: Option<View>,
    ) -> Result<()> {
        let (rows, columns) = shape(a);
        // With no columns, the pivots are still checked.
        let (a, columns) = if columns == 0 { (self.filled(0.0, rows, 1), 1) } else { (a.clone(), columns) };
        // A small matrix is shuffled in workgroup memory. Of any other, each column is a problem.
        let is_small = rows.max(columns) <= SMALL;
        let together = if is_small { columns } else { 1 };
        let groups_axis = self.call.batch.len();
        let for_each_group = |view: View| view.repeat(groups_axis as isize, columns / together);
        let staged = |operand: Operand| if is_small { operand.stageable() } else { operand };
        let kernel = Kernel::new("factor/laswp.wgsl", groups_axis + 1)
            .constant("descending", self.call.is("descending", true))
            .size("rows", rows)
            .size("start", steps.start)
            .size("end", steps.end)
            .operand(staged(Operand::update("a").wide_rows()), a.split(-1, together).swap(-3, -2))
            .operand(staged(Operand::read("piv")), for_each_group(piv.clone()))
            .operand(Operand::read("active"), self.call.optional("active").map(for_each_group))
            .operand(Operand::write("info"), info.map(for_each_group))
            .team(together)
            .prefer(Hints { staged: Some(true), ..Hints::default() });
        if is_small { self.launcher.run(kernel) } else { self.run_unhinted(kernel) }
    }
}
