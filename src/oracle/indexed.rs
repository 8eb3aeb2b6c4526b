//! Oracles for products of matrices in pools.

use super::problem::{entries, map};
use super::{BLAS, Class, Draw, Judge, Oracle};
use faer::Mat;
use glass::Arg;
use rand::{RngExt, seq::SliceRandom};

const SEGMENTS: Oracle = Oracle {
    classes: &[Class::A],
    reference: "faer, one product after another",
    quick: &[
        "m/n=3/2,0/2,2/0 na/nx/ny/ns=40 count=9 batch=3 accumulate=false,true beta=0.5",
        "m/n=3/4 na/nx/ny/ns=40 count=0,9 batch=3 trans=T S/s_offsets/c=given inputs=random,outside",
    ],
    full: &[
        "m/n=6/6,5/8 na/nx/ny/ns=200 count=20 batch=3 trans=N,T layout=R,C accumulate=false,true alpha=-0.7 beta=1.3",
        "m/n=60/52 na/nx/ny/ns=4000 count=9 batch=2 S/s_offsets=given accumulate=false,true",
        "m/n=4/3 na/nx/ny/ns=9000 count=700 batch=2 device=cramped,webgpu accumulate=false,true inputs=random,outside",
        "m/n=2/2 na/nx/ny/ns=5 count=70000 batch=1 accumulate=true",
        "m/n=9/9 na/nx/ny/ns=5 count=2 batch=2 accumulate=true inputs=outside",
    ],
    structural: &["m/n=3/2 na/nx/ny/ns=20 count=5 S/s_offsets/c=given alpha/beta=each"],
    bench: &["m/n=6 na=37748736 nx/ny/ns=6291456 count=1048576 batch=1"],
    shape: |draw| {
        let [a, x, y] = segment_shapes(draw.trial);
        let slots = |list: &str, len: usize| (draw.trial.sizes[list] + 1).saturating_sub(len);
        let sources = [
            ("a_offsets", slots("na", a[0] * a[1])),
            ("x_offsets", slots("nx", x[0])),
            ("s_offsets", slots("ns", y[0])),
        ];
        draw_indices(draw, &sources, ("y_offsets", slots("ny", y[0])), y[0]);
    },
    flags_non_finite: false,
    ..Oracle::new("gemv_segmented", BLAS, segments)
};

const MATRICES: Oracle = Oracle {
    op: "gemm_batched_indexed",
    quick: &[
        "d=3,0 na/nb/nc=11 count=9 batch=3 accumulate=false,true",
        "d=4 na/nb/nc=11 count=0,9 batch=3 transA=T inputs=random,outside",
    ],
    full: &[
        "d=1,6,8 na/nb/nc=7/5/30 count=20 batch=3 transA/transB=N/T,T/N accumulate=false,true",
        "d=52 na/nb/nc=4 count=3 batch=2 accumulate=false,true",
        "d=4 na/nb/nc=800 count=700 batch=2 device=cramped,webgpu accumulate=false,true inputs=random,outside",
        "d=2 na/nb/nc=3/3/1 count=70000 batch=1 accumulate=true",
    ],
    structural: &["d=3 na/nb/nc=4 count=11 accumulate=true"],
    bench: &["d=8 na/nb/nc/count=262144 batch=1 accumulate=false,true"],
    shape: |draw| {
        let size = &draw.trial.sizes;
        draw_indices(draw, &[("ia", size["na"]), ("ib", size["nb"])], ("ic", size["nc"]), 1);
    },
    judge: matrices,
    ..SEGMENTS
};

pub const ORACLES: &[Oracle] = &[SEGMENTS, MATRICES];

/// The shapes of op(Aₛ), xₛ and yₛ.
fn segment_shapes(trial: &super::Trial) -> [[usize; 2]; 3] {
    let [m, n] = ["m", "n"].map(|name| if let Some(&Arg::Integer(len)) = trial.call.get(name) { len } else { 0 });
    let (rows, columns) = if trial.is("trans", "transpose") { (n, m) } else { (m, n) };
    [[rows, columns], [columns, 1], [rows, 1]]
}

