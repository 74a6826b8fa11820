//! From keywords to a command's options, whose JSON keys they are.

use pyo3::PyResult;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::messages::InputError;

/// `options` with the keywords in `json` set, one by one so that a fault names its keyword.
pub(crate) fn with_keywords<T: Serialize + DeserializeOwned>(
    mut options: T,
    json: &str,
) -> PyResult<T> {
    let keywords: Map<String, Value> = serde_json::from_str(json)
        .map_err(|cause| InputError::new_err(format!("the keywords cannot be read: {cause}")))?;
    for (keyword, value) in keywords {
        let mut all = serde_json::to_value(&options).expect("options are plain data");
        all[&keyword] = value.clone();
        options = serde_json::from_value(all).map_err(|cause| {
            InputError::new_err(format!("invalid value {value} for `{keyword}`: {cause}"))
        })?;
    }
    Ok(options)
}
