use alloc::vec::Vec;

use carrot_signals_assets::SignalLibrary;

const FILE: &str = r#"(
    version: 1,
    signals: [(name: "damage", payload: "int")],
    listeners: [(name: "hud", signal: "damage", responses: [(action: "show"), (action: "show", with: 7)])],
    emitters: [(name: "spikes", signal: "damage", value: 25)],
)"#;

pub fn run() {
    let library = SignalLibrary::<Vec<i32>>::default();
    let _show = library.register_action_with("show", |amount: &i32, shown| shown.push(*amount));
    library.load_strs([("level.signals.ron", FILE)]).unwrap();
    let mut shown = Vec::new();
    library.emitter("spikes").unwrap().dispatch_with(&mut shown);
    assert_eq!(shown, [25, 7]);
    assert!(library.load_strs([("broken.signals.ron", "(signals: [")]).is_err());
}
