//! Launches the Gauss–Newton step.

use crate::kernels::{Launcher, Operand, Workspace};
use crate::ops::checked::Checked;
use crate::{Damping, Result};

pub(super) fn launch(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let jacobian = call.view("J");
    let (m, n) = (jacobian.axis(-2).len, jacobian.axis(-1).len);
    // The rows of J that the workspace holds at a time.
    let height = if m <= 8 { 8 } else { 16 };
    let kernel = call
        .solver_kernel("control/gauss_newton.wgsl")
        .constant("n", n)
        .constant("height", height)
        .constant("relative", call.is("damping", Damping::Diagonal))
        .size("m", m)
        .operand(Operand::read("jacobian"), jacobian)
        .operand(Operand::read("residual"), call.view("r"))
        .operand(Operand::read("damping"), call.view("lambda"))
        .operand(Operand::write("step"), call.view("dq"));
    Workspace::new(n + 1)
        .vectors(&["scale"], n + 1)
        .matrix("panel", height, n + 1)
        .solver(n, 1)
        .work(m * (n + 1) * (n + 2), m)
        .run(launcher, kernel)
}
