//! One module for each format, with its parser and its encoder.

pub(crate) mod bif;
pub(crate) mod dsc;
pub(crate) mod json;
pub(crate) mod native;
pub(crate) mod net;
pub(crate) mod xdsl;
pub(crate) mod xmlbif;

/// The formats, as messages list them.
pub(crate) const EXTENSIONS: &str = ".synod, .json, .bif, .xdsl, .net, .xmlbif or .dsc";
