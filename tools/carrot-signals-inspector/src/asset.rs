//! An asset of any kind, as plain data.

use std::rc::Rc;
use std::time::Duration;

use carrot_signals_assets::probe::{AssetId, CodedAsset};
use carrot_signals_assets::{ConditionDef, Documents, Kind, Literal, ResponseDef};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source {
    File(Rc<str>),
    Code,
    /// A signal that the game holds and the files lack.
    Missing,
}

pub(crate) struct Asset {
    pub id: AssetId,
    pub source: Source,
    /// A signal's payload, or the signal of a listener or emitter.
    pub target: Rc<str>,
    pub description: Option<Rc<str>>,
    pub is_enabled: bool,
    pub group: Option<Rc<str>>,
    pub when: Vec<ConditionDef>,
    pub once: bool,
    pub cooldown: Option<Duration>,
    pub responses: Vec<ResponseDef>,
    /// A signal's `initial`, or an emitter's `value`.
    pub value: Option<Literal>,
    pub add: Option<Literal>,
}

impl Asset {
    fn new(id: AssetId, source: Source, target: Rc<str>) -> Self {
        Self {
            id,
            source,
            target,
            description: None,
            is_enabled: true,
            group: None,
            when: Vec::new(),
            once: false,
            cooldown: None,
            responses: Vec::new(),
            value: None,
            add: None,
        }
    }

    pub fn coded(coded: &CodedAsset) -> Self {
        let CodedAsset { id, target, description, is_missing } = coded.clone();
        let source = if is_missing { Source::Missing } else { Source::Code };
        Self { description, ..Self::new(id, source, target) }
    }

    pub fn all_in(documents: &Documents) -> Vec<Self> {
        let mut assets = Vec::new();
        for file in documents.files() {
            let source = Source::File(file.path().to_string_lossy().into());
            let asset = |kind, name: &Rc<str>, target: &Rc<str>| {
                Self::new(AssetId::new(kind, name.clone()), source.clone(), target.clone())
            };
            assets.extend(file.signals().iter().map(|signal| Self {
                description: Some(signal.description.clone()),
                value: signal.initial.clone(),
                ..asset(Kind::Signal, &signal.name, &signal.payload)
            }));
            assets.extend(file.listeners().iter().map(|listener| Self {
                is_enabled: listener.enabled,
                group: listener.group.clone(),
                when: listener.when.clone(),
                once: listener.once,
                cooldown: listener.cooldown,
                responses: listener.responses.clone(),
                ..asset(Kind::Listener, &listener.name, &listener.signal)
            }));
            assets.extend(file.emitters().iter().map(|emitter| Self {
                value: emitter.value.clone(),
                add: emitter.add.clone(),
                ..asset(Kind::Emitter, &emitter.name, &emitter.signal)
            }));
        }
        assets
    }

    pub fn file(&self) -> Option<&Rc<str>> {
        if let Source::File(file) = &self.source { Some(file) } else { None }
    }

    pub fn is_authored(&self) -> bool {
        self.file().is_some()
    }

    pub fn remembers(&self) -> bool {
        self.id.kind == Kind::Signal && self.value.is_some()
    }

    /// `words` are in lower case.
    pub fn matches(&self, words: &[&str]) -> bool {
        // Every file has the suffix, so a word within it would find everything.
        let file = self.file().map(|it| it.trim_end_matches(Documents::SUFFIX));
        let is_file = |word: &str| {
            word.contains('.') && self.file().is_some_and(|it| it.to_lowercase().contains(word))
        };
        let names =
            [&self.id.name, &self.target].into_iter().chain(&self.description).chain(&self.group);
        let names = names.chain(self.responses.iter().map(|it| &it.action));
        let names = names.chain(self.when.iter().flat_map(|it| &it.signal)).map(|it| &**it);
        let values =
            self.responses.iter().flat_map(|it| &it.with).chain(&self.value).chain(&self.add);
        let values = values.chain(self.when.iter().map(|it| &it.value)).map(Literal::text);
        let texts = names.chain(values).chain(file);
        words
            .iter()
            .all(|word| texts.clone().any(|it| it.to_lowercase().contains(word)) || is_file(word))
    }
}
