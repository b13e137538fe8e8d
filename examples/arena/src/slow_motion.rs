//! Slow motion. It scales game time, and whatever runs on real time does not notice.

use corekit_game::prelude::*;

use crate::world::World;

const SLOW: f64 = 0.25;
const DRAIN_SECONDS: f32 = 4.0;
const REFILL_SECONDS: f32 = 10.0;

pub fn install(world: &World) {
    world.ticker.register_fn(spend_focus).gated_by(&world.gameplay).detach();
}

fn spend_focus(tick: &mut Tick<World>) {
    let seconds = tick.real_delta_secs();
    let World { player, controls, ticker, .. } = tick.context;
    let rate = if controls.slow_motion { -1.0 / DRAIN_SECONDS } else { 1.0 / REFILL_SECONDS };
    player.focus = (player.focus + rate * seconds).clamp(0.0, 1.0);

    let scale = if controls.slow_motion && player.focus > 0.0 { SLOW } else { 1.0 };
    ticker.set_time_scale(scale).expect("both scales are positive");
}

#[cfg(test)]
mod tests {
    use crate::{Arena, Controls, SIGNALS_FOLDER, script::FRAME};

    /// How far a second takes the level, and how far it fades a toast.
    fn after_a_second(slow_motion: bool) -> (f32, f32) {
        let mut arena = Arena::new(1, SIGNALS_FOLDER).unwrap();
        arena.world.pauses.cutscene = None;
        arena.world.hud.show_toast("Hello");
        (0..60).for_each(|_| arena.advance(FRAME, Controls { slow_motion, ..Controls::default() }));
        (arena.world.level.progress(), 1.0 - arena.world.hud.toast_glow)
    }

    #[test]
    fn it_slows_the_fight_and_spares_the_hud() {
        let ((slow_fight, slow_hud), (fight, hud)) = (after_a_second(true), after_a_second(false));
        assert!(0.0 < slow_fight && slow_fight < 0.3 * fight);
        assert!(0.0 < slow_hud && slow_hud == hud);
    }
}
