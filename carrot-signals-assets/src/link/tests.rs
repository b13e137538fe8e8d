//! Each end of the link against the other, and against a peer that is played by hand.

use std::{
    cell::{Cell, RefCell},
    fs,
    io::{Read, Write},
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

use interprocess::local_socket::Stream;
use tempfile::TempDir;

use super::{
    Link, LinkError, News, Peer, Remote,
    address::Address,
    game::MAX_TOOLS,
    protocol::{self, GREETING, TO_GAME_LIMIT, TO_TOOL_LIMIT, ToGame, ToTool, VERSION},
    system,
    tool::LOG_LIMIT,
};
use crate::{
    Catalogue, SignalAsset, SignalLibrary,
    probe::{Event, Line, Request, Watch},
};

const WIRING: &str = r#"(
    signals: [(name: "damage", payload: "int")],
    listeners: [(name: "bar", signal: "damage", responses: [(action: "show")])],
)"#;

/// An asset folder, with a folder for its socket beside it.
struct Place {
    root: TempDir,
    address: Address,
}

impl Place {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("assets");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("a.signals.ron"), WIRING).unwrap();
        Self { address: Address::among(&root.path().join("run"), &folder).unwrap(), root }
    }

    fn try_game(&self) -> Result<Game, LinkError> {
        let (library, total) = (SignalLibrary::new(), Rc::new(Cell::new(0)));
        let sum = total.clone();
        library.register_action("show", move |it: &i32| sum.set(sum.get() + it)).detach();
        library.load_dir(&self.address.folder).unwrap();
        let link = Link::open(&library, self.address.clone())?;
        Ok(Game { damage: library.signal("damage").unwrap(), library, link, total })
    }

    fn game(&self) -> Game {
        self.try_game().unwrap()
    }

    fn tool(&self) -> Tool {
        let (heard, lines, catalogue) = Default::default();
        Tool { remote: Remote::at(self.address.clone()), heard, lines, catalogue }
    }

    fn attached(&self, game: &mut Game) -> Tool {
        let mut tool = self.tool();
        tool.until(game, |tool| tool.remote.is_attached());
        tool
    }

    /// Says `bytes` once the game has let it in, since a pipe holds very few.
    fn fake_tool(&self, game: &mut Game, bytes: &[u8]) -> Stream {
        let (mut stream, before) = (self.address.connect().unwrap(), game.link.tool_count());
        game.until(|game| game.link.tool_count() > before);
        stream.write_all(bytes).unwrap();
        stream
    }
}

struct Game {
    library: SignalLibrary,
    link: Link,
    damage: SignalAsset<i32>,
    total: Rc<Cell<i32>>,
}

impl Game {
    #[track_caller]
    fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        until(|| {
            self.link.poll();
            is_done(self)
        });
    }

    #[track_caller]
    fn problem(&mut self) -> String {
        self.until(|game| game.link.last_problem().is_some());
        self.link.last_problem().unwrap().to_string()
    }
}

struct Tool {
    remote: Remote,
    heard: Vec<String>,
    lines: Vec<Line>,
    catalogue: Catalogue,
}

impl Tool {
    fn poll(&mut self) {
        self.remote.poll(|news| match news {
            News::Line(_, line) => self.lines.push(line.clone()),
            News::Problem(problem) => self.heard.push(problem.to_string()),
            News::Attached | News::Resumed | News::Answer(_) => {
                self.heard.push(format!("{news:?}"))
            }
            News::Catalogue(catalogue) => self.catalogue = catalogue.clone(),
            News::Update(_) => {}
        });
    }

    #[track_caller]
    fn until(&mut self, game: &mut Game, is_done: impl Fn(&Self) -> bool) {
        game.until(|_| {
            self.poll();
            is_done(self)
        });
    }

    /// The next thing that it hears, without a game to poll.
    #[track_caller]
    fn next(&mut self) -> String {
        until(|| {
            self.poll();
            !self.heard.is_empty()
        });
        self.heard.remove(0)
    }

    #[track_caller]
    fn ask(&mut self, game: &mut Game, request: Request) -> String {
        self.heard.clear();
        self.remote.request(request).unwrap();
        self.until(game, |tool| tool.heard.last().is_some_and(|it| it.starts_with("Answer")));
        self.heard.pop().unwrap()
    }
}

