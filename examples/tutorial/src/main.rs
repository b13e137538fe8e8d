use std::{error::Error, io, process::ExitCode, thread, time::Instant};

use corekit_game::{assets::Catalogue, prelude::*};
use vault::{FRAME, Typed};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let game = Game::default();
    game.set_fault_hook(Fault::report);
    let (mut world, library) = vault::start(&game)?;

    // For the designer's tools, which a release build does without.
    let mut link = None;
    if cfg!(debug_assertions) {
        library.catalogue().save(format!("signals/{}", Catalogue::FILE_NAME))?;
        link = Some(library.link("signals")?);
    }

    let keyboard = game.events().sender(64);
    thread::spawn(move || {
        let lines = io::stdin().lines().map_while(Result::ok).chain(["quit".into()]);
        lines.map(Typed).try_for_each(|typed| keyboard.send(typed))
    });

    let mut last_frame = Instant::now();
    while !world.is_over {
        thread::sleep(FRAME);
        match link.as_mut().and_then(|link| link.poll_with(&mut world)) {
            Some(Ok(warnings)) => eprintln!("{warnings}The wiring is reloaded."),
            Some(Err(errors)) => eprintln!("{errors}The last good wiring still runs."),
            None => {}
        }
        let now = Instant::now();
        game.advance_with(now - last_frame, &mut world);
        last_frame = now;
        world.lines.drain(..).for_each(|line| println!("{line}"));
    }
    Ok(())
}
