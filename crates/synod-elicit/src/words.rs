//! Combinations of features in words.

use indexmap::IndexMap;

/// Labels the `levels` of features, such as `direct` or `causes=1-2`, leaving out those that are false.
pub(crate) fn labels_unless_false(levels: &IndexMap<String, String>) -> Vec<String> {
    let mut labels = Vec::new();
    for (name, level) in levels {
        match level.as_str() {
            "false" => {}
            "true" => labels.push(name.clone()),
            bin => labels.push(format!("{name}={bin}")),
        }
    }
    labels
}

/// The rule of logic by which no DAG has all these `levels` of features.
pub(crate) fn explain_clash(levels: &IndexMap<String, String>) -> String {
    let denied = levels.iter().filter(|(_, level)| *level == "false");
    let denied = denied.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" or ");
    match labels_unless_false(levels).as_slice() {
        [] => format!("every DAG has {denied}"),
        [only] if denied.is_empty() => format!("no DAG has {only}"),
        [rest @ .., last] if denied.is_empty() => {
            format!("{} excludes {last}", rest.join(" with "))
        }
        held => format!("{} implies {denied}", held.join(" with ")),
    }
}
