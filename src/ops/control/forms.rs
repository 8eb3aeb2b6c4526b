//! Launches αXᵀMY + βC.

use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand, Workspace};
use crate::ops::checked::Checked;

/// Without `y`, Y is X and M is symmetric.
pub(super) fn launch(call: &Checked, launcher: &mut Launcher, x: View, y: Option<View>, result: &str) -> Result<()> {
    let c = call.view(result);
    let (n, p, q) = (x.axis(-2).len, c.axis(-2).len, c.axis(-1).len);
    let beta = if call.is("accumulate", true) { call.view("beta") } else { View::filled(0.0, c.dtype(), &call.batch) };
    let workspace = Workspace::new(n.max(p).max(q))
        .matrix("weighted", n, q)
        .copy("first", n, p)
        .copy("middle", n.max(p), n.max(q))
        .copy("second", if y.is_some() { n } else { 0 }, q)
        .work((n + 1) * (n + p) * (q + 1), 0);
    let kernel = Kernel::new("control/bilinear.wgsl", call.batch.len())
        .constant("n", n)
        .constant("p", p)
        .constant("q", q)
        .constant("symmetric", y.is_none())
        .operand(Operand::read("x"), x)
        .operand(Operand::read("m"), call.lower("M"))
        .operand(Operand::read("y"), y)
        .operand(if beta.value() == Some(0.0) { Operand::write("c") } else { Operand::update("c") }, c)
        .operand(Operand::read("alpha"), call.view("alpha"))
        .operand(Operand::read("beta"), beta);
    workspace.run(launcher, kernel)
}
