//! Uses each crate as a stranger would: alone, from a new project outside the checkout.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use xshell::{PushEnv, cmd};

use crate::architecture::{CORE, LIST, Layer, layer};
use crate::bevy;
use crate::workspace::{Workspace, select, shipped_targets};

/// Packages every crate, then builds against the unpacked `.crate` files.
pub fn from_packages(workspace: &Workspace) -> Result<()> {
    let sh = &workspace.sh;
    let packages = select(workspace.published().map(|package| package.name.as_str()));
    // The projects below verify more than cargo's own build would.
    cmd!(sh, "cargo package --quiet --locked --allow-dirty --no-verify {packages...}").run()?;
    // Its lock file would need the other crates to be in the registry already.
    cmd!(sh, "cargo package --quiet --allow-dirty --no-verify --exclude-lockfile")
        .args(["--manifest-path", bevy::MANIFEST])
        .env("CARGO_TARGET_DIR", &workspace.target_dir)
        .run()?;

    let scratch = Scratch::new(workspace)?;
    let unpacked = |package: &Package| format!("{}-{}", package.name, package.version);
    let mut patches = String::from("[patch.crates-io]\n");
    for package in workspace.all_published() {
        let (name, folder) = (&package.name, unpacked(package));
        let archive = format!("{folder}.crate");
        sh.copy_file(workspace.target_dir.join("package").join(&archive), scratch.path())?;
        let _in_scratch = sh.push_dir(scratch.path());
        cmd!(sh, "tar -xzf {archive}").quiet().run()?;
        for file in ["README.md", "CHANGELOG.md", "LICENSE"] {
            ensure!(sh.path_exists(Path::new(&folder).join(file)), "{archive} lacks {file}");
        }
        patches += &format!("{name} = {{ path = \"{folder}\" }}\n");
    }
    // Paths in a config file are relative to the folder that holds `.cargo`.
    sh.write_file(scratch.path().join(".cargo/config.toml"), patches)?;

    for package in workspace.published() {
        scratch.run_project(package, &format!("\"={}\"", package.version))?;
        if commands(package).next().is_some() {
            // The packaged lock file names the registry's copies of the patched crates.
            let _in_package = sh.push_dir(scratch.path().join(unpacked(package)));
            cmd!(sh, "cargo update --quiet --workspace").run()?;
            scratch.install(package, &["--path", "."])?;
        }
    }
    scratch.check_bevy_example(&format!("version = \"={}\"", workspace.bevy.version))
}

/// Builds against a git repository that holds the working tree, committed or not.
pub fn from_git(workspace: &Workspace) -> Result<()> {
    let sh = &workspace.sh;
    let scratch = Scratch::new(workspace)?;
    let repository = scratch.path().join("repository");
    for file in workspace.files()? {
        sh.write_file(repository.join(&file), sh.read_binary_file(&file)?)?;
    }
    let git = || cmd!(sh, "git -C {repository} -c user.name=xtask -c user.email=").quiet();
    git().args(["init", "--quiet"]).run()?;
    git().args(["add", "--all"]).run()?;
    git().args(["commit", "--quiet", "--no-gpg-sign", "--message=Snapshot"]).run()?;

    let path = repository.to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    for package in workspace.published() {
        scratch.run_project(package, &format!("{{ git = {url:?} }}"))?;
        if commands(package).next().is_some() {
            scratch.install(package, &["--git", &url, &package.name])?;
        }
    }
    scratch.check_bevy_example(&format!("git = {url:?}"))
}

fn commands(package: &Package) -> impl Iterator<Item = &str> {
    shipped_targets(package).filter(|target| target.is_bin()).map(|target| target.name.as_str())
}

/// A temporary folder whose builds share the workspace's target folder.
struct Scratch<'a> {
    workspace: &'a Workspace,
    /// Its name is new on each run. Unpacked files have a fixed date, so under an old name cargo
    /// would take an old build for fresh.
    folder: tempfile::TempDir,
    _shared: [PushEnv<'a>; 2],
}

