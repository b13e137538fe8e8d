//! What the link adds to a game's frame. Apart from the suite, as it turns on `call-sites`.

use std::{
    fs,
    path::PathBuf,
    thread::{self, JoinHandle},
};

use carrot_signals_assets::{
    SignalAsset, SignalLibrary,
    link::{Link, News, Remote},
    probe::{Event, Watch},
};
use harness::{Case, Counter, Row, report};
use peers::assets::file;
use tempfile::TempDir;

const SIGNALS: u64 = 400;
const DISPATCHES: u64 = 10_000;

fn main() -> anyhow::Result<()> {
    let mut rows = Vec::new();
    Row::new("link, unattached, 10,000 dispatches", (), unattached)
        .target(0.9, ("no link", absent))
        .add_to(&mut rows);
    Row::new("link, unattached, a poll", (), idle_poll).at_most(1e3).add_to(&mut rows);
    Row::new("link, attached, 10,000 dispatches", (), attached).at_most(2e6).add_to(&mut rows);
    harness::main(rows)
}

/// Every signal has a listener that calls an action. One of them fires.
struct Game {
    library: SignalLibrary,
    busy: SignalAsset<i32>,
    folder: TempDir,
}

impl Game {
    fn new() -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        fs::write(folder.path().join("a.signals.ron"), file(SIGNALS, "signal"))
            .expect("it is ours");
        let (library, calls) = (SignalLibrary::new(), Counter::default());
        library.register_action("count", move |_: &i32| calls.add(1)).detach();
        library.load_dir(&folder).expect("the wiring is sound");
        Self { busy: library.signal("signal_0").expect("it was just loaded"), library, folder }
    }

    fn linked() -> (Link, Self) {
        let game = Self::new();
        (game.library.link(&game.folder).expect("the folder is new"), game)
    }

    #[inline(never)]
    fn update(&mut self) {
        (0..DISPATCHES as i32).for_each(|value| self.busy.dispatch(&value));
    }
}

fn absent((): ()) -> Case {
    Case::new(DISPATCHES, Game::new(), Game::update)
}

fn unattached((): ()) -> Case {
    let frame = |(link, game): &mut (Link, Game)| {
        game.update();
        link.poll();
    };
    Case::new(DISPATCHES, Game::linked(), frame).warmed(1)
}

fn idle_poll((): ()) -> Case {
    let poll = |((link, _), polls): &mut ((Link, Game), Counter)| {
        polls.add(link.poll().is_none().into());
    };
    Case::new(1, (Game::linked(), Counter::default()), poll).warmed(1)
}

/// The whole frame is held to the limit on what the link may add.
fn attached((): ()) -> Case {
    let (mut link, game) = Game::linked();
    let folder = game.folder.path().to_owned();
    let tool = thread::spawn(|| read_log(folder));
    while link.tool_count() == 0 {
        link.poll();
    }
    type State = (Option<(Link, JoinHandle<u64>)>, Game);
    let frame = |(session, game): &mut State| {
        game.update();
        session.as_mut().map(|(link, _)| link.poll());
    };
    let total = |(session, _): &mut State, steps| {
        let (link, tool) = session.take().expect("a case is checked once");
        drop(link);
        report(tool.join().expect("the tool does not panic"));
        // An action's call, and two lines.
        3 * DISPATCHES * steps
    };
    Case::expecting((Some((link, tool)), game), frame, total).warmed(10)
}

/// Returns how many lines arrived.
fn read_log(folder: PathBuf) -> u64 {
    let mut remote = Remote::new(folder).expect("the folder exists");
    remote.watch(Some(Watch { signal: "signal_0".into(), test_value: "1".into() }));
    let (mut read, mut has_attached) = (0, false);
    while !has_attached || remote.is_attached() {
        remote.wait();
        remote.poll(|news| match news {
            News::Attached => has_attached = true,
            News::Line(_, line) if !matches!(line.event, Event::Dropped(_)) => read += 1,
            _ => {}
        });
    }
    read
}
