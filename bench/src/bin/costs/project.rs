//! A user's project in a temporary folder.

use std::{env::consts::EXE_SUFFIX, path::PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell, TempDir, cmd};

const BENCH: &str = env!("CARGO_MANIFEST_DIR");

pub struct Project {
    pub sh: Shell,
    folder: TempDir,
}

/// The manifest line for one of our crates.
pub fn ours(name: &str) -> String {
    format!("{name} = {{ path = {:?} }}", format!("{BENCH}/../{name}"))
}

impl Project {
    /// A program with one dependency, already downloaded, at the versions that the suite uses.
    pub fn new(dependency: &str, main: &str) -> Result<Self> {
        let sh = Shell::new()?;
        let folder = sh.create_temp_dir()?;
        sh.change_dir(folder.path());
        sh.set_var("CARGO_TARGET_DIR", folder.path().join("target"));
        // An empty wrapper turns off a compiler cache, which would make a clean build a warm one.
        sh.set_var("RUSTC_WRAPPER", "");
        let package = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]";
        sh.write_file("Cargo.toml", format!("{package}\n[dependencies]\n{dependency}\n"))?;
        sh.copy_file(format!("{BENCH}/Cargo.lock"), "Cargo.lock")?;
        sh.write_file("src/main.rs", main)?;
        cmd!(sh, "cargo fetch --quiet").quiet().run()?;
        Ok(Self { sh, folder })
    }

    pub fn cargo(&self, command: &str, profile: &str) -> Cmd<'_> {
        cmd!(self.sh, "cargo {command} --quiet --profile {profile}").quiet()
    }

    pub fn release_program(&self) -> PathBuf {
        self.folder.path().join(format!("target/release/game{EXE_SUFFIX}"))
    }
}