#[track_caller]
fn until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_done() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

/// So that a hang fails the test.
#[track_caller]
fn on_a_thread(work: fn()) {
    let worker = thread::spawn(work);
    until(|| worker.is_finished());
    worker.join().unwrap();
}

fn kill(peer: Stream) {
    system::hang_up(&peer);
}

fn damage(value: &str) -> Request {
    Request::Dispatch { signal: "damage".into(), value: value.into() }
}

fn greeting(version: u32) -> Vec<u8> {
    [GREETING.as_slice(), &version.to_le_bytes()].concat()
}

fn packet(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_le_bytes(), body].concat()
}

fn greeting_and_packet(body: &[u8]) -> Vec<u8> {
    [greeting(VERSION), packet(body)].concat()
}

/// What a tool opens with.
fn introduction() -> Vec<u8> {
    greeting_and_packet(&encoded(&ToGame::Request(Request::Watch(None))))
}

fn encoded(message: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    protocol::append(&mut bytes, message, usize::MAX).unwrap();
    bytes
}

/// What a bad peer sends, and what the message about it says.
fn bad_openings(limit: usize) -> [(Vec<u8>, String); 4] {
    let oversized = [greeting(VERSION), u32::MAX.to_le_bytes().to_vec()].concat();
    [
        (b"GET / HTTP/1.1\r\n\r\n".to_vec(), "sent something that is not a link message".into()),
        (greeting_and_packet(&[0x7f; 9]), "sent something that is not a link message".into()),
        (greeting(VERSION + 1), format!("speaks version {} of the link", VERSION + 1)),
        (oversized, format!("4294967295 bytes is over the link's limit of {limit}")),
    ]
}

#[test]
fn requests_are_answered_in_order_and_every_tool_sees_the_log() {
    let place = Place::new();
    let mut game = place.game();
    let (mut first, mut second) = (place.attached(&mut game), place.attached(&mut game));
    assert_eq!(first.ask(&mut game, damage("7")), "Answer(Ok(()))");
    assert!(first.ask(&mut game, damage("true")).starts_with("Answer(Err("));
    second.until(&mut game, |tool| tool.lines.len() == 2);

    let texts: Vec<_> = first.lines.iter().map(Line::to_string).collect();
    assert_eq!(texts, ["damage(7) from a tool", "show(7) called by bar"]);
    assert_eq!((&first.lines, game.total.get()), (&second.lines, 7));
    drop((first, second));
    game.until(|game| game.link.tool_count() == 0);
    assert!(game.link.last_problem().is_none());
}

#[test]
fn a_tool_reads_the_lines_that_an_observer_in_the_game_does() {
    let place = Place::new();
    let mut game = place.game();
    let library = game.library.clone();
    let signals =
        Vec::from_iter((0..6).map(|n| library.create_signal(&format!("s{n}"), "").unwrap()));
    let mut tool = place.attached(&mut game);
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = seen.clone();
    let _observer = library.observe(move |line| log.borrow_mut().push(line.clone()));
    let inner = signals[0].clone();
    let _nesting = signals[1].add(move |value| inner.dispatch(value));

    let mut random = fastrand::Rng::with_seed(14);
    for value in 0..5000_i32 {
        signals[random.usize(..signals.len())].dispatch(&value);
    }
    tool.until(&mut game, |tool| tool.lines.len() >= seen.borrow().len());
    assert!(tool.lines == *seen.borrow());
}

#[test]
fn a_panic_in_a_tools_dispatch_is_its_answer() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.attached(&mut game);
    let _broken = game.damage.add(|_| panic!("no such enemy"));
    assert!(tool.ask(&mut game, damage("1")).contains("A handler panicked: no such enemy"));
}

