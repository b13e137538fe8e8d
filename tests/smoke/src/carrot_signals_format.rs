use carrot_signals_format::Documents;

pub fn run() {
    let files = Documents::from_strs([("a", r#"(emitters: [(name: "trap", signal: "hurt")])"#)]);
    assert_eq!(files.check(None).errors().count(), 1);
}
