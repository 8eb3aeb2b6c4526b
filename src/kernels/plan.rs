//! Picks the tier, the team size and the workgroup size. No plan changes a result.

use super::kernel::{Kernel, Sharing};
use super::operand::Access;
use crate::gpu::{DType, Gpu, Hints, Tier, View};
use crate::{Error, Result};
use serde::Serialize;

const DEFAULT_THREADS: usize = 128;
/// Staging gives up before it shrinks a workgroup below this.
const FEWEST_THREADS: usize = 32;

/// The resolved plan, as the templates see it.
#[derive(Hash, Serialize)]
pub(super) struct Plan {
    pub tier: Tier,
    pub lanes: usize,
    pub teams: usize,
    /// The rows that a team holds, and the most that one lane does.
    rows: usize,
    lane_rows: usize,
    /// The length of one of a team's two exchange areas in the workgroup tier.
    exchange: usize,
    /// Whether a problem takes `params.groups` whole workgroups.
    grouped: bool,
    /// The size of a subgroup, where that is fixed and teams are whole subgroups or equal parts of one. Otherwise 0.
    subgroup: usize,
}

impl Plan {
    pub fn new(tier: Tier, lanes: usize, teams: usize, rows: usize) -> Self {
        let (lane_rows, exchange) = (rows.div_ceil(lanes), exchange(rows));
        Self { tier, lanes, teams, rows, lane_rows, exchange, grouped: false, subgroup: 0 }
    }

    /// Also decides which of `accesses` are staged.
    pub fn choose(
        gpu: &Gpu,
        kernel: &Kernel,
        hints: Hints,
        real: DType,
        accesses: &mut [Access],
        views: &[View],
    ) -> Result<Self> {
        let (limits, preferred) = (gpu.limits(), kernel.preferred);
        let (rows, (tier, lanes), threads) = match kernel.sharing {
            Sharing::Alone => (1, (Tier::Thread, 1), hints.threads.or(hints.lanes)),
            Sharing::Team { rows } => (rows, team(gpu, rows, hints, preferred)?, hints.threads),
            Sharing::Workspace { lanes } => (1, (Tier::Workgroup, lanes), hints.threads),
            Sharing::Groups { threads, .. } => (1, (Tier::Workgroup, threads), Some(threads)),
        };
        let most_threads = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        Error::check_limit("lanes in a workgroup", lanes as u64, most_threads.into())?;
        let threads = threads.or(preferred.threads).unwrap_or(DEFAULT_THREADS).min(most_threads as usize);
        // Shuffles need every subgroup full, whichever size the driver picks.
        let team_step = if tier == Tier::Subgroup { gpu.info().subgroup_max_size as usize / lanes } else { 1 };
        let teams = (threads / lanes).max(1).next_multiple_of(team_step);

        // A reduction exchanges pairs, in areas of its own.
        let exchange_bytes =
            kernel.team_bytes + if tier == Tier::Workgroup { (2 + 2) * exchange(rows) * real.size() } else { 0 };
        // WebGPU rounds the size of each stage up to 16 bytes.
        let room = (limits.max_compute_workgroup_storage_size as usize).saturating_sub(16 * accesses.len());
        let teams_within = |bytes: usize| teams.min(room / bytes.max(1) / team_step * team_step);

        let software = gpu.info().device_type == wgpu::DeviceType::Cpu;
        let staged = hints.staged.or(software.then_some(false)).or(preferred.staged);
        let stage = |(access, view): (&Access, &View)| {
            access.possible_stage(view, lanes).filter(|stage| staged.unwrap_or(lanes == 1 || access.scatters(stage)))
        };
        let stages: Vec<_> = accesses.iter().zip(views).map(stage).collect();
        let staged_teams = teams_within(exchange_bytes + stages.iter().flatten().map(|s| s.bytes).sum::<usize>());
        let teams = if staged_teams > 0 && (staged_teams == teams || staged_teams * lanes >= FEWEST_THREADS) {
            accesses.iter_mut().zip(stages).for_each(|(access, stage)| access.stage = stage);
            staged_teams
        } else {
            teams_within(exchange_bytes).max(team_step)
        };
        let grouped = matches!(kernel.sharing, Sharing::Groups { .. });
        let aligned = |&size: &usize| {
            let fixed = size == gpu.info().subgroup_max_size as usize && (teams * lanes).is_multiple_of(size);
            fixed && (size.is_multiple_of(lanes) || lanes.is_multiple_of(size))
        };
        let in_teams = matches!(kernel.sharing, Sharing::Team { .. }) && tier != Tier::Thread;
        let subgroup = gpu.subgroup_size().filter(aligned).filter(|_| in_teams).unwrap_or(0);
        Ok(Self { grouped, subgroup, ..Self::new(tier, lanes, teams, rows) })
    }
}

/// An odd number of vectors keeps the areas of neighbouring teams in different banks.
fn exchange(rows: usize) -> usize {
    (rows.div_ceil(4) | 1) * 4
}

fn team(gpu: &Gpu, rows: usize, hints: Hints, preferred: Hints) -> Result<(Tier, usize)> {
    let usual_lanes = preferred.lanes.unwrap_or(rows.next_power_of_two().min(32));
    let lanes = hints.lanes.unwrap_or(usual_lanes).max(1);
    let shuffles = |lanes: usize| lanes.is_power_of_two() && gpu.subgroup_size().is_some_and(|size| lanes <= size);
    match hints.tier {
        Some(Tier::Thread) => Ok((Tier::Thread, 1)),
        Some(Tier::Workgroup) => Ok((Tier::Workgroup, lanes)),
        Some(Tier::Subgroup) => {
            let size = gpu.subgroup_size().ok_or(Error::Unsupported("subgroups"))?;
            Ok((Tier::Subgroup, lanes.min(size).next_power_of_two()))
        }
        None if lanes == 1 => Ok((Tier::Thread, 1)),
        None if shuffles(lanes) && preferred.tier != Some(Tier::Workgroup) => Ok((Tier::Subgroup, lanes)),
        None => Ok((Tier::Workgroup, lanes)),
    }
}
