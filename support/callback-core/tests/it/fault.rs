#![cfg(feature = "std")]

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use callback_core::{Fault, FaultHook, FaultKind, Scope};

fn panicked(payload: impl Any + Send) -> Fault {
    Fault::panicked("Damaged", Box::new(payload))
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
    let panic = rethrown(Fault::new(FaultKind::Runaway, "Echo"));
    let message = panic.downcast::<String>().unwrap();
    assert!(message.contains("`Echo`") && message.contains("256"), "{message}");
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
    FaultHook::raise(Some(&hook), panicked(()));
    FaultHook::raise(Some(&hook), panicked(()));
    assert_eq!(heard.take(), ["first", "second"]);
}

fn recording() -> (FaultHook, Rc<RefCell<Vec<String>>>) {
    let (hook, heard) = (FaultHook::default(), Rc::<RefCell<Vec<String>>>::default());
    let log = heard.clone();
    hook.set(move |fault| log.borrow_mut().push(fault.message().unwrap().into()));
    (hook, heard)
}

#[test]
fn a_fault_with_no_hook_goes_to_the_hook_of_a_call_around_it() {
    let (hook, heard) = recording();
    let outer = Scope::new(Some(&hook));
    let inner = Scope::new(None);
    ["first", "second"].into_iter().for_each(|it| FaultHook::raise(None, panicked(it)));
    drop(inner);
    assert!(heard.borrow().is_empty());
    drop(outer);
    assert_eq!(heard.take(), ["first", "second"]);
}

#[test]
fn the_hook_of_a_call_beside_a_fault_does_not_swallow_it() {
    let (hook, heard) = recording();
    let outer = Scope::new(None);
    ["first", "second"].into_iter().for_each(|it| FaultHook::raise(None, panicked(it)));
    drop(Scope::new(Some(&hook)));
    let panic = catch_unwind(AssertUnwindSafe(|| drop(outer))).unwrap_err();
    assert_eq!((panic.downcast_ref(), heard.take().len()), (Some(&"first"), 0));
    drop(Scope::new(None));
}

#[test]
fn nothing_is_rethrown_while_a_panic_is_unwinding() {
    let panic = catch_unwind(|| {
        let _scope = Scope::new(None);
        FaultHook::raise(None, panicked("kept"));
        panic!("unwinding");
    });
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"unwinding"));
    drop(Scope::new(None));
}
