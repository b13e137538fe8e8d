use std::{fs, path::Path, thread, time::Duration};

use carrot_signals_assets::{Code, Documents, Error, Kind, finish_save};

use crate::support::{MAIN, WIRING, assert_says, codes, entry_count, folder, read, utf16, write};

const OTHER: &str = r#"(emitters: [(name: "lava", signal: "damage", value: 1)])"#;

fn renamed(folder: &Path) -> Documents {
    let mut documents = Documents::open(folder).unwrap();
    documents.rename(Kind::Signal, "damage", "hurt").unwrap();
    documents
}

#[test]
fn a_file_keeps_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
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
fn another_programs_change_is_overwritten_only_on_request() {
    let folder = folder(&[(MAIN, WIRING), ("z.signals.ron", OTHER)]);
    let mut documents = renamed(folder.path());
    documents.add_signal("new.signals.ron", "n", "int").unwrap();
    ["z.signals.ron", "new.signals.ron"]
        .iter()
        .for_each(|path| write(folder.path(), path, "// theirs"));

    let Err(Error::ChangedOnDisk(paths)) = documents.save() else { panic!("it saved") };
    assert_eq!((paths.len(), &paths), (2, &documents.changed_on_disk()));
    assert_eq!((&*read(folder.path(), MAIN), entry_count(folder.path())), (WIRING, 3));

    assert_eq!(documents.overwrite().unwrap().len(), 3);
    assert!(!documents.is_modified() && documents.changed_on_disk().is_empty());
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

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("shared.txt", WIRING)]);
    let shared = folder.path().join("shared.txt");
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("shared.txt", folder.path().join(MAIN)).unwrap();
    renamed(folder.path()).save().unwrap();
    assert_says(read(folder.path(), "shared.txt"), "hurt");
    assert_eq!(fs::metadata(shared).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn two_programs_do_not_save_at_once() {
    let folder = folder(&[(MAIN, WIRING)]);
    let mut documents = renamed(folder.path());
    let theirs = fs::File::create(folder.path().join(".carrot-save")).unwrap();
    theirs.lock().unwrap();
    assert_says(documents.save().unwrap_err(), "another program is saving");
}

#[test]
fn finishing_a_save_spares_a_file_written_since() {
    let journal = "[(path:\"b.signals.ron\",replaces:None)]\n// ready\n";
    let files = [
        (MAIN, WIRING),
        (".carrot-save", journal),
        (".b.signals.ron.saving", OTHER),
        ("b.signals.ron", "// theirs"),
    ];
    let folder = folder(&files);
    let mut documents = Documents::open(folder.path()).unwrap();
    assert_eq!(codes(&documents.check(None))[0], Code::InterruptedSave);
    documents.remove(Kind::Listener, "bar").unwrap();
    assert!(matches!(documents.save(), Err(Error::InterruptedSave { .. })));

    assert_says(finish_save(folder.path()).unwrap_err(), ".b.signals.ron.saving");
    assert_eq!(read(folder.path(), "b.signals.ron"), "// theirs");
    fs::remove_file(folder.path().join("b.signals.ron")).unwrap();
    assert_eq!(finish_save(folder.path()).unwrap(), [Path::new("b.signals.ron")]);
    assert_eq!((&*read(folder.path(), "b.signals.ron"), entry_count(folder.path())), (OTHER, 2));
}

#[cfg(unix)]
#[test]
fn hard_links_owner_and_group_stay() {
    use std::os::unix::fs::{MetadataExt, chown};
    let folder = folder(&[(MAIN, WIRING), ("z.signals.ron", OTHER)]);
    let [main, other, twin] = [MAIN, "z.signals.ron", "twin.txt"].map(|it| folder.path().join(it));
    fs::hard_link(&main, &twin).unwrap();
    // Only root may give a file away. For anyone else the owner is simply their own.
    _ = chown(&other, Some(1234), Some(5678));
    let owner = || fs::metadata(&other).map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    renamed(folder.path()).save().unwrap();
    assert_eq!(fs::read_to_string(twin).unwrap(), WIRING.replace("damage", "hurt"));
    assert_eq!((owner(), entry_count(folder.path())), (before, 3));
}

#[test]
fn a_save_that_died_halfway_through_a_hard_linked_file_is_finished() {
    let journal = "[(path:\"main.signals.ron\",replaces:Some(1))]\n// ready\n";
    let files =
        [(MAIN, &WIRING[..40]), (".carrot-save", journal), (".main.signals.ron.saving", WIRING)];
    let folder = folder(&files);
    fs::hard_link(folder.path().join(MAIN), folder.path().join("twin.txt")).unwrap();
    finish_save(folder.path()).unwrap();
    assert_eq!((&*read(folder.path(), "twin.txt"), entry_count(folder.path())), (WIRING, 2));
}

#[test]
fn a_new_file_never_replaces_one_whose_name_differs_in_case() {
    let folder = folder(&[(MAIN, WIRING)]);
    let mut documents = Documents::open(folder.path()).unwrap();
    documents.add_signal("Level/Combat.signals.ron", "n", "int").unwrap();
    let refusal = documents.add_signal("level/b.signals.ron", "m", "int").unwrap_err();
    assert_says(refusal, "level is the same as Level");

    write(folder.path(), "Level/combat.signals.ron", OTHER);
    assert!(matches!(documents.overwrite(), Err(Error::SameFile(..))));
    assert_eq!(read(folder.path(), "Level/combat.signals.ron"), OTHER);
    assert_eq!(entry_count(&folder.path().join("Level")), 1);
}

#[test]
fn a_reader_beside_running_saves_sees_each_whole_or_not_at_all() {
    let emitter = |n| (format!("{n}.signals.ron"), OTHER.replace("lava", &format!("e{n}")));
    let folder = folder(&[(MAIN, WIRING)]);
    (0..8).map(emitter).for_each(|(path, text)| write(folder.path(), &path, text));
    thread::scope(|scope| {
        let saver = scope.spawn(|| {
            let mut documents = Documents::open(folder.path()).unwrap();
            for names in [["damage", "hurt"], ["hurt", "damage"]].repeat(5) {
                documents.rename(Kind::Signal, names[0], names[1]).unwrap();
                documents.save().unwrap();
                thread::sleep(Duration::from_millis(30));
            }
        });
        while !saver.is_finished() {
            let report = Documents::open(folder.path()).unwrap().check(None);
            assert!(!report.has_errors(), "{report}");
        }
    });
}
