//! A GPU that only NVML reports, as in a CUDA container with no Vulkan.
#![cfg(target_os = "linux")]

use crate::project::*;
use std::process::Command;

#[test]
fn a_device_that_nvml_reports_is_hardware() {
    let project = Project::new();
    let mut compile = Command::new("rustc");
    compile.args(["--edition=2024", "--crate-type=cdylib", "tests/receipt/nvml/library.rs", "-o"]);
    Finished::of(compile.arg(project.path("../libnvidia-ml.so.1"))).exits(0);
    project.set_policy("hardware = true\nadapters = ['X1']");
    let sign = "receipt sign --key ../key --adapter example --junit report.xml";
    project.shell(&format!("LD_LIBRARY_PATH=.. \"$GLASS\" {sign} -- {RUN_TESTS}"));
    project.verify().exits(0).says("good: ci/receipts/example-gpu-x1.json");
    project
        .receipt(&["show"])
        .says("Example GPU X1 (nvml, NVIDIA 1.2.3)")
        .says("cannot see whether the command used it");
}
