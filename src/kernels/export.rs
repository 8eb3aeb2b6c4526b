//! Renders one function of the shaders as text that stands alone.

use super::compile::{TEMPLATES, render};
use super::{link::link, plan::Plan};
use crate::gpu::{DType, Gpu, Tier};
use crate::{Error, Result};
use minijinja::{Value, context, value::Serde};
use std::fmt;
use wgpu::naga;

const F64_DIRECTIVE: &str = "enable wgpu_f64;\n";

/// A WGSL function with all that it needs, from [`Shader::export`](crate::Shader::export). It displays as a whole module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The name of the function. Every other name that the text declares starts with it and two underscores.
    pub function: String,
    /// The line that must come before a module's first declaration. It is empty in f32.
    pub directive: &'static str,
    /// The text, under a comment that says how to call the function.
    pub declarations: String,
    /// The invocations that share one problem.
    pub lanes: usize,
    /// The largest workgroup that may call the function, in the workgroup tier.
    pub threads: Option<usize>,
    /// The workgroup memory that it takes, counted as for `max_compute_workgroup_storage_size`.
    pub workgroup_bytes: u32,
}

/// The lanes that work on each of a workgroup's problems.
#[derive(Clone, Copy)]
pub(crate) struct Teams {
    pub tier: Tier,
    pub lanes: usize,
    pub teams: usize,
    pub rows: usize,
}

impl Export {
    /// The start of a module that holds all of `exports`, to which the caller appends a kernel.
    pub fn module(exports: &[Export]) -> String {
        let directive = exports.iter().map(|export| export.directive).max();
        directive.into_iter().chain(exports.iter().map(|export| export.declarations.as_str())).collect()
    }

    /// The function `root`, as `function`. `variables` are those that `export/function.wgsl` and `export/header.wgsl` list.
    pub(crate) fn new(
        root: &str,
        function: String,
        real: DType,
        teams: Teams,
        variables: Value,
        gpu: Option<&Gpu>,
    ) -> Result<Self> {
        let Teams { tier, lanes, teams, rows } = teams;
        let plan = Value::from(Serde(Plan::new(tier, lanes, teams, rows)));
        let variables = context! { real => real.to_string(), plan, ..variables };
        let code = link(&rendered_for(gpu, "export/function.wgsl", &variables)?, root, &function);
        let directive = if real == DType::F64 { F64_DIRECTIVE } else { "" };
        let module = naga::front::wgsl::parse_str(&[directive, &code].concat()).map_err(Error::device)?;
        let workgroup_bytes = super::query::workgroup_bytes(&module, |_| true);
        let start = format!("fn {function}(");
        let signature = code.find(&start).and_then(|at| code[at..].split(" {").next());
        let header = render(&TEMPLATES, "export/header.wgsl", context! { signature, workgroup_bytes, ..variables })?;
        let threads = (tier == Tier::Workgroup).then_some(teams * lanes);
        Ok(Self { function, directive, declarations: header + &code + "\n", lanes, threads, workgroup_bytes })
    }
}

fn rendered_for(gpu: Option<&Gpu>, shader: &str, variables: &Value) -> Result<String> {
    let changed = gpu.and_then(|gpu| gpu.renderer.as_ref()?.0(shader, variables.clone()).transpose());
    changed.unwrap_or_else(|| render(&TEMPLATES, shader, variables.clone()))
}

impl fmt::Display for Export {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.directive, self.declarations)
    }
}
