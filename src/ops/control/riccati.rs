//! Launches the Riccati gain and sweep.

use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand, Workspace};
use crate::ops::checked::Checked;

/// What both kernels take, with nx and nu.
fn kernel(call: &Checked, shader: &'static str) -> (Kernel, usize, usize) {
    let b = call.view("B");
    let (nx, nu) = (b.axis(-2).len, b.axis(-1).len);
    let kernel = call
        .solver_kernel(shader)
        .constant("nx", nx)
        .constant("nu", nu)
        .operand(Operand::read("a"), call.view("A"))
        .operand(Operand::read("b"), b)
        .operand(Operand::read("shift"), call.view("rho"))
        .operand(Operand::write("gain"), call.view("K"));
    (kernel, nx, nu)
}

pub(super) fn gain(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (kernel, nx, nu) = kernel(call, "control/gain.wgsl");
    let kernel = kernel.operand(Operand::read("p"), call.lower("P")).operand(Operand::read("r"), call.lower("R"));
    Workspace::new(nx + nu)
        .solver(nu, nx)
        .matrix("weighted", nx, nu)
        .copy("dynamics", nx, nu + nx)
        .copy("hessian", nx, nx)
        .work(2 * nx * (nu + 1) * (nx + nu), 0)
        .run(launcher, kernel)
}

pub(super) fn sweep(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let (kernel, nx, nu) = kernel(call, "control/riccati.wgsl");
    let (knots, both) = (call.view("B").axis(-3).len, nu + nx);
    let no_cross_term = View::filled(0.0, launcher.real, &call.view("K").shape());
    let kernel = kernel
        .size("knots", knots)
        .operand(Operand::read("qq"), call.lower("Q"))
        .operand(Operand::read("rr"), call.lower("R"))
        .operand(Operand::read("s"), call.optional("S").unwrap_or(no_cross_term))
        .operand(Operand::read("q"), call.view("q"))
        .operand(Operand::read("r"), call.view("r"))
        .operand(Operand::write("feedforward"), call.view("d"))
        .operand(Operand::update("pp"), call.view("P"))
        .operand(Operand::update("p"), call.view("p"));
    Workspace::new(both + 1)
        .wide_solver(nu, nx + 1, both)
        .matrix("dynamics", nx, both)
        .matrix("weighted", nx, both + 1)
        .matrix("hessian", nx, nx)
        .work(both * both * (nx + 8), 0)
        .run_steps(launcher, kernel, knots)
}
