//! What `glass receipt sign` needs from the GPU side.

use super::exit::Failure;
use super::test::{Session, USUAL_SEED, find_adapter};
use crate::receipt::{Adapter, DeviceType, Shard, SuiteEvidence};
use crate::suite::{self, Devices, Profile, Selection, Summary};
use crate::validate::Library;
use glass::wgpu;

/// Runs glass's full suite in this process.
pub fn run_own_suite(
    choice: Option<&str>,
    shard: Option<Shard>,
    seed: Option<u64>,
    allow_software: bool,
) -> Result<SuiteEvidence, Failure> {
    let (adapter, seed) = (find_adapter(choice, allow_software)?, seed.unwrap_or(USUAL_SEED));
    let selection = Selection { profile: Profile::Full, filters: &[], shard: shard.unwrap_or(Shard::WHOLE) };
    let cases = suite::select(
        Library::load(None).and_then(|specs| suite::built_in(&specs)).map_err(Failure::bad_input)?,
        &selection,
    );
    let described = describe(&adapter);
    let session =
        Session { devices: Devices::open(adapter, false)?, seed, timeout: None, options: Vec::new(), json: false };
    let records = session.run(&cases, selection.shard.count() == 1);
    let Summary { passed, failed, skipped, skips, ops, .. } = Summary::of(&records);
    Ok(SuiteEvidence {
        adapter: described,
        seed,
        profile: "full".into(),
        passed,
        failed,
        skipped,
        failed_ids: records
            .iter()
            .filter(|record| record.failure().is_some())
            .map(|record| record.id.clone())
            .collect(),
        skips: skips.into_iter().map(|(reason, count)| (reason, format!("{count} tests need it"))).collect(),
        ops,
    })
}

/// The adapters that wgpu finds.
pub fn present_adapters() -> Vec<Adapter> {
    glass::adapter::all().iter().map(describe).collect()
}

pub fn describe(adapter: &wgpu::Adapter) -> Adapter {
    let wgpu::AdapterInfo { name, vendor, device_type, driver, driver_info, backend, .. } = adapter.get_info();
    let device_type = match device_type {
        wgpu::DeviceType::DiscreteGpu => DeviceType::Discrete,
        wgpu::DeviceType::IntegratedGpu => DeviceType::Integrated,
        wgpu::DeviceType::VirtualGpu => DeviceType::Virtual,
        wgpu::DeviceType::Other => DeviceType::Other,
        wgpu::DeviceType::Cpu => DeviceType::Cpu,
    };
    Adapter { name, backend: backend.to_string(), device_type, driver, driver_info, vendor_id: vendor }
}
