//! `glass shader`, and the same from Rust. `glass test` runs the exported text.

use super::Folder;
use glass::wgpu::naga::{front::wgsl, valid};
use glass::{DType, Export, Shader, Tier, registry};

#[track_caller]
fn require_valid(source: &str) {
    let module = wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all()).validate(&module).unwrap();
}

#[test]
fn every_function_shares_one_module_in_both_precisions() {
    let mut exports = Vec::new();
    for op in registry::all().filter(|op| op.convention.is_some()) {
        let sized =
            op.exported_sizes().into_iter().fold(Shader::new(op.name).unwrap(), |shader, name| shader.size(name, 5));
        exports.extend([sized.export().unwrap(), sized.dtype(DType::F64).prefix("d").export().unwrap()]);
    }
    for (prefix, tier) in [("s_", Tier::Subgroup), ("w_", Tier::Workgroup)] {
        exports.push(Shader::new("gesv").unwrap().size("n", 9).tier(tier).prefix(prefix).export().unwrap());
    }
    let own = "alias real = f32; const PI = 3; var<private> lane: u32; fn dot3() {}";
    let source = Export::module(&exports) + own;
    require_valid(&source);
    assert!(!source.contains(".wgsl"), "a comment names a file that the reader does not have");
}

#[test]
fn every_factorization_compiles_with_idle_lanes() {
    for op in registry::all().filter(|op| op.convention == Some(registry::Convention::Team)) {
        for (size, tier) in [(1, Tier::Workgroup), (2, Tier::Subgroup)] {
            let shader = Shader::new(op.name).unwrap().tier(tier).lanes(4);
            let sized = op.exported_sizes().into_iter().fold(shader, |shader, name| shader.size(name, size));
            require_valid(&sized.export().unwrap().to_string());
        }
    }
}

#[test]
fn printed_functions_join_and_take_the_callers_arrays() {
    let folder = Folder::new();
    let print = |words| folder.glass_without_adapter(words).stdout;
    let kernel = "@compute @workgroup_size(12) fn main(@builtin(local_invocation_index) index: u32) {
        var pose = se3_inverse(array<f64, 7>());
        var a: array<array<f64, 7>, 3>;
        _ = my_potrf(&a, index);
    }";
    let second = print("shader cholesky N=7 dtype=F64 lanes=3 threads=12 prefix=my_ --no-enable");
    assert!(second.contains("It takes 768 bytes of workgroup memory") && !second.contains("cholesky_solve"));
    require_valid(&(print("shader dse3_inverse") + &second + kernel));
    assert!(print("shader").contains("quat_rotate") && !print("shader").contains("gemm"));
}

#[test]
fn the_manuals_team_kernel_compiles() {
    let kernel = include_str!("../../docs/shaders.md").split("```wgsl").nth(1).unwrap().split("```").next().unwrap();
    require_valid(&(Folder::new().glass_without_adapter("shader posv n=12 lanes=4 threads=64").stdout + kernel));
}

#[test]
fn a_bad_request_is_refused_by_name() {
    let folder = Folder::new();
    for (words, saying) in [
        ("gemm", "gemm has no function to export"),
        ("se3_lug", "Did you mean se3_log"),
        ("posv", "n is missing"),
        ("posv 6", "must be NAME=VALUE"),
        ("posv n=0", "n must be from 1 to 64"),
        ("posv n=65 lanes=32", "n must be from 1 to 64"),
        ("orgqr m=5 n=3 k=0", "k must be from 1 to 64"),
        ("orgqr m=3 n=5 k=2", "n must be <= m"),
        ("qr", "Did you mean geqrf"),
        ("posv n=-1", "\"n\" must be a size"),
        ("posv n=3 n=4", "given twice"),
        ("posv n=3 m=4", "is no size of posv's function, which has n"),
        ("posv n=64", "lanes must be more than 1"),
        ("posv n=3 lanes=0", "lanes must be from 1"),
        ("posv n=3 lanes=2 tier=thread", "lanes must be from 1 to 1"),
        ("posv n=3 lanes=3 tier=subgroup", "power of two"),
        ("posv n=3 lanes=3 threads=64", "multiple of the 3 lanes"),
        ("posv n=3 lanes=2 threads=18446744073709551614", "threads must be from 1 to 1024"),
        ("posv n=3 tier=warp", "thread, subgroup or workgroup"),
        ("soc_project m=0", "m must be at least 1"),
        ("soc_project m=257", "at most 256"),
        ("skew tier=subgroup", "tier must be thread"),
        ("skew dtype=f16", "f32 or f64"),
        ("skew prefix=1a", "prefix must be an ASCII letter"),
        ("skew prefix=__", "prefix must be an ASCII letter"),
        ("skew prefix=a(){}fn\nb", "prefix must be an ASCII letter"),
        ("skew prefix={{real}}", "prefix must be an ASCII letter"),
    ] {
        folder.glass_without_adapter(&format!("shader {words}")).ends(2, saying);
    }
}