impl<'a> Scratch<'a> {
    fn new(workspace: &'a Workspace) -> Result<Self> {
        Ok(Self { workspace, folder: tempfile::tempdir()?, _shared: workspace.share_builds() })
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Runs a library's smoke program in a project whose one dependency is that library.
    fn run_project(&self, package: &Package, requirement: &str) -> Result<()> {
        let Workspace { sh, root, .. } = self.workspace;
        let name = package.name.as_str();
        let library = package.targets.iter().find(|target| target.is_lib());
        let Some(library) = library.filter(|_| ![CORE, LIST].contains(&name)) else {
            return Ok(());
        };
        let program = format!("tests/smoke/src/{}.rs", library.name);
        let program = fs::read_to_string(root.join(&program))
            .with_context(|| format!("{name} needs a smoke program in {program}"))?;

        let _in_project = sh.push_dir(sh.create_dir(self.path().join(format!("uses-{name}")))?);
        let manifest = format!(
            "[package]\nname = \"uses-{name}\"\nedition = \"2024\"\n\n[workspace]\n\n\
             [dependencies]\n{name} = {requirement}\n"
        );
        sh.write_file("Cargo.toml", manifest)?;
        sh.copy_file(root.join("Cargo.lock"), "Cargo.lock")?;
        sh.write_file("src/smoke.rs", program)?;
        sh.write_file(
            "src/main.rs",
            "extern crate alloc;\nmod smoke;\nfn main() { smoke::run() }",
        )?;
        println!("A new project with {name} = {requirement}");
        // Building egui once more, with this project's features, would take longer than all the rest.
        self.cargo(if layer(package) == Some(Layer::Gui) { "check" } else { "run" })
    }

    /// The example stands in for a smoke program, since it needs the Bevy that CI has checked already.
    fn check_bevy_example(&self, source: &str) -> Result<()> {
        let Workspace { sh, root, .. } = self.workspace;
        let mut files = self.workspace.files()?;
        files.retain(|file| file.starts_with(bevy::EXAMPLE));
        let _in_project = sh.push_dir(sh.create_dir(self.path().join("uses-corekit-bevy"))?);
        for file in files {
            let copy = Path::new(&file).strip_prefix(bevy::EXAMPLE)?;
            sh.write_file(copy, sh.read_binary_file(root.join(&file))?)?;
        }
        let manifest = sh.read_file("Cargo.toml")?;
        let manifest = manifest.replace("workspace = \"../../../corekit-bevy\"", "[workspace]");
        sh.write_file("Cargo.toml", manifest.replace("path = \"../../../corekit-bevy\"", source))?;
        sh.copy_file(root.join(bevy::MANIFEST).with_extension("lock"), "Cargo.lock")?;
        println!("The Bevy example with corekit-bevy = {{ {source} }}");
        self.cargo("check")
    }

    /// Each unused patch is a warning, so only a failure's output is worth showing.
    fn cargo(&self, command: &str) -> Result<()> {
        let run = cmd!(self.workspace.sh, "cargo {command}").ignore_status().output()?;
        ensure!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        Ok(())
    }

    fn install(&self, package: &Package, source: &[&str]) -> Result<()> {
        let (sh, prefix) = (&self.workspace.sh, self.path().join("installed"));
        cmd!(sh, "cargo install --quiet --debug --locked --root {prefix} {source...}").run()?;
        let assets = self.workspace.root.join(bevy::EXAMPLE).join("assets/signals");
        for command in commands(package) {
            let installed = prefix.join("bin").join(command);
            let version = cmd!(sh, "{installed} --version").read()?;
            ensure!(version.contains(&package.version.to_string()), "{command} says {version:?}");
            cmd!(sh, "{installed} check {assets}").run()?;
        }
        Ok(())
    }
}
