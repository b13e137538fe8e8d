use std::{fs, path::Path};

use carrot_signals_assets::{
    Code, Diagnostic, EntityId, Payload, Report, SignalLibrary, Vec2, Vec3,
};
use serde::Deserialize;
use tempfile::TempDir;

pub const MAIN: &str = "main.signals.ron";

pub const WIRING: &str = r#"// Combat.
(
    version: 1,
    signals: [
        (name: "damage", payload: "int", description: "Hit points lost"), // keep small
        (name: "healed", payload: "int"),
        (name: "game_over"),
    ],
    listeners: [
        (name: "bar", signal: "damage", responses: [(action: "int")]),
    ],
    emitters: [
        (name: "spikes", signal: "damage", value: 25),
    ],
)
"#;

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "read through Debug")]
pub struct Hit {
    element: Element,
    source: Option<EntityId>,
}

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "read through Debug")]
enum Element {
    Fire(u8),
    Ice,
}

pub type Log = Vec<String>;

/// A game with an action named after each payload, which logs what it receives.
pub struct Game {
    pub library: SignalLibrary<Log>,
}

impl Game {
    pub fn empty() -> Self {
        fn log<T: Payload>(library: &SignalLibrary<Log>, action: &str) {
            library
                .register_action_with(action, |it: &T, log| log.push(format!("{it:?}")))
                .detach();
        }
        let library = SignalLibrary::default();
        library.register_payload::<Hit>("hit").unwrap();
        log::<()>(&library, "none");
        log::<i32>(&library, "int");
        log::<f32>(&library, "float");
        log::<String>(&library, "string");
        log::<bool>(&library, "bool");
        log::<EntityId>(&library, "entity");
        log::<Vec2>(&library, "vec2");
        log::<Vec3>(&library, "vec3");
        log::<Hit>(&library, "hit");
        Self { library }
    }

    #[track_caller]
    pub fn new(wiring: &str) -> Self {
        let game = Self::empty();
        game.load(wiring).unwrap();
        game
    }

    pub fn load(&self, wiring: &str) -> Result<Report, Report> {
        self.library.load_strs([(MAIN, wiring)])
    }

    #[track_caller]
    pub fn dispatch<T: Payload>(&self, signal: &str, value: T) -> String {
        let signal = self.library.signal(signal).unwrap();
        logged(|log| signal.dispatch_with(&value, log))
    }

    #[track_caller]
    pub fn emit(&self, emitter: &str) -> String {
        let emitter = self.library.emitter(emitter).unwrap();
        logged(|log| emitter.dispatch_with(log))
    }
}

pub fn logged(run: impl FnOnce(&mut Log)) -> String {
    let mut log = Log::new();
    run(&mut log);
    log.join(" ")
}

#[track_caller]
pub fn only_problem(wiring: &str) -> Diagnostic {
    let (Ok(report) | Err(report)) = Game::empty().load(wiring);
    assert_eq!(report.diagnostics().len(), 1, "{wiring}\n{report}");
    report.diagnostics()[0].clone()
}

pub fn codes(report: &Report) -> Vec<Code> {
    report.diagnostics().iter().map(|it| it.code).collect()
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| write(folder.path(), path, text));
    folder
}

pub fn write(folder: &Path, path: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[track_caller]
pub fn assert_says(message: impl ToString, expected: &str) {
    let message = message.to_string();
    assert!(message.contains(expected), "{expected:?} is not in:\n{message}");
}

/// What the fault hook of a loop around `frame` is told.
pub fn faults_of(frame: impl FnOnce()) -> Vec<String> {
    let (hook, (sender, faults)) =
        (callback_core::FaultHook::default(), std::sync::mpsc::channel());
    hook.set(move |fault| sender.send(fault.to_string()).unwrap());
    let scope = callback_core::Scope::new(Some(&hook));
    frame();
    drop(scope);
    faults.try_iter().collect()
}
