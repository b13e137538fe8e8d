//! The page's blocks are this project's files, so what compiles here compiles when pasted.

use std::{collections::BTreeMap, fs};

use corekit_game::prelude::*;

const PAGE: &str = include_str!("../../../../docs/tutorial.md");

/// Each fenced block, under the file that is named above it, or else under its language.
fn blocks() -> BTreeMap<&'static str, String> {
    let (pieces, mut files) = (Vec::from_iter(PAGE.split("```")), BTreeMap::<_, Vec<_>>::new());
    for [prose, block] in pieces.as_chunks().0 {
        let (language, code) = block.split_once('\n').unwrap();
        let file = prose.strip_suffix("`:\n\n").and_then(|it| it.rsplit_once("In `"));
        files.entry(file.map_or(language, |(_, file)| file)).or_default().push(code);
    }
    files.into_iter().map(|(file, blocks)| (file, blocks.join("\n"))).collect()
}

#[test]
fn the_blocks_add_up_to_the_project() {
    let mut blocks = blocks();
    let dependencies = format!("[dependencies]\n{}\n", blocks.remove("Cargo.toml").unwrap());
    assert!(fs::read_to_string("Cargo.toml").unwrap().contains(&dependencies));
    blocks.remove("text");
    assert_eq!(
        Vec::from_iter(blocks.keys().copied()),
        ["signals/door.signals.ron", "signals/hero.signals.ron", "src/lib.rs", "src/main.rs"]
    );
    for (file, text) in blocks {
        assert_eq!(text, fs::read_to_string(file).unwrap(), "{file} differs from the page");
    }
}

#[test]
fn a_misspelt_signal_is_reported_as_shown() {
    let (game, blocks) = (Game::default(), blocks());
    let (_, library) = vault::start(&game).unwrap();
    let files = ["signals/door.signals.ron", "signals/hero.signals.ron"].map(|file| {
        (file, blocks[file].replace(r#""trap", signal: "levers""#, r#""trap", signal: "lever""#))
    });
    let report = library.load_strs(files).unwrap_err().to_string();
    assert!(report.starts_with(&blocks["text"]), "{report}");
}
