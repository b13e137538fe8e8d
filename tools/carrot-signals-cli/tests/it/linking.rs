//! `carrot trace` and `carrot send`, with this process as the game.

use std::{
    cell::RefCell,
    io::{BufRead, BufReader, Read},
    process::{Child, Stdio},
    rc::Rc,
    sync::mpsc::{Receiver, channel},
    thread,
    time::{Duration, Instant},
};

use carrot_signals_assets::{
    SignalLibrary,
    link::Link,
    probe::{Probe, Request},
};

use crate::support::{CARROT, Project, Run};

const WIRING: &str = r#"(
    signals: [(name: "damage", payload: "int"), (name: "said", payload: "string"), (name: "over")],
    listeners: [
        (name: "bar", signal: "damage", responses: [
            (action: "show"), (action: "carrot.emit", with: "quit"),
        ]),
        (name: "chat", signal: "said", responses: [(action: "say")]),
    ],
    emitters: [(name: "quit", signal: "over")],
)"#;

struct Game {
    library: SignalLibrary,
    link: Link,
    calls: Rc<RefCell<Vec<String>>>,
}

impl Game {
    fn start(project: &Project) -> Self {
        let (library, calls) = (SignalLibrary::new(), Rc::<RefCell<Vec<_>>>::default());
        let (shown, said) = (calls.clone(), calls.clone());
        library
            .register_action("show", move |it: &i32| shown.borrow_mut().push(it.to_string()))
            .detach();
        library
            .register_action("say", move |it: &String| said.borrow_mut().push(it.clone()))
            .detach();
        library.load_dir(&project.0).unwrap();
        Self { link: library.link(&project.0).unwrap(), library, calls }
    }

