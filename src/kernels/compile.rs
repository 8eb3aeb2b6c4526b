//! Renders a shader's template and compiles it, once per specialisation.

use super::key::{Key, Shared};
use super::{bindings::Binding, disk_cache::CacheFile, operand::Access, plan::Plan, uniforms::Uniforms};
use crate::gpu::{DType, Gpu, Pipeline};
use crate::{Error, Result};
use include_dir::{Dir, include_dir};
use minijinja::{Environment, UndefinedBehavior, Value, syntax::SyntaxConfig, value::Serde};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The templates, by their paths under `shaders/`.
pub static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

pub(super) static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| templates(|_, text| text.into()));

/// The templates, each as `edit` makes it from its path and text.
pub fn templates(edit: impl Fn(&str, &str) -> String + Send + Sync + 'static) -> Environment<'static> {
    let mut templates = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
    templates.set_syntax(syntax.expect("the delimiters are the default ones"));
    templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    let text = |path: &str| SHADERS.get_file(path)?.contents_utf8();
    templates.set_loader(move |path| Ok(text(path).map(|text| edit(path, text))));
    templates
}

/// The WGSL of one specialisation of `shader`.
pub fn render(templates: &Environment, shader: &str, variables: Value) -> Result<String> {
    let source = templates.get_template(shader).and_then(|template| template.render(variables));
    source.map_err(|error| Error::device(format_args!("{error:#}")))
}

/// All that a template can see, and so the key of its pipeline.
#[derive(Hash, Serialize)]
pub(super) struct Specialisation<'a> {
    pub shader: &'static str,
    pub real: DType,
    pub trusted: bool,
    pub two_batch_axes: bool,
    pub plan: &'a Plan,
    pub bindings: &'a [Binding],
    pub uniforms: &'a Uniforms,
    #[serde(serialize_with = "by_name")]
    pub operands: &'a [Access],
    #[serde(flatten)]
    pub constants: &'a BTreeMap<&'static str, Shared>,
}

fn by_name<S: Serializer>(accesses: &[Access], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    accesses.iter().map(|access| (access.operand.name, access)).collect::<BTreeMap<_, _>>().serialize(serializer)
}

/// A pipeline that the device has, or the way to make it.
pub(super) enum Lookup {
    Found(Pipeline),
    Missing(Recipe),
}

/// All that another thread needs to compile a specialisation.
pub(super) struct Recipe {
    pub key: Vec<u8>,
    shader: &'static str,
    variables: Value,
    trusted: bool,
    /// For each storage binding.
    writable: Vec<bool>,
}

impl Specialisation<'_> {
    pub fn look_up(&self, gpu: &Gpu) -> Result<Lookup> {
        let key = Key::of(self);
        let found = gpu.pipelines.lock().get(&key).and_then(|slot| slot.get().cloned());
        let recipe = || {
            let writable = self.bindings.iter().map(|binding| binding.writable).collect();
            Recipe { key, shader: self.shader, variables: Serde(self).into(), trusted: self.trusted, writable }
        };
        Ok(found.transpose()?.map_or_else(|| Lookup::Missing(recipe()), Lookup::Found))
    }
}

impl Recipe {
    pub fn pipeline(&self, gpu: &Gpu) -> Result<Pipeline> {
        let slot = gpu.pipelines.lock().entry(self.key.clone()).or_default().clone();
        slot.get_or_init(|| self.compile(gpu)).clone()
    }

    fn compile(&self, gpu: &Gpu) -> Result<Pipeline> {
        let source = match &gpu.renderer {
            Some((render, original)) => match render(self.shader, self.variables.clone())? {
                Some(source) => source,
                None => return self.pipeline(original),
            },
            None => render(&TEMPLATES, self.shader, self.variables.clone())?,
        };
        let storage = self.writable.iter().map(|writable| wgpu::BufferBindingType::Storage { read_only: !writable });
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries: Vec<_> =
            (0..).zip([wgpu::BufferBindingType::Uniform].into_iter().chain(storage)).map(entry).collect();
        let label = Some(self.shader);
        // A test's renderer may have changed the indices.
        let is_checked = !self.trusted || gpu.renderer.is_some();
        let file = CacheFile::open(gpu, &format!("{source}{is_checked}"));
        let mut module = None;
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
        // SAFETY: whoever called `Kernel::trusted` vouches for the shader's indices and loops.
        let create = |device: &wgpu::Device| unsafe {
            device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::all(is_checked))
        };
        let module = gpu.guarded(|device| module.insert(create(device)).clone()).map_err(|error| {
            let messages = module.map(|module| pollster::block_on(module.get_compilation_info()).messages);
            messages.into_iter().flatten().next().map_or(error, |first| Error::Device(first.message))
        })?;
        let pipeline = gpu.guarded(|device| {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
            let groups =
                wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
            let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&device.create_pipeline_layout(&groups)),
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: file.as_ref().map(|file| &file.cache),
            });
            Pipeline { compute, layout }
        })?;
        file.and_then(CacheFile::save);
        Ok(pipeline)
    }
}
