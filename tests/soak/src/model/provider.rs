//! One flat provider. Scopes and lazy services have a model of their own, beside their crate.

use super::faults::unwind;
use super::{Model, Outcome};
use crate::op::{Id, ProviderOp};
use crate::trace::{Answer, Cue};

#[derive(Default)]
pub struct Provider {
    services: Vec<(&'static str, Id)>,
    is_disposing: bool,
}

impl Provider {
    pub fn len(&self) -> usize {
        self.services.len()
    }

    fn find(&self, tag: &str) -> Option<Id> {
        self.services.iter().find(|(known, _)| *known == tag).map(|(_, id)| *id)
    }
}

impl Model {
    pub(super) fn use_provider(&mut self, op: ProviderOp) -> Outcome<Answer> {
        let provider = &mut self.provider;
        let (answer, let_go) = match op {
            ProviderOp::Register(tag, id) => {
                let is_new = provider.find(tag).is_none();
                provider.services.extend(is_new.then_some((tag, id)));
                (Answer::Flag(is_new), Some(id).filter(|_| !is_new))
            }
            ProviderOp::Unregister(tag) => {
                let found = provider.find(tag);
                provider.services.retain(|(known, _)| *known != tag);
                (Answer::Found(found), found)
            }
            ProviderOp::Get(tag) => (Answer::Found(provider.find(tag)), None),
            ProviderOp::DisposeAll => (Answer::Count(self.dispose_all()), None),
        };
        let_go.map_or(Ok(()), |id| unwind(id, self.run(id, Cue::Drop))).map(|()| answer)
    }

    fn dispose_all(&mut self) -> usize {
        let mut failures = 0;
        if !std::mem::replace(&mut self.provider.is_disposing, true) {
            while let Some((_, id)) = self.provider.services.pop() {
                let panics = self.run(id, Cue::Dispose).panics | self.run(id, Cue::Drop).panics;
                failures += usize::from(panics);
            }
            self.provider.is_disposing = false;
        }
        failures
    }
}
