//! Launches prefix sums: the segments' totals, their prefix sums, and then each segment from its own start.

use super::map;
use super::reduce::{Fold, SEGMENT, is_too_sparse, segment_kernel, segments, within_bindings};
use crate::Result;
use crate::gpu::View;
use crate::kernels::{Kernel, Launcher, Operand};

pub(super) fn launch(launcher: &mut Launcher, x: View, y: View, inclusive: bool) -> Result<()> {
    if is_too_sparse(launcher, &y) {
        let packed = launcher.gpu.allocate(launcher.real, &y.shape())?;
        launch(launcher, x, packed.clone(), inclusive)?;
        return map::copy(launcher, packed, y);
    }
    let x = within_bindings(launcher, x)?;
    let (axis, len) = (x.axes.len() - 1, x.axis(-1).len);
    if len <= SEGMENT {
        return launcher.run(kernel(x, y, None, inclusive));
    }
    let starts = launcher.gpu.allocate(launcher.real, &[&x.shape()[..axis], &[len.div_ceil(SEGMENT)]].concat())?;
    let parts = segments(axis as isize, len, SEGMENT)
        .map(|(segments, cut)| (cut(&x), cut(&y), starts.clone().slice(-1, segments)));
    for (x, _, totals) in parts.clone() {
        Fold::sum("values").launch(launcher, vec![("x", x)], &[], &[("result", totals)])?;
    }
    launch(launcher, starts.clone(), starts, false)?;
    parts.into_iter().try_for_each(|(x, y, starts)| launcher.run(kernel(x, y, Some(starts), inclusive)))
}

fn kernel(x: View, y: View, start: Option<View>, inclusive: bool) -> Kernel {
    segment_kernel("level1/scan.wgsl", x.axes.len() - 1, x.axis(-1).len)
        .constant("inclusive", inclusive)
        .operand(Operand::read("x").wide(), x)
        .operand(Operand::write("y").wide(), y)
        .operand(Operand::read("earlier"), start)
}