#[test]
fn a_type_that_panics_on_a_tools_value_does_not_end_the_game() {
    thread_local!(static PANICS: Cell<u32> = const { Cell::new(0) });
    #[derive(Debug, serde::Deserialize)]
    #[serde(from = "u8")]
    struct Slot;
    impl From<u8> for Slot {
        fn from(number: u8) -> Self {
            PANICS.set(PANICS.get() + u32::from(number == 9));
            assert!(number != 9, "no such slot");
            Self
        }
    }
    let place = Place::new();
    let mut game = place.game();
    game.library.register_payload::<Slot>("slot").unwrap();
    let _equip = game.library.create_signal::<Slot>("equip", "").unwrap();
    let mut tool = place.attached(&mut game);
    tool.remote.watch(Some(Watch { signal: "equip".into(), test_value: "9".into() }));
    for _ in 0..3 {
        assert_eq!(tool.ask(&mut game, damage("1")), "Answer(Ok(()))");
    }
    assert_eq!(PANICS.get(), 1, "each panic is printed, so a value is tried once");

    let file = r#"(emitters: [(name: "sword", signal: "equip", value: 9)])"#;
    fs::write(place.address.folder.join("b.signals.ron"), file).unwrap();
    tool.until(&mut game, |tool| tool.lines.iter().any(|it| it.value.contains("no such slot")));
}

#[test]
fn a_tool_that_leaves_ends_only_its_own_suspension() {
    let place = Place::new();
    let mut game = place.game();
    for by_game in [false, true] {
        game.library.set_suspended(by_game);
        let mut tool = place.attached(&mut game);
        tool.ask(&mut game, Request::SetPlaying(false));
        assert!(game.library.is_suspended());
        drop(tool);
        game.until(|game| game.link.tool_count() == 0);
        assert_eq!(game.library.is_suspended(), by_game);
    }
}

#[test]
fn attaching_makes_up_no_values_of_the_games_types() {
    thread_local!(static MADE: Cell<u32> = const { Cell::new(0) });
    #[derive(Debug, serde::Deserialize)]
    #[serde(from = "u32")]
    struct Crowd;
    impl From<u32> for Crowd {
        fn from(_: u32) -> Self {
            MADE.set(MADE.get() + 1);
            Self
        }
    }
    let place = Place::new();
    let mut game = place.game();
    game.library.register_payload::<Crowd>("crowd").unwrap();
    let mut tool = place.attached(&mut game);
    tool.until(&mut game, |tool| tool.catalogue.uses.is_some());
    assert_eq!(MADE.get(), 0);
}

#[test]
fn a_tool_hears_of_each_new_lookup() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.attached(&mut game);
    tool.until(&mut game, |tool| tool.catalogue.uses.is_some());
    drop(game.library.listener("bar").unwrap());
    tool.until(&mut game, |tool| tool.catalogue.uses.as_ref().unwrap().listeners.contains("bar"));
    game.library.declare_group("cave");
    tool.until(&mut game, |tool| tool.catalogue.uses.as_ref().unwrap().groups.contains("cave"));
}

