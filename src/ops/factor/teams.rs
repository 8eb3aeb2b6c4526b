//! The teams that factor a matrix in their registers. The rules follow timings on an H200.

use super::batch::{Batch, SMALL};
use crate::gpu::{DType, element_count};
use crate::kernels::{Hints, Tier};

/// A stage limits how many workgroups run at once, so shuffles coalesce any larger matrix.
const MOST_STAGED_BYTES: usize = 200;
/// Up to this many problems, one lane for each would leave most of a card idle.
const FEW_PROBLEMS: usize = 16384;

impl Batch<'_, '_> {
    /// The plan for LU of `height` rows of `n` entries. More rows a lane share the search for a pivot, but take registers.
    pub fn lu_plan(&self, height: usize, n: usize, inverts: bool, solves: bool) -> Hints {
        let few = height == 3 && element_count(self.call.batch.iter().copied()) <= FEW_PROBLEMS;
        let lanes = match height {
            0..=3 if !few => return Hints { lanes: Some(1), threads: Some(32), ..Hints::default() },
            0..=4 => 4,
            5..=16 if inverts => 8,
            5..=7 if self.launcher.real == DType::F64 => 8,
            5..=12 => 4,
            13..=16 => 8,
            17..=24 if self.launcher.real == DType::F32 || !inverts => 8,
            17..=32 if inverts || solves => 32,
            17..=32 => 16,
            _ => return self.fitted(self.plan(height, n), height),
        };
        let plan = self.fitted(Hints { lanes: Some(lanes), ..Hints::default() }, height);
        if lanes == 16 && self.launcher.real == DType::F64 { Hints { threads: Some(128), ..plan } } else { plan }
    }

    pub fn cholesky_plan(&self, n: usize, solves: bool) -> Hints {
        let (tier, lanes) = match n {
            0..=3 => return Hints { lanes: Some(1), threads: Some(64), ..Hints::default() },
            4..=7 => (Tier::Subgroup, 4),
            8..=12 if solves => (Tier::Subgroup, 4),
            13..=16 if solves => (Tier::Workgroup, 4),
            8..=16 => (Tier::Subgroup, 8),
            17..=24 if self.launcher.real == DType::F64 => (Tier::Subgroup, 8),
            17..=32 => (Tier::Workgroup, 16),
            _ => (Tier::Workgroup, 32),
        };
        self.fitted(Hints { tier: Some(tier), lanes: Some(lanes), ..Hints::default() }, n)
    }

    /// Suits to the device the `plan` of a team with `height` rows.
    fn fitted(&self, plan: Hints, height: usize) -> Hints {
        let Some(subgroup) = self.launcher.gpu.subgroup_size() else { return plan };
        let plan = match height {
            0..=4 => Hints { staged: Some(false), ..plan },
            _ if height * height * self.launcher.real.size() <= MOST_STAGED_BYTES => {
                Hints { threads: Some(64), ..plan }
            }
            _ => Hints { staged: Some(false), threads: Some(64), ..plan },
        };
        if self.launcher.gpu.info().device_type != wgpu::DeviceType::Cpu || height > SMALL {
            return plan;
        }
        // A software driver takes ten times as long to compile a barrier in every step.
        Hints { tier: None, lanes: plan.lanes.map(|lanes| lanes.min(subgroup)), ..plan }
    }
}
