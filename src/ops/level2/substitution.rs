//! A large triangular solve with one column. Workgroups cannot wait for each other, so each panel of rows is a dispatch.

use crate::gpu::DType;
use crate::kernels::{Kernel, Launcher};

/// Past this order, a solve is better halved around a product: too many workgroups would repeat each panel.
pub(in crate::ops) const LARGEST: usize = 8192;
/// The rows still to come that one workgroup updates.
const SHARE: usize = 64;
/// The 4×4 blocks side by side in one step.
const ACROSS: usize = 4;
/// These lanes hold no rows, so that the one which substitutes never waits for a neighbour's loads.
const RESERVED: usize = 32;

/// The dispatches for order `n`, in turn. The first is the only one to meet the right-hand side as it was given.
pub(in crate::ops) fn panels(launcher: &Launcher, batch_rank: usize, n: usize, upper: bool) -> Vec<Kernel> {
    let limits = launcher.gpu.limits();
    let threads = |panel: usize| (panel + SHARE) / 4 * ACROSS + RESERVED;
    // A row has its part of a tile, two numbers for its pivot, its solution, and room for what is handed in.
    let bytes = |panel: usize| panel * (4 * ACROSS + 5) * launcher.real.size();
    let fits = |&panel: &usize| {
        threads(panel) <= limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x) as usize
            && bytes(panel) <= limits.max_compute_workgroup_storage_size as usize
    };
    let panel = [256, 128].into_iter().find(fits).unwrap_or(64);
    // The steps whose blocks a lane holds at once. A third in f64 would spill its registers.
    let depth: usize = if launcher.real == DType::F64 { 2 } else { 3 };
    let count = n.div_ceil(panel);
    let kernel = |step: usize| {
        let first = panel * if upper { count - 1 - step } else { step };
        let to_come = if upper { first } else { n.saturating_sub(first + panel) };
        Kernel::new("level2/trsv.wgsl", batch_rank)
            .constant("panel", panel)
            .constant("share", SHARE)
            .constant("across", ACROSS)
            .constant("depth", depth)
            .size("n", n)
            .size("first", first)
            .groups(to_come.div_ceil(SHARE).max(1), threads(panel))
    };
    (0..count).map(kernel).collect()
}