#[test]
fn saved_files_are_loaded_and_the_log_says_how_it_went() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.attached(&mut game);
    let file = place.address.folder.join("a.signals.ron");
    fs::write(&file, WIRING.replace(r#""show""#, r#""show", with: 100"#)).unwrap();
    tool.until(&mut game, |tool| tool.lines.len() == 1);
    fs::write(&file, WIRING.replace(r#"signal: "damage""#, r#"signal: "dam""#)).unwrap();
    tool.until(&mut game, |tool| tool.lines.len() == 2);
    game.damage.dispatch(&1);

    assert_eq!(game.total.get(), 100);
    assert_eq!(tool.lines[0].to_string(), "the game reloaded its files");
    let refusal = tool.lines[1].to_string();
    assert!(
        refusal.starts_with("the game kept its last good wiring: a.signals.ron:3:"),
        "{refusal}"
    );
}

#[test]
fn the_last_lines_of_a_game_arrive_and_its_successor_is_found() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.attached(&mut game);
    game.damage.dispatch(&1);
    drop(game);
    assert_eq!([tool.next(), tool.next()], ["Attached", "the game closed the link"]);
    assert_eq!(tool.lines.len(), 2);
    assert!(!place.address.socket.exists() && tool.remote.request(damage("1")).is_err());

    let mut game = place.game();
    tool.until(&mut game, |tool| tool.remote.is_attached());
    assert_eq!(tool.ask(&mut game, damage("3")), "Answer(Ok(()))");
}

#[test]
fn a_bad_tool_is_sent_away_and_the_others_are_served() {
    for (opening, message) in bad_openings(TO_GAME_LIMIT) {
        let place = Place::new();
        let mut game = place.game();
        let mut good = place.attached(&mut game);
        let mut bad = place.fake_tool(&mut game, &opening);
        let problem = game.problem();
        assert!(problem.contains(&message), "{problem}");
        if cfg!(windows) {
            // A pipe closes only once both sides have finished.
            _ = bad.write_all(&[0; 4]);
        }

        let reader = thread::spawn(move || {
            let mut told = Vec::new();
            // It is a reset if the game left some of the opening unread.
            _ = bad.read_to_end(&mut told);
            told
        });
        good.until(&mut game, |_| reader.is_finished());
        assert!(reader.join().unwrap().ends_with(&[problem.as_bytes(), &[0; 4]].concat()));
        assert_eq!(good.ask(&mut game, damage("1")), "Answer(Ok(()))");
        assert_eq!(game.link.tool_count(), 1);
    }
}

#[test]
fn a_bad_game_is_named_and_left() {
    for (opening, message) in bad_openings(TO_TOOL_LIMIT) {
        let place = Place::new();
        let (listener, mut tool) = (place.address.listen().unwrap(), place.tool());
        tool.poll();
        let mut stream = system::accept(&listener).unwrap();
        stream.write_all(&opening).unwrap();
        let problem = tool.next();
        assert!(problem.contains(&message) && !tool.remote.is_attached(), "{problem}");
    }
}

#[test]
fn a_tool_that_is_killed_halfway_through_a_request_dispatches_nothing() {
    let place = Place::new();
    let mut game = place.game();
    let request = packet(&encoded(&ToGame::Request(damage("25"))));
    let half = [&introduction(), &request[..request.len() - 1]].concat();
    kill(place.fake_tool(&mut game, &half));
    assert_eq!(game.problem(), "a tool ended without closing the link");
    assert_eq!((game.link.tool_count(), game.total.get()), (0, 0));
}

#[test]
fn a_killed_game_is_named_and_the_next_takes_its_place() {
    let place = Place::new();
    let (listener, mut tool) = (place.address.listen().unwrap(), place.tool());
    tool.poll();
    let mut stream = system::accept(&listener).unwrap();
    stream.write_all(&greeting_and_packet(&encoded(&ToTool::<Line>::Pulse))).unwrap();
    assert_eq!(tool.next(), "Attached");
    drop(listener);
    kill(stream);
    assert_eq!(tool.next(), "the game ended without closing the link");
    assert!(tool.next().starts_with("no running game has linked"));

    tool.until(&mut place.game(), |tool| tool.remote.is_attached());
}

#[test]
fn a_game_links_again_at_once_though_its_tools_have_not_let_go() {
    let place = Place::new();
    let mut game = place.game();
    let _suspended = place.fake_tool(&mut game, &introduction());
    let mut tool = place.attached(&mut game);
    for _ in 0..3 {
        drop(game);
        game = place.game();
        tool.heard.clear();
        tool.until(&mut game, |tool| tool.heard.contains(&"Attached".into()));
        assert_eq!(tool.ask(&mut game, damage("1")), "Answer(Ok(()))");
    }
}

#[test]
fn no_tool_waits_for_a_game_that_is_at_a_breakpoint() {
    on_a_thread(|| {
        let place = Place::new();
        let (mut game, mut tools) = (place.game(), [(); 3].map(|()| place.tool()));
        tools.iter_mut().for_each(Tool::poll);
        for tool in &mut tools {
            assert!(tool.next().starts_with("the game is not answering"));
        }
        for tool in &mut tools {
            tool.until(&mut game, |tool| tool.remote.is_attached());
        }
    });
}

#[test]
fn a_second_game_does_not_wait_for_one_that_is_at_a_breakpoint() {
    on_a_thread(|| {
        let place = Place::new();
        let (_game, _tool) = (place.game(), place.address.connect().unwrap());
        assert!(matches!(place.try_game(), Err(LinkError::AlreadyLinked(_))));
    });
}

#[test]
fn tools_that_start_together_attach_with_no_complaint() {
    let place = Place::new();
    let mut game = place.game();
    let mut tools = [(); 3].map(|()| place.tool());
    game.until(|_| {
        tools.iter_mut().for_each(Tool::poll);
        tools.iter().all(|tool| tool.remote.is_attached())
    });
    assert_eq!(tools.map(|tool| tool.heard), [["Attached"]; 3]);
}

#[test]
fn an_empty_packet_ends_a_connection_that_is_still_open() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.fake_tool(&mut game, &introduction());
    tool.write_all(&[0; 4]).unwrap();
    game.until(|game| game.link.tool_count() == 0);
}

#[test]
fn a_stalled_game_is_named_takes_no_requests_and_can_resume() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.attached(&mut game);
    tool.heard.clear();
    assert!(tool.next().starts_with("the game is not answering"));
    assert!(matches!(tool.remote.request(damage("1")), Err(LinkError::Stalled(Peer::Game))));
    tool.until(&mut game, |tool| tool.heard == ["Resumed"]);
    assert_eq!(game.total.get(), 0);
}

