use std::panic::{AssertUnwindSafe, catch_unwind};

use corekit_services::{ServiceError, ServiceProvider};

use crate::support::{Log, Named, Probe, setup};

fn needs(services: &ServiceProvider, log: &Log, name: &'static str, dependency: &'static str) {
    let log = log.clone();
    let registered = services.register_lazy_tagged(name, move |services| {
        let found = services.get_tagged::<Probe>(dependency)?;
        log.push(format!("built {name} on {}", found.name()));
        Ok(log.probe(name))
    });
    registered.unwrap();
}

#[test]
fn a_lazy_service_is_built_once_and_disposed_before_its_dependencies() {
    let (services, log) = setup();
    needs(&services, &log, "ui", "fonts");
    needs(&services, &log, "fonts", "files");
    needs(&services, &log, "unused", "files");
    log.register(&services, "files");
    assert!(services.contains_tagged::<Probe>("ui"));
    assert!(log.take().is_empty());

    services.try_get_tagged::<Probe>("ui").unwrap();
    services.get_tagged::<Probe>("ui").unwrap();
    assert_eq!(log.take(), ["built fonts on files", "built ui on fonts"]);
    assert_eq!(services.dispose_all(), []);
    assert_eq!(log.take(), ["ui", "fonts", "files"]);
}

#[test]
fn a_cycle_is_reported_with_its_whole_path_and_can_be_mended() {
    let (services, log) = setup();
    for (name, dependency) in [("entry", "a"), ("a", "b"), ("b", "c"), ("c", "a")] {
        needs(&services, &log, name, dependency);
    }
    let error = services.get_tagged::<Probe>("entry").err().unwrap();
    assert!(matches!(error, ServiceError::Cycle(_)));
    assert_eq!(
        error.to_string().replace("`it::support::Probe` tagged ", ""),
        r#"lazy services need each other: "a" -> "b" -> "c" -> "a""#
    );
    services.replace_tagged("c", log.probe("c"));
    assert_eq!(services.get_tagged::<Probe>("entry").unwrap().name(), "entry");
}

#[test]
fn a_missing_dependency_names_who_needed_it() {
    let (services, log) = setup();
    needs(&services, &log, "ui", "fonts");
    let message = services.get_tagged::<Probe>("ui").err().unwrap().to_string();
    assert_eq!(
        message.replace("`it::support::Probe` tagged ", ""),
        r#"could not build "ui": no service is registered as "fonts""#
    );
}

#[test]
fn a_factory_that_fails_or_panics_is_tried_again() {
    let (services, log) = setup();
    let mut attempts = 0;
    let flaky = move |_: &ServiceProvider| {
        attempts += 1;
        match attempts {
            1 => Err("no disk".into()),
            2 => panic!("factory"),
            _ => Ok(log.probe("built")),
        }
    };
    services.register_lazy(flaky).unwrap();
    assert!(services.get::<Probe>().err().unwrap().to_string().ends_with(": no disk"));
    assert!(catch_unwind(AssertUnwindSafe(|| services.get::<Probe>())).is_err());
    assert_eq!(services.get::<Probe>().unwrap().name(), "built");
}

#[test]
fn a_factory_resolves_in_its_own_scope_whoever_asks() {
    let (game, log) = setup();
    needs(&game, &log, "ui", "fonts");
    log.register(&game, "fonts");
    let level = game.child();
    level.register_tagged("fonts", log.probe("level fonts")).unwrap();
    level.get_tagged::<Probe>("ui").unwrap();
    drop(level);
    assert_eq!(log.take(), ["built ui on fonts", "level fonts"]);
}

#[test]
fn a_factory_that_loses_its_key_does_not_overwrite_the_new_service() {
    let (services, log) = setup();
    let registered = services.register_lazy(move |services| {
        services.replace(log.probe("replacement"));
        Ok(log.probe("built"))
    });
    registered.unwrap();
    assert_eq!(services.get::<Probe>().unwrap().name(), "built");
    assert_eq!(services.get::<Probe>().unwrap().name(), "replacement");
}
