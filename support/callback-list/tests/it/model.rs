//! Short and long lists, changed at random from inside and outside, against a plain vector.

use std::cell::RefCell;
use std::rc::Rc;

use callback_core::{Block, Subscription};
use fastrand::Rng;

use crate::scene::{Hub, Scene, scenes};

struct Member {
    id: u32,
    priority: i32,
    guard: Subscription,
    block: Option<Block>,
    /// Also held by the handler.
    alive: Rc<()>,
}

struct World {
    rng: Rng,
    /// In calling order.
    members: Vec<Member>,
    removed: Vec<(u32, bool, Rc<()>)>,
    /// For each dispatch under way, the ids that it has yet to reach, last first.
    expected: Vec<Vec<u32>>,
    next_id: u32,
    wanted_len: usize,
    is_signal: bool,
}

type Shared = Rc<RefCell<World>>;

impl World {
    fn insert(&mut self, member: Member) {
        let position = self.members.partition_point(|it| it.priority <= member.priority);
        self.members.insert(position, member);
    }

    fn is_called(&self, id: u32) -> bool {
        match self.members.iter().find(|it| it.id == id) {
            Some(member) => member.block.is_none(),
            None => self.is_signal && self.removed.iter().any(|it| it.0 == id && !it.1),
        }
    }

    /// The next handler that the innermost dispatch must call.
    fn next_expected(&mut self) -> Option<u32> {
        loop {
            let id = self.expected.last_mut()?.pop()?;
            if self.is_called(id) {
                return Some(id);
            }
        }
    }
}

fn add<const TYPE: u8>(shared: &Shared, hub: &Hub, id: u32, alive: Rc<()>) -> Subscription {
    let shared = Rc::downgrade(shared);
    hub.add(move |_, scene| {
        let (shared, _held) = (shared.upgrade().unwrap(), &alive);
        assert_eq!(shared.borrow_mut().next_expected(), Some(id), "type {TYPE}");
        while shared.borrow_mut().rng.u32(..40) == 0 {
            act(&shared, scene);
        }
    })
}

fn act(shared: &Shared, scene: &mut Scene) {
    let mut world = shared.borrow_mut();
    let (len, choice, priority) = (world.members.len(), world.rng.u32(..40), world.rng.i32(-1..2));
    let index = world.rng.usize(..len.max(1));
    match choice {
        0 if world.expected.len() < 3 => {
            let order = world.members.iter().rev().map(|it| it.id).collect();
            world.expected.push(order);
            drop(world);
            scene.fire(0);
            let mut world = shared.borrow_mut();
            assert_eq!(world.next_expected(), None);
            world.expected.pop();
        }
        1..5 if len > 0 => {
            let member = world.members.remove(index);
            member.guard.set_priority(priority);
            world.insert(Member { priority, ..member });
        }
        5..9 if len > 0 => {
            let member = &mut world.members[index];
            member.block = member.block.take().is_none().then(|| member.guard.block());
        }
        _ if len > 0 && (choice % 4 == 0) == (len < world.wanted_len) => {
            let Member { id, guard, block, alive, .. } = world.members.remove(index);
            assert!(guard.is_active());
            drop(guard);
            world.removed.push((id, block.is_some(), alive));
        }
        _ => {
            world.next_id += 1;
            let (id, alive) = (world.next_id, Rc::new(()));
            let add = if id % 97 < 90 { add::<0> } else { add::<1> };
            let guard = add(shared, &scene.hub, id, alive.clone());
            world.insert(Member { id, priority: 0, guard, block: None, alive });
        }
    }
}

#[test]
fn a_dispatch_calls_just_what_a_plain_vector_says() {
    for seed in 0..4 {
        for mut scene in scenes() {
            let (members, removed, expected, next_id, wanted_len) = Default::default();
            let (rng, is_signal) = (Rng::with_seed(seed), matches!(scene.hub, Hub::Signal(_)));
            let world = World { rng, members, removed, expected, next_id, wanted_len, is_signal };
            let shared = Rc::new(RefCell::new(world));
            for wanted_len in [3, 12, 300, 40, 200, 0] {
                shared.borrow_mut().wanted_len = wanted_len;
                for _ in 0..1500 {
                    act(&shared, &mut scene);
                    let mut world = shared.borrow_mut();
                    assert_eq!(scene.hub.len(), world.members.len());
                    assert!(world.removed.drain(..).all(|it| Rc::strong_count(&it.2) == 1));
                }
            }
        }
    }
}
