//! Ignoring one triangle of a matrix that is plainly not symmetric would answer another question than the user's.

use super::{HostBuffer, HostCall};
use crate::gpu::{Element, Strided, Values};
use crate::ops::param::Part;
use crate::{Error, Result};
use rayon::prelude::*;

/// Refuses such a matrix among the symmetric operands of a shaped call, unless `active` masks its problem out.
pub(super) fn check(host: &HostCall, batch: &[usize]) -> Result<()> {
    let values = |array: &Strided<usize>| match &host.buffers[array.storage] {
        HostBuffer::Values(values) => Some(values),
        _ => None,
    };
    let symmetric = host.call.arrays().filter(|(p, _)| matches!(p.part, Part::Symmetric | Part::SymmetricToFactor));
    for (param, array) in symmetric.filter(|(param, array)| array.count() > 0 && !host.only_writes(param)) {
        let n = array.axis(-1).len;
        let blocks = (param.rank() == 3).then(|| array.axis(-3).len);
        // Where matrices are shared between problems, every one is checked.
        let mask = host
            .array("active")
            .filter(|mask| mask.shape() == batch && array.shape()[..array.axes.len() - param.rank()] == *batch);
        let is_active = |problem| mask.and_then(values).is_none_or(|mask| mask.get(problem) != 0.0);
        let found = match values(array) {
            Some(Values::F32(elements)) => first_asymmetry(elements, n, blocks, is_active),
            Some(Values::F64(elements)) => first_asymmetry(elements, n, blocks, is_active),
            _ => None,
        };
        if let Some(found) = found {
            let advice = host.call.word("uplo").map(|_| ". To use one triangle only, say uplo=lower or uplo=upper");
            let advice = advice.unwrap_or_default();
            return Err(Error::argument(param.name, format_args!("is not symmetric: {found}{advice}")));
        }
    }
    Ok(())
}

/// Each problem has one matrix, or a chain of `blocks`.
fn first_asymmetry<T: Element + std::fmt::Debug>(
    elements: &[T],
    n: usize,
    blocks: Option<usize>,
    is_active: impl Fn(usize) -> bool + Sync,
) -> Option<String> {
    elements.par_chunks_exact(n * n).enumerate().with_min_len(1024).find_map_first(|(index, matrix)| {
        let problem = index / blocks.unwrap_or(1);
        let (i, j) = asymmetry(matrix, n).filter(|_| is_active(problem))?;
        let (below, above) = (matrix[i * n + j], matrix[j * n + i]);
        let block = blocks.map(|blocks| format!(", block {}", index % blocks)).unwrap_or_default();
        Some(format!("in problem {problem}{block}, entry ({i}, {j}) is {below:?} and entry ({j}, {i}) is {above:?}"))
    })
}

/// An entry that differs from its mirror image by more than rounding in f32 explains, in a finite matrix.
fn asymmetry<T: Element>(matrix: &[T], n: usize) -> Option<(usize, usize)> {
    const ROUNDING: f64 = f32::EPSILON as f64;
    let at = |i: usize, j: usize| -> f64 { matrix[i * n + j].into() };
    let excess = |(i, j): (usize, usize), scale: f64| (at(i, j) - at(j, i)).abs() - ROUNDING.sqrt() * scale;
    // This first test needs no square roots, and clears nearly every entry.
    let is_suspect = |&(i, j): &(usize, usize)| excess((i, j), at(i, j).abs()) > 0.0;
    let suspects = || (0..n).flat_map(|i| (0..i).map(move |j| (i, j))).filter(is_suspect);
    suspects().next()?;
    let magnitudes = || matrix.iter().map(|&entry| entry.into().abs());
    let largest = magnitudes().all(f64::is_finite).then(|| magnitudes().fold(0.0, f64::max))?;
    suspects().find(|&(i, j)| {
        let scale = (at(i, i).abs().sqrt() * at(j, j).abs().sqrt()).max(at(i, j).abs());
        excess((i, j), scale) > 16.0 * ROUNDING * largest
    })
}
