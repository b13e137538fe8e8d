//! A macroquad game whose rules run in the tick loop. Hold Space to pause; Escape quits.
//!
//! The ball only announces its bounces; `assets/ball.signals.ron` turns them into ripples and
//! points. Meanwhile, try `carrot edit assets`.

use std::error::Error;

use carrot_signals_assets::{self as assets, SignalAsset, SignalLibrary};
use corekit_game::prelude::{Schedule, ServiceLocker, Tick, TickService, Tickable};
use macroquad::prelude::*;

const RADIUS: f32 = 16.0;
const RIPPLE_SECONDS: f32 = 1.5;

#[derive(Default)]
struct World {
    ball: Vec2,
    bounces: u32,
    /// Each one's centre and age.
    ripples: Vec<(Vec2, f32)>,
    score: i32,
    is_over: bool,
}

struct Ball {
    velocity: Vec2,
    bounced: SignalAsset<assets::Vec2, World>,
}

impl Tickable<World> for Ball {
    fn schedule(&self) -> Schedule {
        Schedule::FIXED
    }

    fn tick(&mut self, tick: &mut Tick<World>) {
        let wanted = tick.context.ball + self.velocity * tick.delta_secs();
        let corner = vec2(screen_width(), screen_height()) - RADIUS;
        let ball = wanted.min(corner).max(Vec2::splat(RADIUS));
        tick.context.ball = ball;
        if ball != wanted {
            self.velocity = Vec2::select(ball.cmpne(wanted), -self.velocity, self.velocity);
            tick.context.bounces += 1;
            self.bounced.dispatch_with(&assets::Vec2 { x: ball.x, y: ball.y }, tick.context);
        }
    }
}

#[macroquad::main("Bounce")]
async fn main() {
    if let Err(error) = play().await {
        // A browser drops what `eprintln!` writes, and its players do not look at the console.
        error!("{}", error);
        if cfg!(target_family = "wasm") {
            show_for_ever(&error.to_string()).await;
        }
        std::process::exit(1);
    }
}

async fn play() -> Result<(), Box<dyn Error>> {
    let library = SignalLibrary::<World>::default();
    let _score = library.register_action_with("score.add", |points: &i32, world| {
        world.score += points;
    });
    let _ripple = library.register_action_with("effects.ripple", |at: &assets::Vec2, world| {
        world.ripples.push((vec2(at.x, at.y), 0.0));
    });
    let _quit = library.register_action_with("game.quit", |(), world| world.is_over = true);
    let clock = library.clock();
    // Through the engine's loader, which in a browser fetches it from beside the page.
    let file = "assets/ball.signals.ron";
    let text = load_string(file).await.map_err(|error| format!("cannot load {file}\n{error}"))?;
    info!("{}", library.load_strs([(file, text.as_str())])?);
    let gave_up = library.signal::<()>("gave_up")?;
    #[cfg(not(target_family = "wasm"))]
    let mut link = library.link("assets")?;

    let (ticker, pause) = (TickService::<World>::default(), ServiceLocker::new());
    let ball = Ball { velocity: vec2(520.0, 440.0), bounced: library.signal("bounced")? };
    let _ball = ticker.register(ball).gated_by(&pause);
    let _clock = ticker
        .register_fn(move |tick| clock.advance_with(tick.delta(), tick.context))
        .gated_by(&pause);
    let _fade = ticker.register_fn(|tick| {
        let seconds = tick.delta_secs();
        tick.context.ripples.retain_mut(|(_, age)| {
            *age += seconds;
            *age < RIPPLE_SECONDS
        });
    });

    let mut world = World { ball: vec2(100.0, 300.0), ..World::default() };
    while !world.is_over {
        // Serves the tools and reloads saved files.
        #[cfg(not(target_family = "wasm"))]
        if let Some(Ok(report) | Err(report)) = link.poll_with(&mut world) {
            eprint!("{report}");
        }
        if is_key_pressed(KeyCode::Escape) {
            gave_up.dispatch_with(&(), &mut world);
        }
        let _held = is_key_down(KeyCode::Space).then(|| pause.hold("space bar"));
        ticker.tick_secs_with(get_frame_time(), &mut world)?;
        draw(&world);
        next_frame().await;
    }
    info!("{} bounces scored {}.", world.bounces, world.score);
    Ok(())
}

async fn show_for_ever(error: &str) {
    loop {
        clear_background(BLACK);
        draw_multiline_text(error, 20.0, 40.0, 16.0, Some(1.5), RED);
        next_frame().await;
    }
}

fn draw(world: &World) {
    clear_background(BLACK);
    for &(centre, age) in &world.ripples {
        let colour = SKYBLUE.with_alpha(1.0 - age / RIPPLE_SECONDS);
        draw_poly_lines(centre.x, centre.y, 48, RADIUS + age * 120.0, 0.0, 3.0, colour);
    }
    draw_circle(world.ball.x, world.ball.y, RADIUS, ORANGE);
    draw_text(format!("Score {}", world.score), 20.0, 40.0, 32.0, WHITE);
}
