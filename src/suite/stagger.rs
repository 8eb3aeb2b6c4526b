//! Holds some subgroups back after every barrier, so that a missing one shows. Left alone, they run almost in step.

use glass::wgpu::{AdapterInfo, DeviceType};

const STALL: &str = include_str!("stagger.wgsl");
const BARRIERS: [&str; 2] = ["workgroupBarrier();", "storageBarrier();"];
/// A prime above every workgroup size, so its multiples take each thread once.
const SCATTER: usize = 1031;
/// The entry point starts with this statement.
const FIRST_STATEMENT: &str = "thread = ";

/// Nothing for a kernel that shares no memory.
pub fn staggered(wgsl: &str, adapter: &AdapterInfo) -> Option<String> {
    if !wgsl.contains("var<workgroup>") && !wgsl.contains("Barrier();") {
        return None;
    }
    let mut wgsl = BARRIERS.iter().fold(wgsl.to_string(), |wgsl, call| wgsl.replace(call, &format!("{call} stall();")));
    let stalled = |line: &str| {
        let has_barriers = line.contains("= workgroupUniformLoad(") && line.ends_with(';');
        [line, if has_barriers { " stall();\n" } else { "\n" }].concat()
    };
    wgsl = wgsl.lines().map(stalled).collect();
    let after = |from: usize, text: &str| from + wgsl[from..].find(text).expect("all kernels start alike") + text.len();
    let start = after(after(after(0, "@compute"), FIRST_STATEMENT), ";");
    let size: String = wgsl[after(0, "@workgroup_size(")..].chars().take_while(char::is_ascii_digit).collect();
    // Lanes of one subgroup cannot drift apart, so neighbours go to different ones if the kernel leaves that open.
    let is_free = wgsl[..start].ends_with("= local;") && !wgsl.contains("enable wgpu_cooperative_matrix");
    let scatter = if is_free { format!("thread = thread * {SCATTER}u % {size}u;") } else { String::new() };
    wgsl.insert_str(start, &format!(" start_stalls(workgroup.x); {scatter}"));
    // A software adapter runs each subgroup as far as it can go anyway, and Mesa limits the iterations.
    let steps = if adapter.device_type == DeviceType::Cpu { 0 } else { 512 };
    Some(
        wgsl + &STALL
            .replace("STEPS", &steps.to_string())
            .replace("WIDTH", &adapter.subgroup_min_size.max(1).to_string()),
    )
}
