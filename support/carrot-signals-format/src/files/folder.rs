//! Finding the signal files under a folder.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::Source;
use crate::{Code, Diagnostic, Error, Severity, text::shown_path};

pub(crate) const SUFFIX: &str = ".signals.ron";

/// What a folder holds, not yet parsed.
#[derive(Default)]
pub(super) struct Listing {
    /// By path from the root.
    pub sources: BTreeMap<PathBuf, Source>,
    /// What is wrong with the folder rather than with one file's text.
    pub problems: Vec<Diagnostic>,
}

/// Reads every signal file under `root`. Fails only if `root` itself cannot be listed.
pub(super) fn read(root: &Path) -> Result<Listing, Error> {
    if root.is_file() {
        return Err(Error::at(root)(io::Error::other(
            "it is a file; name the folder that it is in",
        )));
    }
    fs::read_dir(root).map_err(Error::at(root))?;
    let mut listing = Listing::default();
    for entry in walk(root) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && has_suffix(entry.path()) => {
                let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
                listing.sources.insert(path.to_owned(), Source::read(entry.path()));
            }
            Ok(entry) if !entry.file_type().is_dir() && is_near_miss(entry.file_name()) => {
                let reason = format!("is not read, since its name does not end in `{SUFFIX}`");
                let help = "rename it, or start its name with `~` to keep it as it is";
                listing.problems.push(passed_over(entry.path(), &reason).help(help));
            }
            Ok(_) => {}
            Err(error) => listing.problems.extend(problem(&error, root)),
        }
    }
    Ok(listing)
}

/// All that is under `root` and not hidden, through links, sorted by name.
pub fn walk(root: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
}

/// Links are followed before names are filtered, so a hidden or unrelated broken link, such as the
/// lock that Emacs leaves, turns up as an error too.
fn problem(error: &walkdir::Error, root: &Path) -> Option<Diagnostic> {
    let path = error.path().unwrap_or(root);
    let is_gone = error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
    if error.depth() > 0 && path.file_name().is_some_and(is_hidden) {
        return None;
    }
    let dead_link = fs::read_link(path).ok().filter(|_| is_gone);
    let dead_link =
        dead_link.map(|to| format!("is a link to {}, which is not there", shown_path(&to)));
    if is_gone && !has_suffix(path) {
        // It may have been a folder of signal files.
        return Some(passed_over(path, &dead_link?).help("mend the link or remove it"));
    }
    let reason = dead_link.unwrap_or_else(|| match error.io_error() {
        Some(error) => format!("cannot be read: {error}"),
        None => "is a symbolic link that loops back to a folder above it".into(),
    });
    Some(Diagnostic::error(Code::Unreadable, format!("{} {reason}", shown_path(path))))
}

fn passed_over(path: &Path, reason: &str) -> Diagnostic {
    Diagnostic::error(Code::Ignored, format!("{} {reason}", shown_path(path)))
        .severity(Severity::Warning)
}

/// A name that was probably meant to end in the suffix. Backups and the files that engines keep beside
/// each asset, such as `a.signals.ron.meta`, were not.
pub fn is_near_miss(name: &OsStr) -> bool {
    const MOST_EDITS: usize = 2;
    let name = name.to_string_lossy().to_lowercase();
    let (stem, extension) = name.trim_end_matches([' ', '.']).rsplit_once('.').unwrap_or_default();
    let is_like_signals = |part: &str| strsim::osa_distance(part, "signals") <= MOST_EDITS;
    match extension {
        "ron" | "txt" | "rtf" => {
            !stem.contains("catalogue")
                && !stem.ends_with(".tests")
                && (stem.contains(".signal")
                    || extension == "ron"
                        && (stem.ends_with("signals")
                            || stem.rsplit_once('.').is_some_and(|it| is_like_signals(it.1))))
        }
        "signal" | "signals" => true,
        "ron~" => false,
        _ => stem.ends_with(".signals") && strsim::osa_distance(extension, "ron") <= 1,
    }
}

/// Dot files, and the locks and backups whose names editors start with `~` or `#`.
pub fn is_hidden(name: &OsStr) -> bool {
    match name.as_encoded_bytes() {
        [b'.' | b'~', ..] => true,
        name => name.starts_with(b"#") && name.ends_with(b"#"),
    }
}

/// Whether it ends as a signal file's name does, in any letter case.
pub fn has_suffix(path: &Path) -> bool {
    ends_with(path, SUFFIX)
}

pub(super) fn ends_with(path: &Path, suffix: &str) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes[bytes.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
}
