//! Launches a function of `shaders/level1/elementwise.wgsl` over whole arrays.

use crate::Result;
use crate::gpu::{View, coalesce};
use crate::kernels::{Hints, Kernel, Launcher, Operand, VECTOR_BYTES};
use crate::ops::checked::Checked;

/// `inputs` names the function's arguments and `outputs` its results. Scalars apply to every element of their problem.
pub(in crate::ops) fn launch(
    call: &Checked,
    launcher: &mut Launcher,
    function: &'static str,
    inputs: &[&'static str],
    outputs: &[&'static str],
) -> Result<()> {
    let shape = call.view(outputs[0]).shape();
    let names: Vec<_> = inputs.iter().chain(outputs.iter().filter(|name| !inputs.contains(name))).collect();
    let spread = |view: View| shape[view.axes.len()..].iter().fold(view, |view, &len| view.repeat(-1, len));
    let mut views: Vec<View> = names.iter().map(|name| spread(call.view(name))).collect();

    // Elements are independent, so every axis is a batch axis, and a problem is one access's worth of them.
    if coalesce(&mut views, shape.len()) == 0 {
        views = views.into_iter().map(|view| view.repeat(0, 1)).collect();
    }
    let len = views[0].axis(-1).len;
    let contiguous = views.iter().all(|view| matches!(view.axis(-1).stride, 0 | 1));
    let run = if contiguous { VECTOR_BYTES / launcher.real.size() } else { 1 };
    // A remainder in each of many short rows would cost a second pass over their memory.
    let run = if views[0].axes.len() == 1 || len.is_multiple_of(run) { run } else { 1 };
    for (range, length) in [(0..len / run * run, run), (len / run * run..len, 1)] {
        let mut kernel = Kernel::new("level1/map.wgsl", views[0].axes.len())
            .constant("library", call.call.op.library.to_vec())
            .constant("function", function)
            .constant("inputs", inputs.to_vec())
            .constant("outputs", outputs.to_vec())
            .constant("length", length)
            .prefer(Hints { threads: Some(256), ..Hints::default() });
        for (name, view) in names.iter().zip(&views) {
            let operand = if outputs.contains(name) { Operand::update(name) } else { Operand::read(name) };
            kernel = kernel.operand(operand.wide(), view.clone().slice(-1, range.clone()).split(-1, length));
        }
        launcher.run(kernel)?;
    }
    Ok(())
}
