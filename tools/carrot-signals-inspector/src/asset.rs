//! An asset of any kind, as plain data.

use std::rc::Rc;
use std::time::Duration;

use carrot_signals_assets::probe::{AssetId, CodedAsset};
use carrot_signals_assets::{CaseDef, ConditionDef, Documents, Kind, Literal, ResponseDef, Row};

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
    pub cases: Vec<CaseDef>,
    pub random: bool,
    /// A signal's `initial`, or an emitter's `value`.
    pub value: Option<Literal>,
    pub add: Option<Literal>,
    /// The row of a table that it is made from.
    pub row: Option<Row>,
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
            cases: Vec::new(),
            random: false,
            value: None,
            add: None,
            row: None,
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
            let asset = |kind, [name, target, description]: [&Rc<str>; 3], row| Self {
                description: Some(description.clone()),
                row,
                ..Self::new(AssetId::new(kind, name.clone()), source.clone(), target.clone())
            };
            assets.extend(file.signals().iter().map(|it| Self {
                value: it.initial.clone(),
                ..asset(Kind::Signal, [&it.name, &it.payload, &it.description], it.row)
            }));
            assets.extend(file.listeners().iter().map(|it| Self {
                is_enabled: it.enabled,
                group: it.group.clone(),
                when: it.when.clone(),
                once: it.once,
                cooldown: it.cooldown,
                responses: it.responses.clone(),
                cases: it.cases.clone(),
                random: it.random,
                ..asset(Kind::Listener, [&it.name, &it.signal, &it.description], it.row)
            }));
            assets.extend(file.emitters().iter().map(|it| Self {
                value: it.value.clone(),
                add: it.add.clone(),
                ..asset(Kind::Emitter, [&it.name, &it.signal, &it.description], it.row)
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

    /// Whether it has an entry to itself in a file.
    pub fn is_editable(&self) -> bool {
        self.is_authored() && self.row.is_none()
    }

    /// Its own, and then those of each case.
    pub fn conditions(&self) -> impl Iterator<Item = &ConditionDef> + Clone {
        self.when.iter().chain(self.cases.iter().flat_map(|case| &case.when))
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
        let names = names.chain(self.responses.iter().flat_map(|it| &it.from));
        let names = names.chain(self.responses.iter().flat_map(|it| Some(it.built_in()?.1)));
        let names = names.chain(self.conditions().flat_map(|it| &it.signal)).map(|it| &**it);
        let values =
            self.responses.iter().flat_map(|it| &it.with).chain(&self.value).chain(&self.add);
        let values = values.chain(self.conditions().map(|it| &it.value)).map(Literal::text);
        let texts = names.chain(values).chain(file);
        words
            .iter()
            .all(|word| texts.clone().any(|it| it.to_lowercase().contains(word)) || is_file(word))
    }
}
