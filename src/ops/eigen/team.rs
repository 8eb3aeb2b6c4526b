//! Launches the decompositions that a team of lanes works on.

use crate::gpu::{DType, View};
use crate::kernels::{Hints, Kernel, Launcher, Operand, Tier};
use crate::ops::checked::Checked;
use crate::{Result, Uplo};

/// The bytes of a lane's registers that its rows may take.
const ROW_BYTES: usize = 512;
/// Up to this many columns, every lane holds the band that the matrix is reduced to.
const MOST_HELD: usize = 16;
/// Up to this many rows, one lane takes the whole problem.
const MOST_ROWS_ALONE: usize = 4;

pub(super) fn syev(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let a = call.view("A");
    let kernel = symmetric("eigen/syev.wgsl", call, launcher.real, 1);
    launcher.run(kernel.operand(output("w"), call.view("w")).operand(sorted("v", &a), vectors(call, "v")))
}

pub(super) fn psd_project(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    launcher.run(
        symmetric("eigen/psd_project.wgsl", call, launcher.real, 2)
            .operand(Operand::read("floor"), call.view("floor"))
            .operand(output("result"), call.view("result")),
    )
}

pub(super) fn svd(call: &Checked, launcher: &mut Launcher) -> Result<()> {
    let a = call.view("A");
    // A wide matrix is solved as its transpose, whose U is its V.
    let is_wide = a.axis(-2).len < a.axis(-1).len;
    let a = a.transposed_if(is_wide);
    let [m, n] = sides(&a);
    // U is formed from m×m reflections, unless working out only its n columns saves half of that.
    let is_tall = m >= 2 * n;
    let entries = |lanes| {
        let [long, short] = [m, n].map(|rows| rows.div_ceil(lanes));
        if is_tall { long * n + short * m } else { long * m + short * n }
    };
    let [u, v] = if is_wide { ["v", "u"] } else { ["u", "v"] }.map(|name| vectors(call, name));
    launcher.run(
        kernel("eigen/svd.wgsl", call, launcher.real, Operand::read("a"), a.clone(), entries)
            .constant("is_tall", is_tall)
            .operand(output("s"), call.view("s"))
            .operand(sorted("u", &a), u)
            .operand(sorted("v", &a), v),
    )
}

fn vectors(call: &Checked, name: &str) -> Option<View> {
    call.optional(name).filter(|_| call.is("values_only", false))
}

/// Sorting scatters the stores, which staging puts in order again.
fn output(name: &'static str) -> Operand {
    Operand::write(name).stageable()
}

/// Vectors of `a`. A team stores their rows in runs, and a lane on its own by entries.
fn sorted(name: &'static str, a: &View) -> Operand {
    if sides(a)[0] > MOST_ROWS_ALONE { output(name).wide_rows() } else { output(name) }
}

fn symmetric(shader: &'static str, call: &Checked, real: DType, matrices: usize) -> Kernel {
    let a = call.view("A").transposed_if(call.is("uplo", Uplo::Upper));
    let [n, _] = sides(&a);
    kernel(shader, call, real, Operand::read("a").lower(), a, |lanes| matrices * n.div_ceil(lanes) * n)
}

/// An empty matrix reads as zeros, and the stores to its empty results are dropped.
fn sides(a: &View) -> [usize; 2] {
    [-2, -1].map(|axis| a.axis(axis).len.max(1))
}

/// `entries` tells how many entries of matrices one lane holds, in a team of so many lanes.
fn kernel(
    shader: &'static str,
    call: &Checked,
    real: DType,
    input: Operand,
    a: View,
    entries: impl Fn(usize) -> usize,
) -> Kernel {
    let [m, n] = sides(&a);
    let holds_rows = |&lanes: &usize| entries(lanes) * real.size() <= ROW_BYTES;
    let lanes = [4, 8, 16, 32].into_iter().find(holds_rows).unwrap_or(m.next_power_of_two());
    Kernel::new(shader, call.batch.len())
        .constant("m", m)
        .constant("n", n)
        .constant("holds_band", n <= MOST_HELD)
        .operand(input.wide_rows(), a)
        .operand(Operand::write("info"), call.view("info"))
        .team(m)
        .team_bytes((2 * m + 11 * n + 64) * real.size() + 4 * m)
        .prefer(Hints {
            tier: Some(Tier::Workgroup),
            lanes: Some(if m <= MOST_ROWS_ALONE { 1 } else { lanes }),
            threads: Some(if n <= MOST_HELD { 32 } else { 128 }),
            // Stages would leave room for too few teams at a time.
            staged: Some(m <= MOST_ROWS_ALONE),
            ..Hints::default()
        })
}
