//! Files as people and their editors leave them.

use std::fs::File;

use carrot_signals_assets::{Code, Report};

use crate::support::{Game, MAIN, WIRING, assert_says, codes, folder, utf16, write};

fn load(path: &str, bytes: impl AsRef<[u8]>) -> Result<String, Report> {
    let (folder, game) = (folder(&[]), Game::empty());
    write(folder.path(), path, bytes);
    assert!(game.library.load_dir(folder.path())?.is_empty());
    Ok(game.emit("spikes"))
}

#[test]
fn encodings_line_ends_and_commas_make_no_difference() {
    let text = WIRING.replace("damage", "урон 💥");
    let forms = [
        format!("\u{feff}{text}").into_bytes(),
        utf16(&text, u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace("    ", "\u{a0}\u{3000}").into_bytes(),
        text.replace(",\n    ]", "]").replace(",\n)\n", ") // the end").into_bytes(),
    ];
    for bytes in forms {
        assert_eq!(load(MAIN, bytes).unwrap(), "25");
    }
    assert_eq!(Game::new(&format!("\u{feff}{WIRING}")).emit("spikes"), "25");
    assert_eq!(load("уровень 1/戦闘.Signals.RON", WIRING).unwrap(), "25");
}

#[test]
fn a_string_over_two_lines_is_the_same_with_crlf() {
    let text =
        WIRING.replace("\"int\"", "\"string\"").replace("25", "\"a\nb\"").replace('\n', "\r\n");
    assert_eq!(load(MAIN, text).unwrap(), r#""a\nb""#);
}

#[test]
fn empty_files_are_fine_and_strays_are_left_alone() {
    let folder = folder(&[
        (MAIN, WIRING),
        ("empty.signals.ron", ""),
        ("todo.signals.ron", "// soon\n/* */"),
    ]);
    let strays = [
        "main.signals.ron~",
        "main.signals.ron.bak",
        "#main.signals.ron#",
        "._main.signals.ron",
        "~$main.signals.ron",
        ".git/main.signals.ron",
        "items.ron",
        "dir.signals.ron/notes.txt",
    ];
    strays.iter().for_each(|path| write(folder.path(), path, b"\xff("));
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", folder.path().join(".#main.signals.ron")).unwrap();
    let game = Game::empty();
    assert!(game.library.load_dir(folder.path()).unwrap().is_empty());
    assert_eq!(game.library.documents().files().len(), 3);
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let unmarked = utf16(WIRING, u16::to_le_bytes).split_off(2);
    for bytes in [b"// caf\xe9\n()".to_vec(), unmarked] {
        let report = load(MAIN, bytes).unwrap_err();
        assert_eq!(codes(&report), [Code::Encoding]);
        assert_says(report, "save it again as UTF-8");
    }
}

#[test]
fn text_pasted_from_a_terminal_is_named_as_the_cause() {
    assert_says(load(MAIN, format!("\u{1b}[32m{WIRING}")).unwrap_err(), "control character U+001B");
}

#[test]
fn a_missing_or_empty_folder_is_an_error() {
    let (folder, library) = (folder(&[("items.ron", "()")]), Game::empty().library);
    assert_eq!(codes(&library.load_dir(folder.path()).unwrap_err()), [Code::NoFiles]);
    for path in ["gone", "items.ron"] {
        let report = library.load_dir(folder.path().join(path)).unwrap_err();
        assert_eq!(codes(&report), [Code::Unreadable]);
        assert_says(report, path);
    }
}

#[test]
fn size_and_nesting_have_limits() {
    let folder = folder(&[]);
    File::create(folder.path().join(MAIN)).unwrap().set_len((16 << 20) + 1).unwrap();
    assert_says(Game::empty().library.load_dir(folder.path()).unwrap_err(), "larger than 16 MiB");

    #[derive(Debug, serde::Deserialize)]
    struct Nest(#[expect(dead_code, reason = "only parsed")] Option<Box<Nest>>);
    let game = Game::empty();
    game.library.register_payload::<Nest>("nest").unwrap();
    let nested = |depth: usize| {
        let value = format!("{}None{}", "(".repeat(depth - 3), ")".repeat(depth - 3));
        game.load(&format!(r#"(signals: [(name: "s", payload: "nest")], emitters: [(name: "e", signal: "s", value: {value})])"#))
    };
    nested(64).unwrap();
    for depth in [65, 100_000] {
        assert_eq!(codes(&nested(depth).unwrap_err()), [Code::Limit]);
    }
}

/// Permissions would not stop root, so the unreadable file here is a socket.
#[cfg(unix)]
#[test]
fn link_loops_and_unreadable_files_are_errors() {
    let folder = folder(&[(MAIN, WIRING)]);
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path().join("lost.signals.ron")).unwrap();
    std::os::unix::net::UnixListener::bind(folder.path().join("s.signals.ron")).unwrap();
    let report = Game::empty().library.load_dir(folder.path()).unwrap_err();
    assert_eq!(codes(&report), [Code::Unreadable; 3]);
    assert_says(report, "again is a symbolic link that loops");
}
