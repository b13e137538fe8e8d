#![cfg(all(feature = "tracing", feature = "std"))]

use callback_list::{Signature, Site, trace};
use tracing::{Level, span::Span};

struct Module<const IS_TRACED: bool>;

impl<const IS_TRACED: bool> Signature for Module<IS_TRACED> {
    type Value<'a> = ();
    type Context<'a> = ();

    const IS_TRACED: bool = IS_TRACED;

    fn type_name() -> &'static str {
        "Module"
    }
}

/// The level of each kind of span, if it opens.
fn levels<S: Signature>() -> [Option<Level>; 5] {
    let spans: [fn() -> trace::Span; 5] = [
        || trace::Cause::here().fire::<S>(),
        || trace::Cause::here().dispatch::<S>(),
        || trace::Cause::here().tick::<S>(),
        || trace::handler::<S>(Site::default()),
        || trace::service::<S>(Site::default()),
    ];
    spans.map(|open| {
        let _span = open();
        Span::current().metadata().map(|span| *span.level())
    })
}

#[test]
fn a_module_opens_spans_only_if_its_own_feature_is_on() {
    tracing::subscriber::with_default(tracing_subscriber::registry(), || {
        assert_eq!(levels::<Module<true>>(), [Some(Level::TRACE); 5]);
        assert_eq!(levels::<Module<false>>(), [None; 5]);
    });
}
