//! The name and version by which Synod's formats identify themselves.

use serde::{Deserialize, Serialize};

/// The keys that each of Synod's JSON formats starts with.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The name of the format, such as `synod-model`.
    pub format: String,
    /// The version of the format, which is not that of Synod.
    pub format_version: u32,
}

/// Refuses a `version` newer than the `latest` known. The message calls the file `subject`.
pub fn check_version(subject: &str, version: u32, latest: u32) -> Result<(), String> {
    if version > latest {
        return Err(format!(
            "{subject} has format version {version}, and this Synod reads up to version {latest}; \
             install a newer Synod"
        ));
    }
    Ok(())
}
