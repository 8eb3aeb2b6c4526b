//! `glass receipt sign`.

use super::{
    KeyOption,
    messages::{headline, one_line, warn},
};
use crate::{
    cli::{
        evidence::{present_adapters, run_own_suite},
        exit::{Exit, Outcome},
    },
    receipt::{Adapter, DeviceType, Key, Session, Shard, Signed, TestCommand},
};
use clap::Args;
use nvml_wrapper::Nvml;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

const NVIDIA_VENDOR_ID: u32 = 0x10de;

#[derive(Args)]
pub struct Sign {
    #[command(flatten)]
    key: KeyOption,
    /// Where to write the receipt [default: ci/receipts/ADAPTER.json]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Sign for one part of the suite; fills {shard} and {shards} in REPORT and COMMAND
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The seed for glass's own suite
    #[arg(long, value_name = "N", conflicts_with = "junit")]
    seed: Option<u64>,
    /// The JUnit XML file that COMMAND writes
    #[arg(long, value_name = "REPORT", requires = "command")]
    junit: Option<String>,
    /// Your project's tests [default: glass's own suite]
    #[arg(last = true, requires = "junit")]
    command: Vec<String>,
}

impl Sign {
    pub fn run(self, root: &Path, adapter: Option<&str>) -> Outcome {
        let key = Key::load(&self.key.path()?, || rpassword::prompt_password("Passphrase for the signing key: "))?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let session = Session::begin(root, key, shard, self.out)?;
        warn(&session.warnings());
        let Signed { path, record, warnings } = match self.junit.zip(self.command.split_first()) {
            Some((report, (program, arguments))) => {
                let present = present_adapters().into_iter().chain(nvml_devices()).collect();
                session.sign_command(&TestCommand::new(program, arguments, &report, shard), present, adapter)?
            }
            None => {
                session.check_own_suite()?;
                let evidence = run_own_suite(adapter, self.shard, self.seed, session.allows_software())?;
                session.sign_own_suite(evidence)?
            }
        };
        warn(&warnings);
        writeln!(io::stdout(), "{}", one_line(&format!("signed {}: {}", path.display(), headline(&record))))?;
        Ok(Exit::Success)
    }
}

/// CUDA containers often have no Vulkan, so wgpu does not see their GPUs.
fn nvml_devices() -> Vec<Adapter> {
    let Ok(nvml) = Nvml::init() else { return Vec::new() };
    let names = (0..nvml.device_count().unwrap_or(0)).filter_map(|index| nvml.device_by_index(index).ok()?.name().ok());
    let describe = |name| Adapter {
        name,
        backend: "nvml".to_owned(),
        device_type: DeviceType::Discrete,
        driver: "NVIDIA".to_owned(),
        driver_info: nvml.sys_driver_version().unwrap_or_default(),
        vendor_id: NVIDIA_VENDOR_ID,
    };
    names.map(describe).collect()
}
