//! Declaring an option whose values are a few names.

use synod_data::{UnknownName, position_of};

/// An enum that [`choice!`](crate::choice!) declared.
pub trait Named: Copy + 'static {
    /// Every value, with its name and a line of help.
    const CHOICES: &'static [(Self, &'static str, &'static str)];

    /// The name of this value.
    fn label(self) -> &'static str;
}

/// The one of `choices` that is called `label`.
pub fn find_choice<T: Copy>(choices: &[(T, &str, &str)], label: &str) -> Result<T, UnknownName> {
    let labels = choices.iter().map(|&(_, label, _)| label);
    let (value, ..) = choices[position_of("choice here", label, labels)?];
    Ok(value)
}

/// Declares an enum whose variants display, serialise and deserialise as the given names.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $type:ident { $($(#[$default:ident])? $variant:ident = $name:literal: $help:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$default])? #[doc = $help] #[serde(rename = $name)] $variant,)*
        }

        impl $crate::Named for $type {
            const CHOICES: &'static [(Self, &'static str, &'static str)] =
                &[$((Self::$variant, $name, $help),)*];

            fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::Named::label(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let label = <String as serde::Deserialize>::deserialize(deserializer)?;
                $crate::find_choice(<Self as $crate::Named>::CHOICES, &label)
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
