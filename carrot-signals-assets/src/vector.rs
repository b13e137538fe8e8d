//! The `vec2` and `vec3` payloads.

use serde::{Deserialize, Serialize};

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident, $mint:ident, $array:ty, $spelled:literal, $($axis:ident),+) => {
        $(#[$doc])*
        ///
        /// It converts to and from arrays, and through mint to the vectors of glam, nalgebra and
        /// others, if their `mint` feature is on.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(from = $spelled, into = $spelled)]
        pub struct $name {
            $(#[doc = concat!("The ", stringify!($axis), " component.")] pub $axis: f32,)+
        }

        impl $name {
            /// A vector of these components.
            pub const fn new($($axis: f32),+) -> Self {
                Self { $($axis),+ }
            }

            /// Converts from another library's vector.
            pub fn from_mint(vector: impl Into<mint::$mint<f32>>) -> Self {
                vector.into().into()
            }

            /// Converts to another library's vector.
            pub fn into_mint<V: From<mint::$mint<f32>>>(self) -> V {
                V::from(self.into())
            }
        }

        impl From<$array> for $name {
            fn from([$($axis),+]: $array) -> Self {
                Self { $($axis),+ }
            }
        }

        impl From<$name> for $array {
            fn from($name { $($axis),+ }: $name) -> Self {
                [$($axis),+]
            }
        }

        impl From<mint::$mint<f32>> for $name {
            fn from(mint::$mint { $($axis),+ }: mint::$mint<f32>) -> Self {
                Self { $($axis),+ }
            }
        }

        impl From<$name> for mint::$mint<f32> {
            fn from($name { $($axis),+ }: $name) -> Self {
                Self { $($axis),+ }
            }
        }

        impl mint::IntoMint for $name {
            type MintType = mint::$mint<f32>;
        }
    };
}

vector! {
    /// The `vec2` payload, written `(1.0, 2.0)`.
    Vec2, Vector2, [f32; 2], "[f32; 2]", x, y
}

vector! {
    /// The `vec3` payload, written `(1.0, 2.0, 3.0)`.
    Vec3, Vector3, [f32; 3], "[f32; 3]", x, y, z
}
