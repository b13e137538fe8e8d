//! One entry of a listener's `when`.

use std::{any::Any, cmp::Ordering, rc::Rc};

use callback_core::Context;

use super::{library::Slots, listener::Listener, memory::Memory, stored::Stored};
use crate::{Comparison, ConditionDef, Literal, Silence, payload::Value};

pub(super) struct Condition<C: Context + ?Sized> {
    /// The signal whose value it tests, if it does not test the payload.
    remembered: Option<(Rc<str>, Rc<Memory<C>>)>,
    comparison: Comparison,
    operand: Operand,
    written: Literal,
}

enum Operand {
    Int(i32),
    Float(f32),
    Unordered(Box<dyn Stored>),
}

impl<C: Context + ?Sized> Condition<C> {
    /// `def` must have passed the check, in a listener to `heard`.
    pub fn new(def: &ConditionDef, heard: &Rc<str>, slots: &Slots<C>) -> Self {
        let slot = &slots[def.signal.as_ref().unwrap_or(heard)];
        let operand = slot.payload.decode_stored(&def.value).expect("the check has read it");
        let any: &dyn Any = &*operand;
        let operand = match (any.downcast_ref(), any.downcast_ref()) {
            (Some(&int), _) => Operand::Int(int),
            (_, Some(&float)) => Operand::Float(float),
            _ => Operand::Unordered(operand),
        };
        let memory = || slot.memory().expect("the check has found its `initial`");
        let remembered = def.signal.clone().map(|name| (name, memory()));
        Self { remembered, comparison: def.comparison, operand, written: def.value.clone() }
    }

    pub fn tests_payload(&self) -> bool {
        self.remembered.is_none()
    }

    #[inline]
    pub fn holds(&self, payload: &dyn Value) -> bool {
        self.comparison.holds(match &self.remembered {
            Some((_, memory)) => self.operand.compare(&**memory.value()),
            None => self.operand.compare(payload),
        })
    }

    /// Tells the observers that it does not hold.
    #[cold]
    pub fn explain(&self, listener: &Listener<C>, payload: &dyn Value) {
        // A copy, since an observer may dispatch.
        let copy = self.remembered.as_ref().map(|(name, it)| (name.clone(), it.value().copy()));
        let (signal, value) = match &copy {
            Some((name, value)) => (name, &**value as &dyn Value),
            None => (&listener.signal().name.clone(), payload),
        };
        let (comparison, operand) = (self.comparison, &self.written);
        let reason = Silence::Condition { signal, value, comparison, operand };
        listener.tracer.silent(&listener.name, reason);
    }
}

impl Operand {
    #[inline]
    fn compare(&self, tested: &dyn Any) -> Option<Ordering> {
        match self {
            Self::Int(operand) => tested.downcast_ref::<i32>()?.partial_cmp(operand),
            Self::Float(operand) => tested.downcast_ref::<f32>()?.partial_cmp(operand),
            Self::Unordered(operand) => operand.equals(tested).then_some(Ordering::Equal),
        }
    }
}
