//! Oracles for collision distances.

use super::{Wide, dot, spatial::skew, unit_of, wide, wide_entries};
use crate::oracle::problem::map;
use crate::oracle::{Class, Derivative, Differences, Draw, Judge, Oracle};
use faer::{Mat, concat, mat};
use rand::RngExt;

const LENGTHS: [&str; 11] = ["c", "c1", "c2", "r", "r1", "r2", "h", "p1", "q1", "p2", "q2"];
const COINCIDENT: f64 = 1e-12;

pub const ORACLES: &[Oracle] = &[
    distance_oracle("sphere_sphere_dist", sphere_sphere),
    distance_oracle("sphere_box_dist", sphere_box),
    Oracle {
        classes: &[Class::A, Class::C],
        reference: "SciPy, and the rotation matrix",
        quick: &["quat_order=xyzw,wxyz"],
        shape: |draw| normalize(&mut draw.problem["q"]),
        ..super::oracle("transform_sphere", transform_sphere)
    },
    Oracle {
        classes: &[Class::B, Class::C],
        reference: "orthonormality, handedness and the formula",
        quick: &["inputs=random,poles"],
        shape: unit_normal,
        ..super::oracle("frame_from_vector", frame)
    },
    Oracle {
        classes: &[Class::A, Class::B],
        reference: "SciPy's bounded least squares, and the least of all candidates in 106 bits",
        quick: &["inputs=random,ties,parallel,uneven,distant batch=301", "scale=1e-15,1e15"],
        full: &["inputs=random,ties,parallel,uneven batch=20001"],
        shape: segments,
        ..super::oracle("segment_segment_closest", closest_points)
    },
];

const fn distance_oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::B, Class::C],
        reference: "the formula",
        quick: &["grad=given inputs=random,ties,heavy,light batch=301", "inputs=random"],
        full: &["grad=given scale=1e-11,1e-3,1e3,mixed"],
        structural: &["grad=given"],
        bench: &["batch=4194304", "grad=given batch=4194304"],
        derivative: Some(Derivative { cases: &["grad=given inputs=smooth"], judge: gradient_is_slope }),
        shape: spheres,
        ..super::oracle(op, judge)
    }
}

fn normalize(vector: &mut Mat<f64>) {
    *vector /= vector.norm_l2();
}

fn spheres(draw: &mut Draw) {
    let weight = draw.weight();
    draw.alter(&["r", "r1", "r2", "h"], f64::abs);
    draw.alter(&LENGTHS, |value| value * weight);
    // On this grid, points coincide, lie on faces and are equally far from several.
    if matches!(draw.trial.inputs(), "ties" | "smooth") {
        draw.alter(&LENGTHS, |value| (2.0 * value).round() / 2.0);
    }
    if draw.trial.inputs() == "smooth" {
        let name = if draw.problem.get("c").is_some() { "c" } else { "c1" };
        draw.problem[name] += mat![[0.15], [0.2], [0.27]];
    }
}

/// Judges the length of `offset` plus `rest`, and its direction, which is `otherwise` if it has none.
fn separation(judge: &mut Judge, offset: Mat<f64>, rest: [f64; 2], otherwise: Mat<f64>) {
    let length = offset.norm_l2();
    judge.scalar("result", length + rest[0] + rest[1], length + rest[0].abs() + rest[1].abs());
    if let Some(grad) = judge.outputs.get("grad") {
        judge.close("grad", grad, &if length > COINCIDENT { offset / length } else { otherwise }, |_, _| 1.0);
    }
}

fn sphere_sphere(judge: &mut Judge) {
    let radii = ["r1", "r2"].map(|name| -judge.inputs.scalar(name));
    separation(judge, &judge.inputs["c1"] - &judge.inputs["c2"], radii, Mat::zeros(3, 1));
}

fn sphere_box(judge: &mut Judge) {
    let (c, h) = (&judge.inputs["c"], &judge.inputs["h"]);
    let offset = Mat::from_fn(3, 1, |i, _| c[(i, 0)] - c[(i, 0)].clamp(-h[(i, 0)], h[(i, 0)]));
    let depth = |i: usize| judge.trial.call.dtype.round(h[(i, 0)] - c[(i, 0)].abs());
    let nearest = (0..3).min_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or_default();
    let normal = Mat::from_fn(3, 1, |i, _| f64::from(i == nearest) * if c[(i, 0)] < 0.0 { -1.0 } else { 1.0 });
    let rest = [-depth(nearest).max(0.0), -judge.inputs.scalar("r")];
    separation(judge, offset, rest, normal);
}

fn gradient_is_slope(judge: &mut Judge, differences: &Differences) {
    let centre = if judge.inputs.get("c").is_some() { "c" } else { "c1" };
    let slopes = differences.jacobian(judge.trial.call.op.name, "result", centre, judge.inputs);
    judge.close_to_slopes("grad", &judge.outputs["grad"], &slopes.transpose().to_owned(), 1.0);
}

fn transform_sphere(judge: &mut Judge) {
    let (q, p, sphere) = (&judge.inputs["q"], &judge.inputs["p"], &judge.inputs["sphere"]);
    let (v, w) = if judge.trial.is("quat_order", "wxyz") { (skew(q, 1), q[(0, 0)]) } else { (skew(q, 0), q[(3, 0)]) };
    let rotation = Mat::<f64>::identity(3, 3) + 2.0 * w * &v + 2.0 * &v * &v;
    let expected = concat![[rotation * sphere.get(..3, ..) + p], [sphere.get(3.., ..)]];
    let size = sphere.get(..3, ..).norm_l2() + p.norm_l2();
    judge.close("result", &judge.outputs["result"], &expected, |i, _| if i < 3 { size } else { 0.0 });
}

