//! Keeping a look at a model from destroying it. `check` and `effect` are often run beside the model that they are
//! about, and have none to put in its place.

use std::path::Path;

use crate::error::WriteError;
use crate::manifest::Record;

const MODEL: &str = "model.synod";

/// A result of `check` or of `effect` always has one of these.
pub(crate) const FILES_OF_A_LOOK: [&str; 2] = ["violations.csv", "adjustment_sets.csv"];

/// Fails if the `records` of `folder` show a result with a model.
pub(crate) fn refuse_folder_with_model(
    folder: &Path,
    records: &[Record],
) -> Result<(), WriteError> {
    if !(records.iter().any(|record| record.name == MODEL) && folder.join(MODEL).exists()) {
        return Ok(());
    }
    let message = format!(
        "it holds a result with a model, which this one would destroy; save into another folder, such as {}, or \
         remove that result first",
        folder.join("next").display()
    );
    Err(WriteError::new(folder, message))
}
