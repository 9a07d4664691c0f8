//! Tells the crate what `cfg` cannot: how it is being compiled.

use std::env::var;

fn main() {
    let is = |key, value| var(key).is_ok_and(|found| found == value);
    for (name, holds) in
        [("unoptimised", is("OPT_LEVEL", "0")), ("release_profile", is("PROFILE", "release"))]
    {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