fn unit_normal(draw: &mut Draw) {
    if draw.trial.inputs() == "poles" {
        let axis = draw.rng.random_range(0..3);
        let others = if draw.rng.random() { 0.0 } else { 10f64.powf(draw.rng.random_range(-9.0..0.0)) };
        (0..3).filter(|&i| i != axis).for_each(|i| draw.problem["n"][(i, 0)] *= others);
    }
    normalize(&mut draw.problem["n"]);
}

fn frame(judge: &mut Judge) {
    let n = &judge.inputs["n"];
    let frame = concat![[judge.outputs["result"], judge.outputs["b"], n]];
    judge.close("FᵀF", &(frame.transpose() * &frame), &Mat::identity(3, 3), |_, _| 1.0);
    judge.close("det F", &Mat::full(1, 1, frame.determinant()), &Mat::ones(1, 1), |_, _| 1.0);
    let [x, y, z] = [0, 1, 2].map(|i| n[(i, 0)]);
    let (s, k) = (z.signum(), -1.0 / (z.signum() + z));
    let tangent = mat![[1.0 + s * k * x * x], [s * k * x * y], [-s * x]];
    judge.close("result", &judge.outputs["result"], &tangent, |_, _| 1.0);
}

fn segments(draw: &mut Draw) {
    let small = draw.trial.call.dtype.epsilon().powf(draw.rng.random_range(0.0..1.2));
    let (direction, noise) = (&draw.problem["q1"] - &draw.problem["p1"], draw.random(3, 1));
    match draw.trial.inputs() {
        "ties" => draw.alter(&LENGTHS, f64::round),
        "parallel" => {
            if draw.rng.random() {
                let along = draw.rng.random_range(-1.0f64..1.0) * &direction;
                draw.problem["p2"] = &draw.problem["p1"] + along + small * &draw.problem["p2"];
            }
            let stretch: f64 = draw.rng.random_range(-2.0..2.0);
            draw.problem["q2"] = &draw.problem["p2"] + stretch * direction + small * noise;
        }
        "uneven" => {
            let factor = small.powi(3);
            draw.alter(if noise[(0, 0)] < 0.0 { &["p1", "q1"] } else { &["p2", "q2"] }, |value| value * factor);
        }
        "distant" => draw.alter(&LENGTHS, |value| value + 1e4),
        _ => {}
    }
}

fn closest_points(judge: &mut Judge) {
    let [p1, q1, p2, q2] = ["p1", "q1", "p2", "q2"].map(|name| &judge.inputs[name]);
    let size = (q1 - p1).norm_l2() + (q2 - p2).norm_l2() + (p1 - p2).norm_l2();
    let unit = unit_of(size);
    let less = |a: &Mat<f64>, b: &Mat<f64>| -> Vec<Wide> {
        wide_entries(a).iter().zip(wide_entries(b)).map(|(a, b)| (a - b) / wide(unit)).collect()
    };
    let (d1, d2, r) = (less(q1, p1), less(q2, p2), less(p1, p2));
    let distance = |(s, t): (Wide, Wide)| {
        let gap: Vec<_> = (0..3).map(|i| r[i] + s * d1[i] - t * d2[i]).collect();
        unit * dot(&gap, &gap).0.sqrt()
    };
    let (a, b, c, e, f) = (dot(&d1, &d1), dot(&d1, &d2), dot(&d1, &r), dot(&d2, &d2), dot(&d2, &r));
    let fraction = |above: Wide, below: Wide| wide(if below.0 > 0.0 { (above / below).0.clamp(0.0, 1.0) } else { 0.0 });
    let (best_t, best_s) = (|s: Wide| fraction(b * s + f, e), |t: Wide| fraction(b * t - c, a));
    // The minimum is on an edge of the square of (s, t), or else where the lines are closest.
    let on_lines = fraction(b * f - c * e, a * e - b * b);
    let by_s = [wide(0.0), wide(1.0), on_lines].map(|s| (s, best_t(s)));
    let by_t = [wide(0.0), wide(1.0)].map(|t| (best_s(t), t));
    let least = by_s.into_iter().chain(by_t).map(distance).fold(f64::INFINITY, f64::min);

    let [s, t] = ["s", "t"].map(|name| judge.outputs.scalar(name));
    let found = mat![[judge.outputs.scalar("result").sqrt(), distance((wide(s), wide(t)))]];
    judge.close("the distance as given, and at s and t", &found, &Mat::full(1, 2, least), |_, _| size);
    for (fraction, point, p, q) in [("s", "c1", p1, q1), ("t", "c2", p2, q2)] {
        judge.equal(fraction, &map(&judge.outputs[fraction], |value| value.clamp(0.0, 1.0)));
        let expected = p + judge.outputs.scalar(fraction) * (q - p);
        judge.close(point, &judge.outputs[point], &expected, |i, _| p[(i, 0)].abs() + q[(i, 0)].abs());
    }
    // Whole numbers are exactly parallel or far from it, so the choice among equally close pairs can be checked too.
    if judge.trial.inputs() == "ties" {
        judge.scalar("t", best_t(on_lines).0, 1.0);
        judge.scalar("s", best_s(best_t(on_lines)).0, 1.0);
    }
}
