//! A game's services, a level that shadows one of them, and the order in which they end.

use std::rc::Rc;

use corekit_services::{Service, ServiceError, ServiceProvider};

trait Audio: Service {
    fn play(&self, sound: &str);
}

struct Speaker(&'static str);

impl Audio for Speaker {
    fn play(&self, sound: &str) {
        println!("{} plays {sound}", self.0);
    }
}

impl Service for Speaker {
    fn dispose(&self) {
        println!("{} closes", self.0);
    }
}

struct Jukebox {
    music: Rc<dyn Audio>,
}

impl Service for Jukebox {
    fn dispose(&self) {
        self.music.play("a fade-out");
    }
}

fn main() -> Result<(), ServiceError> {
    let game = ServiceProvider::new();
    game.register_lazy(|services| {
        println!("building the jukebox");
        Ok(Rc::new(Jukebox { music: services.get_tagged("music")? }))
    })?;
    game.register_tagged::<dyn Audio>("music", Rc::new(Speaker("the music bus")))?;
    game.register_tagged::<dyn Audio>("effects", Rc::new(Speaker("the effects bus")))?;

    println!("-- entering the cave");
    let cave = game.child();
    cave.register_tagged::<dyn Audio>("effects", Rc::new(Speaker("the echoing bus")))?;
    cave.get::<Jukebox>()?.music.play("the cave theme");
    for channel in cave.all_tagged::<dyn Audio>() {
        let (tag, audio) = channel?;
        audio.play(&format!("a test tone for {tag}"));
    }
    if let Err(error) = cave.get_tagged::<dyn Audio>("voice") {
        println!("{error}");
    }

    println!("-- leaving the cave");
    drop(cave);
    game.get_tagged::<dyn Audio>("effects")?.play("a footstep");

    println!("-- quitting");
    drop(game);
    Ok(())
}
