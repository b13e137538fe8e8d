//! A frame's time without optimisation.

use anyhow::Result;

use crate::project::{Project, ours};

pub fn table() -> Result<String> {
    let project = Project::new(&ours("corekit-game"), include_str!("../../../examples/frame.rs"))?;
    Ok(project.cargo("run", "dev").read()? + "\n")
}
