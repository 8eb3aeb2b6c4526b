//! Embeds a digest of the sources, so that a binary signs only for the tree it was built from.

#[path = "src/receipt/sources.rs"]
mod sources;

fn main() -> std::io::Result<()> {
    // A rerun recompiles the package, which also refreshes the embedded shaders and specs.
    for input in sources::BUILD_INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rustc-env=GLASS_SOURCE_DIGEST={}", sources::digest(".".as_ref())?);
    Ok(())
}
