//! Products of matrices in pools. Each round gathers some factors, multiplies them as a batch, and scatters the results.

use super::pool::{self, Pool};
use crate::Result;
use crate::gpu::View;
use crate::kernels::Launcher;
use crate::ops::level3::Product;

/// The elements of one operand's scratch, over the whole batch. A round then stays in a large card's cache.
const SCRATCH: usize = 1 << 22;
/// One lane adds all the terms of an entry in a round, and Mesa 22 ends a loop after 65,535 iterations.
const MOST_TERMS: usize = 1 << 15;

/// For each position of the lists: C's matrix ← α·op(A's)·op(B's) + weight·addend + β·C's.
pub(super) struct Products {
    pub alpha: View,
    pub factors: [Pool; 2],
    /// Whether each factor is used transposed, and whether the product is stored so.
    pub transposed: [bool; 3],
    /// Matrices shaped as C's, and the list of their weights.
    pub addend: Option<(Pool, View)>,
    pub c: Pool,
    pub ending: Ending,
    pub info: View,
}

pub(super) enum Ending {
    /// Indices into C are distinct. It holds β.
    Blend(View),
    /// Results are added in order to this pool, which is C itself or C by entries.
    Accumulate(Pool),
}

impl Products {
    pub fn launch(self, launcher: &mut Launcher) -> Result<()> {
        let (Self { factors: [a, b], c, info, .. }, real) = (&self, launcher.real);
        let pools: Vec<&Pool> = [a, b, c].into_iter().chain(self.addend.as_ref().map(|addend| &addend.0)).collect();
        pool::check(launcher, &pools, info)?;
        let len = |pool: &Pool| pool.matrix_shape().into_iter().fold(1, usize::saturating_mul);
        if info.count() == 0 || c.count() == 0 || len(c) == 0 {
            return Ok(());
        }
        let elements = (SCRATCH / info.count()).min(pool::room(launcher) as usize / real.size());
        let most = if matches!(self.ending, Ending::Accumulate(_)) { MOST_TERMS } else { usize::MAX };
        let round = (elements / len(a).max(len(b)).max(len(c))).clamp(1, most.min(c.count()));

        let allocate =
            |pool: &Pool| launcher.gpu.allocate(real, &[&info.shape()[..], &[round], &pool.matrix_shape()].concat());
        let scratch = [allocate(a)?, allocate(b)?, allocate(c)?];
        let sums = match &self.ending {
            Ending::Accumulate(target) => Some((target, target.allocate_orders(launcher, round)?)),
            Ending::Blend(_) => None,
        };
        for start in (0..c.count()).step_by(round) {
            let range = start..c.count().min(start + round);
            let packed = scratch.clone().map(|scratch| scratch.slice(-3, 0..range.len()));
            a.part(&range).gather(launcher, &packed[0], info)?;
            b.part(&range).gather(launcher, &packed[1], info)?;
            let alpha = self.alpha.clone().repeat(-1, range.len());
            let mut beta = View::filled(0.0, real, &alpha.shape());
            if let Some((addend, weights)) = &self.addend {
                addend.part(&range).gather(launcher, &packed[2], info)?;
                beta = weights.clone().slice(-1, range.clone());
            }
            let [left, right, result] = [0, 1, 2].map(|at| packed[at].clone().transposed_if(self.transposed[at]));
            Product { alpha, a: left, b: right, beta, c: result }.launch(launcher)?;
            if let Some((target, orders)) = &sums {
                target.part(&range).accumulate(launcher, &packed[2], orders, info)?;
            } else if let Ending::Blend(beta) = &self.ending {
                c.part(&range).scatter(launcher, &packed[2], beta, info)?;
            }
        }
        Ok(())
    }
}