#[test]
fn a_stalled_tool_costs_bounded_memory_and_is_told_how_many_lines_it_missed() {
    let place = Place::new();
    let (mut game, text) = (place.game(), "x".repeat(120));
    let signal = game.library.create_signal::<String>("said", "").unwrap();
    let mut tool = place.attached(&mut game);
    // More than the buffers on both sides hold.
    let sent = 400_000;
    let memory = allocation_counter::measure(|| {
        for _ in 0..sent / 1000 {
            (0..1000).for_each(|_| signal.dispatch(&text));
            game.link.poll();
        }
    });
    // The channel and the socket hold a few packets, and each may have doubled.
    assert!(memory.bytes_max < 7 * LOG_LIMIT as u64, "{memory:?}");
    assert_eq!(game.problem(), "a tool is not keeping up");

    let count = |line: &Line| if let Event::Dropped(count) = line.event { count } else { 1 };
    tool.until(&mut game, |tool| tool.lines.iter().map(count).sum::<u64>() == sent);
    let notes: Vec<_> =
        tool.lines.iter().filter(|it| matches!(it.event, Event::Dropped(_))).collect();
    assert!(notes[0].to_string().starts_with(&format!("{} lines were dropped", count(notes[0]))));
}

#[test]
fn a_flood_of_requests_is_spread_over_frames() {
    let place = Place::new();
    let mut game = place.game();
    let flood = encoded(&ToGame::Request(damage("1"))).repeat(1000);
    let _tool = place.fake_tool(&mut game, &greeting_and_packet(&flood));
    let mut before = 0;
    game.until(|game| {
        assert!(game.total.get() - before <= 64);
        before = game.total.get();
        before == 1000
    });
}

#[test]
fn an_oversized_request_is_refused_before_it_is_sent() {
    let place = Place::new();
    let mut game = place.game();
    let mut tool = place.attached(&mut game);
    let refusal = tool.remote.request(damage(&" ".repeat(TO_GAME_LIMIT)));
    assert!(matches!(refusal, Err(LinkError::TooLarge { limit: TO_GAME_LIMIT, .. })));
    assert_eq!(tool.ask(&mut game, damage("1")), "Answer(Ok(()))");
}

#[test]
fn one_tool_too_many_is_told_so() {
    let place = Place::new();
    let mut game = place.game();
    let _others = [(); MAX_TOOLS].map(|()| place.fake_tool(&mut game, &introduction()));
    let mut tool = place.tool();
    tool.until(&mut game, |tool| !tool.heard.is_empty());
    assert_eq!(tool.heard, ["the game ended the link: too many tools are attached"]);
}

#[test]
fn a_second_game_is_refused_under_any_spelling_and_the_first_is_undisturbed() {
    let mut place = Place::new();
    let mut first = place.game();
    let alias = place.root.path().join("ASSETS");
    #[cfg(unix)]
    if !alias.exists() {
        std::os::unix::fs::symlink(&place.address.folder, &alias).unwrap();
    }
    place.address =
        Address::among(&place.root.path().join("run"), &alias.join("../ASSETS/")).unwrap();
    let refusal = place.try_game().err().unwrap().to_string();
    assert!(refusal.starts_with("another running game has linked "), "{refusal}");

    assert_eq!(place.attached(&mut first).ask(&mut first, damage("1")), "Answer(Ok(()))");
    assert!(first.link.last_problem().is_none());
}

