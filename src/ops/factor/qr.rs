//! Launches QR factorizations and least-squares solves.

use super::batch::{Batch, FUSED_COLUMNS, PANEL, SMALL, Then, panels, shape, transposed};
use super::substitute::Factors;
use crate::Result;
use crate::gpu::{View, block};
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::checked::Checked;
use std::ops::Range;

/// The lanes that share a column too long for one.
const CLASSES: usize = 8;
const IN_REGISTERS: &str = "factor/geqrf.wgsl";

pub(super) fn geqrf(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (mut batch, a, tau) = (Batch::new(call, launcher), call.view("A"), call.view("tau"));
    if a.axis(-2).len.max(a.axis(-1).len) <= SMALL {
        let kernel = batch.in_registers(batch.kernel(IN_REGISTERS), "factor", &a, 0, tau.axis(-1).len);
        let kernel = kernel.operand(by_columns(Operand::update("a"), &a), a);
        return launcher.run(kernel.operand(Operand::write("tau").stageable(), tau));
    }
    batch.blocked_qr(&a, &tau)?;
    batch.check_columns(a, false)
}

pub(super) fn orgqr(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (mut batch, a, tau) = (Batch::new(call, launcher), call.view("A"), call.view("tau"));
    if a.axis(-2).len.max(a.axis(-1).len) <= SMALL {
        let kernel = batch.in_registers(batch.kernel(IN_REGISTERS), "generate", &a, 0, tau.axis(-1).len);
        let kernel = kernel.operand(by_columns(Operand::update("a"), &a), a);
        return launcher.run(kernel.operand(Operand::read("tau").stageable(), tau));
    }
    let (m, n) = shape(&a);
    let q = batch.identity(m, n)?;
    for panel in panels(tau.axis(-1).len).rev() {
        // The columns before the panel are still the identity's, which it leaves alone.
        batch.apply_panel(&a, &tau, &panel, &block(&q, 0..m, panel.start..n), true)?;
    }
    batch.copy(&q, &a, false, Then::Nothing)
}

pub(super) fn gels(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (mut batch, a, b, x) = (Batch::new(call, launcher), call.view("A"), call.view("B"), call.view("X"));
    let ((m, n), nrhs) = (shape(&a), b.axis(-1).len);
    let (long, short, real, tall) = (m.max(n), m.min(n), batch.launcher.real, a.transposed_if(m < n));
    if long <= SMALL {
        return batch.small_gels(if m < n { "least-norm" } else { "solve" }, &tall, &b, &x);
    }
    let qr = batch.working_copy(&tall, false, Then::Nothing)?;
    let (tau, y) = (batch.scratch(real, &[short])?, batch.scratch(real, &[long, nrhs])?);
    let (r, rows) = (block(&qr, 0..short, 0..short), |range| block(&y, range, 0..nrhs));
    batch.copy(&b, &rows(0..m), false, Then::Nothing)?;
    batch.blocked_qr(&qr, &tau)?;
    batch.check_columns(r.clone(), true)?;
    if m >= n {
        panels(n).try_for_each(|panel| batch.apply_panel(&qr, &tau, &panel, &y, false))?;
        batch.substitute(&Factors::Upper, &r, &rows(0..n), true)?;
    } else {
        batch.copy(&batch.filled(0.0, n - m, nrhs), &rows(m..n), false, Then::Nothing)?;
        batch.substitute(&Factors::Lower, &transposed(r), &rows(0..m), true)?;
        panels(m).rev().try_for_each(|panel| batch.apply_panel(&qr, &tau, &panel, &y, true))?;
    }
    batch.copy(&rows(0..n), &x, false, Then::Spoil)
}

/// A lane holds whole columns, so it can move runs only along those.
fn by_columns(operand: Operand, a: &View) -> Operand {
    if a.axis(-1).stride == 1 { operand } else { operand.wide() }.stageable()
}

impl Batch<'_, '_> {
    /// Up to three columns a lane, while they fit its registers. Only a tiny matrix is staged, since a larger one would
    /// leave room for too few teams.
    fn column_team(&self, m: usize, n: usize, nrhs: usize) -> Hints {
        let (columns, bytes) = (n + nrhs, m * (n + nrhs) * self.launcher.real.size());
        // More lanes store a short row in fewer pieces.
        let lane_columns = if nrhs == 0 && n <= 12 { 2 } else { 3 };
        let lanes = match columns.next_power_of_two() {
            _ if bytes <= 128 => 1,
            _ if m <= 32 => columns.div_ceil(lane_columns).next_power_of_two().max(4),
            // Shuffles need a power of two, which is worth some idle lanes.
            power if 3 * power <= 4 * columns => power,
            _ => columns,
        };
        let staged = bytes <= 128 || (nrhs == 0 && bytes <= 200);
        let threads = (staged && bytes > 100).then_some(32);
        Hints { lanes: Some(lanes), staged: Some(staged), threads, ..Hints::default() }
    }

