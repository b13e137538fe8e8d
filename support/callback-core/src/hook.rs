//! Where faults go.

use alloc::rc::Rc;
use core::{
    cell::{Cell, RefCell},
    fmt,
};

use crate::{
    Fault, Scope, scope,
    unwind::{self, Finally},
};

/// The fault hook of one bus, loop or locker. There is none at first.
#[derive(Default)]
pub struct FaultHook {
    hook: RefCell<Option<Hook>>,
    is_running: Cell<bool>,
}

type Hook = Rc<dyn Fn(Fault)>;

impl FaultHook {
    /// Replaces the hook, which may be running.
    pub fn set(&self, hook: impl Fn(Fault) + 'static) {
        self.hook.replace(Some(Rc::new(hook)));
    }

    pub(crate) fn is_set(&self) -> bool {
        self.hook.borrow().is_some()
    }

    /// Hands `fault` to `hook`, or if that is not set keeps it for the enclosing calls.
    #[cold]
    pub fn raise(hook: Option<&Self>, fault: Fault) {
        let _scope = Scope::new(None);
        match hook.and_then(|it| Some((it.hook.borrow().clone()?, &it.is_running))) {
            None => scope::keep(fault, false),
            // A hook that causes a fault would be told of it, without end.
            Some((_, is_running)) if is_running.replace(true) => fault.report(),
            Some((hook, is_running)) => {
                let (_stop, type_name) = (Finally(|| is_running.set(false)), fault.type_name());
                if let Err(panic) = unwind::catch(move || hook(fault)) {
                    scope::keep(Fault::panicked(type_name, panic), true);
                }
            }
        }
    }
}

impl fmt::Debug for FaultHook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FaultHook").field("is_set", &self.is_set()).finish()
    }
}