#[cfg(unix)]
#[test]
fn a_stale_socket_is_named_and_replaced() {
    let place = Place::new();
    drop(place.game());
    drop(std::os::unix::net::UnixListener::bind(&place.address.socket).unwrap());
    let mut tool = place.tool();
    assert!(tool.next().ends_with("is no longer running, and left a stale socket"));
    tool.until(&mut place.game(), |tool| tool.remote.is_attached());
}

#[cfg(windows)]
#[test]
fn a_tool_never_opens_a_pipe_that_a_stranger_made_under_the_name_of_a_dead_game() {
    use interprocess::local_socket::{
        GenericFilePath, ListenerNonblockingMode, ListenerOptions, prelude::*,
    };
    let place = Place::new();
    let game = place.game();
    let name = fs::read_to_string(&place.address.socket).unwrap();
    drop(game);
    // As after a power cut.
    fs::write(&place.address.socket, &name).unwrap();
    let options = ListenerOptions::new().name(name.to_fs_name::<GenericFilePath>().unwrap());
    let stranger = options.nonblocking(ListenerNonblockingMode::Accept).create_sync().unwrap();

    let mut tool = place.tool();
    assert!(tool.next().ends_with("is no longer running, and left a stale socket"));
    tool.until(&mut place.game(), |tool| tool.remote.is_attached());
    assert_eq!(stranger.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[cfg(windows)]
#[test]
fn the_pipe_is_for_the_user_by_name_and_not_for_whichever_group_owns_it() {
    let (_, user, _) = winsafe::LookupAccountName(None, &winsafe::GetUserName().unwrap()).unwrap();
    assert_eq!(system::access_list().unwrap(), format!("D:P(A;;GA;;;{})", *user));
}

#[cfg(unix)]
#[test]
fn the_socket_is_in_a_private_folder_or_nowhere() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let place = Place::new();
    let sockets = place.root.path().join("run");
    drop(place.game());
    assert_eq!(fs::metadata(&sockets).unwrap().permissions().mode() & 0o777, 0o700);

    let assert_refused = || {
        assert!(matches!(place.try_game(), Err(LinkError::NotPrivate(_))));
        assert!(place.tool().next().contains("is not a folder that only you can open"));
    };
    let elsewhere = place.root.path().join("elsewhere");
    fs::rename(&sockets, &elsewhere).unwrap();
    symlink(&elsewhere, &sockets).unwrap();
    assert_refused();
    fs::remove_file(&sockets).unwrap();
    fs::create_dir(&sockets).unwrap();
    fs::set_permissions(&sockets, fs::Permissions::from_mode(0o755)).unwrap();
    assert_refused();
}

#[test]
fn without_a_tool_a_frame_allocates_nothing_and_the_library_is_not_observed() {
    let place = Place::new();
    let mut game = place.game();
    drop(place.attached(&mut game));
    game.until(|game| game.link.tool_count() == 0);
    let memory = allocation_counter::measure(|| {
        for _ in 0..150 {
            game.damage.dispatch(&1);
            game.link.poll();
            thread::sleep(Duration::from_millis(1));
        }
    });
    assert_eq!(memory.count_total, 0);
    assert_eq!(game.damage.signal().listener_count(), game.damage.listener_count());
}

#[test]
fn damaged_messages_never_panic() {
    let line = ToTool::Line(7, Line::note("reloaded".into()));
    let samples = [encoded(&line), encoded(&ToGame::Request(damage("25")))];
    let mut random = fastrand::Rng::with_seed(14);
    let refused = (0..20_000).filter(|round| {
        let mut bytes = samples[round % 2].clone();
        for _ in 0..random.usize(1..4) {
            let position = random.usize(..bytes.len());
            bytes[position] = if random.bool() { random.u8(..) } else { random.u8(..8) };
        }
        postcard::from_bytes::<ToTool>(&bytes).is_err()
            & postcard::from_bytes::<ToGame>(&bytes).is_err()
    });
    assert!((1..20_000).contains(&refused.count()));
}
