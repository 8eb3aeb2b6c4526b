//! Launches contractions of a tensor with vectors.

use crate::kernels::{Kernel, Launcher, Operand, Workspace};
use crate::ops::checked::Checked;
use crate::{Error, Result, TensorAxis};

fn destination(call: &Checked) -> Operand {
    if call.is("accumulate", true) { Operand::update("result") } else { Operand::write("result") }
}

pub(super) fn contract(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let summed_first = match call.view("T") {
        t if call.is("axis", TensorAxis::A) => t.swap(-3, -2),
        t if call.is("axis", TensorAxis::B) => t.swap(-2, -1).swap(-3, -2),
        t => t,
    };
    let [depth, rows, columns] = [-3, -2, -1].map(|axis| summed_first.axis(axis).len);
    let symmetric = call.is("symmetric", true);
    if symmetric && (rows != columns || !call.is("axis", TensorAxis::K)) {
        return Err(Error::argument("symmetric", "needs the axis K, and square slices"));
    }
    let kernel = Kernel::new("control/contract.wgsl", call.batch.len())
        .constant("symmetric", symmetric)
        .size("depth", depth)
        .size("rows", rows)
        .size("columns", columns)
        .operand(Operand::read("t"), summed_first)
        .operand(Operand::read("v"), call.view("v"))
        .operand(destination(call), call.view("result"));
    Workspace::new((rows * columns).div_ceil(2)).work(rows * columns * (depth + 3), 0).run(launcher, kernel)
}

pub(super) fn slice_forms(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let t = call.view("T");
    let [slices, rows, columns] = [-3, -2, -1].map(|axis| t.axis(axis).len);
    let kernel = Kernel::new("control/slice_form.wgsl", call.batch.len() + 1)
        .constant("rows", rows)
        .constant("columns", columns)
        .operand(Operand::read("t"), t)
        .operand(Operand::read("u"), call.view("u").repeat(-2, slices))
        .operand(Operand::read("w"), call.view("w").repeat(-2, slices))
        .operand(destination(call), call.view("s"));
    Workspace::new(columns.min(32)).vectors(&["partial"], columns).work(rows * columns, columns).run(launcher, kernel)
}
