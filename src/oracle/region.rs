//! The entries of a matrix that an op uses.

use super::problem::by_tiles;
use faer::Mat;
use glass::registry::Part;

#[derive(Clone, Copy)]
pub struct Region {
    pub(super) part: Part,
    /// The side of each matrix in a stack of square ones.
    pub(super) side: Option<usize>,
    pub(super) upper: bool,
    pub(super) diagonal: bool,
}

impl Region {
    pub fn contains(&self, (i, j): (usize, usize)) -> bool {
        let i = self.row_in_block(i);
        match self.part {
            Part::Full | Part::EndsInQuaternion => true,
            Part::Rotation => i < 3 && j < 3,
            _ if i == j => self.diagonal,
            _ => (i < j) == self.upper,
        }
    }

    fn row_in_block(&self, i: usize) -> usize {
        self.side.map_or(i, |side| i % side)
    }

    /// Makes a matrix the whole one that this part of it stands for.
    pub(super) fn complete(&self, matrix: &mut Mat<f64>) {
        if self.part == Part::Full {
            return;
        }
        by_tiles(matrix.shape()).filter(|&at| !self.contains(at)).for_each(|(i, j)| {
            let row = self.row_in_block(i);
            matrix[(i, j)] =
                if self.part == Part::Triangular { f64::from(row == j) } else { matrix[(i - row + j, row)] };
        });
    }
}
