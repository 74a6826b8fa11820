//! Writing a belief file.

use synod_prior::{Beliefs, Case, Feature, Level, Stage};
use toml::Value;

use super::syntax::REFERENCES;

/// Each feature with its name.
type Features = [(String, Feature)];
/// Keys, each with its value in TOML.
type Keys = Vec<(&'static str, String)>;

/// The text of a belief file that states `beliefs`, softened by the exponent `temper`.
pub fn encode_beliefs(beliefs: &Beliefs, temper: f64) -> String {
    let names = beliefs.variables();
    let mut text = format!("variables = {}\n", Value::from(names.to_vec()));
    for (spelling, reference) in REFERENCES {
        if beliefs.reference() == Some(reference) {
            text += &format!("reference = {}\n", quoted(spelling));
        }
    }
    if temper != 1.0 {
        text += &format!("temper = {}\n", Value::from(temper));
    }
    text += "\n[features]\n";
    for (name, feature) in beliefs.features() {
        text += &format!("{} = {}\n", key(name), inline_table(definition(feature, names)));
    }
    for stage in beliefs.stages() {
        text += &stage_section(stage, beliefs.features());
    }
    text
}

fn stage_section(stage: &Stage, features: &Features) -> String {
    let mut names = Vec::new();
    for &feature in &stage.features {
        let (name, _) = &features[feature];
        names.push(name.as_str());
    }
    let mut text = format!("\n[[stage]]\nfeatures = {}\n", Value::from(names));
    for case in &stage.cases {
        if !case.when.is_empty() {
            text += &format!("\n[[stage.case]]\nwhen = {}\n", condition(case, features));
        }
        let odds = case.odds.iter().map(|(levels, odds)| (term(levels, features), rounded(*odds)));
        text += &format!("odds = {}\n", inline_table(odds));
    }
    text
}

/// `{ f = true, g = "2-3" }`
fn condition(case: &Case, features: &Features) -> String {
    let mut pairs = Vec::new();
    for &(feature, level) in &case.when {
        let (name, feature) = &features[feature];
        let level = level_name(feature, level);
        let value = if feature.bins().is_some() { quoted(level) } else { level.to_owned() };
        pairs.push((name, value));
    }
    inline_table(pairs)
}

/// `f & g=2-3`
fn term(levels: &[Level], features: &Features) -> String {
    let mut factors = Vec::new();
    for &(feature, level) in levels {
        let (name, feature) = &features[feature];
        factors.push(match level_name(feature, level) {
            "true" => name.clone(),
            level => format!("{name}={level}"),
        });
    }
    factors.join(" & ")
}

fn level_name(feature: &Feature, level: u8) -> &str {
    feature.levels()[usize::from(level)]
}

/// The keys that define `feature` on the variables with these `names`.
fn definition(feature: &Feature, names: &[String]) -> Keys {
    let (kind, keys_of_kind) = kind_and_keys(feature, names);
    let mut keys = vec![("kind", quoted(kind))];
    keys.extend(keys_of_kind);
    if let Some(bins) = feature.bins() {
        keys.push(("bins", Value::from(bins.to_vec()).to_string()));
    }
    keys
}

fn kind_and_keys(feature: &Feature, names: &[String]) -> (&'static str, Keys) {
    let name = |node: &usize| quoted(&names[*node]);
    let ends = |from, to| vec![("from", name(from)), ("to", name(to))];
    let name_list = |nodes: &[usize]| {
        let listed: Vec<_> = nodes.iter().map(|&node| names[node].as_str()).collect();
        Value::from(listed).to_string()
    };
    match feature {
        Feature::Arc(from, to) => ("arc", ends(from, to)),
        Feature::Adjacent(from, to) => ("adjacent", ends(from, to)),
        Feature::Ancestor(from, to) => ("ancestor", ends(from, to)),
        Feature::Root(node) => ("root", vec![("node", name(node))]),
        Feature::Sink(node) => ("sink", vec![("node", name(node))]),
        Feature::Hub(node, children) => {
            ("hub", vec![("node", name(node)), ("min_children", children.to_string())])
        }
        Feature::Parents(node, _) => ("parents", vec![("node", name(node))]),
        Feature::Children(node, _) => ("children", vec![("node", name(node))]),
        Feature::MaxParents(limit) => ("max_parents", vec![("limit", limit.to_string())]),
        Feature::MaxChildren(limit) => ("max_children", vec![("limit", limit.to_string())]),
        Feature::InConnectivity(fractions) => {
            ("in_connectivity", vec![("fractions", format!("{fractions:?}"))])
        }
        Feature::OutConnectivity(fractions) => {
            ("out_connectivity", vec![("fractions", format!("{fractions:?}"))])
        }
        Feature::Independent([a, b, given]) => {
            let keys = vec![("a", name_list(a)), ("b", name_list(b)), ("given", name_list(given))];
            ("independent", keys)
        }
        Feature::Order(order) => ("order", vec![("nodes", name_list(order))]),
        Feature::Distance(network, reversal_cost, _) => {
            let arcs = array(network.arcs().map(|(from, to)| name_list(&[from, to])));
            ("distance", vec![("network", arcs), ("reversal_cost", reversal_cost.to_string())])
        }
        Feature::All(parts) => ("all", vec![("of", part_list(parts, names))]),
        Feature::Any(parts) => ("any", vec![("of", part_list(parts, names))]),
        Feature::Not(parts) => ("not", vec![("of", part_list(parts, names))]),
        _ => unreachable!("every kind of feature has a form in a file"),
    }
}

fn part_list(parts: &[(Feature, u8)], names: &[String]) -> String {
    let mut tables = Vec::new();
    for (part, level) in parts {
        let mut keys = definition(part, names);
        let is_plainly_true = part.bins().is_none() && *level != 0;
        if !is_plainly_true {
            keys.push(("level", quoted(level_name(part, *level))));
        }
        tables.push(inline_table(keys));
    }
    array(tables)
}

/// Twelve digits, so that 3 is not written as 2.9999999999999996.
fn rounded(odds: f64) -> String {
    let rounded = format!("{odds:.11e}").parse().unwrap_or(odds);
    format!("{rounded:?}").trim_end_matches(".0").to_owned()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare { name.to_owned() } else { quoted(name) }
}

fn array(values: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(values).join(", "))
}

fn inline_table(pairs: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let pairs = pairs.into_iter().map(|(name, value)| format!("{} = {value}", key(name.as_ref())));
    format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
}