/// Each list comes with its number of valid indices. Targets lie `apart`, unless they accumulate.
fn draw_indices(draw: &mut Draw, sources: &[(&'static str, usize)], target: (&'static str, usize), apart: usize) {
    let lists: Vec<_> =
        sources.iter().copied().chain([target]).filter(|list| draw.problem.get(list.0).is_some()).collect();
    let count = draw.trial.sizes["count"];
    for &(name, slots) in &lists {
        draw.problem[name] = Mat::from_fn(count, 1, |_, _| draw.rng.random_range(0..slots.max(1)) as f64);
    }
    if !draw.trial.is("accumulate", "true") {
        let mut starts: Vec<usize> = (0..target.1).rev().step_by(apart.max(1)).collect();
        starts.shuffle(draw.rng);
        draw.problem[target.0] = Mat::from_fn(count, 1, |p, _| starts[p] as f64);
    }
    if draw.trial.inputs() == "outside" && count > 0 {
        let (name, slots) = lists[draw.rng.random_range(0..lists.len())];
        let index = if draw.rng.random() { slots as f64 } else { u32::MAX.into() };
        draw.problem[name][(draw.rng.random_range(0..count), 0)] = index;
    }
}

/// The output as it is being built from one result after another, with the sum of its terms' magnitudes.
struct Expected {
    values: Mat<f64>,
    magnitudes: Mat<f64>,
    /// What is kept of an entry that a result lands on.
    beta: f64,
}

impl Expected {
    fn new(judge: &Judge, output: &str) -> Self {
        let beta = judge.inputs.get("beta").map_or(0.0, |beta| beta[(0, 0)]);
        let values = judge.inputs[output].clone();
        Self {
            magnitudes: Mat::zeros(values.nrows(), values.ncols()),
            values,
            beta: if judge.trial.is("accumulate", "true") { 1.0 } else { beta },
        }
    }

    /// Lands the sum of `products` on the rows from `first`.
    fn land(&mut self, first: usize, products: &[(Mat<f64>, Mat<f64>)]) {
        for (index, (a, b)) in products.iter().enumerate() {
            let (product, magnitude) = (a * b, map(a, f64::abs) * map(b, f64::abs));
            for (i, j) in entries(&product) {
                let kept = self.values[(first + i, j)] * if index == 0 { self.beta } else { 1.0 };
                self.values[(first + i, j)] = kept + product[(i, j)];
                // Each addition errs by a share of the running sum, and independent errors add in squares.
                let sum = &mut self.magnitudes[(first + i, j)];
                *sum = sum.hypot(kept.abs() + magnitude[(i, j)]);
            }
        }
    }

    fn judge(self, judge: &mut Judge, output: &str) {
        judge.info(0);
        judge.close(output, &judge.outputs[output], &self.values, |i, j| self.magnitudes[(i, j)]);
    }
}

/// Judges a problem that has an index outside its pool. Returns whether it is one.
fn is_refused(judge: &mut Judge, output: &str) -> bool {
    let refused = judge.trial.inputs() == "outside" && judge.trial.sizes["count"] > 0;
    if refused {
        judge.info(1);
        judge.equal(output, &judge.inputs[output]);
    }
    refused
}

fn segments(judge: &mut Judge) {
    if is_refused(judge, "y") {
        return;
    }
    let (trial, inputs, mut expected) = (judge.trial, judge.inputs, Expected::new(judge, "y"));
    let [a_shape, x_shape, y_shape] = segment_shapes(trial);
    let by_columns = trial.is("trans", "transpose") != trial.is("layout", "column-major");
    for s in 0..trial.sizes["count"] {
        let segment = |list: &str, offsets: &str, [rows, columns]: [usize; 2]| {
            let position = |i, j| if by_columns { j * rows + i } else { i * columns + j };
            Mat::from_fn(rows, columns, |i, j| inputs[list][(inputs[offsets][(s, 0)] as usize + position(i, j), 0)])
        };
        let mut products =
            vec![(inputs.scalar("alpha") * segment("A", "a_offsets", a_shape), segment("x", "x_offsets", x_shape))];
        if inputs.get("S").is_some() {
            products.push((
                segment("S", "s_offsets", y_shape),
                Mat::full(1, 1, inputs.get("c").map_or(1.0, |c| c[(s, 0)])),
            ));
        }
        expected.land(inputs["y_offsets"][(s, 0)] as usize, &products);
    }
    expected.judge(judge, "y");
}

fn matrices(judge: &mut Judge) {
    if is_refused(judge, "C") {
        return;
    }
    let (trial, inputs, mut expected) = (judge.trial, judge.inputs, Expected::new(judge, "C"));
    let d = trial.sizes["d"];
    for p in 0..trial.sizes["count"] {
        let first_row = |indices: &str| inputs[indices][(p, 0)] as usize * d;
        let factor = |pool: &str, indices: &str, trans: &str| {
            let matrix = inputs[pool].subrows(first_row(indices), d);
            if trial.is(trans, "transpose") { matrix.transpose().to_owned() } else { matrix.to_owned() }
        };
        expected.land(first_row("ic"), &[(factor("A", "ia", "transA"), factor("B", "ib", "transB"))]);
    }
    expected.judge(judge, "C");
}
