//! One module for each format, with its parser and any encoder.

pub(crate) mod bif;
pub(crate) mod dne;
pub(crate) mod dsc;
pub(crate) mod dsl;
pub(crate) mod json;
pub(crate) mod native;
pub(crate) mod net;
pub(crate) mod uai;
pub(crate) mod xdsl;
pub(crate) mod xmlbif;

/// The formats that are read and written, as messages list them.
pub(crate) const EXTENSIONS: &str = ".synod, .json, .bif, .xdsl, .net, .xmlbif or .dsc";
/// The formats that are only read.
pub(crate) const READ_ONLY_EXTENSIONS: &str = ".dne, .uai or .dsl";
