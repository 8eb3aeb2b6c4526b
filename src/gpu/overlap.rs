//! Whether strided arrays share memory. Blocks of one matrix and interleaved records do not, although their spans meet.

use super::{Axis, Storage, View};
use std::cmp::Reverse;

/// After this many steps the search gives up, and the views count as overlapping.
const SEARCH_STEPS: usize = 1 << 16;

impl View {
    /// Whether two elements may have one position: each axis must step over all that the finer axes reach.
    pub(crate) fn overlaps_itself(&self) -> bool {
        let mut axes: Vec<&Axis> = self.axes.iter().filter(|axis| axis.len > 1).collect();
        axes.sort_by_key(|axis| axis.stride.unsigned_abs());
        let mut reach = 0;
        let clashes = |axis: &Axis| {
            let clash = axis.stride.unsigned_abs() <= reach;
            reach += axis.reach();
            clash
        };
        self.count() > 0 && axes.into_iter().any(clashes)
    }

    pub(crate) fn overlaps(&self, other: &View) -> bool {
        let (Storage::Buffer(mine, _), Storage::Buffer(theirs, _)) = (&self.storage, &other.storage) else {
            return false;
        };
        mine == theirs && share_a_byte([self, other].map(|view| (view.over(()), view.dtype().size())))
    }
}

/// Counting up from the first array's lowest byte and down from the second's highest, the two meet where a sum of
/// strides equals the distance between those bytes.
fn share_a_byte(arrays: [(super::Strided<()>, usize); 2]) -> bool {
    let [low, high] = arrays.each_ref().map(|(array, size)| array.span().start * size..array.span().end * size);
    if low.is_empty() || high.is_empty() || high.end <= low.start {
        return false;
    }
    let mut terms: Vec<(usize, usize)> = Vec::new();
    for (array, size) in &arrays {
        let moving = array.axes.iter().filter(|axis| axis.reach() > 0);
        terms.extend(moving.map(|axis| (axis.stride.unsigned_abs() * size, axis.len - 1)).chain([(1, size - 1)]));
    }
    terms.sort_by_key(|term| Reverse(term.0));
    terms.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
    reaches(&terms, high.end - 1 - low.start, &mut SEARCH_STEPS.clone())
}

/// Whether `distance` is a sum of the `(stride, most)` terms, each taken from 0 to `most` times.
fn reaches(terms: &[(usize, usize)], distance: usize, steps: &mut usize) -> bool {
    let Some((&(stride, most), rest)) = terms.split_first() else { return distance == 0 };
    let rest_reach: usize = rest.iter().map(|(stride, most)| stride * most).sum();
    (distance.saturating_sub(rest_reach).div_ceil(stride)..=most.min(distance / stride)).any(|times| {
        *steps = steps.saturating_sub(1);
        *steps == 0 || reaches(rest, distance - times * stride, steps)
    })
}

#[cfg(test)]
mod tests {
    use super::{super::Strided, *};
    use proptest::prelude::*;
    use std::collections::HashSet;

    fn arrays() -> impl Strategy<Value = (Strided<()>, usize)> {
        let axis = (0..4usize, -9..10isize).prop_map(|(len, stride)| Axis { len, stride });
        (54..90usize, prop::collection::vec(axis, 0..4), prop::sample::select(vec![4, 8]))
            .prop_map(|(offset, axes, size)| (Strided { storage: (), offset, axes }, size))
    }

    proptest! {
        #[test]
        fn the_search_agrees_with_listing_every_byte(first in arrays(), second in arrays()) {
            let [mine, theirs] = [&first, &second].map(|(array, size)| {
                array.positions().flat_map(|at| at * size..(at + 1) * size).collect::<HashSet<_>>()
            });
            prop_assert_eq!(share_a_byte([first, second]), !mine.is_disjoint(&theirs));
        }
    }
}
