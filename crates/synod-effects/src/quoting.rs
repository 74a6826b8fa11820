//! Names as a study file writes them.

/// JSON's strings are also TOML's.
pub(crate) fn quoted(name: &str) -> String {
    serde_json::Value::from(name).to_string()
}

pub(crate) fn quoted_arc(from: &str, to: &str) -> String {
    quoted(&format!("{from} -> {to}"))
}
