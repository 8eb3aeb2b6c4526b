//! A large triangular solve with one column. Workgroups cannot wait for each other, so each panel of rows is a dispatch.

use crate::gpu::DType;
use crate::kernels::{Kernel, Launcher};

const THREADS: usize = 256;
/// These lanes load no part of A, so that memory never holds up the substitution.
const RESERVED: usize = 32;

/// The dispatches for order `n`, in turn, each with whether it is the first to touch its rows of the right-hand side.
pub(in crate::ops) fn panels(launcher: &Launcher, batch_rank: usize, n: usize, upper: bool) -> Vec<(Kernel, bool)> {
    let usual = if launcher.real == DType::F32 { (32, 4) } else { (16, 2) };
    let (strip, depth) = match launcher.hints.lab.unwrap_or(0) {
        1 => (16, 2),
        2 => (16, 4),
        3 => (32, 4),
        4 => (32, 8),
        _ => usual,
    };
    let across = (THREADS - RESERVED) / (strip / 4);
    let panel = 2 * across * depth;
    let count = n.div_ceil(panel);
    let kernel = |step: usize| {
        let first = panel * if upper { count - 1 - step } else { step };
        let to_come = if upper { first } else { n.saturating_sub(first + panel) };
        Kernel::new("level2/trsv.wgsl", batch_rank)
            .constant("strip", strip)
            .constant("panel", panel)
            .constant("across", across)
            .constant("depth", depth)
            .constant("reserved", RESERVED)
            .size("n", n)
            .size("first", first)
            .groups(1 + if step == 0 { 0 } else { to_come.div_ceil(strip) }, THREADS)
    };
    (0..count).map(|step| (kernel(step), step < 2)).collect()
}