    /// Gives one team A and `nrhs` right-hand sides.
    fn in_registers(&self, kernel: Kernel, job: &'static str, a: &View, nrhs: usize, reflectors: usize) -> Kernel {
        let (m, n) = shape(a);
        kernel
            .constant("job", job)
            .constant("m", m)
            .constant("n", n)
            .constant("nrhs", nrhs)
            .constant("count", reflectors)
            .team(m.max(n + nrhs))
            .prefer(self.column_team(m, n, nrhs))
    }

    /// Right-hand sides that do not fit one team go to further ones, each of which factors A again.
    fn small_gels(&mut self, job: &'static str, tall: &View, b: &View, x: &View) -> Result<()> {
        let (short, nrhs, groups_axis) = (tall.axis(-1).len, b.axis(-1).len, self.call.batch.len());
        let groups = if short + nrhs <= SMALL + FUSED_COLUMNS { 0 } else { (nrhs - 1) / FUSED_COLUMNS };
        let leading = nrhs - groups * FUSED_COLUMNS;
        let with_operands = |kernel: Kernel, a: View, b, x| {
            let kernel = kernel.operand(by_columns(Operand::read("a"), &a), a);
            kernel.operand(Operand::read("b").stageable(), b).operand(Operand::write("x").stageable(), x)
        };
        let kernel = self.in_registers(self.kernel(IN_REGISTERS), job, tall, leading, short);
        let first = |view: &View| view.clone().slice(-1, 0..leading);
        self.launcher.run(with_operands(kernel, tall.clone(), first(b), first(x)))?;
        if groups == 0 {
            return Ok(());
        }
        let for_each_group = |view: View| view.repeat(groups_axis as isize, groups);
        let rest = |view: &View| view.clone().slice(-1, leading..nrhs).split(-1, FUSED_COLUMNS).swap(-3, -2);
        let kernel = Kernel::new(IN_REGISTERS, groups_axis + 1)
            .constant("continues", true)
            .operand(Operand::read("active"), self.call.optional("active").map(for_each_group))
            .operand(Operand::update("info"), for_each_group(self.call.view("info")));
        let kernel = self.in_registers(kernel, job, tall, FUSED_COLUMNS, short);
        self.launcher.run(with_operands(kernel, for_each_group(tall.clone()), rest(b), rest(x)))?;
        self.copy(x, x, false, Then::Spoil)
    }

    fn blocked_qr(&mut self, a: &View, tau: &View) -> Result<()> {
        let (m, n) = shape(a);
        for panel in panels(m.min(n)) {
            let kernel = self.reflection(block(a, panel.start..m, panel.clone()), panel.len(), false);
            self.launcher.run(kernel.operand(Operand::write("tau"), tau.clone().slice(-1, panel.clone())))?;
            self.apply_panel(a, tau, &panel, &block(a, 0..m, panel.end..n), false)?;
        }
        Ok(())
    }

    /// Applies the reflectors `panel` of a factorization to `c`: as a part of Q if `descending`, or else of Qᵀ.
    fn apply_panel(&mut self, qr: &View, tau: &View, panel: &Range<usize>, c: &View, descending: bool) -> Result<()> {
        let (m, columns) = shape(c);
        if columns == 0 {
            return Ok(());
        }
        let kernel = self
            .reflection(block(c, panel.start..m, 0..columns), panel.len(), descending)
            .operand(Operand::read("v"), block(qr, panel.start..m, panel.clone()))
            .operand(Operand::read("tau"), tau.clone().slice(-1, panel.clone()));
        self.launcher.run(kernel)
    }

    fn reflection(&self, c: View, reflectors: usize, descending: bool) -> Kernel {
        let (rows, columns) = shape(&c);
        let width = if columns <= 8 { 8 } else { PANEL };
        self.kernel("factor/reflect.wgsl")
            .constant("width", width)
            .constant("classes", CLASSES)
            .constant("slots", rows.div_ceil(CLASSES).next_power_of_two().max(4))
            .constant("descending", descending)
            .size("rows", rows)
            .size("columns", columns)
            .size("reflectors", reflectors)
            .operand(Operand::update("c"), c)
            .groups(columns.div_ceil(width), width * CLASSES)
    }

    fn check_columns(&mut self, a: View, is_r: bool) -> Result<()> {
        let (rows, columns) = shape(&a);
        let kernel = self.kernel("factor/check_columns.wgsl").constant("is_r", is_r).team(PANEL);
        self.run_unhinted(kernel.size("rows", rows).size("columns", columns).operand(Operand::read("a"), a))
    }
}
