//! Launches C ← αAB + βC with the kernel that suits its sizes.

use crate::gpu::{DType, View};
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::{Error, Result};

/// Up to this size on every side, one team computes a whole problem.
const SMALL: usize = 32;
/// Mesa 22 silently ends a loop after 65,535 iterations, so a longer sum is cut.
const DEEPEST: usize = 1 << 18;

/// Every view has the same batch axes.
#[derive(Clone)]
pub(in crate::ops) struct Product {
    pub alpha: View,
    pub a: View,
    pub b: View,
    pub beta: View,
    pub c: View,
}

#[derive(Clone, Copy)]
enum Size {
    M,
    N,
    K,
}

impl Product {
    pub fn launch(self, launcher: &mut Launcher) -> Result<()> {
        let (m, n, k) = (self.c.axis(-2).len, self.c.axis(-1).len, self.a.axis(-1).len);
        if self.c.count() == 0 {
            return Ok(());
        }
        let sizes = [(&self.a, [Size::M, Size::K]), (&self.b, [Size::K, Size::N]), (&self.c, [Size::M, Size::N])];
        let too_long = sizes.iter().find_map(|(view, sizes)| {
            launcher.axis_to_cut(view, &view.axes[self.alpha.axes.len()..]).map(|axis| sizes[axis])
        });
        if let Some(size) = too_long.or((k > DEEPEST).then_some(Size::K)) {
            return self.halves(size).into_iter().try_for_each(|half| half.launch(launcher));
        }
        let largest = m.max(n).max(k);
        let small = launcher.hints.tile.map_or(largest <= SMALL, |tile| tile == 0 && largest <= 2 * SMALL);
        let kernel = if small { self.small_kernel(m, n, k) } else { self.tiled_kernel(launcher, m, n, k)? };
        let staged = |operand: Operand| if small { operand.wide().stageable() } else { operand.wide() };
        let c = if self.beta.value() == Some(0.0) { Operand::write("c") } else { Operand::update("c") };
        launcher.run(
            kernel
                .operand(staged(Operand::read("a")), self.a)
                .operand(staged(Operand::read("b")), self.b)
                .operand(staged(c), self.c)
                .operand(Operand::read("alpha"), self.alpha)
                .operand(Operand::read("beta"), self.beta),
        )
    }

    fn halves(&self, size: Size) -> [Self; 2] {
        let len = match size {
            Size::M => self.c.axis(-2).len,
            Size::N => self.c.axis(-1).len,
            Size::K => self.a.axis(-1).len,
        };
        [0..len.next_power_of_two() / 2, len.next_power_of_two() / 2..len].map(|half| {
            let cut = |view: &View, axis| view.clone().slice(axis, half.clone());
            match size {
                Size::M => Self { a: cut(&self.a, -2), c: cut(&self.c, -2), ..self.clone() },
                Size::N => Self { b: cut(&self.b, -1), c: cut(&self.c, -1), ..self.clone() },
                Size::K => {
                    let one = View::filled(1.0, self.beta.dtype(), &self.beta.shape());
                    let beta = if half.start == 0 { self.beta.clone() } else { one };
                    Self { a: cut(&self.a, -1), b: cut(&self.b, -2), beta, ..self.clone() }
                }
            }
        })
    }

    fn small_kernel(&self, m: usize, n: usize, k: usize) -> Kernel {
        let blocks = m.div_ceil(4) * n.div_ceil(4);
        Kernel::new("level3/gemm_small.wgsl", self.alpha.axes.len())
            .constant("m", m)
            .constant("n", n)
            .constant("k", k)
            .team(blocks)
            .prefer(Hints { lanes: Some(blocks), ..Hints::default() })
    }

    fn tiled_kernel(&self, launcher: &Launcher, m: usize, n: usize, k: usize) -> Result<Kernel> {
        let (limits, hints) = (launcher.gpu.limits(), launcher.hints);
        let tiles = |tile: usize| m.div_ceil(tile) * n.div_ceil(tile);
        let software = launcher.gpu.info().device_type == wgpu::DeviceType::Cpu;
        // Large tiles need fewer loads, but must still give every core some work.
        let usual_tile = match launcher.real {
            _ if software || m.min(n) <= 32 => 32,
            DType::F32 if m.min(n) > 64 && tiles(128) * self.alpha.count() >= 256 => 128,
            _ => 64,
        };
        let tile = hints.tile.filter(|&tile| tile > 0).unwrap_or(usual_tile);
        let block = hints.block.unwrap_or(if tile == 32 { 4 } else { 8 });
        if ![(32, 4), (64, 4), (64, 8), (128, 8)].contains(&(tile, block)) {
            return Err(Error::argument("tile", "and block must be 32 and 4, 64 and 4, 64 and 8, or 128 and 8"));
        }
        let threads = (tile / block).pow(2);
        // Each lane fetches one 4×4 block of a panel of A or B.
        let depth = 8 * threads / tile;
        let panel_bytes = 2 * depth * tile * launcher.real.size();
        let room = limits.max_compute_workgroup_storage_size as usize;
        Error::check_limit("bytes of workgroup memory", panel_bytes as u64, room as u64)?;
        Ok(Kernel::new("level3/gemm_tiled.wgsl", self.alpha.axes.len())
            .constant("tile", tile)
            .constant("quads", block / 4)
            .constant("depth", depth)
            .constant("buffers", (room / panel_bytes).min(2))
            .size("m", m)
            .size("n", n)
            .size("k", k)
            .groups(tiles(tile), threads))
    }
}
