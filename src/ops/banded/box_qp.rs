//! Launches the box QP.

use crate::Result;
use crate::kernels::{Launcher, Operand, Workspace};
use crate::ops::checked::Checked;

pub(super) fn launch(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (n, tol) = (call.view("q").axis(-1).len, call.optional("tol"));
    let kernel = call
        .solver_kernel("banded/box_qp.wgsl")
        .constant("n", n)
        .operand(Operand::read("p"), call.lower("P"))
        .operand(Operand::read("q"), call.view("q"))
        .operand(Operand::read("l"), call.view("l"))
        .operand(Operand::read("u"), call.view("u"))
        .operand(Operand::read("tol"), tol)
        .operand(Operand::update("x"), call.view("x"))
        .operand(Operand::write("iterations"), call.view("iterations"))
        .operand(Operand::write("residual"), call.view("residual"));
    Workspace::new(n + 1)
        .vectors(&["state"], 2)
        .vectors(&["point", "lower", "upper", "gradient", "terms", "free", "direction", "image", "room"], n)
        .solver(n, 1)
        .copy("hessian", n, n)
        .work(4 * n * n, n * n / 2)
        .iterate(launcher, kernel, call.integer("max_iters").unwrap_or(4 * n + 50))
}
