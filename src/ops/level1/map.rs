//! Launches a function of the op's library, or else of `shaders/level1/elementwise.wgsl`, over whole arrays.

use super::reduce::Named;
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
    apply(launcher, call.call.op.library, function, &call.named(inputs), &call.named(outputs))
}

/// Copies elements of any type. `from` may lack the last axes of `to`.
pub(in crate::ops) fn copy(launcher: &mut Launcher, from: View, to: View) -> Result<()> {
    apply(launcher, &[], "", &[("x", from)], &[("y", to)])
}

/// As [`launch`], for any views. With no function, each input goes to its output as it is.
pub(in crate::ops) fn apply(
    launcher: &mut Launcher,
    library: &[&'static str],
    function: &'static str,
    inputs: &[Named],
    outputs: &[Named],
) -> Result<()> {
    let names = |list: &[Named]| list.iter().map(|named| named.0).collect::<Vec<_>>();
    let (input_names, output_names) = (names(inputs), names(outputs));
    let operands: Vec<_> =
        outputs.iter().chain(inputs.iter().filter(|input| !output_names.contains(&input.0))).collect();
    let shape = outputs[0].1.shape();
    // Neighbouring lanes write neighbouring addresses, whatever the layout.
    let mut order: Vec<usize> = (0..shape.len()).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(outputs[0].1.axes[at].stride.unsigned_abs()));
    let arrange = |(_, view): &&Named| {
        let view = shape[view.axes.len()..].iter().fold(view.clone(), |view, &len| view.repeat(-1, len));
        View { axes: order.iter().map(|&at| view.axes[at]).collect(), ..view }
    };
    let mut views: Vec<View> = operands.iter().map(arrange).collect();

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
            .constant("library", library.to_vec())
            .constant("function", function)
            .constant("inputs", input_names.clone())
            .constant("outputs", output_names.clone())
            .constant("length", length)
            .prefer(Hints { threads: Some(256), ..Hints::default() });
        for ((name, _), view) in operands.iter().zip(&views) {
            let mut runs = view.clone().slice(-1, range.clone()).split(-1, length);
            let operand = if output_names.contains(name) { Operand::update(name) } else { Operand::read(name) };
            // A value that holds for a whole run is loaded once.
            runs.axes.pop_if(|axis| axis.stride == 0 && !output_names.contains(name));
            kernel = kernel.operand(operand.wide(), runs);
        }
        launcher.run(kernel)?;
    }
    Ok(())
}
