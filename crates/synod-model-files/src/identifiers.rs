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

/// Comparisons are spelt out, so that the bins `<5` and `>=5` keep their meaning.
const COMPARISONS: [(&str, &str); 4] = [("<=", "le_"), (">=", "ge_"), ("<", "lt_"), (">", "gt_")];

/// How a format departs from the rule that a name is a letter and then letters, digits or `_`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NameRules {
    /// Whether a whole number is a name too.
    pub allows_integers: bool,
    /// Whether no name may contain `probability`. In DSC, bnlearn takes any line with that word in it
    /// for the start of a table.
    pub reserves_probability: bool,
}

impl NameRules {
    fn allows(self, name: &str) -> bool {
        let is_integer = || name.parse::<u32>().is_ok_and(|number| number.to_string() == name);
        self.identifier_for(name) == name || (self.allows_integers && is_integer())
    }

    fn identifier_for(self, name: &str) -> String {
        let mut identifier = name.to_owned();
        for (sign, word) in COMPARISONS {
            identifier = identifier.replace(sign, word);
        }
        identifier = identifier.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let starts_with_letter = identifier.starts_with(|c: char| c.is_ascii_alphabetic());
        if !starts_with_letter || KEYWORDS.contains(&identifier.as_str()) {
            identifier.insert(0, 'x');
        }
        if self.reserves_probability {
            identifier = identifier.replace("probability", "Probability");
        }
        identifier
    }
}

/// The variables with plain names and states, and a note for each one changed.
pub(crate) fn plain_variables(
    variables: &[Variable],
    for_names: NameRules,
    for_states: NameRules,
) -> (Vec<Variable>, Vec<String>) {
    let names = plain_names(variables.iter().map(Variable::name), for_names);
    let mut renamed = Vec::new();
    let mut notes = Vec::new();
    for (variable, name) in variables.iter().zip(names) {
        let old_name = variable.name();
        if name != old_name {
            notes.push(format!(
                "this format cannot hold the name `{old_name}`, which became `{name}`"
            ));
        }
        let states = plain_names(variable.states().iter().map(String::as_str), for_states);
        let changed = variable.states().iter().zip(&states).filter(|(old, new)| old != new);
        let changes: Vec<_> = changed.map(|(old, new)| format!("`{old}` became `{new}`")).collect();
        if !changes.is_empty() {
            let changes = changes.join(", ");
            notes.push(format!("this format cannot hold every state of `{old_name}`: {changes}"));
        }
        renamed.push(Variable::new(name, states).expect("plain names are distinct"));
    }
    (renamed, notes)
}

/// A name that the `rules` allow for each of `names`. Those that are allowed already stay as they are,
/// and no two results are equal.
pub fn plain_names<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    rules: NameRules,
) -> Vec<String> {
    let mut taken: HashSet<_> =
        names.clone().filter(|name| rules.allows(name)).map(str::to_owned).collect();
    let mut plain = Vec::new();
    for name in names {
        if rules.allows(name) {
            plain.push(name.to_owned());
            continue;
        }
        let stem = rules.identifier_for(name);
        let mut candidate = stem.clone();
        let mut number = 1;
        while !taken.insert(candidate.clone()) {
            number += 1;
            candidate = format!("{stem}_{number}");
        }
        plain.push(candidate);
    }
    plain
}
