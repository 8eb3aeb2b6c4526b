//! Sums of 2²⁶ positive f32 values, on which a running sum would stall. They need less memory than a trial of that size.

use super::{Case, Context, Miss, Profile, Verdict};
use glass::Tensor;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const DEPTH: u32 = 26;

type Sum = fn(&Tensor<f32>, &Tensor<f32>) -> glass::Call;

pub fn cases() -> [Case; 2] {
    let case = |op: &str, sum: Sum, term: fn(f64) -> f64| {
        Case::new(format!("{op}/f32/pairwise/n={}", 1 << DEPTH), Profile::Full, move |context| {
            check(context, sum, term)
        })
    };
    [
        case("asum", |x, result| (*glass::asum(x, result)).clone(), f64::abs),
        case("dot", |x, result| (*glass::dot(x, x, result)).clone(), |x| x * x),
    ]
}

fn check(context: &Context, sum: Sum, term: fn(f64) -> f64) -> Verdict {
    let (gpu, mut rng) = (&context.devices.usual, Xoshiro256PlusPlus::seed_from_u64(context.seed));
    let values: Vec<f32> = (0..1 << DEPTH).map(|_| rng.random_range(-1.0..1.0)).collect();
    let expected: f64 = values.iter().map(|&x| term(x.into())).sum();
    let result = gpu.zeros(&[])?;
    sum(&gpu.upload(&[values.len()], &values)?, &result).run(gpu)?;
    let got = f64::from(gpu.read(&result)?[0]);
    let ratio = (got - expected).abs() / (f64::from(f32::EPSILON) * expected);
    // Pairwise summation rounds each term once per level, by ε/2 at most.
    let bound = f64::from(DEPTH) / 2.0;
    if ratio <= bound {
        return Ok(Some(ratio));
    }
    Err(Miss::Failed(format!(
        "result is {got:e}, expected {expected:e}. The error ratio is {ratio:.3e}, and {bound} passes"
    )))
}
