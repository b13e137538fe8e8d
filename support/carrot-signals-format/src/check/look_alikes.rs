//! Names that are different, though they look the same.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Checker, Site};
use crate::{Code, Kind, syntax::Span, text::shown};

/// One spelling of a group.
struct Group<'a> {
    name: &'a str,
    /// Where it is first written.
    place: (Site<'a>, Span),
    members: usize,
}

impl<'a> Checker<'a> {
    pub(super) fn look_alikes(&mut self) {
        Kind::ALL.into_iter().for_each(|kind| self.unicode_twins(kind));
        self.groups();
    }

    fn unicode_twins(&mut self, kind: Kind) {
        let mut seen = HashMap::default();
        for (file, head) in self.documents.heads(kind).filter(|(_, head)| !head.name.is_ascii()) {
            let (first_file, first) =
                *seen.entry(String::from_iter(head.name.nfc())).or_insert((file, head));
            if first.name != head.name {
                let message = format!(
                    "two {kind}s look like {}, and differ only in Unicode form",
                    shown(head.name)
                );
                let problem = Site::new(file, head).warning(head.name_at, Code::LookAlike, message);
                let problem =
                    problem.related("the first is here", Site::new(first_file, first).location());
                self.out.push(problem.help("rename or remove one of them"));
            }
        }
    }

    fn groups(&mut self) {
        let enabled = self.game.uses.map(|it| &it.groups);
        let known: super::Names<()> = enabled.into_iter().flatten().map(|it| (&**it, ())).collect();
        let groups = self.spellings();
        // The spelling with most members stands for those that look like it.
        let mut usual = HashMap::<_, &Group>::default();
        for group in &groups {
            let best = usual.entry(outline(group.name)).or_insert(group);
            *best = if group.members > best.members { group } else { best };
        }
        for group in groups.iter().filter(|it| !known.map.contains_key(it.name)) {
            let ((site, span), usual) = (group.place, usual[&outline(group.name)]);
            if enabled.is_some() {
                let message = format!("the game never enables the group {}", shown(group.name));
                let problem = site
                    .warning(span, Code::DeadWiring, message)
                    .suggest_for(group.name, known.closest(group.name));
                self.out
                    .push(problem.help("if it does so later, it can say so with `declare_group`"));
            } else if usual.name != group.name {
                let message =
                    format!("{} and {} are different groups", shown(group.name), shown(usual.name));
                let problem = site
                    .warning(span, Code::LookAlike, message)
                    .suggest_for(group.name, Some(usual.name));
                self.out.push(
                    problem.related("the other is here", usual.place.0.file.locate(usual.place.1)),
                );
            }
        }
    }

    fn spellings(&self) -> Vec<Group<'a>> {
        let (mut groups, mut positions) = (Vec::new(), HashMap::default());
        for (file, listener) in self.documents.listeners_by_file() {
            let Some(name) = listener.group.as_deref() else { continue };
            let at = *positions.entry(name).or_insert_with(|| {
                let place = (Site::new(file, listener.head()), listener.group_at);
                groups.push(Group { name, place, members: 0 });
                groups.len() - 1
            });
            groups[at].members += 1;
        }
        groups
    }
}

/// A name without its letter case, its spacing and its Unicode form.
fn outline(name: &str) -> String {
    name.nfkc()
        .filter(|it| !it.is_whitespace() && *it != '_')
        .flat_map(char::to_lowercase)
        .collect()
}
