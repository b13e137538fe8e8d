#![cfg(all(feature = "tracing", feature = "std"))]

use callback_list::{Site, trace};
use tracing::{Level, span::Span};

/// The level of each kind of span, if it opens.
fn levels<const IS_ON: bool>() -> [Option<Level>; 5] {
    let spans: [fn() -> trace::Span; 5] = [
        || trace::Cause::here().fire(IS_ON, "Event"),
        || trace::Cause::here().dispatch(IS_ON, "Payload"),
        || trace::Cause::here().tick(IS_ON),
        || trace::handler(IS_ON, Site::default()),
        || trace::service(IS_ON, Site::default()),
    ];
    spans.map(|open| {
        let _span = open();
        Span::current().metadata().map(|span| *span.level())
    })
}

#[test]
fn a_module_opens_spans_only_if_its_own_feature_is_on() {
    tracing::subscriber::with_default(tracing_subscriber::registry(), || {
        assert_eq!(levels::<true>(), [Some(Level::TRACE); 5]);
        assert_eq!(levels::<false>(), [None; 5]);
    });
}
