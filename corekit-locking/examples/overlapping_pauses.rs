//! A cutscene and a menu overlap, and neither can resume the game while the other needs it paused.

use corekit_locking::ServiceLocker;

fn main() {
    let gameplay = ServiceLocker::new();
    let _music = gameplay.observe(|is_paused| {
        println!("music {}", if is_paused { "fades out" } else { "fades in" });
    });

    gameplay.lock("cutscene");
    let menu = gameplay.hold("menu");

    println!("the cutscene ends");
    gameplay.unlock("cutscene");
    for holder in gameplay.holders() {
        println!("still paused by {holder}");
    }

    println!("the menu closes");
    menu.release();
}
