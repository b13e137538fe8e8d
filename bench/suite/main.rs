//! Every row of the table. See `README.md`.

mod churn;
mod dispatch;
mod memory;
mod queue;
mod services;
mod subscribe;
mod tick;

fn main() -> anyhow::Result<()> {
    let mut rows = Vec::new();
    dispatch::rows(&mut rows);
    queue::rows(&mut rows);
    subscribe::rows(&mut rows);
    services::rows(&mut rows);
    tick::rows(&mut rows);
    churn::rows(&mut rows);
    memory::rows(&mut rows);
    harness::main(rows)
}
