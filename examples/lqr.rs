//! Batched LQR: the Riccati recursion and the closed-loop rollout of many plants, in one submission.
//!
//! Each plant is two carts joined by a spring of its own stiffness, with a force on the first cart.

use glass::{Axis, Gpu, Prepared, Result, Tensor};

const PLANTS: usize = 4096;
const KNOTS: usize = 40;
const NX: usize = 4;
const STEP: f32 = 0.1;
const B: [f32; NX] = [0.0, STEP, 0.0, 0.0];
const START: [f32; NX] = [1.0, 0.0, -1.0, 0.5];
/// The cost is ½Σ(xᵀx + EFFORT·u²).
const EFFORT: f32 = 0.5;

/// A, for the state (position, speed) of one cart and then the other.
fn dynamics(plant: usize) -> [[f32; NX]; NX] {
    let pull = STEP * (0.5 + plant as f32 / PLANTS as f32);
    [[1.0, STEP, 0.0, 0.0], [-pull, 0.95, pull, 0.0], [0.0, 0.0, 1.0, STEP], [pull, 0.0, -pull, 0.95]]
}

/// The same matrices at each of `knots`, with no copy.
fn at_each(knots: usize, matrices: &Tensor<f32>) -> Result<Tensor<f32>> {
    let mut axes = matrices.axes().to_vec();
    axes[1] = Axis { len: knots, stride: 0 };
    Tensor::strided(matrices.buffer(), matrices.offset(), &axes)
}

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let a: Vec<f32> = (0..PLANTS).flat_map(dynamics).flatten().collect();
    let (a, b) = (gpu.upload(&[PLANTS, 1, NX, NX], &a)?, gpu.upload(&[1, 1, NX, 1], &B)?);
    let (q, r) = (gpu.zeros(&[KNOTS + 1, NX, NX])?, gpu.upload(&[KNOTS, 1, 1], &[EFFORT; KNOTS])?);
    let (q_linear, r_linear) = (gpu.zeros(&[KNOTS + 1, NX])?, gpu.zeros(&[KNOTS, 1])?);
    let (gain, feedforward) = (gpu.zeros(&[PLANTS, KNOTS, 1, NX])?, gpu.zeros(&[PLANTS, KNOTS, 1])?);
    let (p, p_linear) = (gpu.zeros(&[PLANTS, KNOTS + 1, NX, NX])?, gpu.zeros(&[PLANTS, KNOTS + 1, NX])?);
    let (states, controls) = (gpu.zeros(&[PLANTS, KNOTS + 1, NX])?, gpu.zeros(&[PLANTS, KNOTS, 1])?);
    let info = gpu.zeros(&[PLANTS])?;

    let (a_knots, b_knots) = (at_each(KNOTS, &a)?, at_each(KNOTS, &b)?);
    let mut steps = vec![
        glass::set_identity(&q).prepare(&gpu)?,
        glass::riccati_sweep(
            &a_knots,
            &b_knots,
            &q,
            &r,
            &q_linear,
            &r_linear,
            &gain,
            &feedforward,
            &p,
            &p_linear,
            &info,
        )
        .prepare(&gpu)?,
        glass::copy(&gpu.upload(&[NX], &START)?, &states.slice(1, 0..1)?).prepare(&gpu)?,
    ];
    for knot in 0..KNOTS {
        let (x, next) = (states.slice(1, knot..knot + 1)?, states.slice(1, knot + 1..knot + 2)?);
        let u = controls.slice(1, knot..knot + 1)?;
        steps.push(glass::gemv(&gain.slice(1, knot..knot + 1)?, &x, &u).alpha(-1.0).prepare(&gpu)?);
        steps.push(glass::gemv(&a, &x, &next).prepare(&gpu)?);
        steps.push(glass::gemv(&b, &u, &next).beta(1.0).prepare(&gpu)?);
    }
    steps.into_iter().collect::<Prepared>().submit(&gpu)?;

    assert!(gpu.read(&info)?.iter().all(|&code| code == 0));
    let controls = gpu.read(&controls)?;
    let slopes = controls.chunks(KNOTS).enumerate().flat_map(|(plant, controls)| cost_gradient(plant, controls));
    let worst = slopes.map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN);
    let adapter = &gpu.info().name;
    println!("Steered {PLANTS} plants over {KNOTS} knots on {adapter}. The cost's largest slope is {worst:.1e}.");
    assert!(worst < 1e-4, "the controls are not optimal");
    Ok(())
}

/// The cost's derivative in each control, from the adjoint equations in f64. It vanishes at the optimum.
fn cost_gradient(plant: usize, controls: &[f32]) -> Vec<f64> {
    let (a, b) = (dynamics(plant).map(|row| row.map(f64::from)), B.map(f64::from));
    let sum = |term: &dyn Fn(usize) -> f64| (0..NX).map(term).sum::<f64>();
    let mut states = vec![START.map(f64::from)];
    for (knot, &u) in controls.iter().enumerate() {
        states.push(std::array::from_fn(|i| sum(&|j| a[i][j] * states[knot][j]) + b[i] * f64::from(u)));
    }
    let mut costate = states[KNOTS];
    let slope = |knot: usize| {
        let slope = f64::from(EFFORT * controls[knot]) + sum(&|i| b[i] * costate[i]);
        costate = std::array::from_fn(|j| states[knot][j] + sum(&|i| a[i][j] * costate[i]));
        slope
    };
    (0..KNOTS).rev().map(slope).collect()
}
