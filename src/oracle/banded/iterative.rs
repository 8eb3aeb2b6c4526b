//! The oracle for preconditioned conjugate gradients.

use super::system::{self, CONDITION, column, dense, dense_of, each_block};
use crate::oracle::problem::{block, stacked};
use crate::oracle::{Class, Draw, Judge, Oracle, SOLVERS};
use faer::Mat;
use faer::linalg::solvers::{DenseSolveCore, Solve};

pub const PCG: Oracle = Oracle {
    classes: &[Class::A, Class::B, Class::C],
    reference: "faer on the dense matrix, the stopping rule, and the first iterates",
    quick: &[
        "K/d=0/3,1/1 batch=5",
        "K/d=4/3 batch=9 inputs=negative,indefinite,tiny,huge,tiny-solution,huge-solution",
        "K/d=4/3 batch=9 max_iters=0,2",
        "K/d=4/3 batch=9 inverse_left/inverse_main/inverse_right=given rel_tol=1e-30 max_iters=100000",
    ],
    full: &[
        "K/d=2/0,7/2,5/7,64/14,3/17,9/64,2/128,700/1 batch=3",
        "K/d=5/7 batch=9 inputs=ill-conditioned,negative,indefinite,zero-diagonal,tiny,huge,tiny-solution,huge-solution",
        "K/d=5/7 batch=9 inverse_main=given inputs=random,negative",
        "K/d=5/7 batch=9 inverse_left/inverse_right=given",
        "K/d=5/7 batch=9 abs_tol/rel_tol=1e-4/0,0/1e-3,each/each,0/1e-30",
        "K/d=64/14 batch=2 inverse_left/inverse_main/inverse_right=given storage=packed,column-major",
        "K/d=64/14 batch=2 rel_tol=0 max_iters=1,11",
    ],
    structural: &["K/d=4/3"],
    bench: &["K/d=64/14 batch=1024", "K/d=64/14 batch=1024 rel_tol=0 max_iters=1,11"],
    shape,
    make_singular: Some(|problem| problem["D"].fill(0.0)),
    ..Oracle::new("pcg", SOLVERS, judge)
};

fn inverted(main: &Mat<f64>) -> Mat<f64> {
    each_block(main, |block| block.partial_piv_lu().inverse())
}

fn shape(draw: &mut Draw) {
    system::draw(draw);
    if draw.trial.setup.get("storage") == Some("shared") {
        // One problem's couplings must leave every problem's matrix definite.
        draw.multiply(&["L", "R"], 0.05);
    }
    let (matrix, solution) = match draw.trial.inputs() {
        "negative" => (-1.0, 1.0),
        "tiny-solution" => (1.0, 1e3 * draw.trial.near_underflow()),
        "huge-solution" => (1.0, 1e-3 / draw.trial.near_underflow()),
        _ => (draw.extreme_scale(), 1.0),
    };
    draw.multiply(&["L", "D", "R", "b"], matrix);
    draw.multiply(&["b", "x"], solution);
    let (blocks, d, problem) = (draw.trial.sizes["K"], draw.trial.sizes["d"], &mut draw.problem);
    for name in ["abs_tol", "rel_tol"].into_iter().filter(|name| draw.trial.setup.get(name) == Some("each")) {
        problem[name][(0, 0)] = 1e-4 * problem.scalar(name).abs();
    }
    // The symmetric stair preconditioner: D⁻¹ − D⁻¹(L + R)D⁻¹.
    let inverse = inverted(&problem["D"]);
    for (name, slot, step) in [("inverse_left", "L", blocks.max(1) - 1), ("inverse_right", "R", 1)] {
        let stair = |k| -block(&inverse, k, d) * block(&problem[slot], k, d) * block(&inverse, (k + step) % blocks, d);
        if problem.get(name).is_some() {
            problem[name] = stacked((0..blocks).map(stair), d);
        }
    }
    if problem.get("inverse_main").is_some() {
        problem["inverse_main"] = inverse;
    }
}

fn dot(first: &Mat<f64>, second: &Mat<f64>) -> f64 {
    (first.transpose() * second)[(0, 0)]
}

fn judge(judge: &mut Judge) {
    let (trial, inputs) = (judge.trial, judge.inputs);
    if ["indefinite", "zero-diagonal"].contains(&trial.inputs()) {
        return judge.info(2);
    }
    let matrix = dense_of(inputs);
    let main = inputs.get("inverse_main").cloned().unwrap_or_else(|| inverted(&inputs["D"]));
    let inverse = dense(inputs.get("inverse_left"), &main, inputs.get("inverse_right"));
    // Squares of f64's extremes overflow here too, so the vectors are brought to unit scale.
    let unit = inputs["x"].norm_max().max(f64::MIN_POSITIVE);
    let [b, start, x] = [&inputs["b"], &inputs["x"], &judge.outputs["x"]].map(|vector| column(vector) / unit);
    if let Some(count) = trial.sizes.get("max_iters").filter(|&count| count < matrix.nrows() / 4) {
        judge.info(1);
        judge.equal("iterations", &Mat::full(1, 1, count as f64));
        let expected = iterate(&matrix, &inverse, &b, start, count);
        let bound = CONDITION * expected.norm_max();
        return judge.close("x", &x, &expected, |_, _| bound);
    }
    judge.info(0);
    let norm_of_residual = |x: &Mat<f64>| {
        let residual = &b - &matrix * x;
        dot(&residual, &(&inverse * &residual)).abs().sqrt()
    };
    let (epsilon, first) = (trial.call.dtype.epsilon(), norm_of_residual(&start));
    let relative = inputs.get("rel_tol").map_or(epsilon, |tolerance| tolerance[(0, 0)]);
    let goal = (inputs.scalar("abs_tol").sqrt() / unit).hypot(relative.sqrt() * first);
    let sizes = x.norm_l2() + start.norm_l2();
    let rounding = matrix.norm_max() * inverse.norm_max().sqrt() * sizes * (trial.sizes["d"] as f64).sqrt();
    let excess = Mat::full(1, 1, (norm_of_residual(&x) - 1.1 * goal).max(0.0));
    judge.close("√ρ beyond the tolerance", &excess, &Mat::zeros(1, 1), |_, _| rounding);
    if trial.inputs() != "ill-conditioned" {
        let expected = matrix.partial_piv_lu().solve(&b);
        let bound = CONDITION * sizes + goal / first * (&start - &expected).norm_l2() / epsilon;
        judge.close("x", &x, &expected, |_, _| bound);
    }
}

fn iterate(matrix: &Mat<f64>, inverse: &Mat<f64>, b: &Mat<f64>, mut x: Mat<f64>, count: usize) -> Mat<f64> {
    let (mut direction, mut last_rho) = (0.0 * b, 1.0);
    for _ in 0..count {
        let residual = b - matrix * &x;
        let image = inverse * &residual;
        let rho = dot(&residual, &image);
        direction = image + rho / last_rho * direction;
        x += rho / dot(&direction, &(matrix * &direction)) * &direction;
        last_rho = rho;
    }
    x
}
