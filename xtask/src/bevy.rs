//! corekit-bevy and its example, which are a workspace of their own.
//!
//! Every command on them resolves the same features for Bevy, so CI checks it once and builds it once.

use anyhow::Result;
use xshell::cmd;

use crate::rustdoc;
use crate::workspace::Workspace;

pub const MANIFEST: &str = "corekit-bevy/Cargo.toml";
pub const EXAMPLE: &str = "examples/engines/bevy";

pub fn check(workspace: &Workspace) -> Result<()> {
    let (sh, _shared) = (&workspace.sh, workspace.share_builds());
    let all = ["--manifest-path", MANIFEST, "--workspace", "--all-features"];
    cmd!(sh, "cargo test {all...} --no-fail-fast").run()?;
    rustdoc::document(workspace, &all, [&workspace.bevy])
}
