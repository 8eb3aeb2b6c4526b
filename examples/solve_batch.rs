//! Solves a batch of small positive definite systems, and checks the answers.

use glass::Gpu;

const PROBLEMS: usize = 100_000;
const N: usize = 6;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each problem is a chain of springs with its own stiffness, loaded so that the solution is 1, 2, …, N.
    let (mut matrices, mut loads) = (Vec::new(), Vec::new());
    for problem in 0..PROBLEMS {
        let stiffness = 1.0 + problem as f32 / PROBLEMS as f32;
        for i in 0..N {
            let row: [f32; N] = std::array::from_fn(|j| stiffness * [3.0, -1.0, 0.0][i.abs_diff(j).min(2)]);
            loads.push(row.iter().zip(1..).map(|(entry, x)| entry * x as f32).sum());
            matrices.extend(row);
        }
    }

    let gpu = Gpu::open()?;
    let a = gpu.upload(&[PROBLEMS, N, N], &matrices)?;
    let b = gpu.upload(&[PROBLEMS, N], &loads)?;
    let info = gpu.zeros::<i32>(&[PROBLEMS])?;
    glass::posv(&a, &b, &info).run(&gpu)?;

    let (solutions, info) = (gpu.read(&b)?, gpu.read(&info)?);
    let errors = solutions.iter().enumerate().map(|(at, x)| (x - (at % N + 1) as f32).abs());
    let worst = errors.max_by(f32::total_cmp).unwrap_or_default();
    println!("Solved {PROBLEMS} systems of order {N} on {}. The largest error is {worst:.1e}.", gpu.info().name);
    assert!(info.iter().all(|&code| code == 0) && worst < 30.0 * N as f32 * f32::EPSILON);
    Ok(())
}
