//! The device that a receipt speaks for.

use super::fault::{Kind, Result};
use serde::{Deserialize, Serialize};

/// Names give these away where the type does not: WARP has reported itself as an integrated GPU.
const SOFTWARE_NAMES: [&str; 7] =
    ["llvmpipe", "lavapipe", "softpipe", "swiftshader", "warp", "microsoft basic", "software"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Adapter {
    pub name: String,
    pub backend: String,
    pub device_type: DeviceType,
    pub driver: String,
    pub driver_info: String,
    pub vendor_id: u32,
}

/// From the likeliest to have run a project's GPU tests to the least likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceType {
    Discrete,
    Integrated,
    Virtual,
    Other,
    Cpu,
}

impl Adapter {
    pub fn is_software(&self) -> bool {
        let description = format!("{} {}", self.name, self.driver);
        self.device_type == DeviceType::Cpu || SOFTWARE_NAMES.iter().any(|name| has_words(&description, name))
    }

    /// Compares whole words, so that an A100 does not pass for an A10.
    pub(super) fn answers_to(&self, policy_name: &str) -> bool {
        has_words(&format!("{} {}", self.name, self.backend), policy_name)
    }

    pub fn file_stem(&self) -> String {
        words(&self.name).join("-")
    }
}

pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn has_words(text: &str, wanted: &str) -> bool {
    let present = words(text);
    words(wanted).iter().all(|word| present.contains(word))
}

/// Why this is not hardware, if it is not.
pub fn hardware_objection(adapter: Option<&Adapter>) -> Option<String> {
    match adapter {
        None => Some("there is no GPU".to_owned()),
        Some(adapter) => adapter.is_software().then(|| format!("{} is a software adapter", adapter.name)),
    }
}

/// Picks the one adapter to credit with a command's run, so that a single run never answers for two devices.
pub fn choose(present: &[Adapter], wanted: Option<&str>) -> Result<Option<Adapter>> {
    let part_of_name = wanted.unwrap_or_default().to_lowercase();
    let candidates = present.iter().filter(|adapter| adapter.name.to_lowercase().contains(&part_of_name));
    match (candidates.min_by_key(|adapter| (adapter.is_software(), adapter.device_type)), wanted) {
        (None, Some(wanted)) => {
            Err(Kind::NoHardware.fault(format!("no adapter matches {wanted:?}; `glass devices` lists them")))
        }
        (best, _) => Ok(best.cloned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapter(name: &str, device_type: DeviceType) -> Adapter {
        let (driver, driver_info) = Default::default();
        Adapter { name: name.into(), backend: "Vulkan".into(), device_type, driver, driver_info, vendor_id: 0 }
    }

    #[test]
    fn credits_the_best_hardware_unless_told_otherwise() {
        let present = [
            adapter("Microsoft Basic Render Driver", DeviceType::Integrated),
            adapter("Intel(R) Iris(R) Xe", DeviceType::Integrated),
            adapter("NVIDIA A10", DeviceType::Discrete),
        ];
        assert_eq!(choose(&present, None).unwrap().as_ref(), Some(&present[2]));
        assert_eq!(choose(&present[..2], None).unwrap().as_ref(), Some(&present[1]));
        assert_eq!(choose(&present, Some("iris")).unwrap().as_ref(), Some(&present[1]));
        assert_eq!(choose(&present, Some("radeon")).unwrap_err().kind, Kind::NoHardware);
        assert_eq!(choose(&[], None), Ok(None));
    }
}
