//! The dungeon's rules in this process, and its saves across two others.

use std::process::Command;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use corekit_bevy::prelude::*;
use dungeon::{
    boss, doors,
    model::*,
    party, rules,
    status::{Hit, afflict},
};

struct Dungeon(App);

impl Dungeon {
    fn new() -> Self {
        let mut app = base_app();
        app.add_plugins(rules::plugin).insert_resource(TimeUpdateStrategy::ManualDuration(ms(20)));
        app.update();
        Self(app)
    }

    fn spawn(&mut self, uid: u32, hp: i32, kind: Kind) -> Entity {
        self.0.world_mut().spawn((Uid(uid), Hp(hp), kind)).id()
    }

    fn command(&mut self, body: impl FnOnce(&mut Commands)) {
        body(&mut self.0.world_mut().commands());
        self.0.world_mut().flush();
    }

    fn stream(&mut self, rooms: &[u64]) {
        self.command(|it| it.run_system_cached_with(doors::stream, rooms.to_vec()));
    }

    fn pull(&mut self, lever: u64) {
        self.command(|it| it.dispatch("lever_pulled", EntityId(lever)));
    }

    /// How many doors are streamed in, and which of them are open.
    fn doors(&mut self) -> (usize, Vec<u64>) {
        let doors = Vec::from_iter(self.0.world_mut().query::<&Door>().iter(self.0.world()));
        let mut open = Vec::from_iter(doors.iter().filter(|it| it.is_open).map(|it| it.id));
        open.sort();
        (doors.len(), open)
    }

    /// What has been said, and what is in the next `millis` of real time, each with its game time.
    fn play(&mut self, millis: u64) -> Vec<String> {
        let mut lines = Vec::new();
        for frame in 0..=millis / 20 {
            if frame > 0 {
                self.0.update();
            }
            let now = party::now(self.0.world());
            let mut log = self.0.world_mut().resource_mut::<Log>();
            lines.extend(log.0.drain(..).map(|line| format!("{now} {line}")));
        }
        lines
    }
}

#[test]
fn each_of_30_levers_opens_its_own_door_once() {
    let mut dungeon = Dungeon::new();
    dungeon.stream(&[0, 1, 2]);
    for door in 0..30 {
        for lever in [100 + door; 2] {
            dungeon.pull(lever);
        }
        assert_eq!(dungeon.play(1000).len(), 1);
        assert_eq!(dungeon.doors(), (30, Vec::from_iter(0..=door)));
    }
}

#[test]
fn a_room_that_is_out_has_no_doors_hears_nothing_and_stands_still() {
    let mut dungeon = Dungeon::new();
    dungeon.stream(&[0]);
    for lever in [100, 103, 110] {
        dungeon.pull(lever);
    }
    assert_eq!(dungeon.play(400), ["260 door 0"]);
    dungeon.stream(&[1]);
    assert_eq!((dungeon.play(2000), dungeon.doors()), (vec![], (10, vec![])));
    dungeon.stream(&[0]);
    assert_eq!(dungeon.doors(), (10, vec![0]));
    assert_eq!(dungeon.play(2000), ["3000 door 3"]);
}

#[test]
fn a_shield_halves_poison_until_it_expires_and_death_ends_both() {
    let mut dungeon = Dungeon::new();
    let hero = dungeon.spawn(1, 15, Kind::Hero);
    dungeon.command(|it| afflict(it, hero, Status::Poison(6), 5000));
    dungeon.command(|it| afflict(it, hero, Status::Shield, 1200));
    let hits = ["500 hit 1 for 3", "1000 hit 1 for 3", "1500 hit 1 for 6", "2000 hit 1 for 6"];
    assert_eq!(dungeon.play(2000), hits);
    assert_eq!(dungeon.0.world().game().events().delayed_len(), 0);
}

#[test]
fn thorns_answer_even_a_killing_blow_and_do_not_answer_thorns() {
    let mut dungeon = Dungeon::new();
    let [first, second] = [1, 2].map(|uid| dungeon.spawn(uid, 10, Kind::Hero));
    dungeon.command(|it| {
        [first, second].into_iter().for_each(|x| afflict(it, x, Status::Thorns(2), 100))
    });
    dungeon.command(|it| it.propose(Hit { entity: first, by: Some(second), amount: 10 }));
    assert_eq!(dungeon.play(0), ["0 hit 2 for 2", "0 hit 1 for 10"]);
}

