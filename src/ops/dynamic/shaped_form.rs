//! Calls whose arrays carry their own shapes, as in NumPy.

use super::{Array, HostBuffer, HostCall};
use crate::gpu::{Strided, Values};
use crate::ops::param::{Param, Part};
use crate::{Arg, Call, Error, Result, Rhs, Uplo};
use rayon::prelude::*;

/// Checks the shapes, supplies missing outputs, and gives every problem its own copy of each array that is written.
pub(super) fn arrange(host: &mut HostCall, names_triangle: bool) -> Result<()> {
    host.shaped = true;
    let missing: Vec<&Param> =
        host.call.op.params.iter().filter(|p| p.is_required() && host.call.get(p.name).is_none()).collect();
    if let Some(input) = missing.iter().find(|param| !host.only_writes(param)) {
        let reason =
            input.unread_if_zero.filter(|_| input.is_written()).map(|scalar| format!(", and {scalar} is not 0"));
        return Err(Error::argument(input.name, format_args!("is missing{}", reason.unwrap_or_default())));
    }
    let shapes = host.call.shapes()?;
    if host.call.word("rhs").is_some() {
        // Spreading the arrays below must not change how the right-hand side is read.
        host.call.set("rhs", if shapes.vector_rhs { Rhs::Vectors } else { Rhs::Matrix }.into());
    }
    for param in host.call.op.params {
        let Some(array) = host.array(param.name).cloned() else { continue };
        let HostBuffer::Values(values) = &host.buffers[array.storage] else { continue };
        if matches!(param.part, Part::Symmetric | Part::SymmetricToFactor) && !names_triangle {
            check_symmetric(param, values, array.axis(-1).len)?;
        }
        let rank = param.rank() - usize::from(param.is_rhs && shapes.vector_rhs);
        let spread = array.clone().broadcast(&shapes.batch, rank);
        if param.is_written() || param.name == "active" {
            if spread.count() != array.count() {
                host.buffers[array.storage] = HostBuffer::Spread(spread.over(values.clone()));
            }
            host.call.set(param.name, Arg::Array(Strided::packed(array.storage, &spread.shape())));
        }
    }
    missing.into_iter().try_for_each(|param| host.supply(param, &shapes))
}

/// Ignoring one triangle of a matrix that is plainly not symmetric would answer another question than the user's.
fn check_symmetric(param: &Param, values: &Values, n: usize) -> Result<()> {
    let rounding = f64::from(f32::EPSILON);
    let asymmetry = |problem: usize| {
        let at = |i: usize, j: usize| values.get((problem * n + i) * n + j);
        let mut unequal =
            (0..n).flat_map(|i| (0..i).map(move |j| (i, j))).filter(|&(i, j)| at(i, j) != at(j, i)).peekable();
        unequal.peek()?;
        let entries = || (0..n * n).map(|entry| at(entry / n, entry % n).abs());
        let largest = entries().all(f64::is_finite).then(|| entries().fold(0.0, f64::max))?;
        let (i, j) = unequal.find(|&(i, j)| {
            let scale = (at(i, i).abs().sqrt() * at(j, j).abs().sqrt()).max(at(i, j).abs());
            (at(i, j) - at(j, i)).abs() > rounding.sqrt() * scale + 16.0 * rounding * largest
        })?;
        Some(format!("in problem {problem}, entry ({i}, {j}) is {:?} and entry ({j}, {i}) is {:?}", at(i, j), at(j, i)))
    };
    let problems = values.len().checked_div(n * n).unwrap_or(0);
    match (0..problems).into_par_iter().with_min_len(1024).find_map_first(asymmetry) {
        None => Ok(()),
        Some(found) => Err(Error::argument(
            param.name,
            format_args!("is not symmetric: {found}. To use one triangle only, say uplo=lower or uplo=upper"),
        )),
    }
}

/// Puts zeros opposite a triangular factor. Problems that are masked out, or that failed, keep their matrix.
pub(super) fn clear_opposite_triangle(
    call: &Call<usize>,
    param: &Param,
    output: &mut Array,
    read: impl Fn(&str) -> Result<Option<Values>>,
) -> Result<()> {
    if param.part != Part::SymmetricToFactor || output.values.is_empty() {
        return Ok(());
    }
    let (n, size) = (output.shape[output.shape.len() - 1], output.values.dtype().size());
    let (active, info, upper) = (read("active")?, read("info")?, call.word("uplo") == Some(Uplo::Upper.word()));
    output.values.bytes_mut().par_chunks_mut(n * n * size).enumerate().for_each(|(problem, matrix)| {
        let failed = info.as_ref().is_some_and(|info| (1..=n).contains(&(info.get(problem) as usize)));
        if !failed && active.as_ref().is_none_or(|active| active.get(problem) != 0.0) {
            for (i, row) in matrix.chunks_mut(n * size).enumerate() {
                row[if upper { 0..i * size } else { (i + 1) * size..n * size }].fill(0);
            }
        }
    });
    Ok(())
}
