//! Where an array's elements lie in linear storage. Layout, transposition and broadcasting are all strides.

use std::{borrow::Borrow, ops::Range};

/// One axis of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of entries.
    pub len: usize,
    /// The distance between entries, in elements. Zero repeats one entry, and a negative stride walks backwards.
    pub stride: isize,
}

impl Axis {
    /// The distance from the first entry to the last.
    pub(crate) fn reach(&self) -> usize {
        self.len.saturating_sub(1).saturating_mul(self.stride.unsigned_abs())
    }
}

/// An array over some `storage`. Methods count axes as NumPy does: −1 is the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Strided<S> {
    /// What holds the elements.
    pub storage: S,
    /// The position of the element whose indices are all zero.
    pub offset: usize,
    /// The axes, outermost first.
    pub axes: Vec<Axis>,
}

/// The product of `lens`, which saturates so that a limit check refuses it.
pub(crate) fn element_count(lens: impl IntoIterator<Item = usize>) -> usize {
    lens.into_iter().fold(1, usize::saturating_mul)
}

impl<S> Strided<S> {
    /// A row-major array with no gaps.
    pub fn packed(storage: S, shape: &[usize]) -> Self {
        let stride = |axis: usize| element_count(shape[axis + 1..].iter().copied()) as isize;
        let axes = shape.iter().enumerate().map(|(axis, &len)| Axis { len, stride: stride(axis) }).collect();
        Self { storage, offset: 0, axes }
    }

    /// The same positions in other storage.
    pub fn over<R>(&self, storage: R) -> Strided<R> {
        Strided { storage, offset: self.offset, axes: self.axes.clone() }
    }

    /// The length of each axis.
    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.len).collect()
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        element_count(self.axes.iter().map(|axis| axis.len))
    }

    /// The positions from the lowest element to the highest, or `None` if they would start below zero.
    pub fn checked_span(&self) -> Option<Range<usize>> {
        if self.count() == 0 {
            return Some(0..0);
        }
        let reach = |backwards: bool| {
            let axes = self.axes.iter().filter(|axis| (axis.stride < 0) == backwards);
            axes.map(Axis::reach).fold(0, usize::saturating_add)
        };
        Some(self.offset.checked_sub(reach(true))?..self.offset.saturating_add(reach(false)).saturating_add(1))
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.checked_span().expect("views are checked when they are made")
    }

    /// Whether the elements follow each other in row-major order.
    pub fn is_packed(&self) -> bool {
        let inner = |at: usize| element_count(self.axes[at + 1..].iter().map(|axis| axis.len));
        self.axes.iter().enumerate().all(|(at, axis)| axis.len == 1 || axis.stride == inner(at) as isize)
    }

    /// The position of every element, in row-major order.
    pub fn positions(&self) -> impl Iterator<Item = usize> + use<S> {
        let (axes, mut position) = (self.axes.clone(), self.offset);
        let mut indices = vec![0; axes.len()];
        (0..self.count()).map(move |_| {
            let current = position;
            for (axis, index) in axes.iter().zip(&mut indices).rev() {
                *index += 1;
                if *index < axis.len {
                    position = position.wrapping_add_signed(axis.stride);
                    break;
                }
                position = position.wrapping_add_signed(axis.stride.wrapping_mul(1 - *index as isize));
                *index = 0;
            }
            current
        })
    }

    fn resolve(&self, axis: isize) -> usize {
        if axis < 0 { self.axes.len() - axis.unsigned_abs() } else { axis as usize }
    }

    pub(crate) fn axis(&self, axis: isize) -> Axis {
        self.axes[self.resolve(axis)]
    }

    pub(crate) fn swap(mut self, first: isize, second: isize) -> Self {
        let (first, second) = (self.resolve(first), self.resolve(second));
        self.axes.swap(first, second);
        self
    }

    pub(crate) fn transposed_if(self, transpose: bool) -> Self {
        if transpose { self.swap(-2, -1) } else { self }
    }

    pub(crate) fn slice(mut self, axis: isize, range: Range<usize>) -> Self {
        let axis = self.resolve(axis);
        self.offset = self.offset.wrapping_add_signed(self.axes[axis].stride.wrapping_mul(range.start as isize));
        self.axes[axis].len = range.len();
        self
    }

    pub(crate) fn reversed(self, axis: isize) -> Self {
        let (at, len) = (self.resolve(axis), self.axis(axis).len);
        let mut last = self.slice(axis, len.saturating_sub(1)..len);
        last.axes[at] = Axis { len, stride: last.axes[at].stride.wrapping_neg() };
        last
    }

    /// Turns an axis into two: groups of `inner` entries, and the entries of a group. A remainder is dropped.
    pub(crate) fn split(mut self, axis: isize, inner: usize) -> Self {
        let at = self.resolve(axis);
        let Axis { len, stride } = self.axes[at];
        self.axes[at].len = inner;
        self.axes.insert(at, Axis { len: len / inner, stride: stride.wrapping_mul(inner as isize) });
        self
    }

    /// Adds an axis that repeats the array `len` times, and that has the index `axis` afterwards.
    pub(crate) fn repeat(mut self, axis: isize, len: usize) -> Self {
        let at = if axis < 0 { self.axes.len() + 1 - axis.unsigned_abs() } else { axis as usize };
        self.axes.insert(at, Axis { len, stride: 0 });
        self
    }

    /// Broadcasts the axes before the last `rank` to `batch`, which they must fit.
    pub(crate) fn broadcast(mut self, batch: &[usize], rank: usize) -> Self {
        while self.axes.len() < batch.len() + rank {
            self = self.repeat(0, 1);
        }
        for (axis, &len) in self.axes.iter_mut().zip(batch).filter(|(axis, len)| axis.len != **len) {
            *axis = Axis { len, stride: 0 };
        }
        self
    }
}

/// Two parts of `0..len`. The first is a power of two, so both stay aligned.
pub(crate) fn halves(len: usize) -> [Range<usize>; 2] {
    let middle = len.next_power_of_two() / 2;
    [0..middle, middle..len]
}

/// The same `rows` and `columns` of every matrix in a batch.
pub(crate) fn block<S: Clone>(
    matrix: &Strided<S>,
    rows: impl Borrow<Range<usize>>,
    columns: impl Borrow<Range<usize>>,
) -> Strided<S> {
    matrix.clone().slice(-2, rows.borrow().clone()).slice(-1, columns.borrow().clone())
}

/// Merges the first `rank` axes, which all `arrays` share, into as few as keep every position. Returns how many remain.
pub(crate) fn coalesce<S>(arrays: &mut [Strided<S>], mut rank: usize) -> usize {
    for at in (0..rank).rev() {
        let continues_inner = |array: &Strided<S>| {
            let inner = array.axes[at + 1];
            array.axes[at].stride == inner.stride.wrapping_mul(inner.len as isize)
        };
        let len = arrays[0].axes[at].len;
        if len == 1 || (at + 1 < rank && arrays.iter().all(continues_inner)) {
            for array in arrays.iter_mut() {
                array.axes.remove(at);
                if len != 1 {
                    array.axes[at].len = array.axes[at].len.saturating_mul(len);
                }
            }
            rank -= 1;
        }
    }
    rank
}
