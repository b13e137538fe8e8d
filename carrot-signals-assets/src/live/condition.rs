//! One entry of a listener's `when`.

use std::{any::Any, cmp::Ordering, fmt, rc::Rc};

use callback_core::Context;
use oorandom::Rand32;

use super::{
    library::Core,
    listener::Dispatch,
    signal::LiveSignal,
    stored::{PayloadType, Stored},
};
use crate::{Comparison, ConditionDef, Literal};

pub(crate) struct LiveCondition<C: Context + ?Sized> {
    /// The signal whose remembered value it tests, if it does not test the payload.
    signal: Option<Rc<LiveSignal<C>>>,
    comparison: Comparison,
    operand: Operand,
    written: Literal,
}

enum Operand {
    Int(i32),
    Float(f32),
    Unordered(Box<dyn Stored>),
    /// What a draw from 0 up to 1 must be below.
    Chance(f64),
}

impl<C: Context + ?Sized> LiveCondition<C> {
    /// `def` must have passed the check, in a listener to `heard`.
    pub fn new(library: &Core<C>, def: &ConditionDef, heard: &LiveSignal<C>) -> Self {
        let signal = def.signal.as_ref().map(|name| library.declared_signal(name));
        let payload = &signal.as_deref().unwrap_or(heard).payload;
        let operand =
            def.chance().map_or_else(|| Operand::read(payload, &def.value), Operand::Chance);
        Self { signal, comparison: def.comparison, operand, written: def.value.clone() }
    }

    pub fn tests_payload(&self) -> bool {
        self.signal.is_none() && self.comparison != Comparison::Chance
    }

    pub fn picks_payload(&self) -> bool {
        self.signal.is_none() && self.comparison == Comparison::Is
    }

    #[inline]
    pub(super) fn holds(&self, dispatch: &Dispatch<'_, C>) -> bool {
        if let Operand::Chance(chance) = self.operand {
            return f64::from(dispatch.library.chance.draw(Rand32::rand_float)) < chance;
        }
        self.with_tested(dispatch, |value| self.comparison.holds(self.operand.compare(value)))
    }

    /// Says why it does not hold, as in `hp is 35, not below 20`.
    pub(super) fn explain(
        &self,
        dispatch: &Dispatch<'_, C>,
        f: &mut fmt::Formatter,
    ) -> fmt::Result {
        if let Operand::Chance(chance) = self.operand {
            return write!(f, "its chance of {chance} did not come up");
        }
        let signal = self.signal.as_deref().unwrap_or(dispatch.signal);
        self.with_tested(dispatch, |it| {
            write!(f, "{} is {}, ", signal.name, signal.payload.show(it))
        })?;
        match self.comparison {
            Comparison::Is => write!(f, "not {}", self.written.text()),
            Comparison::IsNot => f.write_str("which it must not be"),
            other => write!(f, "not {other} {}", self.written.text()),
        }
    }

    #[inline]
    fn with_tested<R>(&self, dispatch: &Dispatch<'_, C>, test: impl FnOnce(&dyn Any) -> R) -> R {
        match self.signal.as_ref().map(|signal| signal.memory()) {
            Some(Some(memory)) => test(&*memory.value()),
            Some(None) => test(&()),
            None => test(dispatch.value),
        }
    }
}

impl Operand {
    fn read<C: Context + ?Sized>(payload: &PayloadType<C>, literal: &Literal) -> Self {
        let operand = payload.decode_stored(literal).expect("the check has read it");
        let any: &dyn Any = &*operand;
        match (any.downcast_ref(), any.downcast_ref()) {
            (Some(&int), _) => Self::Int(int),
            (_, Some(&float)) => Self::Float(float),
            _ => Self::Unordered(operand),
        }
    }

    #[inline]
    fn compare(&self, tested: &dyn Any) -> Option<Ordering> {
        match self {
            Self::Int(operand) => tested.downcast_ref::<i32>()?.partial_cmp(operand),
            Self::Float(operand) => tested.downcast_ref::<f32>()?.partial_cmp(operand),
            Self::Unordered(operand) => operand.equals(tested).then_some(Ordering::Equal),
            Self::Chance(_) => None,
        }
    }
}
