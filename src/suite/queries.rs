//! Pins the host queries to their documented values.

use super::typed::{Check, require};
use super::{Case, Context, Profile, Verdict};
use glass::{CallPlan, Hints, Real, Tier};

pub fn cases() -> Vec<Case> {
    let checks: [(&str, Check); 7] = [
        ("potrf/f32/query/workgroup-bytes", |context| workgroup_bytes::<f32>(context, 768)),
        ("potrf/f64/query/workgroup-bytes", |context| workgroup_bytes::<f64>(context, 1536)),
        ("dot/f32/query/scratch-bytes", |context| scratch_bytes::<f32>(context, 120)),
        ("dot/f64/query/scratch-bytes", |context| scratch_bytes::<f64>(context, 240)),
        ("bilinear/f32/query/scratch-bytes", copies_take_no_scratch),
        ("gemm/f32/query/scratch-bytes", pieces_share_their_scratch),
        ("potrf/f32/query/plan", plan),
    ];
    checks.map(|(id, check)| Case::new(id.into(), Profile::Quick, check)).into()
}

/// For 100 matrices of order 8, on a device that is the same everywhere.
fn potrf<T: Real>(context: &Context, tier: Option<Tier>, lanes: usize) -> glass::Result<CallPlan> {
    let gpu = context.devices.get(Some("webgpu"))?;
    let hints = Hints { tier, lanes: Some(lanes), threads: Some(64), staged: Some(false), ..Hints::default() };
    glass::potrf(&gpu.zeros::<T>(&[100, 8, 8])?, &gpu.zeros(&[100])?).plan_with(gpu, hints)
}

fn plan(context: &Context) -> Verdict {
    let shape = |lanes| -> glass::Result<Vec<_>> {
        let kernels = potrf::<f32>(context, None, lanes)?.kernels;
        Ok(kernels.iter().map(|kernel| (kernel.tier, kernel.lanes, kernel.threads, kernel.workgroups)).collect())
    };
    require(shape(8)?, vec![(Tier::Workgroup, 8, 64, 13)])?;
    require(shape(1)?, vec![(Tier::Thread, 1, 64, 2)])
}

/// Each of eight teams has two areas of twelve reals. One lane alone needs none.
fn workgroup_bytes<T: Real>(context: &Context, expected: u32) -> Verdict {
    let bytes = |tier| potrf::<T>(context, Some(tier), 8)?.kernels[0].workgroup_bytes();
    require((bytes(Tier::Workgroup)?, bytes(Tier::Thread)?), (expected, 0))
}

/// One real for each segment of 1,024 elements, where a vector has several.
fn scratch_bytes<T: Real>(context: &Context, expected: u64) -> Verdict {
    let gpu = &context.devices.usual;
    let bytes = |n| {
        let x = gpu.zeros::<T>(&[3, n])?;
        glass::dot(&x, &x, &gpu.zeros(&[3])?).plan(gpu).map(|plan| plan.scratch_bytes)
    };
    require((bytes(10_000)?, bytes(1024)?), (expected, 0))
}

/// A split product takes no more scratch for being cut into pieces, and a plain one takes none.
fn pieces_share_their_scratch(context: &Context) -> Verdict {
    let gpu = context.devices.get(Some("split"))?;
    let bytes = |gpu: &glass::Gpu, batch, k| {
        let (a, b) = (gpu.zeros::<f32>(&[batch, 256, k])?, gpu.zeros(&[batch, k, 256])?);
        glass::gemm(&a, &b, &gpu.zeros(&[batch, 256, 256])?).plan(gpu).map(|plan| plan.scratch_bytes)
    };
    let (one_piece, factors) = (bytes(gpu, 1, 512)?, 2 * 256 * 512 * 4);
    let needed =
        if context.devices.usual.device().limits().max_storage_buffers_per_shader_stage > 8 { factors } else { 0 };
    require(one_piece / factors * factors, needed)?;
    require((bytes(gpu, 3, 1024)?, bytes(&gpu.without_matrix_units(), 1, 512)?), (one_piece, 0))
}

/// WebGPU's 16 KiB hold M·Y at order 56, and no copy of an operand beside it. At order 65 M·Y is scratch.
fn copies_take_no_scratch(context: &Context) -> Verdict {
    let gpu = context.devices.get(Some("webgpu"))?;
    let bytes = |n| {
        let (x, result) = (gpu.zeros::<f32>(&[n, n])?, gpu.zeros(&[n, n])?);
        glass::bilinear(&x, &x, &x, &result).plan(gpu).map(|plan| plan.scratch_bytes)
    };
    require((bytes(56)?, bytes(65)?), (0, 65 * 65 * 4))
}