#[test]
fn a_stun_cancels_the_bosss_slam_but_not_its_poison() {
    let mut dungeon = Dungeon::new();
    let [_, boss] = [(1, Kind::Hero), (3, Kind::Boss)].map(|(uid, it)| dungeon.spawn(uid, 200, it));
    dungeon.command(|it| boss::stun(it, boss, 0));
    assert_eq!(dungeon.play(2000), ["20 windup", "700 hit 1 for 6", "1600 windup"]);
    dungeon.command(|it| afflict(it, boss, Status::Poison(1), 500));
    dungeon.command(|it| boss::stun(it, boss, 1500));
    assert_eq!(dungeon.play(2200), ["2500 hit 3 for 1", "3500 windup", "4200 hit 1 for 6"]);
}

#[test]
fn a_wounded_boss_slams_harder_and_throws_bolts() {
    let mut dungeon = Dungeon::new();
    for uid in [1, 2] {
        dungeon.spawn(uid, 100, Kind::Hero);
    }
    let boss = dungeon.spawn(3, 100, Kind::Boss);
    dungeon.command(|it| boss::stun(it, boss, 0));
    assert_eq!(
        dungeon.play(700),
        ["20 windup", "300 hit 2 for 1", "600 hit 2 for 1", "700 hit 1 for 8"]
    );
}

#[test]
fn the_quest_ends_once_at_the_fifth_skeleton() {
    let mut dungeon = Dungeon::new();
    let kinds = [Kind::Hero].into_iter().chain([Kind::Skeleton; 6]);
    let ends = kinds.map(|kind| {
        let entity = dungeon.spawn(9, 1, kind);
        dungeon.command(|it| it.propose(Hit { entity, by: None, amount: 1 }));
        dungeon.play(0).contains(&"0 quest complete".into())
    });
    assert_eq!(Vec::from_iter(ends), [false, false, false, false, false, true, false]);
}

#[test]
fn the_menu_pauses_doors_and_poison() {
    let mut dungeon = Dungeon::new();
    let hero = dungeon.spawn(1, 10, Kind::Hero);
    dungeon.stream(&[0]);
    dungeon.pull(100);
    dungeon.command(|it| afflict(it, hero, Status::Poison(1), 500));
    dungeon.command(|it| it.dispatch("menu_open", true));
    assert_eq!(dungeon.play(2000), [""; 0]);
    dungeon.command(|it| it.dispatch("menu_open", false));
    assert_eq!(dungeon.play(500), ["260 door 0", "500 hit 1 for 1"]);
}

/// What the game prints in its first 12 seconds.
fn run(args: &[&str]) -> Vec<String> {
    let mut game = Command::new(env!("CARGO_BIN_EXE_bevy-example"));
    let output = game.args(["--until", "12000"]).args(args).output().unwrap();
    let problems = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !problems.contains("ERROR"), "{problems}");
    let is_in_time = |it: &&str| it[..6].trim().parse::<u32>().unwrap() <= 12_000;
    String::from_utf8(output.stdout).unwrap().lines().filter(is_in_time).map(Into::into).collect()
}

#[test]
fn a_save_in_mid_fight_goes_on_identically_in_a_new_process_at_any_frame_rate() {
    let unbroken = run(&["--fps", "60"]);
    for line in ["door 11", "door 23", "quest complete", "hit 1 for 3", "hit 3 for 4", "victory"] {
        assert!(unbroken.iter().any(|it| it.ends_with(line)), "no {line:?} in {unbroken:#?}");
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("save.ron").into_os_string().into_string().unwrap();
    // In a windup, in a stun with two doors opening, and while it is enraged.
    for (time, fps) in [("1500", "60"), ("3100", "7"), ("6300", "144")] {
        let before = run(&["--fps", "60", "--until", time, "--save", &file]);
        let after = run(&["--fps", fps, "--load", &file]);
        assert_eq!([before, after].concat(), unbroken, "saved at {time}");
    }
}
