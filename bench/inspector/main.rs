//! What the inspector adds to a game's frame. Apart from the suite, as it turns on `call-sites`.

use carrot_signals_assets::{Kind, Response, SignalAsset, SignalLibrary, SignalListener};
use carrot_signals_inspector::Inspector;
use egui::{Context, RawInput, Rect, pos2, vec2};
use harness::{Case, Counter, Row};

const SIGNALS: usize = 10_000;
const FIRES: i32 = 1000;
const BUDGET_NANOS: f64 = 4e6;
const BUSY_SIGNAL: &str = "signal_5000";

fn main() -> anyhow::Result<()> {
    let mut rows = Vec::new();
    Row::new("inspector, open", false, open).at_most(BUDGET_NANOS).add_to(&mut rows);
    Row::new("inspector, open, a listener spawns each frame", true, open)
        .at_most(BUDGET_NANOS)
        .add_to(&mut rows);
    Row::new("inspector, closed", (), closed)
        .target(0.9, ("no inspector", absent))
        .add_to(&mut rows);
    harness::main(rows)
}

/// Every signal has a listener and an emitter. One of them fires, with a new value each time.
struct Game {
    library: SignalLibrary<Counter>,
    busy: SignalAsset<i32, Counter>,
    calls: Counter,
    value: i32,
}

impl Game {
    fn new() -> Self {
        let list = |entry: fn(usize) -> String| (0..SIGNALS).map(entry).collect::<String>();
        let signals = list(|n| format!(r#"(name: "signal_{n}", payload: "int"),"#));
        let listeners = list(|n| {
            format!(r#"(name: "ear_{n}", signal: "signal_{n}", responses: [(action: "count")]),"#)
        });
        let emitters = list(|n| format!(r#"(name: "horn_{n}", signal: "signal_{n}", value: 1),"#));
        let text =
            format!("(signals: [{signals}], listeners: [{listeners}], emitters: [{emitters}])");

        let library = SignalLibrary::<Counter>::default();
        library.register_action_with("count", |_: &i32, calls| calls.add(1)).detach();
        library.load_strs([("main.signals.ron", text)]).expect("the wiring is sound");
        let busy = library.signal(BUSY_SIGNAL).expect("it was just loaded");
        Self { library, busy, calls: Counter::default(), value: 0 }
    }

    #[inline(never)]
    fn update(&mut self) {
        for _ in 0..FIRES {
            self.value = self.value.wrapping_add(1);
            self.busy.dispatch_with(&self.value, &mut self.calls);
        }
    }
}

/// An inspector that has shown the busy signal's page.
fn inspected() -> (Game, Inspector<Counter>, Context) {
    let (mut game, egui) = (Game::new(), Context::default());
    let mut inspector = Inspector::new(&game.library);
    inspector.set_open(true);
    inspector.select(Kind::Signal, BUSY_SIGNAL);
    draw(&mut game, &mut inspector, &egui);
    (game, inspector, egui)
}

/// All of egui's work on the CPU, down to triangles.
fn draw(game: &mut Game, inspector: &mut Inspector<Counter>, egui: &Context) {
    let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1280.0, 720.0)));
    let input = RawInput { screen_rect, ..RawInput::default() };
    let mut output = egui.run_ui(input, |ui| inspector.window(ui.ctx(), &mut game.calls));
    output.textures_delta.clear();
    std::hint::black_box(egui.tessellate(output.shapes, output.pixels_per_point));
}

fn open(spawns: bool) -> Case {
    let frame = move |(game, inspector, egui): &mut (Game, _, _)| {
        game.update();
        let spawn = || SignalListener::new("enemy", &game.busy, [Response::action("count")]);
        let _enemy = spawns.then(|| spawn().expect("the action fits"));
        draw(game, inspector, egui);
    };
    Case::new(FIRES as u64, inspected(), frame).warmed(30)
}

fn closed((): ()) -> Case {
    let (game, mut inspector, egui) = inspected();
    inspector.set_open(false);
    Case::new(FIRES as u64, (game, inspector, egui), |(game, inspector, egui)| {
        game.update();
        inspector.window(egui, &mut game.calls);
    })
}

fn absent((): ()) -> Case {
    Case::new(FIRES as u64, Game::new(), Game::update)
}
