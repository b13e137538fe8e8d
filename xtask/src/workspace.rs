//! The workspace as cargo describes it.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package, Target};
use xshell::{PushEnv, Shell, cmd};

pub struct Workspace {
    /// Starts in the workspace's root.
    pub sh: Shell,
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub members: Vec<Package>,
    /// The one published crate that is not a member.
    pub bevy: Package,
}

impl Workspace {
    pub fn load() -> Result<Self> {
        let metadata = MetadataCommand::new()
            .manifest_path(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"))
            .no_deps()
            .exec()?;
        let sh = Shell::new()?;
        sh.change_dir(&metadata.workspace_root);
        let manifest = metadata.workspace_root.join(crate::bevy::MANIFEST);
        let apart = MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?.packages;
        let bevy = apart.into_iter().find(|package| package.manifest_path == manifest);
        Ok(Self {
            sh,
            root: metadata.workspace_root.into(),
            target_dir: metadata.target_directory.into(),
            members: metadata.packages,
            bevy: bevy.context("corekit-bevy is missing")?,
        })
    }

    /// `publish = false` shows as an empty list of registries.
    pub fn published(&self) -> impl Iterator<Item = &Package> {
        self.members.iter().filter(|member| member.publish.as_ref().is_none_or(|to| !to.is_empty()))
    }

    /// The published members, and then corekit-bevy.
    pub fn all_published(&self) -> impl Iterator<Item = &Package> {
        self.published().chain([&self.bevy])
    }

    /// Every file that git does not ignore, committed or not, relative to the root.
    pub fn files(&self) -> Result<Vec<String>> {
        let listing =
            cmd!(self.sh, "git ls-files -z --cached --others --exclude-standard").read()?;
        let exists = |file: &&str| self.root.join(file).symlink_metadata().is_ok();
        Ok(listing.split_terminator('\0').filter(exists).map(String::from).collect())
    }

    /// The manifests of the crates that are kept out of the workspace.
    pub fn outside_manifests(&self) -> Result<Vec<String>> {
        let mut files = self.files()?;
        files.retain(|file| {
            let path = self.root.join(file);
            file.ends_with("/Cargo.toml")
                && !self.members.iter().any(|member| member.manifest_path == path)
        });
        Ok(files)
    }

    /// While the guards live, other projects reuse this workspace's builds of outside libraries,
    /// which needs the same folder and the same profile.
    pub fn share_builds(&self) -> [PushEnv<'_>; 2] {
        [
            self.sh.push_env("CARGO_TARGET_DIR", &self.target_dir),
            self.sh.push_env("CARGO_PROFILE_DEV_DEBUG", "false"),
        ]
    }

    pub fn is_member(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.name == name)
    }
}

/// The targets that users build: the library and any commands.
pub fn shipped_targets(package: &Package) -> impl Iterator<Item = &Target> {
    package.targets.iter().filter(|target| target.is_lib() || target.is_bin())
}

/// `-p a -p b`
pub fn select<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    names.into_iter().flat_map(|name| ["-p", name]).collect()
}

/// Fails with all of a check's problems at once.
pub fn report(problems: &[String]) -> Result<()> {
    ensure!(problems.is_empty(), "\n  {}", problems.join("\n  "));
    Ok(())
}
