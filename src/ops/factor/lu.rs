//! Launches LU factorizations, and the solves, inverses and determinants that rest on them.

use super::batch::{Batch, FUSED_COLUMNS, PANEL, SMALL, Then, panels};
use super::substitute::Factors;
use crate::gpu::{DType, View, block};
use crate::kernels::{Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use crate::{Diag, Result};

/// getrf and gesv.
pub(super) fn factor(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (a, piv, mut b) = (call.view("A"), call.view("piv"), call.optional("B"));
    let (mut batch, n) = (Batch::new(call, launcher), a.axis(-1).len);
    if n <= SMALL {
        let fused = b.take_if(|b| b.axis(-1).len <= FUSED_COLUMNS);
        let columns = fused.as_ref().map_or(0, |b| b.axis(-1).len);
        let kernel = batch
            .elimination("factor", n, n)
            .constant("one_column", columns == 1)
            .size("columns", columns)
            .operand(Operand::update("a").wide_rows().stageable(), a.clone())
            .operand(Operand::write("piv").stageable(), piv.clone())
            .operand(Operand::update("b").stageable(), fused);
        batch.launcher.run(kernel)?;
    } else {
        let lu = batch.blocked_lu(&piv)?;
        batch.copy(&lu, &a, false, Then::Nothing)?;
    }
    b.map_or(Ok(()), |b| batch.substitute(&Factors::Lu(piv), &a, &b, true))
}

pub(super) fn inv(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (a, result) = (call.view("A"), call.view("result"));
    let (mut batch, n) = (Batch::new(call, launcher), a.axis(-1).len);
    if n <= SMALL {
        let kernel = batch
            .elimination("invert", n, n)
            .operand(Operand::read("a").wide_rows().stageable(), a)
            .operand(Operand::read("orders"), call.optional("orders"))
            .operand(Operand::write("result").stageable(), result);
        return batch.launcher.run(kernel);
    }
    let piv = batch.scratch(DType::U32, &[n])?;
    let (lu, inverse) = (batch.blocked_lu(&piv)?, batch.identity(n, n)?);
    batch.substitute(&Factors::Lu(piv), &lu, &inverse, true)?;
    batch.copy(&inverse, &result, false, Then::Spoil)
}

/// det and slogdet.
pub(super) fn determinant(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let a = call.view("A");
    let (mut batch, n) = (Batch::new(call, launcher), a.axis(-1).len);
    let kernel = if n <= SMALL {
        batch.elimination("determinant", n, n).operand(Operand::read("a").wide_rows().stageable(), a)
    } else {
        let piv = batch.scratch(DType::U32, &[n])?;
        let lu = batch.blocked_lu(&piv)?;
        let kernel = batch.kernel("factor/diagonal_product.wgsl").size("n", n);
        kernel.operand(Operand::read("a"), lu).operand(Operand::read("piv"), piv)
    };
    let kernel = kernel.operand(Operand::write("sign"), call.optional("sign"));
    launcher.run(kernel.operand(Operand::write("result"), call.view("result")))
}

impl Batch<'_, '_> {
    fn elimination(&self, job: &'static str, height: usize, n: usize) -> Kernel {
        // Long unrolled code overflows the instruction cache, and takes seconds to compile.
        let span = match height {
            0..=8 => 1,
            25..=32 if self.launcher.real == DType::F64 && job == "factor" => 2,
            9..=32 => 4,
            _ => 8,
        };
        self.kernel("factor/getrf.wgsl")
            .constant("job", job)
            .constant("n", n)
            .constant("span", span)
            .constant("pivots", !self.call.is("pivot", false))
            .team(height)
            .prefer(self.lu_plan(height, n, job == "invert", self.call.optional("B").is_some()))
    }

    /// Factors a copy of A, one panel after another, and returns it.
    fn blocked_lu(&mut self, piv: &View) -> Result<View> {
        let a = self.working_copy(&self.call.view("A"), false, Then::Start)?;
        let n = a.axis(-1).len;
        for panel in panels(n) {
            let (height, rest) = (n - panel.start, panel.end..n);
            let kernel = self
                .elimination("panel", height.next_power_of_two().max(2 * PANEL), panel.len())
                .size("first", panel.start)
                .size("height", height)
                .operand(Operand::update("a").wide_rows(), block(&a, panel.start..n, panel.clone()))
                .operand(Operand::write("piv"), piv.clone().slice(-1, panel.clone()));
            self.run_unhinted(kernel)?;
            for columns in [0..panel.start, rest.clone()].into_iter().filter(|columns| !columns.is_empty()) {
                self.exchange_rows(&block(&a, 0..n, columns), piv, panel.clone(), None)?;
            }
            let u = block(&a, panel.clone(), rest.clone());
            self.solve_panel(block(&a, panel.clone(), panel.clone()), Diag::Unit, u.clone())?;
            self.subtract_product(block(&a, rest.clone(), panel), u, block(&a, rest.clone(), rest), None)?;
        }
        Ok(a)
    }
}
