//! Launches the block-tridiagonal product, and copies of single blocks.

use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand, Workspace};
use crate::ops::checked::Checked;
use crate::{Result, Trans};

pub(super) fn multiply(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let y = call.view("y");
    let (blocks, d) = (y.axis(-2).len, y.axis(-1).len);
    if blocks * d == 0 {
        return Ok(());
    }
    let usual_threads = (blocks * d).next_multiple_of(32).min(128);
    let threads = launcher.hints.threads.or(launcher.hints.lanes).unwrap_or(usual_threads).max(1);
    let kernel = Kernel::new("banded/multiply.wgsl", call.batch.len())
        .groups((blocks * d).div_ceil(threads), threads)
        .constant("d", d)
        .size("blocks", blocks)
        .operand(Operand::read("x"), call.view("x"))
        .operand(Operand::write("y"), y);
    launcher.run(with_matrix(kernel, call))
}

/// Adds the operands that `banded/row.wgsl` multiplies by.
pub(super) fn with_matrix(kernel: Kernel, call: &Checked) -> Kernel {
    let slots = [("left", "L"), ("main", "D"), ("right", "R")];
    slots
        .into_iter()
        .fold(kernel, |kernel, (slot, name)| kernel.operand(Operand::read(slot).wide_rows(), call.view(name)))
}

pub(super) fn store(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    copy(call, launcher, call.view("dense"), slot(call))
}

pub(super) fn load(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    copy(call, launcher, slot(call), call.view("dense"))
}

fn slot(call: &Checked) -> View {
    let (strip, slot) = (call.view("strip"), call.integer("slot").expect("it has a default"));
    let d = strip.axis(-2).len;
    strip.slice(-1, slot * d..slot * d + d)
}

fn copy(call: &Checked, launcher: &mut Launcher, source: View, destination: View) -> Result<()> {
    let d = source.axis(-1).len;
    let kernel = Kernel::new("banded/copy.wgsl", call.batch.len())
        .size("d", d)
        .operand(Operand::read("source"), source.transposed_if(call.is("trans", Trans::Transpose)))
        .operand(Operand::write("destination"), destination)
        .operand(Operand::read("scale"), call.view("scale"));
    Workspace::new((d * d / 2).min(32).max(d)).work(d * d, 0).run(launcher, kernel)
}
