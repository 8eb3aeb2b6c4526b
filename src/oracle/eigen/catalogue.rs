//! Hard matrices for eigenvalues and singular values, after the catalogue of LAPACK's tests.

use crate::oracle::Draw;
use crate::oracle::problem::entries;
use faer::Mat;
use rand::{RngExt, seq::IndexedRandom};

/// Dense matrices with random vectors, by their values.
const SPECTRA: [&str; 8] =
    ["even", "ill-conditioned", "geometric", "clustered", "repeated", "close", "rank-one", "rank-deficient"];
/// Matrices by their entries.
const PATTERNS: [&str; 14] = [
    "random",
    "zero",
    "identity",
    "diagonal",
    "ones",
    "zero-diagonal",
    "sparse",
    "graded",
    "wilkinson",
    "jordan",
    "wild-band",
    "wild",
    "largest",
    "smallest",
];

/// Draws A. With `inputs=catalogue` each problem is of any kind, so neighbours differ in their number of sweeps.
pub fn draw(draw: &mut Draw, is_symmetric: bool) {
    let kind = match draw.trial.inputs() {
        "catalogue" => *[&SPECTRA[..], &PATTERNS].concat().choose(draw.rng).expect("there are kinds"),
        kind => kind,
    };
    let mut a = if SPECTRA.contains(&kind) { by_values(draw, kind, is_symmetric) } else { by_entries(draw, kind) };
    if is_symmetric {
        entries(&a).filter(|(i, j)| i > j).for_each(|(i, j)| a[(i, j)] = a[(j, i)]);
    }
    draw.problem["A"] = a;
}

fn by_values(draw: &mut Draw, kind: &str, is_symmetric: bool) -> Mat<f64> {
    let ((m, n), epsilon) = (draw.problem["A"].shape(), draw.trial.call.dtype.epsilon());
    let (count, is_definite) = (m.min(n), draw.rng.random());
    let mut values = Mat::zeros(m, n);
    for k in 0..count {
        let position = k as f64 / (count.max(2) - 1) as f64;
        let value = match kind {
            "even" => 1.0 - position,
            "ill-conditioned" => 1e-6f64.powf(position),
            "geometric" => epsilon.powf(position),
            "clustered" => epsilon.powi(i32::from(k > 0)),
            "repeated" => 1.0,
            "close" => 1.0 + epsilon * draw.rng.random_range(0.0..16.0),
            "rank-one" => f64::from(k == 0),
            _ => f64::from(position < 0.6) * (1.0 + position),
        };
        values[(k, k)] = if is_definite || draw.rng.random() { value } else { -value };
    }
    let u = draw.orthogonal(m);
    let v = if is_symmetric { u.clone() } else { draw.orthogonal(n) };
    u * values * v.transpose()
}

fn by_entries(draw: &mut Draw, kind: &str) -> Mat<f64> {
    let (random, dtype) = (&draw.problem["A"], draw.trial.call.dtype);
    let ((m, n), rng) = (random.shape(), &mut *draw.rng);
    let (smallest, largest) = dtype.normal_range();
    let (size, rises) = (m.max(n) as f64, rng.random());
    Mat::from_fn(m, n, |i, j| {
        let (x, in_band) = (random[(i, j)], i == j || i + 1 == j);
        let depth = (i + j) as f64 / size;
        match kind {
            "random" => x,
            "zero" => 0.0,
            "identity" => f64::from(i == j),
            "diagonal" => f64::from(i == j) * (3.0 * x).round(),
            "ones" => 1.0,
            "zero-diagonal" => f64::from(i != j) * x,
            "sparse" => f64::from(rng.random_range(0.0..size) < 1.5) * x.signum(),
            "graded" => x * dtype.epsilon().powf(if rises { 2.0 - depth } else { depth }),
            // Pairs of values that agree to many digits.
            "wilkinson" if i == j => (i as f64 - (size - 1.0) / 2.0).abs(),
            "wilkinson" => f64::from(in_band),
            "jordan" => f64::from(in_band && (i != j || x > 0.5)),
            "wild-band" => f64::from(in_band) * x * dtype.epsilon().powf(rng.random_range(0.0..1.5)),
            "wild" => x * smallest.powf(rng.random_range(-0.9..0.9)),
            "largest" => x * (largest / size),
            "smallest" => (x + x.signum()) * smallest,
            _ => panic!("there is no kind of input {kind}"),
        }
    })
}
