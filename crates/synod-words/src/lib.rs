//! How Synod writes numbers, lists and the names of its options, so that every crate writes them alike.
//!
//! A message that advises on an option names it as a [`Setting`]. It does not know who will read it, so a
//! front end passes it through [`reword`] to spell the option as its users type it.
//!
//! ```
//! use synod_words::{Setting, reword};
//!
//! let message = format!("this needs resamples; add {}", Setting::Bootstrap.to(200));
//! assert_eq!(message, "this needs resamples; add option `bootstrap = 200`");
//!
//! let for_a_menu = reword(&message, |hint| format!("Options > {}", hint.setting.key()));
//! assert_eq!(for_a_menu, "this needs resamples; add Options > bootstrap");
//! ```

mod lists;
mod markup;
mod numbers;
mod setting;
mod states;

pub use setting::{Hint, Setting, hints_in, reword};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    lists::{counted, joined, listed},
    markup::{TextUse, escape_markup},
    numbers::{
        all_digits, fixed, percent, percent_to_a_tenth, probability, three_places, to_digits_of,
        two_places, with_decimals,
    },
    states::{comparison, name_with_state},
};
