//! Gives a call's dispatches their pipelines and bind groups. The pipelines that are missing compile side by side.

use super::bindings::Binding;
use super::compile::{Lookup, Recipe};
use crate::Result;
use crate::gpu::{Dispatch, Gpu, Prepared};
use std::collections::BTreeSet;
use std::thread;

pub(super) struct Pending {
    pub pipeline: Lookup,
    pub uniforms: Vec<u8>,
    pub bindings: Vec<Binding>,
    pub grid: [u32; 2],
}

pub(super) fn prepare(gpu: &Gpu, pending: &[Pending]) -> Result<Prepared> {
    let mut seen = BTreeSet::new();
    let missing = pending.iter().filter_map(Pending::recipe).filter(|recipe| seen.insert(&recipe.key));
    thread::scope(|scope| {
        // This thread compiles the first, and any whose own thread cannot start.
        for recipe in missing.skip(1) {
            drop(thread::Builder::new().spawn_scoped(scope, || recipe.pipeline(gpu)));
        }
        Ok(Prepared { dispatches: pending.iter().map(|dispatch| dispatch.bind(gpu)).collect::<Result<_>>()? })
    })
}

impl Pending {
    fn recipe(&self) -> Option<&Recipe> {
        if let Lookup::Missing(recipe) = &self.pipeline { Some(recipe) } else { None }
    }

    fn bind(&self, gpu: &Gpu) -> Result<Dispatch> {
        let pipeline = match &self.pipeline {
            Lookup::Found(pipeline) => pipeline.clone(),
            Lookup::Missing(recipe) => recipe.pipeline(gpu)?,
        };
        let uniforms = gpu.uniform_buffer(&self.uniforms)?;
        let windows = self.bindings.iter().map(|Binding { buffer, bytes, .. }| {
            let size = wgpu::BufferSize::new(bytes.end - bytes.start);
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size })
        });
        let resources = (0..).zip([uniforms.as_entire_binding()].into_iter().chain(windows));
        let entries: Vec<_> = resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.layout, entries: &entries };
        let bindings = gpu.guarded(|device| device.create_bind_group(&descriptor))?;
        Ok(Dispatch { pipeline: pipeline.compute, bindings, grid: self.grid })
    }
}
