//! Oracles for scaled sums, copies and plane rotations.

use super::{LENGTHS, LONG, PAST_A_BINDING, SCALES, exactly, larger, on_vectors, smaller, sum_of};
use crate::oracle::problem::map;
use crate::oracle::{BLAS, Class, Draw, Judge, LONG_VECTOR, Oracle};
use faer::{Mat, mat};
use rand::{RngExt, seq::IndexedRandom};

const BITS: Oracle = Oracle {
    classes: &[Class::B],
    reference: "its input, bit for bit",
    quick: &["n=0,3", "n=64 inputs=random,special"],
    ..on_vectors("", |_| ())
};

pub const ORACLES: &[Oracle] = &[
    Oracle {
        classes: &[Class::A],
        reference: "faer",
        quick: &["n=0,1,3,64,1030 alpha=-0.7", "n=5 alpha=0,1,each", "n=20001 batch=1 device=cramped"],
        full: &[
            LENGTHS,
            LONG,
            PAST_A_BINDING,
            SCALES,
            "n=1,8,1001 alpha=0,-1,2.5,each",
            "n=2 batch=70001 threads=1 storage=padded",
        ],
        structural: &["n=5 alpha=each", "n=13,16 alpha=-0.7,0"],
        bench: &[LONG_VECTOR, "n=7 batch=4194304 alpha=each"],
        ..Oracle::new("axpy", BLAS, axpy)
    },
    Oracle {
        quick: &["n=0", "n=64 alpha=0,-0.7 beta=0,2.5"],
        structural: &["n=16 alpha=each beta=each"],
        bench: &["n=4096 batch=8192 beta=0.5"],
        ..on_vectors("axpby", |judge| sum_of(judge, "z", ["alpha", "x", "beta", "y"], |[a, x, b, y]| [a * x, b * y]))
    },
    Oracle {
        op: "copy",
        bench: &[LONG_VECTOR],
        full: &[LENGTHS, LONG, PAST_A_BINDING],
        judge: |judge| exactly(judge, "y", ["x"], |[x]| x),
        ..BITS
    },
    Oracle {
        quick: &["n=0,64 alpha=0,-0.7"],
        bench: &[LONG_VECTOR],
        structural: &["n=16 alpha=each"],
        ..on_vectors("scal", |judge| exactly(judge, "x", ["alpha", "x"], |[alpha, x]| alpha * x))
    },
    Oracle {
        op: "swap",
        bench: &[LONG_VECTOR],
        judge: |judge| [("x", "y"), ("y", "x")].into_iter().for_each(|(to, from)| exactly(judge, to, [from], |[x]| x)),
        ..BITS
    },
    Oracle {
        op: "set_const",
        quick: &["n=0,3,64 alpha=-0.7"],
        structural: &["n=16 alpha=each"],
        judge: |judge| exactly(judge, "x", ["alpha"], |[alpha]| alpha),
        ..BITS
    },
    Oracle {
        quick: BITS.quick,
        bench: &["n=4096 batch=8192"],
        ..on_vectors("clip", |judge| exactly(judge, "x", ["x", "l", "u"], |[x, l, u]| smaller(larger(x, l), u)))
    },
    Oracle {
        classes: &[Class::A, Class::C],
        reference: "SciPy's BLAS, and its formula in f64",
        quick: &["n=0,64", "n=64 c=0.6 s=-0.8"],
        bench: &["n=67108864 batch=1 c=0.6 s=0.8"],
        ..on_vectors("rot", |judge| {
            let (c, s) = (judge.inputs.scalar("c"), judge.inputs.scalar("s"));
            rotated(judge, &mat![[c, s], [-s, c]]);
        })
    },
    Oracle {
        reference: "SciPy's BLAS, and the platform's hypot",
        classes: &[Class::A],
        quick: &["batch=1", "batch=1001 inputs=random,degenerate,wide"],
        full: &["scale=1e-3,1e3,mixed,huge,tiny"],
        structural: &["batch=53"],
        bench: &["batch=8388608"],
        shape: |draw| draw_numbers(draw, &["a", "b"], 14.0),
        ..Oracle::new("rotg", BLAS, rotg)
    },
    Oracle {
        classes: &[Class::A, Class::C],
        reference: "SciPy's BLAS, and its formula in f64",
        // A `dense` rotation uses all four entries, so that a peer cannot skip it.
        shape: |draw| {
            let flag = if draw.trial.inputs() == "dense" { -1 } else { draw.rng.random_range(-2..=1) };
            draw.problem["param"][(0, 0)] = flag.into();
        },
        bench: &["n=67108864 batch=1 inputs=dense"],
        full: &["n=1,3,1030 storage=packed,reversed", "n=20001 batch=3 device=cramped"],
        ..on_vectors("rotm", |judge| rotated(judge, &matrix_of(&judge.inputs["param"])))
    },
    Oracle {
        classes: &[Class::A, Class::B],
        reference: "SciPy's BLAS; H zeroes y1 and keeps the weighted norm",
        quick: &["batch=1", "batch=1001 inputs=random,degenerate,wide"],
        full: &["scale=1e-3,1e3,mixed"],
        structural: &["batch=53"],
        bench: &["batch=4194304"],
        shape: |draw| {
            draw_numbers(draw, &["d1", "d2"], 9.0);
            draw_numbers(draw, &["x1", "y1"], 2.0);
        },
        ..Oracle::new("rotmg", BLAS, rotmg)
    },
];

