//! Translates every WGSL file in a folder to SPIR-V and, unless it uses f64, to HLSL and MSL, as wgpu would on each platform.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;
use std::{error::Error, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn translate(path: &Path) -> Result<()> {
    let source = fs::read_to_string(path)?;
    let module = naga::front::wgsl::parse_str(&source)?;
    let validate = |capabilities: Capabilities| Validator::new(ValidationFlags::all(), capabilities).validate(&module);

    spv::write_vec(&module, &validate(spv::supported_capabilities())?, &Default::default(), None)?;
    // wgpu offers f64 on Vulkan alone.
    if source.contains("enable wgpu_f64") {
        return Ok(());
    }

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let info = validate(hlsl::supported_capabilities())?;
    let written = hlsl::Writer::new(String::new(), &options, &Default::default()).write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let info = validate(msl::supported_capabilities())?;
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(())
}

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: translate FOLDER")?;
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let fails = |path: &&_| translate(Path::new(path)).inspect_err(|error| eprintln!("{path:?}: {error:?}")).is_err();
    let failed = paths.par_iter().filter(fails).count();
    println!("{} shaders translated, {failed} failed", paths.len() - failed);
    if failed > 0 || paths.is_empty() { Err("not every shader translates".into()) } else { Ok(()) }
}
