//! The shader's `Params` struct. One list gives both its WGSL fields and its bytes, so the two cannot drift apart.

use super::{bindings::Binding, operand::Access};
use crate::gpu::{DType, Values, View};
use serde::Serialize;
use std::hash::{Hash, Hasher};

/// A problem has up to four axes.
pub(super) const STRIDES: [&str; 4] = ["_stride0", "_stride1", "_stride2", "_stride3"];
const USUAL_FIELDS: usize = 24;

#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Uniforms {
    /// A field's name in two parts, and its type.
    fields: Vec<(&'static str, &'static str, DType)>,
    #[serde(skip)]
    bytes: Vec<u8>,
}

/// The values are no part of a pipeline.
impl Hash for Uniforms {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fields.hash(hasher);
    }
}

impl Uniforms {
    pub fn new() -> Self {
        Self { fields: Vec::with_capacity(USUAL_FIELDS), bytes: Vec::with_capacity(USUAL_FIELDS * size_of::<u32>()) }
    }

    fn push(&mut self, name: &'static str, suffix: &'static str, dtype: DType, bytes: &[u8]) {
        self.fields.push((name, suffix, dtype));
        self.bytes.resize(self.bytes.len().next_multiple_of(dtype.size()), 0);
        self.bytes.extend_from_slice(bytes);
    }

    pub fn size(&mut self, name: &'static str, value: usize) {
        self.push(name, "", DType::U32, &(value as u32).to_ne_bytes());
    }

    /// Adds an operand's value, or its offset and strides in units of its binding's entries.
    pub fn operand(&mut self, access: &Access, view: &View, binding: Option<&Binding>) {
        let name = access.operand.name;
        let Some(binding) = binding else {
            return self.push(
                name,
                "_value",
                access.scalar,
                Values::rounded(access.scalar, view.value().into_iter()).bytes(),
            );
        };
        // Negative strides wrap, and so does the shader's arithmetic.
        let mut push = |suffix, elements: isize| {
            self.push(name, suffix, DType::U32, &((elements / access.width as isize) as u32).to_ne_bytes());
        };
        push("_offset", (view.offset - binding.bytes.start as usize / access.scalar.size()) as isize);
        let (batch, core) = view.axes.split_at(view.axes.len() - access.rank);
        let mut batch_strides = batch.iter().rev().map(|axis| axis.stride);
        push("_inner", batch_strides.next().unwrap_or(0));
        push("_outer", batch_strides.next().unwrap_or(0));
        core.iter().zip(STRIDES).for_each(|(axis, suffix)| push(suffix, axis.stride));
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.resize(self.bytes.len().next_multiple_of(16), 0);
        self.bytes
    }
}
