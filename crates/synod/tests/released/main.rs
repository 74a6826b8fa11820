//! What release 0.1.0 offered is still there.
//!
//! Each module named after a crate restates that crate's public items, as rustdoc listed them at the
//! release, and stops compiling if one goes or changes. Add to these lists, and change nothing in them.

#[macro_use]
mod macros;

#[cfg(feature = "cli")]
mod program;
mod synod;
mod synod_constraint;
mod synod_data;
mod synod_experts;
mod synod_graph;
mod synod_infer;
mod synod_io;
mod synod_prior;
mod synod_report;
mod synod_score;
mod synod_search;
mod traits;

use ::synod::{Dialect, Error, Monitor, NeighborsOptions, Sheet, Source, Study, neighbors};

#[test]
fn a_bad_option_is_a_request_error() {
    let clinic = include_str!("../../../../fixtures/simulated_clinic.csv");
    let source = Source::new("clinic.csv", clinic).unwrap();
    let sheet = Sheet::parse(&source, &Dialect::default()).unwrap();
    let error = |change: fn(&mut NeighborsOptions)| {
        let mut options = NeighborsOptions::new("age");
        change(&mut options);
        neighbors(&sheet, &Study::default(), &options, Monitor::default()).unwrap_err()
    };
    for (error, word) in [
        (error(|options| options.depth = 0), "depth"),
        (error(|options| options.bins = Some(1)), "bins"),
        (error(|options| options.testing.alpha = Some(2.0)), "alpha"),
    ] {
        assert!(matches!(&error, Error::Request(message) if message.contains(word)), "{error:?}");
    }
}
