//! The blocks of a block-tridiagonal matrix that is stored as strips.

use crate::ops::shapes::spelled;
use crate::{Element, Error, Result, Tensor};

/// Views of the three slots of K strips [Lₖ, Dₖ, Rₖ], each d×3d. Nothing is copied.
#[derive(Clone, Debug)]
pub struct Strips<T> {
    /// The blocks Lₖ, left of the diagonal.
    pub left: Tensor<T>,
    /// The blocks Dₖ, on the diagonal.
    pub main: Tensor<T>,
    /// The blocks Rₖ, right of the diagonal.
    pub right: Tensor<T>,
}

impl<T: Element> Strips<T> {
    /// The last axes of `strips` are (K, d, 3d).
    pub fn new(strips: &Tensor<T>) -> Result<Self> {
        let shape = strips.shape();
        match shape[..] {
            [.., _, d, width] if d.checked_mul(3) == Some(width) => {
                let slot = |slot: usize| strips.slice(shape.len() - 1, slot * d..(slot + 1) * d);
                Ok(Self { left: slot(0)?, main: slot(1)?, right: slot(2)? })
            }
            _ => Err(misshapen("strips", shape, "(K, d, 3d)")),
        }
    }

    /// The K blocks of a vector whose last axes are (K + 2, d). No op reads or writes its first and last block.
    pub fn unpadded(vector: &Tensor<T>) -> Result<Tensor<T>> {
        let shape = vector.shape();
        match shape[..] {
            [.., blocks, _] if blocks >= 2 => vector.slice(shape.len() - 2, 1..blocks - 1),
            _ => Err(misshapen("vector", shape, "(K + 2, d)")),
        }
    }
}

fn misshapen(name: &str, shape: Vec<usize>, wanted: &str) -> Error {
    Error::argument(name, format_args!("has shape {}, but its last axes must be {wanted}", spelled(shape)))
}
