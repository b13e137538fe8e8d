//! The names of the built-in payloads.

/// The payloads that need no registering. In Rust they are `()`, `i32`, `f32`, `String`, `bool`,
/// `EntityId`, `Vec2` and `Vec3`.
pub const BUILT_IN_PAYLOADS: [&str; 8] =
    [NO_PAYLOAD, "int", "float", "string", "bool", "entity", "vec2", "vec3"];

/// The name of the payload of a signal that carries nothing.
pub const NO_PAYLOAD: &str = "none";

/// Built-in names ignore letter case; a game's own do not.
pub fn canonical(payload: &str) -> &str {
    BUILT_IN_PAYLOADS.into_iter().find(|it| it.eq_ignore_ascii_case(payload)).unwrap_or(payload)
}

pub(crate) fn is_number(payload: &str) -> bool {
    matches!(payload, "int" | "float")
}

/// How a built-in payload is written.
pub(crate) fn example(payload: &str) -> Option<&'static str> {
    let examples = ["()", "25", "0.5", "\"text\"", "true", "7", "(1.0, 2.0)", "(1.0, 2.0, 3.0)"];
    BUILT_IN_PAYLOADS.iter().position(|it| *it == payload).map(|index| examples[index])
}
