#![cfg(feature = "std")]

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use callback_core::{Fault, FaultHook, FaultKind};

fn panicked(payload: impl Any + Send) -> Fault {
    Fault::new(FaultKind::Panic, "Damaged", Some(Box::new(payload)))
}

fn rethrown(fault: Fault) -> Box<dyn Any + Send> {
    catch_unwind(AssertUnwindSafe(|| fault.rethrow())).unwrap_err()
}

#[test]
fn a_fault_has_a_message_if_its_panic_carried_text() {
    assert_eq!(panicked("literal").message(), Some("literal"));
    assert_eq!(panicked(String::from("formatted")).message(), Some("formatted"));
    assert_eq!(panicked(7).message(), None);
    assert_eq!(panicked("ouch").to_string(), "a callback for `Damaged` panicked: ouch");
}

#[test]
fn rethrowing_keeps_the_original_payload() {
    assert_eq!(rethrown(panicked(7_u8)).downcast_ref(), Some(&7_u8));
}

#[test]
fn a_rethrown_runaway_names_the_type_and_the_limit() {
    let panic = rethrown(Fault::new(FaultKind::Runaway, "Echo", None));
    let message = panic.downcast::<String>().unwrap();
    assert!(message.contains("`Echo`") && message.contains("128"), "{message}");
}

#[test]
fn a_hook_may_replace_itself_while_it_runs() {
    let (hook, heard) = (Rc::new(FaultHook::default()), Rc::new(RefCell::new(Vec::new())));
    let (itself, first) = (hook.clone(), heard.clone());
    hook.set(move |_| {
        let second = first.clone();
        itself.set(move |_| second.borrow_mut().push("second"));
        first.borrow_mut().push("first");
    });
    hook.raise(panicked(()));
    hook.raise(panicked(()));
    assert_eq!(heard.take(), ["first", "second"]);
}
