use core::time::Duration;

use corekit_game::prelude::*;

pub fn run() {
    let (ticker, cutscene) = (TickService::<u32>::default(), ServiceLocker::new());
    let _regen = ticker.register_fn(|tick| *tick.context += 1).gated_by(&cutscene);
    let mut health = 0;
    ticker.tick_with(Duration::from_millis(16), &mut health);
    cutscene.lock("intro");
    ticker.tick_with(Duration::from_millis(16), &mut health);
    assert_eq!(health, 1);
}
