//! Cases that use the Rust interface as a program would, on the caller's own device and buffer.

use super::{Case, Context, Miss, Profile, Verdict};
use glass::{Error, Prepared, Strips, Tensor, Trans, Uplo, wgpu};
use wgpu::util::DeviceExt;

pub type Check = fn(&Context) -> Verdict;

pub fn cases() -> Vec<Case> {
    let checks: [(&str, Check); 3] = [
        ("posv/f32/typed/sequence", sequence),
        ("gemm/f32/typed/refusals", refusals),
        ("bdsv/f32/typed/strips", strips),
    ];
    checks.map(|(id, check)| Case::new(id.into(), Profile::Quick, check)).into()
}

pub fn require<T: PartialEq + std::fmt::Debug>(got: T, expected: T) -> Verdict {
    if got == expected { Ok(None) } else { Err(Miss::Failed(format!("got {got:?}, expected {expected:?}"))) }
}

/// Least squares by the normal equations, as one submission. Every intermediate value is exact.
fn sequence(context: &Context) -> Verdict {
    let gpu = context.devices.get(Some("webgpu"))?;
    let mut floats = [0.0f32; 32];
    floats[1..7].copy_from_slice(&[2.0, 1.0, 0.0, 4.0, 0.0, 0.0]);
    floats[7..10].copy_from_slice(&[4.0, 8.0, 3.0]);
    let (contents, usage) = (bytemuck::cast_slice(&floats), wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let buffer = gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage });
    let at = |offset, shape: &[usize]| Tensor::<f32>::packed(&buffer, offset, shape);
    let (j, y, normal, x, fit) =
        (at(1, &[3, 2])?, at(7, &[3, 1])?, at(10, &[2, 2])?, at(14, &[2, 1])?, at(16, &[3, 1])?);
    let (residual, fitted, square) = (at(19, &[3])?, at(16, &[3])?, at(22, &[])?);
    let info = Tensor::<i32>::packed(&buffer, 23, &[])?;
    let steps = [
        glass::gemm(&j, &j, &normal).trans_a(Trans::Transpose).prepare(gpu)?,
        glass::gemm(&j.transposed(), &y, &x).prepare(gpu)?,
        glass::posv(&normal, &x, &info).uplo(Uplo::Upper).prepare(gpu)?,
        glass::gemm(&j, &x, &fit).prepare(gpu)?,
        glass::copy(&at(7, &[3])?, &residual).prepare(gpu)?,
        glass::axpy(&fitted, &residual).alpha(-1.0).prepare(gpu)?,
        glass::dot(&residual, &residual, &square).prepare(gpu)?,
    ];
    steps.into_iter().collect::<Prepared>().submit(gpu)?;
    require((gpu.read(&x)?, gpu.read(&square)?, gpu.read(&info)?), (vec![1.0, 2.0], vec![9.0], vec![0]))?;
    require(gpu.read(&normal.transposed().slice(0, 1..2)?)?, vec![1.0, 4.0])
}

fn refusals(context: &Context) -> Verdict {
    let gpu = &context.devices.usual;
    let values: Vec<f32> = (0..16u8).map(f32::from).collect();
    let matrix = gpu.upload(&[4, 4], &values)?;
    let block = |i: usize, j: usize| matrix.slice(0, i..i + 2)?.slice(1, j..j + 2);
    let blamed = |result: glass::Result<()>| match result {
        Err(Error::Argument { name, .. }) => name,
        other => format!("{other:?}"),
    };
    let (a, b, c) = (block(0, 0)?, block(0, 2)?, block(2, 0)?);
    require(glass::gemm(&a, &b, &block(1, 0)?).run(gpu), Err(Error::Overlap { written: "C", other: "A" }))?;
    let repeated = Tensor::strided(matrix.buffer(), 8, &[glass::Axis { len: 2, stride: 1 }; 2])?;
    require(glass::gemm(&a, &b, &repeated).run(gpu), Err(Error::Overlap { written: "C", other: "itself" }))?;
    require(blamed(glass::gemm(&a, &matrix, &c).run(gpu)), "B".into())?;
    require(blamed(glass::gemm(&gpu.zeros(&[5, 2, 2])?, &b, &c).run(gpu)), "C".into())?;
    require(blamed(glass::gemm(&a, &b, &c).alpha(f32::NAN).run(gpu)), "alpha".into())?;
    require(blamed(Tensor::<f32>::packed(matrix.buffer(), 1, &[16]).map(drop)), "the tensor".into())?;
    require(matches!(gpu.zeros::<f32>(&[usize::MAX, 2]), Err(Error::Limit { .. })), true)?;
    require(gpu.read(&matrix)?, values)?;
    // Blocks side by side interleave, but share nothing.
    glass::gemm(&a, &c, &b).run(gpu)?;
    require(gpu.read(&b)?, vec![12.0, 13.0, 92.0, 101.0])
}

/// Both solvers on one buffer of strips, with padded vectors.
fn strips(context: &Context) -> Verdict {
    let gpu = context.devices.get(Some("webgpu"))?;
    let buffer = gpu.zeros::<f32>(&[2, 2, 6])?;
    let coupling = gpu.upload(&[2, 2], &[0.0f32, 2.0, 0.0, 0.0])?;
    let diagonal = gpu.upload(&[2, 2, 2], &[4.0f32, 0.0, 0.0, 4.0, 5.0, 0.0, 0.0, 4.0])?;
    glass::store_block(&diagonal, &buffer).run(gpu)?;
    glass::store_block(&coupling, &buffer.slice(0, 1..2)?).slot(0).run(gpu)?;
    glass::store_block(&coupling, &buffer.slice(0, 0..1)?).slot(2).trans(Trans::Transpose).run(gpu)?;
    let Strips { left, main, right } = Strips::new(&buffer)?;
    let solution = vec![0.0f32, 0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 0.0];
    let padded = [gpu.upload(&[4, 2], &solution)?, gpu.zeros(&[4, 2])?, gpu.zeros(&[4, 2])?];
    let (x, b, found) = (Strips::unpadded(&padded[0])?, Strips::unpadded(&padded[1])?, Strips::unpadded(&padded[2])?);
    let (iterations, info) = (gpu.zeros(&[])?, gpu.zeros(&[])?);
    let to_four_places = |vector| -> glass::Result<Vec<f32>> {
        Ok(gpu.read(vector)?.iter().map(|value: &f32| (value * 1e4).round() / 1e4).collect())
    };
    glass::bdmv(&left, &main, &right, &x, &b).run(gpu)?;
    require(gpu.read(&padded[1])?, vec![0.0, 0.0, 4.0, 14.0, 19.0, 16.0, 0.0, 0.0])?;
    glass::pcg(&left, &main, &right, &b, &found, &iterations, &info).run(gpu)?;
    require((to_four_places(&padded[2])?, gpu.read(&info)?), (solution.clone(), vec![0]))?;
    glass::bdsv(&left, &main, &b, &info).run(gpu)?;
    require((to_four_places(&padded[1])?, gpu.read(&info)?), (solution, vec![0]))?;
    require((Strips::new(&diagonal).is_err(), Strips::unpadded(&x.slice(0, 0..1)?).is_err()), (true, true))
}
