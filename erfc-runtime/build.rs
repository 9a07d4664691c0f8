//! Tells the crate what `cfg` cannot: how it is being compiled.

use std::env::var;

fn main() {
    let is = |key, value| var(key).is_ok_and(|found| found == value);
    // Outside a release profile, a caller's crate may be unoptimised although this one is not.
    let on_demand = is("PROFILE", "release") && var("CARGO_FEATURE_PRECOMPILE").is_err();
    for (name, holds) in [
        ("unoptimised", is("OPT_LEVEL", "0")),
        ("release_profile", is("PROFILE", "release")),
        ("on_demand", on_demand),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
