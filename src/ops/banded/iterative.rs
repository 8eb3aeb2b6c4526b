//! Launches preconditioned conjugate gradients.

use super::blocks::with_matrix;
use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand, Workspace};
use crate::ops::checked::Checked;

pub(super) fn launch(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let x = call.view("x");
    let (blocks, d) = (x.axis(-2).len, x.axis(-1).len);
    let n = blocks * d;
    let [left, main, right] = ["inverse_left", "inverse_main", "inverse_right"].map(|name| call.optional(name));
    let jacobi = main.is_none();
    let main = main.map_or_else(|| invert_blocks(launcher, call.view("D")), Ok)?;
    let epsilon = View::filled(launcher.real.epsilon(), launcher.real, &call.batch);
    let parts = n.isqrt().max(1);
    let kernel = with_matrix(call.solver_kernel("banded/pcg.wgsl"), call)
        .constant("blocks", if n == 0 { 0 } else { blocks })
        .constant("d", d.max(1))
        .constant("parts", parts)
        .constant("jacobi", jacobi)
        .operand(Operand::read("inverse_left").wide_rows(), left)
        .operand(Operand::read("inverse_main").wide_rows(), main)
        .operand(Operand::read("inverse_right").wide_rows(), right)
        .operand(Operand::read("b"), call.view("b"))
        .operand(Operand::update("x"), x)
        .operand(Operand::read("abs_tol"), call.view("abs_tol"))
        .operand(Operand::read("rel_tol"), call.optional("rel_tol").unwrap_or(epsilon))
        .operand(Operand::update("iterations"), call.view("iterations"));
    Workspace::new(n.div_ceil(2).max(n.min(32)))
        .vectors(&["state"], 4)
        .vectors(&["partial"], parts)
        .vectors(&["direction", "residual"], n + 2 * d.max(1))
        .vectors(&["image"], n)
        // The first iteration also works out the first residual.
        .work(n * (3 * d + 24), 4 * parts)
        .iterate(launcher, kernel, call.integer("max_iters").unwrap_or(2 * n))
}

fn invert_blocks(launcher: &mut Launcher, main: View) -> Result<View> {
    let inverse = launcher.gpu.allocate(launcher.real, &main.shape())?;
    let (d, batch_rank) = (main.axis(-1).len, main.axes.len() - 2);
    // Every block must have the sign of the first entry of the first.
    let mut corner = main.clone();
    corner.axes.truncate(batch_rank);
    corner.axes[batch_rank - 1].stride = 0;
    if main.count() > 0 {
        let kernel = Kernel::new("banded/jacobi.wgsl", batch_rank)
            .constant("d", d)
            .operand(Operand::read("main"), main)
            .operand(Operand::read("corner"), corner)
            .operand(Operand::write("inverse"), inverse.clone());
        Workspace::new(2 * d).solver(d, d).run(launcher, kernel)?;
    }
    Ok(inverse)
}
