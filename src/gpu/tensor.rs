//! Arrays on the device.

use super::{Axis, DType, Element, Strided};
use crate::{Error, Result};
use std::{marker::PhantomData, ops::Range};

/// What holds the elements of an array on the device.
#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    /// A storage buffer.
    Buffer(wgpu::Buffer, DType),
    /// One value for every element, passed with the dispatch.
    Value(f64, DType),
}

/// A device array whose element type is known at run time.
pub(crate) type View = Strided<Storage>;

impl View {
    /// An array of `shape` that holds `value` everywhere, and takes no memory.
    pub(crate) fn filled(value: f64, dtype: DType, shape: &[usize]) -> Self {
        Self::packed(Storage::Value(value, dtype), &[]).broadcast(shape, 0)
    }

    pub(crate) fn dtype(&self) -> DType {
        let (Storage::Buffer(_, dtype) | Storage::Value(_, dtype)) = self.storage;
        dtype
    }

    pub(crate) fn buffer(&self) -> Option<&wgpu::Buffer> {
        if let Storage::Buffer(buffer, _) = &self.storage { Some(buffer) } else { None }
    }

    /// The value of every element, where the host knows it.
    pub(crate) fn value(&self) -> Option<f64> {
        if let Storage::Value(value, _) = self.storage { Some(value) } else { None }
    }

    /// Refuses a view that shaders cannot bind, or that leaves its buffer.
    pub(crate) fn check(&self, name: &str) -> Result<()> {
        let Some(buffer) = self.buffer() else { return Ok(()) };
        if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
            return Err(Error::argument(name, "needs a buffer with the STORAGE usage"));
        }
        let held = buffer.size() as usize / self.dtype().size();
        match self.checked_span() {
            None => Err(Error::argument(name, "starts before its buffer: its offset must cover its negative strides")),
            Some(span) if span.end > held => Err(Error::argument(
                name,
                format_args!("does not have enough elements: it needs {}, and its buffer holds {held}", span.end),
            )),
            Some(_) => Ok(()),
        }
    }
}

/// A strided array of `T` in a device buffer. Clones and views share the buffer.
#[derive(Clone, Debug)]
pub struct Tensor<T> {
    pub(crate) view: View,
    element: PhantomData<T>,
}

impl<T: Element> Tensor<T> {
    /// A row-major array with no gaps, from element `offset` of the caller's buffer.
    pub fn packed(buffer: &wgpu::Buffer, offset: usize, shape: &[usize]) -> Result<Self> {
        Self::strided(buffer, offset, &Strided::packed((), shape).axes)
    }

    /// Any regular arrangement in the caller's buffer, which needs the `STORAGE` usage. `offset` is in elements.
    pub fn strided(buffer: &wgpu::Buffer, offset: usize, axes: &[Axis]) -> Result<Self> {
        let view = View { storage: Storage::Buffer(buffer.clone(), T::DTYPE), offset, axes: axes.to_vec() };
        view.check("the tensor")?;
        Ok(Self::from_view(view))
    }

    pub(crate) fn from_view(view: View) -> Self {
        Self { view, element: PhantomData }
    }

    /// The length of each axis.
    pub fn shape(&self) -> Vec<usize> {
        self.view.shape()
    }

    /// The length and the stride of each axis, from which [`Self::strided`] can make other views.
    pub fn axes(&self) -> &[Axis] {
        &self.view.axes
    }

    /// The position in the buffer of the element whose indices are all zero.
    pub fn offset(&self) -> usize {
        self.view.offset
    }

    /// The buffer that holds the elements.
    pub fn buffer(&self) -> &wgpu::Buffer {
        self.view.buffer().expect("tensors are made from buffers")
    }

    /// A view with the last two axes exchanged: the transpose, or column-major data read as such. A vector is unchanged.
    pub fn transposed(&self) -> Self {
        Self::from_view(self.view.clone().transposed_if(self.view.axes.len() >= 2))
    }

    /// A view of the entries `range` along `axis`.
    pub fn slice(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        if self.view.axes.get(axis).is_none_or(|axis| range.start > range.end || range.end > axis.len) {
            let shape = self.shape();
            return Err(Error::argument("range", format_args!("{range:?} is outside axis {axis} of shape {shape:?}")));
        }
        Ok(Self::from_view(self.view.clone().slice(axis as isize, range)))
    }
}
