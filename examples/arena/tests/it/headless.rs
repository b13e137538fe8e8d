use std::process::{Command, Output};

fn run(arguments: &[&str]) -> Output {
    let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
    arena.args(["--headless", "--frames", "600"]).args(arguments).output().unwrap()
}

fn checksum(seed: &str) -> String {
    let printed = String::from_utf8(run(&["--seed", seed]).stdout).unwrap();
    printed.split_once("checksum ").unwrap().1.to_owned()
}

#[test]
fn the_seed_alone_decides_the_checksum() {
    assert_eq!(checksum("7"), checksum("7"));
    assert_ne!(checksum("7"), checksum("8"));
}
