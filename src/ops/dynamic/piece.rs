//! The parts of a host call's batch that go to the device in turn, where the whole would not fit its buffers.

use super::HostCall;
use crate::gpu::{DType, Gpu, Strided};
use crate::ops::shapes::Shapes;
use crate::{Call, Result};
use std::ops::Range;

/// Some of a call's problems.
pub(super) struct Piece {
    /// The indices that it takes on each batch axis. The whole call needs none.
    ranges: Vec<Range<usize>>,
    /// The call on those problems, with offsets from the starts of the windows.
    pub call: Call<usize>,
    /// The elements that it takes of each host buffer.
    pub windows: Vec<Range<usize>>,
}

impl Piece {
    pub fn whole(host: &HostCall) -> Self {
        let windows = host.buffers.iter().map(|buffer| 0..buffer.count()).collect();
        Self { ranges: Vec::new(), call: host.call.clone(), windows }
    }

    /// Pieces that fit the device's buffers. Problems in BLAS form can interleave, so those stay together.
    pub fn all(host: &HostCall, gpu: &Gpu) -> Result<Vec<Self>> {
        let whole = Self::whole(host);
        if !host.shaped || whole.check_room(host, gpu).is_ok() {
            return Ok(vec![whole]);
        }
        let shapes = host.call.shapes()?;
        let piece = |ranges| Self::new(host, &shapes, ranges);
        piece(shapes.batch.iter().map(|&len| 0..len.min(1)).collect()).check_room(host, gpu)?;
        let (mut pieces, mut left) = (Vec::new(), vec![piece(shapes.batch.iter().map(|&len| 0..len).collect())]);
        while let Some(next) = left.pop() {
            // Only a cut across the outermost axis leaves every window free of other pieces' problems.
            match next.ranges.iter().position(|range| range.len() > 1).filter(|_| next.check_room(host, gpu).is_err()) {
                Some(axis) => left.extend(next.halved(axis).map(piece)),
                None => pieces.push(next),
            }
        }
        Ok(pieces)
    }

    fn new(host: &HostCall, shapes: &Shapes, ranges: Vec<Range<usize>>) -> Self {
        let mut piece = Self { ranges, ..Self::whole(host) };
        piece.call = host.call.map(|param, array| {
            let part = piece.part_of(array.clone(), array.axes.len() - shapes.problem_rank(param));
            piece.windows[array.storage] = part.span();
            Strided { offset: 0, ..part }
        });
        piece
    }

    /// Its part of an array that has `batch_rank` of the batch's axes.
    fn part_of<S>(&self, array: Strided<S>, batch_rank: usize) -> Strided<S> {
        let axes = (0..batch_rank as isize).rev().zip(self.ranges.iter().rev());
        axes.fold(
            array,
            |array, (axis, range)| if array.axis(axis).len == 1 { array } else { array.slice(axis, range.clone()) },
        )
    }

    /// Its part of an array that has all of the batch's axes.
    pub fn part_of_spread<S>(&self, array: &Strided<S>) -> Strided<()> {
        self.part_of(array.over(()), self.ranges.len())
    }

    /// The bytes that it takes of a buffer.
    pub fn bytes(&self, buffer: usize, dtype: DType) -> Range<usize> {
        self.windows[buffer].start * dtype.size()..self.windows[buffer].end * dtype.size()
    }

    fn halved(&self, axis: usize) -> [Vec<Range<usize>>; 2] {
        let Range { start, end } = self.ranges[axis];
        [start..start.midpoint(end), start.midpoint(end)..end].map(|half| {
            let mut ranges = self.ranges.clone();
            ranges[axis] = half;
            ranges
        })
    }

    fn check_room(&self, host: &HostCall, gpu: &Gpu) -> Result<()> {
        let mut windows = self.windows.iter().zip(&host.buffers);
        windows
            .try_for_each(|(window, buffer)| gpu.check_buffer_size(window.len().saturating_mul(buffer.dtype().size())))
    }
}

#[cfg(test)]
mod tests {
    use crate::dynamic::Request;
    use crate::{DType, Error, Gpu, Result};
    use serde_json::{Value, json};

    const ROOM: u64 = 16 << 10;

    fn cramped() -> Gpu {
        let limits = wgpu::Limits { max_buffer_size: ROOM, ..wgpu::Limits::default() };
        Gpu::restricted(&crate::adapter::find(None).unwrap(), wgpu::Features::empty(), limits).unwrap()
    }

    fn reply(call: &Value, gpu: &Gpu) -> Result<Value> {
        Ok(json!(Request::from_json(call.clone())?.check(DType::F32)?.run(gpu, |_| true)?))
    }

    fn list(len: usize, entry: impl Fn(usize) -> Value) -> Value {
        (0..len).map(entry).collect()
    }

    #[test]
    fn a_batch_past_one_buffer_gives_what_it_does_whole() {
        // Every seventh matrix is not positive definite.
        let matrices = |len| list(len, |at| json!([[at % 7, 1], [1, at + 2]]));
        let vectors = |len| list(len, |at| json!([at, 3]));
        let (roomy, cramped) = (Gpu::open().unwrap(), cramped());
        for call in [
            json!({"op": "posv", "A": matrices(3001), "B": vectors(3001), "active": list(3001, |at| json!(at % 3))}),
            json!({"op": "posv", "A": [[4, 1], [1, 3]], "B": vectors(2500), "rhs": "vectors"}),
            json!({"op": "gemm", "A": list(3, |at| json!([[[at, 1], [2, 3]]])), "B": matrices(1500), "alpha": list(1500, |at| json!(at))}),
            json!({"op": "gesv", "A": [matrices(1100)], "B": list(3, |at| json!([[at, 1]])), "rhs": "vectors"}),
        ] {
            assert_eq!(reply(&call, &cramped).unwrap(), reply(&call, &roomy).unwrap(), "{}", call["op"]);
        }
    }

    #[test]
    fn one_problem_past_a_buffer_is_refused_with_its_own_need() {
        let call = json!({"op": "asum", "x": list(3, |_| list(5000, |at| json!(at)))});
        std::assert_matches!(reply(&call, &cramped()), Err(Error::Limit { need: 20_000, limit: ROOM, .. }));
    }
}
