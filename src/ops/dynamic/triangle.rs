//! Reading an upper triangular matrix by the default, lower triangle would leave only its diagonal.

use super::{HostBuffer, HostCall};
use crate::gpu::Values;
use crate::ops::param::Part;
use crate::{Error, Result};

/// Refuses a triangular input of a shaped call that has numbers above the diagonal, and nothing but zeros below.
pub(super) fn check(host: &HostCall) -> Result<()> {
    let inputs = host.call.arrays().filter(|(param, _)| param.part == Part::Triangular && !param.is_written());
    for (param, array) in inputs.filter(|(param, _)| host.call.word("uplo").is_some() && !host.call.skips(param)) {
        let HostBuffer::Values(values) = &host.buffers[array.storage] else { continue };
        let n = array.axis(-1).len;
        if entries(values, n, true).all(|entry| entry == 0.0) && entries(values, n, false).any(f64::is_normal) {
            let complaint = "is upper triangular, but the lower triangle is the default. Say uplo=upper or uplo=lower";
            return Err(Error::argument(param.name, complaint));
        }
    }
    Ok(())
}

/// Those strictly below or strictly above the diagonals of packed n×n matrices.
fn entries(values: &Values, n: usize, below: bool) -> impl Iterator<Item = f64> {
    (0..values.len().checked_div(n).unwrap_or(0)).flat_map(move |row| {
        let columns = if below { 0..row % n } else { row % n + 1..n };
        columns.map(move |column| values.get(row * n + column))
    })
}
