use std::{fs, path::Path};

use carrot_signals_format::Documents;
use tempfile::TempDir;

pub const MAIN: &str = "main.signals.ron";

pub const WIRING: &str = include_str!("combat.signals.ron");

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let made = TempDir::new().unwrap();
    for (path, text) in files {
        write(made.path(), path, text);
    }
    made
}

pub fn write(folder: &Path, path: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), contents).unwrap();
}

pub fn read(folder: &Path, path: &str) -> String {
    fs::read_to_string(folder.join(path)).unwrap()
}

pub fn text(documents: &Documents, path: &str) -> String {
    documents.files().find(|it| it.path() == Path::new(path)).unwrap().text().into()
}

/// The file `text` after `edit`.
#[track_caller]
pub fn edited<R, E: std::fmt::Debug>(
    text: &str,
    edit: impl FnOnce(&mut Documents) -> Result<R, E>,
) -> String {
    let mut documents = Documents::from_strs([(MAIN, text)]);
    edit(&mut documents).unwrap();
    self::text(&documents, MAIN)
}

#[track_caller]
pub fn assert_says(said: impl ToString, part: &str) {
    assert!(said.to_string().contains(part), "{part:?} is not in:\n{}", said.to_string());
}
