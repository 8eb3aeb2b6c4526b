//! Oracles for spatial algebra. Every op is compared with its dense 6×6 matrix.

use crate::oracle::problem::map;
use crate::oracle::{Class, Judge, Oracle};
use faer::{Mat, MatRef, concat, mat};

const INVERSES: &[&str] = &["inverse=false,true", "inverse=true alpha=each beta=each"];

pub const ORACLES: &[Oracle] = &[
    oracle("motion_cross", |judge| matrix(judge, motion_cross)),
    Oracle {
        quick: &["axis=none,0,1,2,3,4,5", "alpha=each beta=each"],
        structural: &["alpha=each beta=each", "axis=4"],
        ..product_oracle("motion_cross_mul", |judge| product(judge, motion_cross, "x"))
    },
    oracle("force_cross", |judge| matrix(judge, force_cross)),
    product_oracle("force_cross_mul", |judge| product(judge, force_cross, "f")),
    oracle("force_cross_dual", force_cross_dual),
    oracle("motion_transform", |judge| matrix(judge, motion_transform)),
    Oracle { quick: INVERSES, ..product_oracle("motion_transform_mul", |judge| product(judge, motion_transform, "m")) },
    oracle("force_transform", |judge| matrix(judge, force_transform)),
    Oracle { quick: INVERSES, ..product_oracle("force_transform_mul", |judge| product(judge, force_transform, "f")) },
    oracle("spatial_inertia", |judge| matrix(judge, spatial_inertia)),
    product_oracle("spatial_inertia_mul", |judge| product(judge, spatial_inertia, "m")),
];

const fn oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        classes: &[Class::A, Class::C],
        reference: "Pinocchio, and the dense 6×6 matrix",
        quick: &["inputs=random"],
        full: &["scale=1e-3,1e3,mixed"],
        shape: |draw| {
            if draw.problem.get("E").is_some() {
                let orthogonal = draw.orthogonal(3);
                draw.problem["E"] = orthogonal.determinant().signum() * orthogonal;
            }
        },
        ..super::oracle(op, judge)
    }
}

const fn product_oracle(op: &'static str, judge: fn(&mut Judge)) -> Oracle {
    Oracle {
        quick: &["inputs=random", "alpha=each beta=each"],
        full: &["scale=1e-3,1e3,mixed", "alpha=0,-0.7 beta=0,1.3"],
        structural: &["alpha=each beta=each"],
        ..oracle(op, judge)
    }
}

/// A matrix, and the sizes of the terms that add up to each of its entries.
struct Dense {
    value: Mat<f64>,
    terms: Mat<f64>,
}

impl From<Mat<f64>> for Dense {
    fn from(value: Mat<f64>) -> Self {
        Self { terms: map(&value, f64::abs), value }
    }
}

impl Dense {
    fn rearranged(self, rearrange: fn(MatRef<f64>) -> Mat<f64>) -> Self {
        Self { value: rearrange(self.value.as_ref()), terms: rearrange(self.terms.as_ref()) }
    }
}

/// The cross-product matrix of the three entries from `start`.
pub(super) fn skew(column: &Mat<f64>, start: usize) -> Mat<f64> {
    let [x, y, z] = [0, 1, 2].map(|i| column[(start + i, 0)]);
    mat![[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]]
}

fn lower_blocks(diagonal: &Mat<f64>, below: Mat<f64>) -> Mat<f64> {
    concat![[diagonal, Mat::<f64>::zeros(3, 3)], [below, diagonal]]
}

fn crm(m: &Mat<f64>) -> Mat<f64> {
    lower_blocks(&skew(m, 0), skew(m, 3))
}

fn motion_cross(judge: &Judge) -> Dense {
    crm(&judge.inputs["m"]).into()
}

fn force_cross(judge: &Judge) -> Dense {
    (-crm(&judge.inputs["m"]).transpose()).into()
}

/// Column k is crf(eₖ)·f.
fn force_cross_dual(judge: &mut Judge) {
    let columns: Vec<_> = (0..6).map(|k| -crm(&unit_vector(k)).transpose() * &judge.inputs["f"]).collect();
    judge.equal("result", &Mat::from_fn(6, 6, |i, k| columns[k][(i, 0)]));
}

fn unit_vector(k: usize) -> Mat<f64> {
    Mat::from_fn(6, 1, |i, _| f64::from(i == k))
}

/// Exchanges the angular and linear parts, which turns a motion transform into its force transform.
fn dual(matrix: MatRef<f64>) -> Mat<f64> {
    Mat::from_fn(6, 6, |i, j| matrix[((i + 3) % 6, (j + 3) % 6)])
}

fn motion_transform(judge: &Judge) -> Dense {
    let (e, r) = (Dense::from(judge.inputs["E"].clone()), Dense::from(skew(&judge.inputs["r"], 0)));
    let forward =
        Dense { value: lower_blocks(&e.value, -&e.value * r.value), terms: lower_blocks(&e.terms, &e.terms * r.terms) };
    if judge.trial.is("inverse", "true") { forward.rearranged(|matrix| dual(matrix.transpose())) } else { forward }
}

fn force_transform(judge: &Judge) -> Dense {
    motion_transform(judge).rearranged(dual)
}

fn spatial_inertia(judge: &Judge) -> Dense {
    let inertia = &judge.inputs["inertia"];
    let [mass, xx, xy, xz, yy, yz, zz] = [0, 4, 5, 6, 7, 8, 9].map(|i| inertia[(i, 0)]);
    let rotational = mat![[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]];
    concat![[rotational, skew(inertia, 1)], [-skew(inertia, 1), mass * Mat::<f64>::identity(3, 3)]].into()
}

fn matrix(judge: &mut Judge, dense: fn(&Judge) -> Dense) {
    let Dense { value, terms } = dense(judge);
    judge.close("result", &judge.outputs["result"], &value, |i, j| terms[(i, j)]);
}

fn product(judge: &mut Judge, dense: fn(&Judge) -> Dense, operand: &str) {
    let Dense { value, terms } = dense(judge);
    let axis = judge.trial.call.word("axis").and_then(|word| word.parse().ok());
    let x = judge.inputs.scalar("alpha") * axis.map_or_else(|| judge.inputs[operand].clone(), unit_vector);
    let y = judge.inputs.scalar("beta") * &judge.inputs["y"];
    let bound = terms * map(&x, f64::abs) + map(&y, f64::abs);
    judge.close("y", &judge.outputs["y"], &(value * x + y), |i, j| bound[(i, j)]);
}
