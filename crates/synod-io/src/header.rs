//! What each of Synod's JSON formats starts with.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) format: String,
    pub(crate) format_version: u32,
}

/// Refuses a file, called `what`, whose format is newer than the `latest` that is known.
pub(crate) fn check_version(what: &str, version: u32, latest: u32) -> Result<(), String> {
    if version > latest {
        return Err(format!(
            "{what} has format version {version}, and this Synod reads up to version {latest}; install a newer Synod"
        ));
    }
    Ok(())
}
