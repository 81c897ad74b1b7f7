//! Builds `fumehood-template-worker`, which `pyproject.toml` takes from `OUT_DIR` into the wheel.
//!
//! Cargo builds no dependency's binary, and maturin no binary beside a library, so this runs a second
//! cargo. It has a target folder of its own, since the first holds the lock on the usual one.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const WORKER: &str = "fumehood-template-worker";
/// maturin sets it. A build without it makes no wheel, and is spared the wait.
const FOR_A_WHEEL: &str = "PYO3_BUILD_EXTENSION_MODULE";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={FOR_A_WHEEL}");
    if env::var_os(FOR_A_WHEEL).is_none() {
        return Ok(());
    }
    println!("cargo::rerun-if-changed=../worker");
    println!("cargo::rerun-if-changed=../Cargo.lock");

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo set no OUT_DIR")?);
    let (target, profile) = (env::var("TARGET")?, env::var("PROFILE")?);
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--locked", "--package=fumehood-worker"])
        .args(["--bin", WORKER, "--target", &target])
        .args((profile == "release").then_some("--release"))
        .args(["--", "-Cstrip=symbols"])
        .env("CARGO_TARGET_DIR", &out)
        .env("CARGO_BUILD_BUILD_DIR", &out)
        .status()?;
    if !status.success() {
        return Err(format!("{WORKER} could not be built: {status}").into());
    }

    let is_windows = env::var_os("CARGO_CFG_WINDOWS").is_some();
    let name = format!("{WORKER}{}", if is_windows { ".exe" } else { "" });
    fs::copy(out.join(target).join(profile).join(&name), out.join(name))?;
    Ok(())
}
