//! The published formulas for quaternions and poses.

use super::jacobians::{Tangent, cross_matrix};
use crate::oracle::Trial;
use faer::Mat;

pub fn column(entries: &[f64]) -> Mat<f64> {
    Mat::from_fn(entries.len(), 1, |i, _| entries[i])
}

pub fn stacked(top: &Mat<f64>, bottom: &Mat<f64>) -> Mat<f64> {
    column(&[top.col_as_slice(0), bottom.col_as_slice(0)].concat())
}

#[derive(Clone)]
pub struct Quaternion {
    pub v: Mat<f64>,
    pub w: f64,
}

impl Quaternion {
    /// The last four entries of an operand.
    pub fn read(trial: &Trial, operand: &Mat<f64>) -> Self {
        let entries = &operand.col_as_slice(0)[operand.nrows() - 4..];
        let (v, w) = if trial.is("quat_order", "wxyz") { (1..4, 0) } else { (0..3, 3) };
        Self { v: column(&entries[v]), w: entries[w] }
    }

    pub fn stored(&self, trial: &Trial) -> Mat<f64> {
        let w = column(&[self.w]);
        if trial.is("quat_order", "wxyz") { stacked(&w, &self.v) } else { stacked(&self.v, &w) }
    }

    pub fn exp(phi: &Mat<f64>) -> Self {
        let half = phi.norm_l2() / 2.0;
        Self { v: phi * if half == 0.0 { 0.5 } else { half.sin() / half / 2.0 }, w: half.cos() }
    }

    /// Shepperd's method.
    pub fn of_rotation(r: &Mat<f64>) -> Self {
        let trace = r[(0, 0)] + r[(1, 1)] + r[(2, 2)];
        let sine = |i: usize| r[((i + 2) % 3, (i + 1) % 3)] - r[((i + 1) % 3, (i + 2) % 3)];
        if trace > 0.0 {
            let w = (1.0 + trace).sqrt() / 2.0;
            return Self { v: Mat::from_fn(3, 1, |i, _| sine(i) / (4.0 * w)), w };
        }
        let i = if r[(0, 0)] > r[(1, 1)].max(r[(2, 2)]) { 0 } else { 2 - usize::from(r[(1, 1)] > r[(2, 2)]) };
        let first = (1.0 + 2.0 * r[(i, i)] - trace).sqrt() / 2.0;
        let v = Mat::from_fn(3, 1, |j, _| if j == i { first } else { (r[(i, j)] + r[(j, i)]) / (4.0 * first) });
        Self { v, w: sine(i) / (4.0 * first) }.canonical()
    }

    pub fn times(&self, other: &Self) -> Self {
        Self {
            v: self.w * &other.v + other.w * &self.v + cross_matrix(&self.v) * &other.v,
            w: self.w * other.w - self.v.col(0).transpose() * other.v.col(0),
        }
    }

    pub fn conjugate(&self) -> Self {
        Self { v: -&self.v, w: self.w }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { v: factor * &self.v, w: factor * self.w }
    }

    pub fn canonical(&self) -> Self {
        self.scaled(if self.w < 0.0 { -1.0 } else { 1.0 })
    }

    pub fn normalized(&self) -> Self {
        let largest = self.v.norm_max().max(self.w.abs());
        let (v, w) = (crate::oracle::problem::map(&self.v, |x| x / largest), self.w / largest);
        let length = v.norm_l2().hypot(w);
        Self { v, w }.scaled(1.0 / length)
    }

    pub fn angle(&self) -> f64 {
        2.0 * self.v.norm_l2().atan2(self.w)
    }

    /// The rotation vector, which passes a half turn where w < 0.
    pub fn log(&self) -> Mat<f64> {
        let sine = self.v.norm_l2();
        &self.v * if sine * sine < f64::EPSILON { 2.0 / self.w } else { self.angle() / sine }
    }

    pub fn rotation(&self) -> Mat<f64> {
        let v = cross_matrix(&self.v);
        Mat::<f64>::identity(3, 3) + 2.0 * self.w * &v + 2.0 * &v * &v
    }
}

pub struct Pose {
    pub p: Mat<f64>,
    pub q: Quaternion,
}

impl Pose {
    pub fn read(trial: &Trial, operand: &Mat<f64>) -> Self {
        Self { p: operand.subrows(0, 3).to_owned(), q: Quaternion::read(trial, operand) }
    }

    pub fn stored(&self, trial: &Trial) -> Mat<f64> {
        stacked(&self.p, &self.q.stored(trial))
    }

    pub fn identity() -> Self {
        Self { p: Mat::zeros(3, 1), q: Quaternion { v: Mat::zeros(3, 1), w: 1.0 } }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self { p: &self.p + self.q.rotation() * &other.p, q: self.q.times(&other.q) }
    }

    pub fn retract(&self, rho: &Mat<f64>, phi: &Mat<f64>) -> Self {
        let moved = self.times(&Self { p: Tangent::angular(phi).left_jacobian() * rho, q: Quaternion::exp(phi) });
        Self { q: moved.q.normalized(), ..moved }
    }

    /// `other` in this frame.
    pub fn to(&self, other: &Self) -> Self {
        Self { p: self.q.rotation().transpose() * (&other.p - &self.p), q: self.q.conjugate().times(&other.q) }
    }

    /// ρ above φ.
    pub fn log(&self) -> Mat<f64> {
        let phi = self.q.log();
        stacked(&(Tangent::angular(&phi).left_jacobian_inv() * &self.p), &phi)
    }

    /// The upper three rows of the 4×4 transform, which q and −q share.
    pub fn matrix(&self) -> Mat<f64> {
        let rotation = self.q.rotation();
        Mat::from_fn(3, 4, |i, j| if j < 3 { rotation[(i, j)] } else { self.p[(i, 0)] })
    }
}
