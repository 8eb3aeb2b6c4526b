//! Launches exchanges of rows.

use super::batch::{Batch, SMALL, shape};
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Arg, Result};
use std::ops::Range;

/// The part of a small matrix that one lane moves.
const LANE_BYTES: usize = 128;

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
        let (descending, active) = (self.call.is("descending", true), self.call.optional("active"));
        let kernel = |shader, a: (Operand, View), for_each_part: &dyn Fn(View) -> View, batch_rank| {
            Kernel::new(shader, batch_rank)
                .constant("descending", descending)
                .size("rows", rows)
                .size("start", steps.start)
                .size("end", steps.end)
                .operand(a.0, a.1)
                .operand(Operand::read("piv"), for_each_part(piv.clone()))
                .operand(Operand::read("active"), active.map(for_each_part))
                .operand(Operand::write("info"), info.map(for_each_part))
        };
        let batch_rank = self.call.batch.len();
        self.launcher.run(if rows > 0 && rows.max(columns) <= SMALL {
            let lanes = (rows * columns * a.dtype().size()).div_ceil(LANE_BYTES).next_power_of_two();
            kernel("factor/permute_rows.wgsl", (Operand::update("a").wide(), a), &|view| view, batch_rank)
                .constant("m", rows)
                .constant("n", columns)
                .fixed_team(lanes.max(rows.next_power_of_two() / 2))
                .team_bytes(4 * (rows + 1))
        } else {
            let for_each_column = |view: View| view.repeat(batch_rank as isize, columns);
            kernel("factor/laswp.wgsl", (Operand::update("a"), a.swap(-2, -1)), &for_each_column, batch_rank + 1)
        })
    }
}
