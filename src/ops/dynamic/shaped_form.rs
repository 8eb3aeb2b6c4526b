//! Calls whose arrays carry their own shapes, as in NumPy.

use super::{Array, HostBuffer, HostCall, symmetry, triangle};
use crate::gpu::{Strided, Values};
use crate::ops::param::{Param, Part};
use crate::{Arg, Call, Error, Result, Rhs, Uplo};
use rayon::prelude::*;

/// Checks the shapes, supplies missing outputs, and gives every problem its own copy of each array that is written.
pub(super) fn arrange(host: &mut HostCall, names_triangle: bool) -> Result<()> {
    host.shaped = true;
    let missing: Vec<&Param> =
        host.call.op.params.iter().filter(|p| host.call.expects(p) && host.call.get(p.name).is_none()).collect();
    if let Some(input) = missing.iter().find(|param| !host.only_writes(param) && !param.starts_at_zero) {
        let reason =
            input.unread_if_zero.filter(|_| input.is_written()).map(|scalar| format!(", and {scalar} is not 0"));
        return Err(Error::argument(input.name, format_args!("is missing{}", reason.unwrap_or_default())));
    }
    let shapes = host.call.shapes()?;
    if !names_triangle {
        symmetry::check(host, &shapes.batch)?;
        triangle::check(host)?;
    }
    if host.call.word("rhs").is_some() {
        // Spreading the arrays below must not change how the right-hand side is read.
        host.call.set("rhs", if shapes.vector_rhs { Rhs::Vectors } else { Rhs::Matrix }.into());
    }
    for param in host.call.op.params {
        let Some(array) = host.array(param.name).cloned() else { continue };
        let HostBuffer::Values(values) = &host.buffers[array.storage] else { continue };
        let spread = array.clone().broadcast(&shapes.batch, shapes.problem_rank(param));
        if param.is_written() || param.name == "active" {
            if spread.count() != array.count() {
                host.buffers[array.storage] = HostBuffer::Spread(spread.over(values.clone()));
            }
            host.call.set(param.name, Arg::Array(Strided::packed(array.storage, &spread.shape())));
        }
    }
    missing.into_iter().try_for_each(|param| host.supply(param, &shapes))
}

/// Puts zeros opposite a triangular factor. Problems that are masked out, or that failed, keep their matrix.
pub(super) fn clear_opposite_triangle(
    call: &Call<usize>,
    param: &Param,
    output: &mut Array,
    [active, info]: [Option<&Values>; 2],
) {
    if param.part != Part::SymmetricToFactor || output.values.is_empty() {
        return;
    }
    let (n, size) = (output.shape[output.shape.len() - 1], output.values.dtype().size());
    let upper = call.word("uplo") == Some(Uplo::Upper.word());
    let blocks = (param.rank() == 3).then(|| output.shape[output.shape.len() - 3]);
    output.values.bytes_mut().par_chunks_mut(n * n * size).enumerate().for_each(|(index, matrix)| {
        // In a chain of blocks, `info` names the first that is not factored.
        let (problem, last_code) = blocks.map_or((index, n), |blocks| (index / blocks, index % blocks + 1));
        let failed = info.is_some_and(|info| (1..=last_code).contains(&(info.get(problem) as usize)));
        if !failed && active.is_none_or(|active| active.get(problem) != 0.0) {
            for (i, row) in matrix.chunks_mut(n * size).enumerate() {
                row[if upper { 0..i * size } else { (i + 1) * size..n * size }].fill(0);
            }
        }
    });
}
