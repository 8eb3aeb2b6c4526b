//! The published formulas for the matrix functions of a tangent, term by term.
//!
//! They run on complex numbers, so that a tiny imaginary step gives their derivatives to full precision.

use faer::{Mat, c64};

/// Below this θ² the closed forms cancel. The shaders switch elsewhere, so each form checks the other.
const SERIES_END: f64 = 4.0;
const STEP: f64 = 1e-100;

type Matrix = [[c64; 3]; 3];

fn product(a: &Matrix, b: &Matrix) -> Matrix {
    a.map(|row| [0, 1, 2].map(|j| row[0] * b[0][j] + row[1] * b[1][j] + row[2] * b[2][j]))
}

fn sum(terms: &[(c64, &Matrix)]) -> Matrix {
    [0, 1, 2].map(|i| [0, 1, 2].map(|j| terms.iter().map(|(weight, matrix)| weight * matrix[i][j]).sum()))
}

fn skew([x, y, z]: [c64; 3]) -> Matrix {
    [[c64::ZERO, -z, y], [z, c64::ZERO, -x], [-y, x, c64::ZERO]]
}

/// A tangent (ρ, φ), with the coefficients a, b, c, d and g of its angle.
pub struct Tangent {
    rho: [c64; 3],
    phi: Matrix,
    squared: c64,
    coefficients: [c64; 5],
}

impl Tangent {
    pub fn new(rho: &Mat<f64>, phi: &Mat<f64>) -> Self {
        Self::stepped(rho, phi, None)
    }

    pub fn angular(phi: &Mat<f64>) -> Self {
        Self::new(&Mat::zeros(3, 1), phi)
    }

    fn stepped(rho: &Mat<f64>, phi: &Mat<f64>, direction: Option<usize>) -> Self {
        let entry = |k: usize| c64::new([rho, phi][k / 3][(k % 3, 0)], if direction == Some(k) { STEP } else { 0.0 });
        let (rho, phi) = ([0, 1, 2].map(entry), [3, 4, 5].map(entry));
        let squared: c64 = phi.iter().map(|x| x * x).sum();
        let coefficients = if squared.re < SERIES_END {
            // Σ (−θ²)ʲ/(k + 2j)!
            let series = |k: u32| {
                let nest = |rest: c64, j: u32| 1.0 - squared * rest / f64::from((k + 2 * j - 1) * (k + 2 * j));
                (1..14).rev().fold(c64::ONE, nest) / f64::from((1..=k).product::<u32>())
            };
            [series(1), series(2), series(3), series(4), (series(4) - 3.0 * series(5)) / 2.0]
        } else {
            let root = squared.re.sqrt();
            let theta = c64::new(root, squared.im / (2.0 * root));
            let sin = c64::new(root.sin(), theta.im * root.cos());
            let cos = c64::new(root.cos(), -theta.im * root.sin());
            [
                sin / theta,
                (1.0 - cos) / squared,
                (theta - sin) / (theta * squared),
                (squared / 2.0 + cos - 1.0) / (squared * squared),
                (2.0 * theta - 3.0 * sin + theta * cos) / (2.0 * theta * squared * squared),
            ]
        };
        Self { rho, phi: skew(phi), squared, coefficients }
    }

    /// I + first·Φ + second·Φ²
    fn quadratic(&self, first: c64, second: c64) -> Matrix {
        let identity = [0, 1, 2].map(|i| [0, 1, 2].map(|j| c64::from(f64::from(i == j))));
        sum(&[(c64::ONE, &identity), (first, &self.phi), (second, &product(&self.phi, &self.phi))])
    }

    pub fn exp(&self) -> Mat<f64> {
        real(self.quadratic(self.coefficients[0], self.coefficients[1]))
    }

    pub fn left_jacobian(&self) -> Mat<f64> {
        real(self.quadratic(self.coefficients[1], self.coefficients[2]))
    }

    pub fn left_jacobian_inv(&self) -> Mat<f64> {
        let ([_, b, c, d, _], theta) = (self.coefficients.map(|x| x.re), self.squared.re.sqrt());
        let closed = 1.0 / (theta * theta) - 1.0 / ((theta / 2.0).tan() * 2.0 * theta);
        let e = if self.squared.re < SERIES_END { (c - 2.0 * d) / (2.0 * b) } else { closed };
        real(self.quadratic(c64::from(-0.5), e.into()))
    }

    /// The diagonal and the upper right block of the Jacobian `q` or `v`.
    fn blocks(&self, jacobian: &str) -> [Matrix; 2] {
        let ([a, b, c, d, g], phi) = (self.coefficients, &self.phi);
        let right = self.quadratic(-b, c);
        if jacobian == "q" {
            let t = right.map(|row| -row.iter().zip(self.rho).map(|(x, y)| x * y).sum::<c64>());
            let e = self.quadratic(-a, b);
            return [e, product(&skew(t), &e)];
        }
        let p = skew(self.rho);
        let (before, after) = (product(phi, &p), product(&p, phi));
        let around = product(&before, phi);
        let q = sum(&[
            (c64::from(-0.5), &p),
            (c, &before),
            (c, &after),
            (3.0 * d - c, &around),
            (-d, &product(phi, &before)),
            (-d, &product(&after, phi)),
            (g, &product(&around, phi)),
            (g, &product(phi, &around)),
        ]);
        [right, q]
    }

    pub fn jacobian(&self, jacobian: &str) -> Mat<f64> {
        let blocks = self.blocks(jacobian);
        Mat::from_fn(6, 6, |i, j| block_entry(&blocks, i, j).re)
    }
}

/// The derivatives of a Jacobian, one below the other.
pub fn hessian(rho: &Mat<f64>, phi: &Mat<f64>, jacobian: &str) -> Mat<f64> {
    let slices: Vec<_> = (0..6).map(|k| Tangent::stepped(rho, phi, Some(k)).blocks(jacobian)).collect();
    Mat::from_fn(36, 6, |row, j| block_entry(&slices[row / 6], row % 6, j).im / STEP)
}

fn block_entry(blocks: &[Matrix; 2], i: usize, j: usize) -> c64 {
    (j / 3).checked_sub(i / 3).map_or(c64::ZERO, |block| blocks[block][i % 3][j % 3])
}

fn real(matrix: Matrix) -> Mat<f64> {
    Mat::from_fn(3, 3, |i, j| matrix[i][j].re)
}

pub fn cross_matrix(v: &Mat<f64>) -> Mat<f64> {
    real(Tangent::angular(v).phi)
}
