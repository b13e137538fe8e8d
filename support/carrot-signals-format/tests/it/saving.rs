use std::{fs, path::Path};

use carrot_signals_format::{Documents, Error, Kind};

use crate::support::{MAIN, WIRING, assert_says, folder, read, write};

const OTHER: &str = r#"(emitters: [(name: "lava", signal: "damage", value: 1)])"#;

fn entry_count(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

fn renamed(folder: &Path) -> Documents {
    let mut documents = Documents::open(folder).unwrap();
    documents.rename(Kind::Signal, "damage", "hurt").unwrap();
    documents
}

#[test]
fn a_file_keeps_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encoding in encodings {
        let encode = |text: &str| encoding(&format!("\u{feff}{text}"));
        let folder = folder(&[]);
        write(folder.path(), MAIN, encode(WIRING));
        renamed(folder.path()).save().unwrap();
        assert_eq!(
            fs::read(folder.path().join(MAIN)).unwrap(),
            encode(&WIRING.replace("damage", "hurt"))
        );
        assert_eq!(entry_count(folder.path()), 1);
    }
}

#[test]
fn another_programs_change_is_never_overwritten() {
    let folder = folder(&[(MAIN, WIRING), ("z.signals.ron", OTHER)]);
    let mut documents = renamed(folder.path());
    documents.add_signal("new.signals.ron", "n", "int").unwrap();
    ["z.signals.ron", "new.signals.ron"]
        .iter()
        .for_each(|path| write(folder.path(), path, "// theirs"));

    let Err(Error::ChangedOnDisk(paths)) = documents.save() else { panic!("it saved") };
    assert_eq!(paths, ["new.signals.ron", "z.signals.ron"].map(Path::new));
    assert_eq!((&*read(folder.path(), MAIN), entry_count(folder.path())), (WIRING, 3));
}

#[test]
fn undo_crosses_a_save() {
    let folder = folder(&[(MAIN, WIRING)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    let before = documents.snapshot();
    documents.remove(Kind::Listener, "bar").unwrap();
    documents.add_signal("level/a.signals.ron", "n", "int").unwrap();
    documents.save().unwrap();
    documents.restore(&before);
    documents.save().unwrap();
    assert_eq!([MAIN, "level/a.signals.ron"].map(|it| read(folder.path(), it)), [WIRING, ""]);
}

#[test]
fn a_read_only_file_stops_the_whole_save() {
    let folder = folder(&[(MAIN, WIRING), ("z.signals.ron", OTHER)]);
    let locked = folder.path().join("z.signals.ron");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(locked, permissions).unwrap();
    let mut documents = renamed(folder.path());
    assert_says(documents.save().unwrap_err(), "z.signals.ron: the file is read-only");
    assert_eq!((&*read(folder.path(), MAIN), entry_count(folder.path())), (WIRING, 2));
    assert!(documents.is_modified());
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_holds_open_stops_the_whole_save() {
    use std::os::windows::fs::OpenOptionsExt;
    // What it lets others do meanwhile: read and write, read, or nothing.
    for sharing in [3, 1, 0] {
        let folder = folder(&[(MAIN, WIRING), ("z.signals.ron", OTHER)]);
        let mut documents = renamed(folder.path());
        documents.add_signal("new.signals.ron", "n", "int").unwrap();
        let path = folder.path().join("z.signals.ron");
        let held = fs::File::options().read(true).share_mode(sharing).open(path).unwrap();
        let error = documents.save().unwrap_err();
        drop(held);
        assert!(matches!(&error, Error::Io(path, _) if path.ends_with("z.signals.ron")), "{error}");
        assert_eq!([MAIN, "z.signals.ron"].map(|it| read(folder.path(), it)), [WIRING, OTHER]);
        assert_eq!(entry_count(folder.path()), 2);

        assert_eq!(documents.save().unwrap().len(), 3);
        assert_eq!(read(folder.path(), "z.signals.ron"), OTHER.replace("damage", "hurt"));
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("shared.txt", WIRING)]);
    let shared = folder.path().join("shared.txt");
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("shared.txt", folder.path().join(MAIN)).unwrap();
    let mut documents = renamed(folder.path());
    documents.add_signal("new.signals.ron", "n", "int").unwrap();
    documents.save().unwrap();
    assert_says(read(folder.path(), "shared.txt"), "hurt");
    write(folder.path(), "usual.txt", "");
    let mode = |file| fs::metadata(folder.path().join(file)).unwrap().permissions().mode();
    assert_eq!(mode("new.signals.ron"), mode("usual.txt"));
    assert_eq!(fs::metadata(shared).unwrap().permissions().mode() & 0o777, 0o640);
}
