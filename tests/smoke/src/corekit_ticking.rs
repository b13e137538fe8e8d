use alloc::vec::Vec;
use core::time::Duration;

use corekit_ticking::TickService;

pub fn run() {
    let ticker = TickService::<Vec<Duration>>::default();
    let registration = ticker.register_fn(|tick| tick.context.push(tick.delta()));
    let (frame, mut deltas) = (Duration::from_millis(16), Vec::new());
    ticker.tick_with(frame, &mut deltas);
    ticker.set_time_scale(0.5).unwrap();
    ticker.tick_with(frame, &mut deltas);
    registration.pause();
    ticker.tick_with(frame, &mut deltas);
    assert_eq!(deltas, [frame, frame / 2]);
}
