//! Plays the dungeon and prints what happens. Meanwhile, try `carrot edit assets/signals`.

use std::{env, fs, time::Duration};

use bevy::{log::LogPlugin, prelude::*, time::TimeUpdateStrategy};
use dungeon::{model::*, party, rules, save};

const USAGE: &str = "usage: bevy-example [--load FILE] [--fps N] [--until MS] [--save FILE]
With --fps it plays that many frames for each second, without waiting.";

#[derive(Default)]
struct Options {
    load: Option<String>,
    fps: Option<std::num::NonZeroU32>,
    until: Option<u64>,
    save: Option<String>,
}

fn options() -> Option<Options> {
    let (mut options, mut args) = (Options::default(), env::args().skip(1));
    while let Some(flag) = args.next() {
        match (flag.as_str(), args.next()?) {
            ("--load", file) => options.load = Some(file),
            ("--fps", count) => options.fps = Some(count.parse().ok()?),
            ("--until", time) => options.until = Some(time.parse().ok()?),
            ("--save", file) => options.save = Some(file),
            _ => return None,
        }
    }
    Some(options)
}

fn main() -> Result {
    let Some(options) = options() else {
        eprintln!("{USAGE}");
        std::process::exit(2);
    };
    let mut app = base_app();
    app.add_plugins((LogPlugin::default(), rules::plugin));
    app.add_systems(FixedUpdate, party::play).add_systems(FixedLast, print_log);
    if let Some(fps) = options.fps {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / fps.get()));
    }
    if let Some(text) = options.load.map(fs::read_to_string).transpose()? {
        app.add_systems(Startup, move |world: &mut World| save::load(world, &text));
    }
    while app.should_exit().is_none() && options.until.is_none_or(|it| party::now(app.world()) < it)
    {
        app.update();
        if options.fps.is_none() {
            std::thread::sleep(ms(16));
        }
    }
    if let Some(file) = options.save {
        fs::write(file, save::save(app.world_mut())?)?;
    }
    Ok(())
}

fn print_log(world: &mut World) {
    let now = party::now(world);
    world.resource_mut::<Log>().0.drain(..).for_each(|line| println!("{now:>6} {line}"));
}
