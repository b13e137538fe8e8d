//! Prints who fired what, who heard it, and inside what, across a loop, a bus and a signal.
//!
//! `cargo run --example causal_trace --features corekit-game/tracing`

use std::{fmt, time::Duration};

use corekit_game::prelude::*;
use tracing::{Subscriber, field::Field, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*, registry::LookupSpan};

/// Prints each span as it opens, indented under its cause.
struct Tree;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Tree {
    fn on_new_span(&self, span: &span::Attributes<'_>, id: &span::Id, context: Context<'_, S>) {
        let causes = context.span_scope(id).map_or(0, |scope| scope.count() - 1);
        print!("{}{}", "  ".repeat(causes), span.metadata().name());
        span.record(&mut |field: &Field, value: &dyn fmt::Debug| print!(" {field}={value:?}"));
        println!();
    }
}

struct Stung {
    damage: i32,
}

impl Event for Stung {}

struct Wasp(Channel<Stung>);

impl Tickable for Wasp {
    fn tick(&mut self, _: &mut Tick) {
        self.0.fire(&Stung { damage: 3 });
    }
}

fn redraw_health_bar(_damage: &i32) {}

fn main() {
    tracing_subscriber::registry().with(Tree).init();

    let game = Game::new();
    let hurt = Signal::new();
    hurt.add(redraw_health_bar).detach();
    game.events().subscribe(move |sting: &Stung| hurt.dispatch(&sting.damage)).detach();
    game.ticker().register(Wasp(game.events().channel())).detach();

    game.advance(Duration::from_millis(16));
}
