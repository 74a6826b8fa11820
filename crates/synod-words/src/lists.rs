//! Counts and lists within a sentence.

/// `1 edge`, `2 edges`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Names in backticks. Of a long list only the first few are given.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST_LISTED: usize = 8;
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > MOST_LISTED {
        let more = names.split_off(MOST_LISTED - 1).len();
        names.push(format!("{more} more"));
    }
    joined(names)
}

/// `a, b and c`.
pub fn joined(parts: impl IntoIterator<Item = impl Into<String>>) -> String {
    let parts: Vec<String> = parts.into_iter().map(Into::into).collect();
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}
