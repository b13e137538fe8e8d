//! A small game with the inspector open, and a user at its keyboard.

use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;

use carrot_signals_assets::{Payload, SignalLibrary};
use carrot_signals_inspector::Inspector;
use egui::{Key, Modifiers, Role, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;

pub const WIRING: &str = r#"// Combat wiring.
(
    version: 1,
    signals: [
        (name: "damage", payload: "int", description: "Hit points lost"), // keep small
        (name: "healed", payload: "int"),
        (name: "said", payload: "string"),
        (name: "game_over"),
    ],
    listeners: [
        (name: "health_bar", signal: "damage", responses: [(action: "hud.show")]),
    ],
    emitters: [
        (name: "spikes", signal: "damage", value: 25),
    ],
)
"#;

#[derive(Debug, serde::Deserialize)]
#[expect(dead_code, reason = "read through Debug")]
pub struct Hit {
    amount: i32,
    critical: bool,
}

#[derive(Default)]
pub struct World {
    pub calls: Vec<String>,
}

pub struct Game<C: 'static> {
    pub inspector: Inspector<C>,
    pub world: C,
    /// To a game that the inspector attaches to. It is polled in every frame, or else a slow machine
    /// would have it taken for stalled.
    #[cfg(feature = "link")]
    pub link: Option<carrot_signals_assets::link::Link<C>>,
    pub viewport_commands: Vec<ViewportCommand>,
}

pub struct Rig<C: 'static = World> {
    pub window: Harness<'static, Game<C>>,
    pub library: SignalLibrary<C>,
    pub folder: TempDir,
}

pub fn library() -> SignalLibrary<World> {
    let library = SignalLibrary::default();
    library.register_payload::<Hit>("hit").unwrap();
    record::<i32>(&library, "hud.show");
    record::<String>(&library, "audio.play");
    record::<()>(&library, "ui.credits");
    library
}

pub fn record<T: Payload + Debug>(library: &SignalLibrary<World>, action: &'static str) {
    let record =
        move |value: &T, world: &mut World| world.calls.push(format!("{action} {value:?}"));
    library.register_action_with(action, record).detach();
}

impl Rig {
    pub fn new(wiring: &str) -> Self {
        Self::with_library(library(), wiring)
    }

    pub fn with_library(library: SignalLibrary<World>, wiring: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("main.signals.ron"), wiring).unwrap();
        library.load_dir(folder.path()).unwrap();
        Self::with_inspector(Inspector::new(&library), library, folder)
    }

    /// Starts afresh on a folder, whatever state it is in.
    pub fn on_folder(folder: TempDir) -> Self {
        let library = library();
        let inspector = Inspector::for_folder(&library, folder.path()).unwrap();
        Self::with_inspector(inspector, library, folder)
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.window.state_mut().world
    }

    pub fn take_calls(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world().calls)
    }

    pub fn dispatch<T: Payload>(&mut self, signal: &str, value: T) {
        self.library.signal::<T>(signal).unwrap().dispatch_with(&value, self.world());
    }
}

impl<C: Default + 'static> Rig<C> {
    pub fn with_inspector(
        mut inspector: Inspector<C>,
        library: SignalLibrary<C>,
        folder: TempDir,
    ) -> Self {
        inspector.set_open(true);
        let game = Game {
            inspector,
            world: C::default(),
            #[cfg(feature = "link")]
            link: None,
            viewport_commands: Vec::new(),
        };
        let builder = Harness::builder().with_size([1000.0, 800.0]).with_max_steps(30);
        let window = builder.build_ui_state(
            |ui, game: &mut Game<C>| {
                #[cfg(feature = "link")]
                game.link.as_mut().map(|link| link.poll_with(&mut game.world));
                game.inspector.window(ui.ctx(), &mut game.world);
                game.viewport_commands.extend(ui.ctx().viewport(|it| it.commands.clone()));
            },
            game,
        );
        Self { window, library, folder }
    }

    pub fn inspector(&mut self) -> &mut Inspector<C> {
        &mut self.window.state_mut().inspector
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("main.signals.ron")
    }

    pub fn file(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    /// The widget of this name, rather than the caption beside it.
    #[track_caller]
    pub fn widget<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut named = self.window.query_all_by_label(name);
        let widget = named.rfind(|node| node.accesskit_node().role() != Role::Label);
        widget.unwrap_or_else(|| panic!("{name:?} is not among {:?}", self.named("")))
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.widget(name).scroll_to_me();
        self.window.run();
        self.widget(name).click();
        self.window.run();
    }

    #[track_caller]
    pub fn open_tab(&mut self, kind: &str) {
        let tab = format!("{}{}s ", kind[..1].to_uppercase(), &kind[1..]);
        self.window.get_by_label_contains(&tab).click();
        self.window.run();
    }

    /// Opens an asset through its tab and its line in the list.
    #[track_caller]
    pub fn open(&mut self, kind: &str, name: &str) {
        self.open_tab(kind);
        self.click(&format!("{kind} {name}"));
    }

    /// Replaces a field's text, and stays in the field.
    #[track_caller]
    pub fn type_in(&mut self, field: &str, text: &str) {
        self.click(field);
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.key_press(Key::Backspace);
        self.widget(field).type_text(text);
        self.window.run();
    }

    #[track_caller]
    pub fn enter(&mut self, field: &str, text: &str) {
        self.type_in(field, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run();
    }

    #[track_caller]
    pub fn choose(&mut self, list: &str, choice: &str) {
        self.click(list);
        self.click(&format!("choose {choice}"));
    }

    /// The rest of every name that starts with `prefix`, in the order drawn.
    pub fn named(&self, prefix: &str) -> Vec<String> {
        let names = self.window.root().children_recursive().filter_map(|node| {
            let node = node.accesskit_node();
            if node.role() == Role::Label { node.value() } else { node.label() }
        });
        names.filter_map(|name| Some(name.strip_prefix(prefix)?.to_owned())).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.named("").iter().any(|name| name.contains(text))
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "{text:?} is not among {:?}", self.named(""));
    }

    #[track_caller]
    pub fn is_disabled(&self, name: &str) -> bool {
        self.widget(name).accesskit_node().is_disabled()
    }

    /// Asks the native window to close, and returns whether it would.
    pub fn try_to_quit(&mut self) -> bool {
        self.window.state_mut().viewport_commands.clear();
        let viewport = self.window.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        viewport.events.push(ViewportEvent::Close);
        self.window.run();
        !self.was_sent(&ViewportCommand::CancelClose)
    }

    pub fn was_sent(&self, command: &ViewportCommand) -> bool {
        self.window.state().viewport_commands.contains(command)
    }
}
