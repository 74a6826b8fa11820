//! `synod._native`: Synod's commands for the Python package, which gives them their public form.

mod commands;
mod inputs;
mod keywords;
mod messages;
mod model;
mod opened;
mod outcome;
mod questions;
mod run;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::commands::{
        adjust, check, convert, demo, effect, inspect, learn, learn_shard, merge, named_models,
        neighbors, panel, posterior, review_prior,
    };
    #[pymodule_export]
    use crate::inputs::read;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::outcome::{Outcome, save_files};
    #[pymodule_export]
    use crate::questions::{impute, predict, query};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
