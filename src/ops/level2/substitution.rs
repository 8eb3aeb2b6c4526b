//! A large triangular solve with one column. Workgroups cannot wait for each other, so each panel of rows is a dispatch.

use crate::gpu::DType;
use crate::kernels::{Kernel, Launcher};

/// These lanes load no part of A, so that memory never holds up the substitution.
const RESERVED: usize = 32;

/// The dispatches for order `n`, in turn, each with whether it is the first to touch its rows of the right-hand side.
pub(in crate::ops) fn panels(launcher: &Launcher, batch_rank: usize, n: usize, upper: bool) -> Vec<(Kernel, bool)> {
    let usual = if launcher.real == DType::F32 { 744 } else { 722 };
    let lab = launcher.hints.lab.filter(|&lab| lab > 100).unwrap_or(usual);
    let digit = |place: u32| lab / 10usize.pow(place) % 10;
    let (across, strip, depth) = (8 * digit(2), 8 * digit(1), digit(0));
    let (scouts, ahead, early) = (digit(3) & 1 != 0, digit(3) & 2 == 0, digit(3) & 4 != 0);
    let threads = RESERVED + across * strip / 4;
    let panel = if ahead { 2 } else { 4 } * across * depth;
    let count = n.div_ceil(panel);
    let kernel = |step: usize, updates: bool, solves: bool| {
        let first = panel * if upper { count - 1 - step } else { step };
        let to_come = if upper { first } else { n.saturating_sub(first + panel) };
        let workers = 1 + if updates { to_come.div_ceil(strip) } else { 0 };
        let scouting = if scouts && solves && to_come > 0 { panel / strip } else { 0 };
        Kernel::new("level2/trsv.wgsl", batch_rank)
            .constant("strip", strip)
            .constant("panel", panel)
            .constant("across", across)
            .constant("depth", depth)
            .constant("reserved", RESERVED)
            .constant("scouts", scouts)
            .constant("ahead", ahead)
            .constant("early", early)
            .constant("profile", digit(4))
            .size("n", n)
            .size("first", first)
            .size("workers", workers)
            .size("skipped", usize::from(!solves))
            .groups(workers + scouting - usize::from(!solves), threads)
    };
    if ahead {
        return (0..count).map(|step| (kernel(step, step > 0, true), step < 2)).collect();
    }
    (0..2 * count - 1).map(|turn| (kernel(turn / 2, turn % 2 == 1, turn % 2 == 0), turn < 2)).collect()
}
