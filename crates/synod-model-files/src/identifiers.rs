//! Renaming for formats that allow only plain identifiers.

use foldhash::HashSet;
use synod_data::Variable;

/// Words that some reader takes for syntax wherever they stand.
const KEYWORDS: [&str; 19] = [
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "table",
    "default",
    "node",
    "potential",
    "net",
    "data",
    "states",
    "position",
    "label",
    "name",
    "belief",
    "continuous",
    "experience",
];

/// The variables with plain names and states, and a note for each one changed.
pub(crate) fn plain_variables(
    variables: &[Variable],
    format: &str,
) -> (Vec<Variable>, Vec<String>) {
    let mut notes = Vec::new();
    let names = plain_names(variables.iter().map(Variable::name), false, format);
    let rename = |(variable, name): (&Variable, String)| {
        let states =
            plain_names(variable.states().iter().map(String::as_str), format != "xdsl", format);
        if name != variable.name() {
            notes.push(format!(
                "this format cannot hold the name `{}`, which became `{name}`",
                variable.name()
            ));
        }
        let changes = variable.states().iter().zip(&states).filter(|(old, new)| old != new);
        let changes: Vec<_> = changes.map(|(old, new)| format!("`{old}` became `{new}`")).collect();
        if !changes.is_empty() {
            notes.push(format!(
                "this format cannot hold every state of `{}`: {}",
                variable.name(),
                changes.join(", ")
            ));
        }
        Variable::new(name, states).expect("plain names are distinct")
    };
    let renamed = variables.iter().zip(names).map(rename).collect();
    (renamed, notes)
}

/// Names that are already plain stay as they are, and no two results are equal.
pub fn plain_names<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    integers_allowed: bool,
    format: &str,
) -> Vec<String> {
    // In DSC, bnlearn takes any line with this word in it for the start of a table.
    let plain = |name: &str| {
        if format == "dsc" {
            plain(name).replace("probability", "Probability")
        } else {
            plain(name)
        }
    };
    let is_integer =
        |name: &str| name.parse::<u32>().is_ok_and(|number| number.to_string() == name);
    let is_plain = |name: &str| plain(name) == name || integers_allowed && is_integer(name);
    let mut taken: HashSet<_> =
        names.clone().filter(|name| is_plain(name)).map(str::to_owned).collect();
    let rename = |name: &str| {
        if is_plain(name) {
            return name.to_owned();
        }
        let stem = plain(name);
        let mut candidates =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        candidates
            .find(|candidate| taken.insert(candidate.clone()))
            .expect("the candidates never end")
    };
    names.map(rename).collect()
}

fn plain(name: &str) -> String {
    let spelt = [("<=", "le_"), (">=", "ge_"), ("<", "lt_"), (">", "gt_")]
        .iter()
        .fold(name.to_owned(), |text, (sign, word)| text.replace(sign, word));
    let body: String =
        spelt.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if body.starts_with(|c: char| c.is_ascii_alphabetic()) && !KEYWORDS.contains(&body.as_str()) {
        body
    } else {
        format!("x{body}")
    }
}
