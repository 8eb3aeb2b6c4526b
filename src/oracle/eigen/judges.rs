//! Judges decompositions by faer's values, by reconstruction and by orthonormality.

use crate::oracle::Judge;
use crate::oracle::problem::map;
use faer::{Mat, Side};

/// A at unit scale, where neither faer nor the products below can overflow.
struct Scaled {
    a: Mat<f64>,
    /// The power of two that A was divided by.
    unit: f64,
    /// An error of ε times this has the ratio 1: LAPACK's n‖A‖, with a norm that is no larger than the 1-norm.
    bound: f64,
}

impl Scaled {
    /// `beside` is a number that adds to A's size.
    fn new(judge: &mut Judge, beside: f64) -> Self {
        judge.info(0);
        let given = &judge.inputs["A"];
        let smallest = judge.trial.call.dtype.normal_range().0;
        let largest = given.norm_max().max(beside).max(smallest);
        let unit = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
        // Subnormal entries and results may be flushed.
        let flushed = smallest / unit / judge.trial.call.dtype.epsilon();
        let bound = given.nrows().max(given.ncols()) as f64 * (largest / unit) + flushed;
        // faer may not converge among entries whose squares underflow, and they are far too small to matter.
        let a = map(given, |x| if (x / unit).abs() < f64::EPSILON.powi(2) { 0.0 } else { x / unit });
        Self { a, unit, bound }
    }

    fn output(&self, judge: &Judge, name: &str) -> Mat<f64> {
        map(&judge.outputs[name], |x| x / self.unit)
    }

    fn close(&self, judge: &mut Judge, what: &str, got: &Mat<f64>, expected: &Mat<f64>) {
        judge.close(what, got, expected, |_, _| self.bound);
    }

    /// The singular values, with the sign of det A on the last one if it is `signed`.
    fn singular_values(&self, signed: bool) -> Vec<f64> {
        let mut values = self.a.singular_values().expect("faer converges");
        if signed && self.a.determinant() < 0.0 {
            values[2] *= -1.0;
        }
        values
    }
}

fn column(values: &[f64]) -> Mat<f64> {
    Mat::from_fn(values.len(), 1, |i, _| values[i])
}

fn product(u: &Mat<f64>, values: &Mat<f64>, v: &Mat<f64>) -> Mat<f64> {
    u * values.col(0).as_diagonal() * v.transpose()
}

fn orthonormal(judge: &mut Judge, name: &str) {
    let q = &judge.outputs[name];
    let identity = Mat::identity(q.ncols(), q.ncols());
    judge.close(&format!("{name}ᵀ·{name}"), &(q.transpose() * q), &identity, |_, _| q.nrows() as f64);
}

fn proper(judge: &mut Judge, name: &str) {
    judge.close(&format!("det {name}"), &column(&[judge.outputs[name].determinant()]), &column(&[1.0]), |_, _| 3.0);
}

/// The order must hold exactly, and not only within rounding.
fn sorted(judge: &mut Judge, name: &str, key: fn(f64) -> f64, form: impl Fn(usize, f64) -> f64) {
    let mut values: Vec<f64> = judge.outputs[name].col(0).iter().enumerate().map(|(i, &x)| form(i, x)).collect();
    values.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    judge.equal(name, &column(&values));
}

pub fn syev(judge: &mut Judge) {
    let scaled = Scaled::new(judge, 0.0);
    let w = scaled.output(judge, "w");
    sorted(judge, "w", |w| w, |_, w| w);
    scaled.close(judge, "w", &w, &column(&scaled.a.self_adjoint_eigenvalues(Side::Lower).expect("faer converges")));
    if !judge.trial.is("values_only", "true") {
        let v = &judge.outputs["v"];
        scaled.close(judge, "V·diag(w)·Vᵀ", &product(v, &w, v), &scaled.a);
        orthonormal(judge, "v");
    }
}

pub fn eig3(judge: &mut Judge) {
    syev(judge);
    proper(judge, "v");
}

pub fn psd_project(judge: &mut Judge) {
    let floor = judge.inputs.scalar("floor");
    let scaled = Scaled::new(judge, floor);
    let eigen = scaled.a.self_adjoint_eigen(Side::Lower).expect("faer converges");
    let raised: Vec<f64> = eigen.S().column_vector().iter().map(|w| w.max(floor / scaled.unit)).collect();
    let v = eigen.U().to_owned();
    scaled.close(judge, "result", &scaled.output(judge, "result"), &product(&v, &column(&raised), &v));
    judge.equal("result", &judge.outputs["result"].transpose().to_owned());
}

pub fn svd(judge: &mut Judge) {
    let (scaled, rotations) = (Scaled::new(judge, 0.0), judge.trial.is("rotations", "true"));
    let s = scaled.output(judge, "s");
    sorted(judge, "s", |s| -s.abs(), |i, s| if rotations && i == 2 { s } else { s.abs() });
    scaled.close(judge, "s", &s, &column(&scaled.singular_values(rotations)));
    if judge.trial.is("values_only", "true") {
        return;
    }
    scaled.close(judge, "U·diag(s)·Vᵀ", &product(&judge.outputs["u"], &s, &judge.outputs["v"]), &scaled.a);
    for name in ["u", "v"] {
        orthonormal(judge, name);
        if rotations {
            proper(judge, name);
        }
    }
}

/// The rotation need not be unique, so it is judged by what makes it nearest: RᵀA is symmetric, with the largest trace.
pub fn closest_rotation(judge: &mut Judge) {
    let scaled = Scaled::new(judge, 0.0);
    orthonormal(judge, "result");
    proper(judge, "result");
    let stretch = judge.outputs["result"].transpose() * &scaled.a;
    scaled.close(judge, "RᵀA", &stretch, &stretch.transpose().to_owned());
    let (trace, most) = (stretch.diagonal().column_vector().sum(), scaled.singular_values(true).iter().sum());
    scaled.close(judge, "the trace of RᵀA", &column(&[trace]), &column(&[most]));
}
