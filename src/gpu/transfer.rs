//! Allocating buffers, and moving elements to and from them.

use super::{DType, Element, Gpu, Storage, Tensor, View, element_count};
use crate::{Error, Result};
use rayon::prelude::*;
use std::sync::mpsc;
use wgpu::BufferUsages;

/// Transfers go in pieces of this many bytes, which bounds the staging memory.
const PIECE: usize = 32 << 20;
/// One core cannot fill the bus, so each copies this many bytes of a piece.
const SHARE: usize = 4 << 20;
const MOST_UNIFORM_BUFFERS: usize = 1024;

/// A buffer, an offset into it, and the host's room for the bytes from there on.
type Part<'a> = (&'a wgpu::Buffer, usize, &'a mut [u8]);

impl Gpu {
    /// A new row-major tensor of zeros.
    ///
    /// One that is too large for the device is refused, with the need and the limit:
    ///
    /// ```
    /// let refusal = glass::Gpu::open()?.zeros::<f32>(&[1 << 30, 1 << 30]).unwrap_err();
    /// std::assert_matches!(refusal, glass::Error::Limit { need, limit, .. } if need == 1 << 62 && limit < need);
    /// # Ok::<(), glass::Error>(())
    /// ```
    pub fn zeros<T: Element>(&self, shape: &[usize]) -> Result<Tensor<T>> {
        self.allocate(T::DTYPE, shape).map(Tensor::from_view)
    }

    /// A new row-major tensor that holds `values`.
    pub fn upload<T: Element>(&self, shape: &[usize], values: &[T]) -> Result<Tensor<T>> {
        check_count(shape, values.len())?;
        let tensor = self.zeros(shape)?;
        self.write(&tensor, values)?;
        Ok(tensor)
    }

    /// Replaces the elements of a tensor that is row-major with no gaps. Its buffer needs the `COPY_DST` usage.
    pub fn write<T: Element>(&self, tensor: &Tensor<T>, values: &[T]) -> Result<()> {
        check_count(&tensor.shape(), values.len())?;
        if !tensor.view.is_packed() {
            return Err(Error::argument("tensor", "must be row-major with no gaps to be written from the host"));
        }
        self.write_bytes(tensor.buffer(), tensor.view.span().start * size_of::<T>(), bytemuck::cast_slice(values))
    }

    /// Waits for submitted work, and returns the elements in row-major order. The buffer needs the `COPY_SRC` usage.
    pub fn read<T: Element>(&self, tensor: &Tensor<T>) -> Result<Vec<T>> {
        let (view, span) = (&tensor.view, tensor.view.span());
        self.check_buffer_size(view.count().saturating_mul(size_of::<T>()))?;
        let mut values = bytemuck::zeroed_vec::<T>(span.len());
        self.read_bytes([(tensor.buffer(), span.start * size_of::<T>(), bytemuck::cast_slice_mut(&mut values))])?;
        Ok(if view.is_packed() { values } else { view.positions().map(|at| values[at - span.start]).collect() })
    }

    pub(crate) fn check_buffer_size(&self, bytes: usize) -> Result<()> {
        Error::check_limit("bytes in one device buffer", bytes as u64, self.limits.max_buffer_size)
    }

    pub(crate) fn allocate(&self, dtype: DType, shape: &[usize]) -> Result<View> {
        let size = element_count(shape.iter().copied()).max(1).saturating_mul(dtype.size());
        self.check_buffer_size(size)?;
        let buffer = self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)?;
        Ok(View::packed(Storage::Buffer(buffer, dtype), shape))
    }

    fn buffer(&self, size: usize, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false };
        self.guarded(|device| device.create_buffer(&descriptor))
            .map_err(|_| Error::OutOfMemory(format!("there is no room for a buffer of {size} bytes")))
    }

    /// A uniform buffer that holds `contents`. Making one costs more than the rest of a call, so recent ones are kept.
    pub(crate) fn uniform_buffer(&self, contents: &[u8]) -> Result<wgpu::Buffer> {
        if let Some(buffer) = self.uniforms.lock().get(contents) {
            return Ok(buffer.clone());
        }
        // wgpu's `create_buffer_init` panics once the device is lost.
        let (size, usage) = (contents.len() as u64, BufferUsages::UNIFORM);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: true };
        let buffer = self.guarded(|device| device.create_buffer(&descriptor))?;
        buffer.get_mapped_range_mut(..).map_err(Error::device)?.copy_from_slice(contents);
        self.guarded(|_| buffer.unmap())?;
        let mut kept = self.uniforms.lock();
        if kept.len() >= MOST_UNIFORM_BUFFERS {
            kept.clear();
        }
        kept.insert(contents.to_vec(), buffer.clone());
        Ok(buffer)
    }

    pub(crate) fn write_bytes(&self, buffer: &wgpu::Buffer, start: usize, bytes: &[u8]) -> Result<()> {
        for (index, piece) in bytes.chunks(PIECE).enumerate() {
            if index > 0 {
                self.encode(|_| ())?;
                self.wait()?;
            }
            piece.par_chunks(SHARE).enumerate().try_for_each(|(at, share)| {
                self.guarded(|_| self.queue.write_buffer(buffer, (start + index * PIECE + at * SHARE) as u64, share))
            })?;
        }
        Ok(())
    }

    /// Fills each slice from its buffer and offset. Small ones share a trip to the device.
    pub(crate) fn read_bytes<'a>(&self, parts: impl IntoIterator<Item = Part<'a>>) -> Result<()> {
        let (mut pieces, most) = (Vec::<Part>::new(), self.limits.max_buffer_size.min(PIECE as u64) as usize);
        for (buffer, start, bytes) in parts {
            pieces.extend(bytes.chunks_mut(most).zip((start..).step_by(most)).map(|(piece, at)| (buffer, at, piece)));
        }
        let total: usize = pieces.iter().map(|piece| piece.2.len()).sum();
        let staging = self.buffer(total.min(most), BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        pieces.chunk_by_mut(|_, _| total <= most).try_for_each(|trip| self.read_through(&staging, trip))
    }

    fn read_through(&self, staging: &wgpu::Buffer, pieces: &mut [Part]) -> Result<()> {
        let mut size = 0;
        self.encode(|encoder| {
            for (buffer, start, bytes) in &*pieces {
                encoder.copy_buffer_to_buffer(buffer, *start as u64, staging, size, bytes.len() as u64);
                size += bytes.len() as u64;
            }
        })?;
        let (sender, mapped) = mpsc::channel();
        self.guarded(|_| staging.map_async(wgpu::MapMode::Read, ..size, move |result| drop(sender.send(result))))?;
        self.wait()?;
        mapped.recv().map_err(Error::device)?.map_err(Error::device)?;
        let view = staging.get_mapped_range(..size).map_err(Error::device)?;
        let mut at = 0;
        for (_, _, bytes) in pieces {
            let shares = bytes.par_chunks_mut(SHARE).zip(view[at..].par_chunks(SHARE));
            shares.for_each(|(to, from)| to.copy_from_slice(&from[..to.len()]));
            at += bytes.len();
        }
        drop(view);
        staging.unmap();
        Ok(())
    }
}

fn check_count(shape: &[usize], given: usize) -> Result<()> {
    let needed = element_count(shape.iter().copied());
    if needed == given {
        return Ok(());
    }
    Err(Error::argument("values", format_args!("has {given} elements, but the shape {shape:?} holds {needed}")))
}
