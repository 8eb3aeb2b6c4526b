//! `glass devices`.

use super::exit::{Exit, Outcome};
use super::terminal::table;
use clap::Args;
use glass::wgpu::{Adapter, DeviceType, Features};
use serde::Serialize;
use std::io::{self, Write};

#[derive(Args)]
pub struct Devices {
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listed {
    index: usize,
    name: String,
    /// Whether other commands use it, given the same `--adapter`.
    default: bool,
    #[serde(rename = "type")]
    kind: &'static str,
    backend: &'static str,
    driver: String,
    features: Vec<&'static str>,
    max_buffer_bytes: u64,
}

const FEATURES: [(Features, &str); 3] =
    [(Features::SHADER_F64, "f64"), (Features::SUBGROUP, "subgroups"), (Features::TIMESTAMP_QUERY, "timestamps")];

impl Listed {
    fn new(index: usize, adapter: &Adapter, default: bool) -> Self {
        let info = adapter.get_info();
        Self {
            index,
            name: info.name,
            default,
            kind: match info.device_type {
                DeviceType::DiscreteGpu => "discrete",
                DeviceType::IntegratedGpu => "integrated",
                DeviceType::VirtualGpu => "virtual",
                DeviceType::Cpu => "software",
                DeviceType::Other => "other",
            },
            backend: info.backend.to_str(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            features: FEATURES.iter().filter(|(flag, _)| adapter.features().contains(*flag)).map(|f| f.1).collect(),
            max_buffer_bytes: adapter.limits().max_buffer_size,
        }
    }

    fn row(self) -> Vec<String> {
        let number = format!("{}{}", self.index, if self.default { " (default)" } else { "" });
        vec![number, self.name, self.kind.into(), self.backend.into(), self.driver, self.features.join(", ")]
    }
}

impl Devices {
    pub fn run(self, choice: Option<&str>) -> Outcome {
        let adapters = glass::adapter::all();
        let chosen = glass::adapter::choose(&adapters, choice)?;
        let listed = adapters.iter().enumerate().map(|(index, adapter)| Listed::new(index, adapter, index == chosen));
        let text = match self.json {
            true => serde_json::to_string_pretty(&listed.collect::<Vec<_>>()).map_err(io::Error::from)?,
            false => table(&["#", "Adapter", "Type", "Backend", "Driver", "Features"], listed.map(Listed::row)),
        };
        writeln!(io::stdout(), "{text}")?;
        Ok(Exit::Success)
    }
}
