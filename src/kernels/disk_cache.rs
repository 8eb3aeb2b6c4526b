//! Keeps the driver's compiled pipelines on disk, one file each. A file that cannot be used costs only a compilation.

use crate::gpu::Gpu;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::PathBuf;

/// Past this many files, the older half is deleted.
const MOST_FILES: usize = 2000;
const EXTENSION: &str = "pipeline";

/// One pipeline's file: the SHA-256 of the driver's data, and that data.
pub(super) struct CacheFile {
    path: PathBuf,
    pub cache: wgpu::PipelineCache,
    was_usable: bool,
}

impl CacheFile {
    pub fn open(gpu: &Gpu, source: &str) -> Option<Self> {
        let folder = gpu.cache_folder().filter(|_| gpu.device().features().contains(wgpu::Features::PIPELINE_CACHE))?;
        let wgpu::AdapterInfo { name, driver, driver_info, .. } = gpu.info();
        let key = Sha256::digest([name, driver, driver_info, source].join("\0"));
        let path = folder
            .join(key[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
            .with_extension(EXTENSION);
        let stored = fs::read(&path).unwrap_or_default();
        let data = stored
            .split_at_checked(key.len())
            .filter(|(sum, data)| **sum == Sha256::digest(data)[..])
            .map(|parts| parts.1);
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data, fallback: true };
        // SAFETY: the checksum shows that the data is what `get_data` returned. wgpu discards another driver's.
        let cache = gpu.guarded(|device| unsafe { device.create_pipeline_cache(&descriptor) }).ok()?;
        Some(Self { path, cache, was_usable: data.is_some() })
    }

    /// Fails quietly, as on a full or read-only disk. A torn write fails its checksum later.
    pub fn save(self) -> Option<()> {
        let (folder, data) = (self.path.parent().filter(|_| !self.was_usable)?, self.cache.get_data()?);
        fs::create_dir_all(folder).ok()?;
        let paths = fs::read_dir(folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
        let mut files: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|found| found == EXTENSION)).collect();
        if files.len() >= MOST_FILES {
            files.sort_by_cached_key(|path| path.metadata().and_then(|metadata| metadata.modified()).ok());
            files[..MOST_FILES / 2].iter().for_each(|path| drop(fs::remove_file(path)));
        }
        fs::write(&self.path, [&Sha256::digest(&data)[..], &data].concat()).ok()
    }
}