    #[track_caller]
    fn play_until<T>(&mut self, mut outcome: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            self.link.poll();
            match outcome() {
                Some(outcome) => return outcome,
                None => assert!(Instant::now() < deadline, "it never happened"),
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn send(&mut self, project: &Project, arguments: &[&str]) -> Run {
        let command = project.command(CARROT, &[&["send", "."], arguments].concat());
        let sender = thread::spawn(|| Run::of(command));
        self.play_until(|| sender.is_finished().then_some(()));
        sender.join().unwrap()
    }

    fn damage(&self, amount: i32) {
        self.library.signal::<i32>("damage").unwrap().dispatch(&amount);
    }
}

struct Trace {
    child: Child,
    out: Receiver<String>,
    err: Receiver<String>,
}

impl Trace {
    fn start(project: &Project, filter: &[&str]) -> Self {
        fn lines(pipe: impl Read + Send + 'static) -> Receiver<String> {
            let (sender, receiver) = channel();
            thread::spawn(move || {
                BufReader::new(pipe).lines().try_for_each(|it| sender.send(it.unwrap()))
            });
            receiver
        }
        let mut command = project.command(CARROT, &[&["trace", "."], filter].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (out, err) = (lines(child.stdout.take().unwrap()), lines(child.stderr.take().unwrap()));
        Self { child, out, err }
    }

    fn attach_to(&self, game: &mut Game) {
        game.play_until(|| self.err.try_iter().find(|line| line == "attached"));
    }

    /// Without its frame number.
    fn next_line(&self, game: &mut Game) -> String {
        game.play_until(|| self.out.try_recv().ok())[19..].into()
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn send_dispatches_and_prints_what_followed() {
    let project = Project::new(WIRING);
    let mut game = Game::start(&project);
    let run = game.send(&project, &["damage", "-5"]);
    let expected = [
        "damage(-5) from a tool",
        "  show(-5) called by bar",
        r#"  carrot.emit("quit") called by bar"#,
        "  over() from listener bar, through emitter quit, during damage",
    ];
    assert_eq!((run.code, run.out.lines().collect()), (0, expected.to_vec()), "{run:?}");
    for text in ["hello, you", r#""quoted""#, "25"] {
        game.send(&project, &["said", text]).expect(0, &[]);
    }
    game.send(&project, &["over"]).expect(0, &["over() from a tool"]);
    assert_eq!(*game.calls.borrow(), ["-5", "hello, you", "quoted", "25"]);
}

#[test]
fn send_leaves_out_what_another_tool_dispatches_meanwhile() {
    let project = Project::new(WIRING);
    let mut game = Game::start(&project);
    let mut other = Probe::new(&game.library);
    let command = project.command(CARROT, &["send", ".", "over"]);
    let sender = thread::spawn(|| Run::of(command));
    game.play_until(|| {
        let request = Request::Dispatch { signal: "over".into(), value: String::new() };
        other.handle(request, &mut ()).unwrap();
        sender.is_finished().then_some(())
    });
    assert_eq!(sender.join().unwrap().out, "over() from a tool\n");
}

#[test]
fn send_names_what_is_wrong_and_dispatches_nothing() {
    let project = Project::new(WIRING);
    project.carrot(&["send", ".", "over"]).expect(1, &["no running game has linked ."]);
    project.carrot(&["send", "nowhere", "over"]).expect(1, &["nowhere: "]);
    let mut game = Game::start(&project);
    game.send(&project, &["damge", "1"]).expect(1, &["did you mean `damage`?"]);
    game.send(&project, &["damage", "ten"]).expect(1, &["`damage` carries `int`"]);
    game.send(&project, &["over", "1"]).expect(1, &["`over` carries no value"]);
    game.send(&project, &["said"]).expect(1, &["`said` carries `string`"]);

    project.carrot(&["send", ".", "damage", "1"]).expect(1, &["the game is not answering"]);
    game.send(&project, &["over"]).expect(0, &[]);
    assert_eq!(*game.calls.borrow(), [""; 0]);
}

#[test]
fn sends_that_start_together_all_arrive() {
    let project = Project::new(WIRING);
    let mut game = Game::start(&project);
    let senders = ["1", "2", "3", "4"].map(|amount| {
        let command = project.command(CARROT, &["send", ".", "damage", amount]);
        thread::spawn(|| Run::of(command))
    });
    game.play_until(|| senders.iter().all(|it| it.is_finished()).then_some(()));
    for sender in senders {
        sender.join().unwrap().expect(0, &[]);
    }
    game.calls.borrow_mut().sort();
    assert_eq!(*game.calls.borrow(), ["1", "2", "3", "4"]);
}

#[test]
fn trace_waits_for_the_game_filters_and_follows_a_restart() {
    let project = Project::new(WIRING);
    let trace = Trace::start(&project, &["BAR", "-emit"]);
    assert_eq!(trace.err.recv().unwrap(), "waiting: no running game has linked .");
    for amount in [1, 2] {
        let mut game = Game::start(&project);
        trace.attach_to(&mut game);
        game.damage(amount);
        assert_eq!(trace.next_line(&mut game), format!("  show({amount}) called by bar"));
        drop(game);
        assert_eq!(trace.err.recv().unwrap(), "waiting: the game closed the link");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_trace_is_no_problem_for_the_game() {
    let project = Project::new(WIRING);
    let (mut game, mut trace) = (Game::start(&project), Trace::start(&project, &[]));
    trace.attach_to(&mut game);
    let interrupt = format!("kill -INT {}", trace.child.id());
    Run::of(project.command("sh", &["-c", &interrupt])).expect(0, &[]);
    assert_eq!(game.play_until(|| trace.child.try_wait().unwrap()).code(), Some(130));
    while game.link.tool_count() > 0 {
        game.link.poll();
    }
    assert!(game.link.last_problem().is_none());
}

#[test]
fn trace_keeps_a_name_from_steering_the_terminal() {
    let project = Project::new(r#"(signals: [(name: "over")])"#);
    let (mut game, trace) = (Game::start(&project), Trace::start(&project, &[]));
    trace.attach_to(&mut game);
    game.library.create_signal::<()>("a\u{1b}[2J\nb", "").unwrap().dispatch(&());
    let line = trace.next_line(&mut game);
    assert!(line.starts_with(r"a\u{1b}[2J\nb() from "), "{line}");
}
