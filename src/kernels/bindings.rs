//! Gathers a dispatch's operands into windows of their buffers.

use super::operand::{Access, VECTOR_BYTES};
use crate::gpu::{DType, Gpu, View};
use crate::{Error, Result};
use serde::Serialize;
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// A window of a buffer, typed as an array of `width` × `scalar`.
#[derive(Serialize)]
pub(super) struct Binding {
    scalar: DType,
    width: usize,
    pub writable: bool,
    #[serde(skip)]
    pub buffer: wgpu::Buffer,
    #[serde(skip)]
    pub bytes: Range<u64>,
}

/// The window is no part of a pipeline.
impl Hash for Binding {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.scalar, self.width, self.writable).hash(hasher);
    }
}

fn alignment(gpu: &Gpu) -> u64 {
    u64::from(gpu.limits().min_storage_buffer_offset_alignment).max(VECTOR_BYTES as u64)
}

/// Shaders index with 32 bits.
fn largest_window(gpu: &Gpu) -> u64 {
    gpu.limits().max_storage_buffer_binding_size.min(u32::MAX.into())
}

/// The most bytes that a view may span and still fit one binding, wherever it starts.
pub(super) fn largest_span(gpu: &Gpu) -> usize {
    largest_window(gpu).saturating_sub(alignment(gpu)) as usize
}

/// Gives each of `accesses` that has a buffer its binding, and the width that the binding allows.
pub(super) fn bind(gpu: &Gpu, accesses: &mut [Access], views: &[View]) -> Result<Vec<Binding>> {
    let most = gpu.limits().max_storage_buffers_per_shader_stage as usize;
    let crowded = views.iter().filter_map(View::buffer).count() > most;
    let mut bindings: Vec<Binding> = Vec::new();
    for (access, view) in accesses.iter_mut().zip(views) {
        let Some(buffer) = view.buffer() else { continue };
        let (span, size) = (view.span(), view.dtype().size() as u64);
        let bytes = span.start as u64 * size / alignment(gpu) * alignment(gpu)..span.end as u64 * size;
        let joined = |other: &Binding| other.bytes.start.min(bytes.start)..other.bytes.end.max(bytes.end);
        // Compilers assume that bindings do not alias, so windows that meet become one.
        let shared = bindings.iter().position(|other| {
            let meets = other.bytes.start < bytes.end && bytes.start < other.bytes.end;
            let fits = joined(other).end - joined(other).start <= largest_window(gpu);
            other.buffer == *buffer && other.scalar == access.scalar && (meets || crowded) && fits
        });
        access.binding = Some(shared.unwrap_or(bindings.len()));
        if let Some(index) = shared {
            bindings[index].bytes = joined(&bindings[index]);
            bindings[index].width = bindings[index].width.min(access.width);
        } else {
            let (scalar, width, buffer) = (access.scalar, access.width, buffer.clone());
            bindings.push(Binding { scalar, width, writable: false, buffer, bytes });
        }
    }
    Error::check_limit("buffers in one dispatch (operands may share one)", bindings.len() as u64, most as u64)?;
    for (access, view) in accesses.iter_mut().zip(views) {
        access.width = access.binding.map_or(1, |index| bindings[index].width);
        // One buffer cannot be bound both read-only and writable.
        for binding in bindings.iter_mut().filter(|binding| Some(&binding.buffer) == view.buffer()) {
            binding.writable |= access.operand.writes;
        }
    }
    Ok(bindings)
}
