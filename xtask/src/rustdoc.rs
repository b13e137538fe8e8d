//! The API documentation, whose front pages are the crates' READMEs and manuals.

use anyhow::Result;
use cargo_metadata::Package;
use xshell::cmd;

use crate::workspace::{Workspace, report};

pub fn check(workspace: &Workspace) -> Result<()> {
    document(workspace, &["--locked", "--workspace", "--all-features"], workspace.published())
}

pub fn document<'a>(
    workspace: &Workspace,
    options: &[&str],
    published: impl IntoIterator<Item = &'a Package>,
) -> Result<()> {
    let sh = &workspace.sh;
    cmd!(sh, "cargo doc {options...} --no-deps").env("RUSTDOCFLAGS", "-D warnings").run()?;
    let mut problems = Vec::new();
    for library in published.into_iter().flat_map(|it| &it.targets).filter(|it| it.is_lib()) {
        let name = &library.name;
        let page = sh.read_file(workspace.target_dir.join(format!("doc/{name}/index.html")))?;
        problems.extend(links_to_files(&page).map(|link| {
            format!(
                "{link} is dead in the rustdoc of {name}; use a [reference] that lib.rs defines"
            )
        }));
    }
    report(&problems)
}

/// These work in the repository, and rustdoc passes them on unchecked.
fn links_to_files(page: &str) -> impl Iterator<Item = &str> {
    let values = page.split("=\"").skip(1).filter_map(|rest| rest.split(['"', '#']).next());
    values.filter(|it| {
        let is_file = [".md", ".png", ".rs", ".ron"].iter().any(|suffix| it.ends_with(suffix));
        is_file && !it.contains("://") && !it.contains("static.files/")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_relative_links_to_files_are_dead() {
        let page = r##"<a href="../A.md#b">A.md</a><img src="c.png"><a href="#d">
            <a href="https://example.com/E.md"><a href="../src/lib.rs.html#1">"##;
        assert_eq!(Vec::from_iter(super::links_to_files(page)), ["../A.md", "c.png"]);
    }
}
