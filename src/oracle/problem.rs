//! One problem's operands on the host.

use faer::Mat;
use std::collections::BTreeMap;

/// Operands by parameter name, in f64. A vector is a column, a scalar is 1×1, and further axes are stacked as rows.
#[derive(Clone, Debug, Default)]
pub struct Problem(BTreeMap<&'static str, Mat<f64>>);

/// The rows and columns that hold an operand of `shape`.
pub(super) fn matrix_shape(shape: &[usize]) -> (usize, usize) {
    match shape {
        [] | [_] => (shape.iter().product(), 1),
        [leading @ .., columns] => (leading.iter().product(), *columns),
    }
}

/// The indices of a matrix, by rows.
pub fn entries(matrix: &Mat<f64>) -> impl Iterator<Item = (usize, usize)> + use<> {
    let (rows, columns) = matrix.shape();
    (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)))
}

/// The indices of a matrix in an order that suits the caches, whether it lies by rows or by columns.
pub(super) fn by_tiles((rows, columns): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    const SIDE: usize = 32;
    let spans = |len: usize| (0..len).step_by(SIDE).map(move |start| start..len.min(start + SIDE));
    let tiles = spans(columns).flat_map(move |across| spans(rows).map(move |down| (down, across.clone())));
    tiles.flat_map(|(down, across)| across.flat_map(move |j| down.clone().map(move |i| (i, j))))
}

pub(super) fn map(matrix: &Mat<f64>, function: impl Fn(f64) -> f64) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| function(matrix[(i, j)]))
}

/// Matrix `k` of a stack of matrices with `rows` rows each.
pub(super) fn block(stack: &Mat<f64>, k: usize, rows: usize) -> Mat<f64> {
    stack.subrows(k * rows, rows).to_owned()
}

/// Some n×n matrices, one below the other.
pub(super) fn stacked(blocks: impl IntoIterator<Item = Mat<f64>>, n: usize) -> Mat<f64> {
    let blocks: Vec<_> = blocks.into_iter().collect();
    Mat::from_fn(blocks.len() * n, n, |i, j| blocks[i / n][(i % n, j)])
}

/// The symmetric matrix with the same lower triangle.
pub(super) fn mirrored(matrix: &Mat<f64>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[(i.max(j), i.min(j))])
}

impl Problem {
    pub fn of(operands: impl IntoIterator<Item = (&'static str, Mat<f64>)>) -> Self {
        Self(operands.into_iter().collect())
    }

    pub fn get(&self, name: &str) -> Option<&Mat<f64>> {
        self.0.get(name)
    }

    pub fn set(&mut self, name: &'static str, matrix: Mat<f64>) {
        self.0.insert(name, matrix);
    }

    pub fn scalar(&self, name: &str) -> f64 {
        self[name][(0, 0)]
    }

    /// The first entry whose bits differ in `other`, described. Zeros of either sign are equal, as they are to WGSL.
    pub fn difference(&self, other: &Self) -> Option<String> {
        self.0.iter().find_map(|(name, mine)| {
            let differs = |&at: &(usize, usize)| (mine[at] + 0.0).to_bits() != (other[name][at] + 0.0).to_bits();
            let at = entries(mine).find(differs)?;
            Some(format!("{name}{at:?} is {:e}, and not {:e}", mine[at], other[name][at]))
        })
    }
}

impl std::ops::Index<&str> for Problem {
    type Output = Mat<f64>;

    fn index(&self, name: &str) -> &Mat<f64> {
        self.get(name).unwrap_or_else(|| panic!("the problem has no operand {name}"))
    }
}

impl std::ops::IndexMut<&str> for Problem {
    fn index_mut(&mut self, name: &str) -> &mut Mat<f64> {
        self.0.get_mut(name).unwrap_or_else(|| panic!("the problem has no operand {name}"))
    }
}
