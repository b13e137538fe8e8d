//! Every row of the table. See `README.md`.

mod assets;
mod churn;
mod dispatch;
mod game;
mod gameplay;
mod handlers;
mod locking;
mod memory;
mod queue;
mod services;
mod subscribe;
mod tick;
mod time;

fn main() -> anyhow::Result<()> {
    let mut rows = Vec::new();
    game::rows(&mut rows);
    services::rows(&mut rows);
    gameplay::rows(&mut rows);
    dispatch::rows(&mut rows);
    handlers::rows(&mut rows);
    queue::rows(&mut rows);
    subscribe::rows(&mut rows);
    tick::rows(&mut rows);
    churn::rows(&mut rows);
    time::rows(&mut rows);
    locking::rows(&mut rows);
    assets::rows(&mut rows);
    memory::rows(&mut rows);
    harness::main(rows)
}
