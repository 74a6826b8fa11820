//! Reading and writing discrete Bayesian networks.
//!
//! [`parse_model`] turns a [`Source`] into a [`Model`], and [`encode_model`] turns a model into bytes.
//! The formats are BIF, XDSL, Hugin's NET, XMLBIF, DSC, and Synod's `.synod` and JSON. Netica's DNE, UAI
//! and GeNIe's old DSL are read only.
//!
//! This crate and `synod-infer` are all that a program needs to read a model and query it. Neither
//! builds any code for tables or for learning structure.
//!
//! ```
//! use synod_model_files::{Source, parse_model};
//!
//! let bif = "
//!     variable rain { type discrete [2] { no, yes }; }
//!     variable wet { type discrete [2] { no, yes }; }
//!     probability (rain) { table 0.8, 0.2; }
//!     probability (wet | rain) { (no) 0.75, 0.25; (yes) 0, 1; }
//! ";
//! // `Source::open` reads a file.
//! let model = parse_model(&Source::new("lawn.bif", bif)?)?;
//!
//! let rain = model.position("rain")?;
//! let wet = model.position("wet")?;
//! let evidence = [(wet, model.variables()[wet].code("yes")?)];
//! let answer = model.marginals(&[rain], &evidence)?;
//! assert!((answer.value[0][1] - 0.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod draft;
mod draft_table;
mod encoding;
mod export;
mod extension;
mod formats;
mod identifiers;
mod intervals;
mod noisy_max;
mod read;
mod scanner;
mod stored;
mod token;
mod write;
mod xml;

pub use read::{parse_if_model, parse_model};
pub use synod_files::{ReadError, Source, WriteError};
pub use synod_infer::Model;
pub use write::encode_model;

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    identifiers::{NameRules, plain_names},
    stored::stored_variable,
    write::check_model_name,
};
