//! Finds the rigid motion between each of many pairs of point clouds, by Kabsch's method with `svd3`.

use glass::{Gpu, Prepared, Result};

const CLOUDS: usize = 4096;
const POINTS: usize = 64;

/// A number between −1 and 1 that looks random.
fn scatter(index: usize) -> f32 {
    (index as f64).powi(2).sin() as f32
}

/// A cloud's true motion: a rotation by rows, and a translation.
fn motion(cloud: usize) -> ([[f32; 3]; 3], [f32; 3]) {
    let [(sa, ca), (sb, cb)] = [0, 1].map(|at| (3.0 * scatter(5 * cloud + at)).sin_cos());
    let rotation = [[ca, -sa * cb, sa * sb], [sa, ca * cb, -ca * sb], [0.0, sb, cb]];
    (rotation, [2, 3, 4].map(|at| scatter(5 * cloud + at)))
}

fn main() -> Result<()> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for cloud in 0..CLOUDS {
        let (rotation, translation) = motion(cloud);
        for _ in 0..POINTS {
            let mut point = [0, 1, 2].map(|at| scatter(before.len() + at));
            // A flat cloud fits its mirror image just as well, which `rotations` below rules out.
            point[2] *= (cloud % 2) as f32;
            before.extend(point);
            after.extend((0..3).map(|i| translation[i] + (0..3).map(|j| rotation[i][j] * point[j]).sum::<f32>()));
        }
    }

    let gpu = Gpu::open()?;
    let (x, y) = (gpu.upload(&[CLOUDS, POINTS, 3], &before)?, gpu.upload(&[CLOUDS, POINTS, 3], &after)?);
    let (ones, share) = (gpu.upload(&[POINTS], &[1.0; POINTS])?, 1.0 / POINTS as f32);
    let (vector, matrix) = (|| gpu.zeros::<f32>(&[CLOUDS, 3]), || gpu.zeros::<f32>(&[CLOUDS, 3, 3]));
    let (centre, translation, s) = (vector()?, vector()?, vector()?);
    let (covariance, u, v, rotation, info) = (matrix()?, matrix()?, matrix()?, matrix()?, gpu.zeros(&[CLOUDS])?);
    let steps = [
        glass::gemv(&x.transposed(), &ones, &centre).alpha(share).prepare(&gpu)?,
        glass::gemv(&y.transposed(), &ones, &translation).alpha(share).prepare(&gpu)?,
        glass::ger(&ones, &centre, &x).alpha(-1.0).prepare(&gpu)?,
        glass::ger(&ones, &translation, &y).alpha(-1.0).prepare(&gpu)?,
        glass::gemm(&y.transposed(), &x, &covariance).prepare(&gpu)?,
        glass::svd3(&covariance, &u, &s, &v, &info).rotations(true).prepare(&gpu)?,
        glass::gemm(&u, &v.transposed(), &rotation).prepare(&gpu)?,
        glass::gemv(&rotation, &centre, &translation).alpha(-1.0).beta(1.0).prepare(&gpu)?,
    ];
    steps.into_iter().collect::<Prepared>().submit(&gpu)?;

    assert!(gpu.read(&info)?.iter().all(|&code| code == 0));
    let (rotations, translations): (Vec<_>, Vec<_>) = (0..CLOUDS).map(motion).unzip();
    let expected = rotations.into_iter().flatten().chain(translations).flatten();
    let found = gpu.read(&rotation)?.into_iter().chain(gpu.read(&translation)?);
    let worst = found.zip(expected).map(|(found, expected)| (found - expected).abs()).max_by(f32::total_cmp);
    let (worst, adapter) = (worst.unwrap_or(f32::NAN), &gpu.info().name);
    println!("Aligned {CLOUDS} pairs of {POINTS} points on {adapter}. The largest error is {worst:.1e}.");
    assert!(worst < 100.0 * f32::EPSILON, "a motion is wrong");
    Ok(())
}
