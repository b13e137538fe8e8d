//! The bus that a game would write for itself: a copy-on-write list for each event type, and
//! guards that unsubscribe. The build rows compile this as a module of their game.

use std::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
    collections::HashMap,
    marker::PhantomData,
    rc::Rc,
};

pub trait Event: 'static {}

/// A fire walks a snapshot, so its handlers may change the list.
type List<E, C> = RefCell<Rc<Vec<(u64, Rc<dyn Fn(&E, &mut C)>)>>>;

#[derive(Default)]
pub struct EventBus<C> {
    lists: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
    next_id: Cell<u64>,
    context: PhantomData<C>,
}

impl<C: 'static> EventBus<C> {
    pub fn subscribe_with<E: Event>(&self, handler: impl Fn(&E, &mut C) + 'static) -> Subscription {
        self.add(Rc::new(handler))
    }

    fn add<E: Event>(&self, handler: Rc<dyn Fn(&E, &mut C)>) -> Subscription {
        let mut lists = self.lists.borrow_mut();
        let list = lists.entry(TypeId::of::<E>()).or_insert_with(|| Rc::<List<E, C>>::default());
        let list = list.clone().downcast::<List<E, C>>().unwrap();
        let id = self.next_id.replace(self.next_id.get() + 1);
        Rc::make_mut(&mut list.borrow_mut()).push((id, handler));
        Subscription(Box::new(move || {
            Rc::make_mut(&mut list.borrow_mut()).retain(|(other, _)| *other != id);
        }))
    }

    pub fn fire_with<E: Event>(&self, event: &E, context: &mut C) {
        let snapshot = match self.lists.borrow().get(&TypeId::of::<E>()) {
            Some(list) => list.downcast_ref::<List<E, C>>().unwrap().borrow().clone(),
            None => return,
        };
        snapshot.iter().for_each(|(_, handler)| handler(event, context));
    }
}

pub struct Subscription(Box<dyn Fn()>);

impl Drop for Subscription {
    fn drop(&mut self) {
        (self.0)();
    }
}
