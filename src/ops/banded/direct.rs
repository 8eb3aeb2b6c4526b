//! Launches the block Cholesky factorization and its two substitutions.

use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand, Workspace};
use crate::ops::checked::Checked;

pub(super) fn factor(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let main = call.lower("D");
    let (blocks, d) = (main.axis(-3).len, main.axis(-1).len);
    let kernel = chain(call, "banded/factor.wgsl", &main)
        .operand(Operand::update("left"), call.view("L"))
        .operand(Operand::update("main"), main);
    workspace(d, d).run_steps(launcher, kernel, blocks)
}

pub(super) fn solve(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    substitute(call, launcher, call.view("E"), call.lower("F"), false)
}

pub(super) fn factor_and_solve(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    factor(call, launcher)?;
    substitute(call, launcher, call.view("L"), call.lower("D"), true)
}

/// `factored` says that `info` already tells which problems to pass over.
fn substitute(call: &Checked, launcher: &mut Launcher, left: View, main: View, factored: bool) -> Result<()> {
    let (blocks, d, x) = (main.axis(-3).len, main.axis(-1).len, call.view("b"));
    // The forward pass is the backward pass of the transposed factor, with every index reversed.
    let turned = |blocks: &View| blocks.clone().swap(-2, -1).reversed(-3).reversed(-2).reversed(-1);
    let forward = (turned(&left), turned(&main), x.clone().reversed(-2).reversed(-1));
    for (is_backward, (left, main, x)) in [(false, forward), (true, (left, main, x))] {
        let kernel = chain(call, "banded/substitute.wgsl", &main)
            .size("ahead", is_backward.into())
            .size("continues", (factored || is_backward).into())
            .operand(Operand::read("left"), left)
            .operand(Operand::read("main"), main)
            .operand(Operand::update("x"), x);
        workspace(d, 1).vectors(&["known"], d).copy("coupling", d, d).run_steps(launcher, kernel, blocks)?;
    }
    Ok(())
}

fn workspace(d: usize, more_rows: usize) -> Workspace {
    Workspace::new(2 * d).solver(d, more_rows).work(5 * d * d, 0)
}

/// A kernel that takes the blocks one after another.
fn chain(call: &Checked, shader: &'static str, main: &View) -> Kernel {
    call.solver_kernel(shader).constant("d", main.axis(-1).len).size("blocks", main.axis(-3).len)
}
