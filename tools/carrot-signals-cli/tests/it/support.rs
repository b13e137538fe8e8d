use std::{fs, process::Command};

use tempfile::TempDir;

pub const CARROT: &str = env!("CARGO_BIN_EXE_carrot");

pub const WIRING: &str = r#"// Mind the damage.
(
    signals: [(name: "damage", payload: "int", description: "Hit points"), (name: "over")],
    listeners: [
        (name: "bar", signal: "damage", group: "hud", responses: [
            (action: "hud.show"), (action: "carrot.emit", with: "quit"),
        ]),
        (name: "credits", signal: "over", enabled: false, responses: [(action: "wait", with: 2)]),
    ],
    emitters: [(name: "spikes", signal: "damage", value: 25), (name: "quit", signal: "over")],
)
"#;

/// Has every field that concerns time, conditions and memory.
pub const LOGIC: &str = r#"(
    signals: [(name: "hp", payload: "int"), (name: "keys", payload: "int", initial: 0)],
    listeners: [
        (name: "gift", signal: "hp", when: [(below: 20), (signal: "keys", is: 0)], once: true, cooldown: 0.2,
            responses: [(action: "carrot.forward", with: "keys", delay: 2.0)]),
    ],
    emitters: [(name: "pick_up", signal: "keys", add: 1)],
)"#;

/// A folder in which the command is run.
pub struct Project(pub TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new(wiring: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("a.signals.ron", wiring);
        project
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn carrot(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(CARROT, arguments))
    }
}

impl Run {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn expect(&self, code: i32, texts: &[&str]) {
        let says = |text: &&str| self.out.contains(text) || self.err.contains(text);
        assert!(
            self.code == code && texts.iter().all(says),
            "wanted {code} and {texts:?}: {self:#?}"
        );
    }
}
