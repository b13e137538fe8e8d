//! Taking a value apart, for a form.

use super::Literal;
use crate::syntax::{Shape, Span, Tree};

/// The outermost level of a [`Literal`], such as `Fire(heat: 3)`, `Ice` or `[1, 2]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts {
    /// The word before any brackets, which may be empty.
    pub name: String,
    /// What is in the brackets, each with its field's name if it has one.
    pub items: Vec<(Option<String>, Literal)>,
}

impl Literal {
    /// Takes a word, or a value in round or square brackets, apart.
    ///
    /// Gives `None` for anything else, and where comments lie between the parts, since those would
    /// be lost.
    ///
    /// ```
    /// # use carrot_signals_format::Literal;
    /// let parts = Literal::new("Fire(heat: 3)")?.parts().unwrap();
    /// assert_eq!((&*parts.name, parts.items[0].1.text()), ("Fire", "3"));
    /// assert_eq!(Literal::new("Fire(heat: 3 /* hot */)")?.parts(), None);
    /// # Ok::<(), carrot_signals_format::Error>(())
    /// ```
    pub fn parts(&self) -> Option<Parts> {
        let tree = Tree::new(&self.text).ok()?;
        let whole = tree.top_level().next()?.ok()?;
        let name = match whole.shape {
            Shape::Word => whole.value,
            Shape::Round | Shape::Square => Span { end: whole.body.start, ..whole.value },
            _ => return None,
        };
        let (mut items, mut slashes) = (Vec::new(), 0);
        for item in tree.inside(&whole) {
            let item = item.ok()?;
            let text = tree.slice(item.value);
            slashes += text.matches('/').count();
            items.push((
                item.key.map(|key| tree.key(key).into()),
                Self::written(text, self.extensions),
            ));
        }
        let has_comments = self.text.matches('/').count() > slashes;
        (!has_comments).then(|| Parts { name: tree.key(name).trim().into(), items })
    }
}
