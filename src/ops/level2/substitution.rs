//! A large triangular solve with one column. Workgroups cannot wait for each other, so each panel of rows is a dispatch.

use crate::kernels::{Kernel, Launcher};

/// Past this order, a solve is better halved around a product: too many workgroups would repeat each panel.
pub(in crate::ops) fn largest(launcher: &Launcher) -> usize {
    8192 >> (launcher.hints.lab.unwrap_or(0) / 2560 % 4)
}

/// The dispatches for order `n`, in turn. The first is the only one to meet the right-hand side as it was given.
pub(in crate::ops) fn panels(launcher: &Launcher, batch_rank: usize, n: usize, upper: bool) -> Vec<Kernel> {
    let lab = launcher.hints.lab.filter(|&lab| lab % 10 > 1).unwrap_or(4);
    let (depth, options) = (lab % 10, lab / 10);
    let room = launcher.gpu.limits().max_compute_workgroup_storage_size as usize;
    let usual = if 256 * 12 * launcher.real.size() <= room { 256 } else { 128 };
    let (panel, share) = (launcher.hints.tile.unwrap_or(usual), launcher.hints.block.unwrap_or(64));
    let (across, count) = (if options & 32 != 0 { 4usize } else { 2 }, n.div_ceil(panel));
    let kernel = |step: usize| {
        let first = panel * if upper { count - 1 - step } else { step };
        let to_come = if upper { first } else { n.saturating_sub(first + panel) };
        let workers = to_come.div_ceil(share).max(1);
        Kernel::new("level2/trsv.wgsl", batch_rank)
            .constant("panel", panel)
            .constant("share", share)
            .constant("across", across)
            .constant("depth", depth)
            .constant("options", options)
            .size("n", n)
            .size("first", first)
            .size("workers", workers)
            .groups(workers + if options & 16 != 0 { to_come.div_ceil(64) } else { 0 }, (panel + share) / 4 * across)
    };
    (0..count).map(kernel).collect()
}
