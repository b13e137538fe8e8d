use carrot_signals_inspector::{Inspector, egui};

pub fn run() {
    let mut inspector = Inspector::<()>::new(&Default::default());
    let output =
        egui::Context::default().run_ui(Default::default(), |ui| inspector.ui(ui, &mut ()));
    assert!(!output.shapes.is_empty());
    output.drop_without_applying_deltas();
}
