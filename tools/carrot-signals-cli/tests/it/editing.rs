use crate::support::{Project, WIRING};

#[test]
fn what_cannot_be_edited_is_refused_before_a_window_opens() {
    let project = Project::new(WIRING);
    project.carrot(&["edit", "nowhere"]).expect(1, &["error: nowhere: "]);
    project.write("signals.catalogue.ron", "(oops");
    project.carrot(&["edit", "."]).expect(1, &["not a catalogue"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_system_library_that_cannot_be_loaded_is_named() {
    use crate::support::{CARROT, Run};

    for library in ["libxkbcommon-x11.so", "libXcursor.so"] {
        let project = Project::new("()");
        // The loader stops at the first file of the name, and these are empty.
        for version in ["", ".0", ".1"] {
            project.write(&format!("{library}{version}"), "");
        }
        let mut command = project.command(CARROT, &["edit", "."]);
        command.env("LD_LIBRARY_PATH", project.0.path()).env_remove("DISPLAY");
        Run::of(command).expect(1, &["error: cannot open a window without ", library]);
    }
}
