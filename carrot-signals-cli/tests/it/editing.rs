use crate::support::{Project, WIRING};

#[test]
fn what_cannot_be_edited_is_refused_before_a_window_opens() {
    let project = Project::new(WIRING);
    project.carrot(&["edit", "nowhere"]).expect(1, &["error: nowhere: "]);
    project.write("signals.catalogue.ron", "(oops");
    project.carrot(&["edit", "."]).expect(1, &["not a catalogue"]);
}
