//! Translates shaders to SPIR-V and, unless they use f64, to HLSL and MSL, as wgpu would on each platform.

use super::test_in;
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::{error::Error, fs};
use tempfile::TempDir;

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

#[test]
fn every_shader_of_the_quick_profile_translates() {
    let folder = TempDir::new().unwrap();
    test_in(&folder, "--profile quick --shaders .").ends(0, "Wrote the WGSL");
    let paths = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()));
    let fault = |path: &PathBuf| translate(path).err().map(|error| format!("{}: {error:?}", path.display()));
    assert_eq!(paths.par_iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
    assert!(paths.len() > 1000);
}