fn axpy(judge: &mut Judge) {
    let (scaled, y) = (judge.inputs.scalar("alpha") * &judge.inputs["x"], &judge.inputs["y"]);
    judge.close("y", &judge.outputs["y"], &(&scaled + y), |i, j| scaled[(i, j)].abs() + y[(i, j)].abs());
}

/// `degenerate` numbers are often zero or equal in size, and `wide` ones span `decades` either way.
fn draw_numbers(draw: &mut Draw, names: &[&str], decades: f64) {
    for name in names {
        let number = &mut draw.problem[name][(0, 0)];
        match draw.trial.inputs() {
            "degenerate" => *number = *[0.0, 1.0, -1.0, *number].choose(draw.rng).unwrap(),
            "wide" => *number *= 10f64.powf(draw.rng.random_range(-decades..decades)),
            _ => {}
        }
    }
}

fn rotated(judge: &mut Judge, h: &Mat<f64>) {
    for (row, name) in ["x", "y"].into_iter().enumerate() {
        sum_of(judge, name, ["x", "y"], |[x, y]| [h[(row, 0)] * x, h[(row, 1)] * y]);
    }
}

fn matrix_of(param: &Mat<f64>) -> Mat<f64> {
    match std::array::from_fn(|at| param[(at, 0)]) {
        [-2.0, _, _, _, _] => Mat::identity(2, 2),
        [0.0, _, h21, h12, _] => mat![[1.0, h12], [h21, 1.0]],
        [1.0, h11, _, _, h22] => mat![[h11, 1.0], [-1.0, h22]],
        [-1.0, h11, h21, h12, h22] => mat![[h11, h12], [h21, h22]],
        _ => Mat::full(2, 2, f64::NAN),
    }
}

fn rotg(judge: &mut Judge) {
    let (a, b) = (judge.inputs.scalar("a"), judge.inputs.scalar("b"));
    let r = a.hypot(b).copysign(if a.abs() > b.abs() { a } else { b });
    let (c, s) = if r == 0.0 { (1.0, 0.0) } else { (a / r, b / r) };
    [("c", c), ("s", s), ("r", r)].into_iter().for_each(|(name, value)| judge.scalar(name, value, value.abs()));
}

fn rotmg(judge: &mut Judge) {
    let [d1, d2, x1, y1] = ["d1", "d2", "x1", "y1"].map(|name| judge.inputs.scalar(name));
    let [e1, e2, x] = ["d1", "d2", "x1"].map(|name| judge.outputs.scalar(name));
    let (h, found) = (matrix_of(&judge.outputs["param"]), mat![[e1, e2, x]]);
    if d1 >= 0.0 && d2 * y1 == 0.0 {
        judge.equal("param", &mat![[-2.0], [0.0], [0.0], [0.0], [0.0]]);
        return judge.same("(d1, d2, x1)", &found, &mat![[d1, d2, x1]]);
    }
    // No such rotation exists unless the weighted norm is positive.
    if d1 < 0.0 || d1 * x1 * x1 + d2 * y1 * y1 <= 0.0 {
        judge.equal("param", &mat![[-1.0], [0.0], [0.0], [0.0], [0.0]]);
        return judge.same("(d1, d2, x1)", &found, &Mat::zeros(1, 3));
    }
    let diagonal = |first: f64, second: f64| mat![[first, 0.0], [0.0, second]];
    let size = map(&h, f64::abs);
    let bound = &size * mat![[x1.abs()], [y1.abs()]];
    judge.close("H·(x1, y1)", &(&h * mat![[x1], [y1]]), &mat![[x], [0.0]], |i, j| bound[(i, j)]);
    let bound = size.transpose() * diagonal(e1.abs(), e2.abs()) * &size;
    judge.close("HᵀDH", &(h.transpose() * diagonal(e1, e2) * &h), &diagonal(d1, d2), |i, j| bound[(i, j)]);
    let in_range = |weight: f64| weight == 0.0 || weight.abs().log2().abs() <= 24.0;
    judge.require("that the weights are within 4096² of 1", in_range(e1) && in_range(e2));
    // Only a weight that would leave that range is scaled. With d2 < 0, cancellation blurs where that starts.
    let (first, second) = (d1 * x1 * x1, d2 * y1 * y1);
    let growth = 1.0 + first.min(second) / first.max(second);
    if d2 > 0.0 && [d1, d2].iter().all(|weight| (weight / growth).log2().abs() < 23.99) {
        judge.require("that H is not scaled", judge.outputs["param"][(0, 0)] != -1.0);
    }
}
