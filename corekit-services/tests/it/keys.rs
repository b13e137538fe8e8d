use std::rc::Rc;

use corekit_services::{Service, ServiceError, ServiceProvider};

use crate::support::{Named, Probe, setup, tagged};

struct Number<const KIND: usize = 0>(usize);
impl<const KIND: usize> Service for Number<KIND> {}

#[test]
fn a_trait_object_and_its_concrete_type_are_different_keys() {
    let (services, log) = setup();
    let probe = log.probe("health");
    services.register::<dyn Named>(probe.clone()).unwrap();
    assert_eq!(services.get::<dyn Named>().unwrap().name(), "health");
    assert!(!services.contains::<Probe>());

    services.register(probe.clone()).unwrap();
    assert!(Rc::ptr_eq(&services.get::<Probe>().unwrap(), &probe));
}

#[test]
fn tags_never_fall_back_to_each_other() {
    let (services, log) = setup();
    log.register(&services, "music");
    assert!(services.try_get::<Probe>().is_none());
    services.register(log.probe("plain")).unwrap();
    for other in ["", "Music", "music ", "effects"] {
        assert!(services.try_get_tagged::<Probe>(other).is_none(), "{other:?}");
    }
    assert_eq!(services.get_tagged::<Probe>("music").unwrap().name(), "music");
}

#[test]
fn run_time_tags_that_differ_in_one_byte_or_only_in_length_stay_apart() {
    let mut tags = Vec::new();
    for len in 0..50 {
        tags.push("a".repeat(len));
        tags.push("\0".repeat(len + 1));
        tags.extend((0..len).map(|at| format!("{}b{}", "a".repeat(at), "a".repeat(len - at - 1))));
    }
    let services = ServiceProvider::new();
    for (index, tag) in tags.iter().enumerate() {
        services.register_tagged::<Number>(tag, Rc::new(Number(index))).unwrap();
    }
    for tag in tags.iter().step_by(3) {
        services.unregister_tagged::<Number>(tag).unwrap();
    }
    for (index, tag) in tags.iter().enumerate() {
        let found = services.try_get_tagged::<Number>(tag).map(|number| number.0);
        assert_eq!(found, (index % 3 != 0).then_some(index), "{tag:?}");
    }
}

#[test]
fn many_types_each_find_their_own_service() {
    fn register<const KIND: usize>(services: &ServiceProvider) -> fn(&ServiceProvider) -> usize {
        services.register(Rc::new(Number::<KIND>(KIND))).unwrap();
        |services| services.get::<Number<KIND>>().unwrap().0
    }
    let services = ServiceProvider::new();
    macro_rules! lookups {
        ($($tens:literal)*) => { [$(lookups!($tens; 0 1 2 3 4 5 6 7 8 9)),*] };
        ($tens:literal; $($ones:literal)*) => { [$(register::<{ $tens * 10 + $ones }>(&services)),*] };
    }
    // Enough that some all but surely want the same cell of the cache.
    let lookups = lookups!(0 1 2 3 4 5 6 7);
    assert!(lookups.as_flattened().iter().map(|lookup| lookup(&services)).eq(0..80));
}

#[test]
fn a_missing_service_is_an_error_that_names_type_and_tag() {
    let error = ServiceProvider::new().get_tagged::<dyn Named>("mu\nsic").err().unwrap();
    assert_eq!(
        error.to_string(),
        r#"no service is registered as `dyn it::support::Named` tagged "mu\nsic""#
    );
    let _crosses_threads: Box<dyn std::error::Error + Send + Sync> = error.into();
}

#[test]
fn a_duplicate_is_an_error_and_changes_nothing() {
    let (services, log) = setup();
    services.register(log.probe("first")).unwrap();
    assert!(matches!(services.register(log.probe("second")), Err(ServiceError::Duplicate(_))));
    assert!(services.register_lazy::<Probe>(|_| unreachable!()).is_err());
    assert_eq!(services.get::<Probe>().unwrap().name(), "first");
    assert_eq!(services.dispose_all(), []);
    assert_eq!(log.take(), ["first"]);
}

#[test]
fn replacing_and_unregistering_hand_the_old_service_back_undisposed() {
    let (services, log) = setup();
    assert!(services.replace(log.probe("old")).is_none());
    assert_eq!(services.replace(log.probe("new")).unwrap().name(), "old");
    assert_eq!(services.get::<Probe>().unwrap().name(), "new");
    let removed = services.unregister::<Probe>().unwrap();
    assert_eq!((removed.name(), Rc::strong_count(&removed)), ("new", 1));
    assert!(services.unregister::<Probe>().is_none() && services.is_empty());
    drop(services);
    assert!(log.take().is_empty());
}

#[test]
fn all_tagged_lists_one_type_in_registration_order() {
    let (services, log) = setup();
    log.register(&services, "z");
    services.register(log.probe("untagged")).unwrap();
    services.register_tagged::<dyn Named>("other type", log.probe("other")).unwrap();
    let lazy = log.probe("lazy");
    services.register_lazy_tagged("m", move |_| Ok(lazy.clone())).unwrap();
    log.register(&services, "a");
    assert_eq!(tagged(&services), ["z=z", "m=lazy", "a=a"]);
    services.replace_tagged("z", log.probe("new"));
    assert_eq!(tagged(&services), ["m=lazy", "a=a", "z=new"]);
}

#[test]
fn all_tagged_skips_what_is_removed_and_leaves_out_what_is_added_meanwhile() {
    let (services, log) = setup();
    for name in ["a", "b", "c"] {
        log.register(&services, name);
    }
    for found in services.all_tagged::<Probe>() {
        let (tag, probe) = found.unwrap();
        services.unregister_tagged::<Probe>("b");
        services.register_tagged(&format!("{tag}+"), probe).unwrap();
        log.push(&*tag);
    }
    assert_eq!(log.take(), ["a", "c"]);
}

#[test]
fn all_tagged_keeps_its_place_when_most_of_the_list_is_removed_or_shadowed_meanwhile() {
    let (game, log) = setup();
    let level = game.child();
    for name in ["a", "b", "c", "d", "e", "f", "g", "h"] {
        log.register(&game, name);
    }
    for found in level.all_tagged::<Probe>() {
        let (tag, _) = found.unwrap();
        if &*tag == "c" {
            for gone in ["a", "b", "c", "e", "h"] {
                game.unregister_tagged::<Probe>(gone).unwrap();
            }
            log.register(&level, "f");
        }
        log.push(&*tag);
    }
    assert_eq!(log.take(), ["a", "b", "c", "d", "g"]);
}

#[cfg(feature = "call-sites")]
#[test]
fn call_sites_name_the_line_of_each_registration() {
    let (services, log) = setup();
    let line = line!();
    services.register_lazy::<Number>(|_| Ok(Rc::new(Number(1)))).unwrap();
    services.register(log.probe("a")).unwrap();
    services.register_tagged("b", log.probe("b")).unwrap();
    services.replace_tagged("c", log.probe("c"));
    services.get::<Number>().unwrap();

    let sites = services.call_sites();
    assert!(sites.iter().map(|site| site.location.line()).eq(line + 1..line + 5));
    assert!(
        sites[2]
            .to_string()
            .starts_with(&format!("`it::support::Probe` tagged \"b\" at {}", file!()))
    );
}
