//! The same operations on real providers.

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::rc::{Rc, Weak};

use corekit_services::{FactoryError, Service, ServiceError, ServiceKey, ServiceProvider};

use super::{Action, Failure, Key, Op, PARENTS, Script, Seen};

trait Numbered: Service {
    fn number(&self) -> usize;
}

struct Object {
    number: usize,
    script: RefCell<Script>,
    world: Weak<World>,
}

impl Numbered for Object {
    fn number(&self) -> usize {
        self.number
    }
}

impl Service for Object {
    fn dispose(&self) {
        let Some(world) = self.world.upgrade() else { return };
        world.seen.borrow_mut().push(Seen::Disposed(self.number));
        let script = self.script.take();
        script.ops.iter().for_each(|&op| world.apply(op));
        if script.panics {
            resume_unwind(Box::new("scripted"));
        }
    }
}

struct World {
    scopes: Vec<ServiceProvider>,
    objects: Vec<Rc<Object>>,
    seen: RefCell<Vec<Seen>>,
}

pub fn run(scripts: Vec<Script>, ops: &[Op]) -> Vec<Seen> {
    let mut scopes = Vec::<ServiceProvider>::new();
    for parent in PARENTS {
        scopes.push(parent.map_or_else(ServiceProvider::new, |parent| scopes[parent].child()));
    }
    let world = Rc::new_cyclic(|world| World {
        scopes,
        objects: (scripts.into_iter().enumerate())
            .map(|(number, script)| Object { number, script: script.into(), world: world.clone() })
            .map(Rc::new)
            .collect(),
        seen: RefCell::default(),
    });
    ops.iter().for_each(|&op| world.apply(op));
    let (seen, objects) = (world.seen.take(), world.objects.clone());
    drop(world);
    assert!(objects.iter().all(|object| Rc::strong_count(object) == 1), "a service leaked");
    seen
}

impl World {
    fn apply(&self, op @ (_, _, key): Op) {
        if key.is_trait {
            self.apply_as::<dyn Numbered>(op, |object| object);
        } else {
            self.apply_as::<Object>(op, |object| object);
        }
    }

    fn apply_as<T: Numbered + ?Sized>(
        &self,
        (action, scope, key): Op,
        cast: fn(Rc<Object>) -> Rc<T>,
    ) {
        let services = &self.scopes[scope];
        let service = |object: usize| cast(self.objects[object].clone());
        let handed_back = |old: Option<Rc<T>>| Seen::HandedBack(old.map(|old| old.number()));
        let seen = match (action, key.tag) {
            (Action::Register { object }, tag) => Seen::Registered(match tag {
                None => services.register(service(object)).is_ok(),
                Some(tag) => services.register_tagged(tag, service(object)).is_ok(),
            }),
            (Action::RegisterLazy { object, needs }, tag) => {
                let service = service(object);
                let factory = move |services: &ServiceProvider| {
                    needs.map(|needs| get(services, needs)).transpose()?;
                    Ok::<_, FactoryError>(service.clone())
                };
                Seen::Registered(match tag {
                    None => services.register_lazy(factory).is_ok(),
                    Some(tag) => services.register_lazy_tagged(tag, factory).is_ok(),
                })
            }
            (Action::Replace { object }, None) => handed_back(services.replace(service(object))),
            (Action::Replace { object }, Some(tag)) => {
                handed_back(services.replace_tagged(tag, service(object)))
            }
            (Action::Unregister, None) => handed_back(services.unregister()),
            (Action::Unregister, Some(tag)) => handed_back(services.unregister_tagged(tag)),
            (Action::Get, _) => got(get(services, key)),
            (Action::AllTagged, _) => {
                let all = services.all_tagged::<T>();
                let seen = all.map(|found| got(found.map(|(_, service)| service.number())));
                return self.seen.borrow_mut().extend(seen);
            }
            (Action::DisposeAll, _) => {
                Seen::Panicked(services.dispose_all().into_iter().map(|f| key_of(f.key)).collect())
            }
        };
        self.seen.borrow_mut().push(seen);
    }
}

fn get(services: &ServiceProvider, key: Key) -> Result<usize, ServiceError> {
    let service: Rc<dyn Numbered> = match (key.is_trait, key.tag) {
        (true, None) => services.get()?,
        (true, Some(tag)) => services.get_tagged(tag)?,
        (false, None) => services.get::<Object>()?,
        (false, Some(tag)) => services.get_tagged::<Object>(tag)?,
    };
    Ok(service.number())
}

fn got(result: Result<usize, ServiceError>) -> Seen {
    Seen::Got(result.map_err(|error| match error {
        ServiceError::Missing(_) => Failure::Missing,
        ServiceError::Factory { .. } => Failure::Factory,
        ServiceError::Cycle(path) => Failure::Cycle(path.into_iter().map(key_of).collect()),
        other => panic!("a lookup failed with: {other}"),
    }))
}

fn key_of(key: ServiceKey) -> Key {
    let tag =
        key.tag.map(|tag| *super::TAGS.iter().flatten().find(|&&known| known == tag).unwrap());
    Key { is_trait: key.type_name.starts_with("dyn "), tag }
}
