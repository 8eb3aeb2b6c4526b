//! Launches sums over the last axis, as a tree of fixed segments.

use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand};

const MOST_ROWS: usize = 32;
const MOST_STEPS: usize = 8;
/// The elements that one team reduces.
const SEGMENT: usize = MOST_ROWS * MOST_STEPS * 4;

/// `result` ← Σ x·y, or Σ x without `y`.
pub(super) fn launch(launcher: &mut Launcher, x: View, y: Option<View>, result: View) -> Result<()> {
    let n = x.axis(-1).len;
    if n <= SEGMENT {
        return launcher.run(segment_kernel(x, y, result));
    }
    let partials = launcher.gpu.allocate(launcher.real, &[result.shape(), vec![n.div_ceil(SEGMENT)]].concat())?;
    let whole = n / SEGMENT;
    for (segments, length) in [(0..whole, SEGMENT), (whole..n.div_ceil(SEGMENT), n % SEGMENT)] {
        let start = segments.start * SEGMENT;
        let cut = |view: View| view.slice(-1, start..start + segments.len() * length).split(-1, length.max(1));
        launcher.run(segment_kernel(
            cut(x.clone()),
            y.clone().map(cut),
            partials.clone().slice(-1, segments.clone()),
        ))?;
    }
    launch(launcher, partials, None, result)
}

fn segment_kernel(x: View, y: Option<View>, result: View) -> Kernel {
    let length = x.axis(-1).len;
    let runs = length.div_ceil(4).next_power_of_two();
    let rows = runs.min(MOST_ROWS);
    Kernel::new("level1/reduce.wgsl", result.axes.len())
        .team(rows)
        .constant("steps", runs / rows)
        .size("length", length)
        .operand(Operand::read("x").wide(), x)
        .operand(Operand::read("y").wide(), y)
        .operand(Operand::write("result"), result)
}
