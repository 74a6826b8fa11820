//! Writing a belief file.

use synod_prior::{Beliefs, Case, Feature, Level};
use toml::Value;

use super::REFERENCES;

/// The text of a belief file that states `beliefs`, softened by the exponent `temper`.
pub fn encode_beliefs(beliefs: &Beliefs, temper: f64) -> String {
    let (names, features) = (beliefs.variables(), beliefs.features());
    let mut text = format!("variables = {}\n", Value::from(names.to_vec()));
    if let Some((name, _)) = REFERENCES.iter().find(|(_, own)| Some(*own) == beliefs.reference()) {
        text += &format!("reference = {}\n", quoted(name));
    }
    if temper != 1.0 {
        text += &format!("temper = {}\n", Value::from(temper));
    }
    text += "\n[features]\n";
    for (name, feature) in features {
        text += &format!("{} = {}\n", key(name), inline(definition(feature, names)));
    }
    let level = |(feature, level): Level| features[feature].1.levels()[usize::from(level)];
    let factor = |&own: &Level| {
        if level(own) == "true" {
            features[own.0].0.clone()
        } else {
            format!("{}={}", features[own.0].0, level(own))
        }
    };
    let odds = |case: &Case| {
        inline(case.odds.iter().map(|(term, odds)| {
            (term.iter().map(factor).collect::<Vec<_>>().join(" & "), rounded(*odds))
        }))
    };
    for stage in beliefs.stages() {
        text += &format!(
            "\n[[stage]]\nfeatures = {}\n",
            Value::from(
                stage
                    .features
                    .iter()
                    .map(|&feature| features[feature].0.as_str())
                    .collect::<Vec<_>>()
            )
        );
        for case in &stage.cases {
            if !case.when.is_empty() {
                let when = case.when.iter().map(|&own| {
                    (
                        &features[own.0].0,
                        if features[own.0].1.bins().is_some() {
                            quoted(level(own))
                        } else {
                            level(own).to_owned()
                        },
                    )
                });
                text += &format!("\n[[stage.case]]\nwhen = {}\n", inline(when));
            }
            text += &format!("odds = {}\n", odds(case));
        }
    }
    text
}

/// Twelve digits, so that 3 is not written as 2.9999999999999996.
fn rounded(odds: f64) -> String {
    format!("{:?}", format!("{odds:.11e}").parse().unwrap_or(odds))
        .trim_end_matches(".0")
        .to_owned()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn key(name: &str) -> String {
    if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        name.to_owned()
    } else {
        quoted(name)
    }
}

fn inline(pairs: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    format!(
        "{{ {} }}",
        pairs
            .into_iter()
            .map(|(name, value)| format!("{} = {value}", key(name.as_ref())))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

fn definition(feature: &Feature, names: &[String]) -> Vec<(&'static str, String)> {
    let node = |node: &usize| ("node", quoted(&names[*node]));
    let nodes = |nodes: &[usize]| {
        Value::from(nodes.iter().map(|&node| names[node].as_str()).collect::<Vec<_>>()).to_string()
    };
    let ends = |from, to| vec![("from", node(from).1), ("to", node(to).1)];
    let part = |(part, level): &(Feature, u8)| {
        let level = (part.bins().is_some() || *level == 0)
            .then(|| ("level", quoted(part.levels()[usize::from(*level)])));
        inline(definition(part, names).into_iter().chain(level))
    };
    let parts = |of: &[(Feature, u8)]| {
        vec![("of", format!("[{}]", of.iter().map(part).collect::<Vec<_>>().join(", ")))]
    };
    let (kind, keys) = match feature {
        Feature::Arc(from, to) => ("arc", ends(from, to)),
        Feature::Adjacent(from, to) => ("adjacent", ends(from, to)),
        Feature::Ancestor(from, to) => ("ancestor", ends(from, to)),
        Feature::Root(own) => ("root", vec![node(own)]),
        Feature::Sink(own) => ("sink", vec![node(own)]),
        Feature::Hub(own, children) => {
            ("hub", vec![node(own), ("min_children", children.to_string())])
        }
        Feature::Parents(own, _) => ("parents", vec![node(own)]),
        Feature::Children(own, _) => ("children", vec![node(own)]),
        Feature::MaxParents(limit) => ("max_parents", vec![("limit", limit.to_string())]),
        Feature::MaxChildren(limit) => ("max_children", vec![("limit", limit.to_string())]),
        Feature::InConnectivity(fractions) => {
            ("in_connectivity", vec![("fractions", format!("{fractions:?}"))])
        }
        Feature::OutConnectivity(fractions) => {
            ("out_connectivity", vec![("fractions", format!("{fractions:?}"))])
        }
        Feature::Independent([a, b, given]) => {
            ("independent", vec![("a", nodes(a)), ("b", nodes(b)), ("given", nodes(given))])
        }
        Feature::Order(order) => ("order", vec![("nodes", nodes(order))]),
        Feature::Distance(network, reversal, _) => {
            let arcs: Vec<_> = network.arcs().map(|(from, to)| nodes(&[from, to])).collect();
            (
                "distance",
                vec![
                    ("network", format!("[{}]", arcs.join(", "))),
                    ("reversal_cost", reversal.to_string()),
                ],
            )
        }
        Feature::All(of) => ("all", parts(of)),
        Feature::Any(of) => ("any", parts(of)),
        Feature::Not(of) => ("not", parts(of)),
        _ => unreachable!("every kind of feature has a form in a file"),
    };
    [("kind", quoted(kind))]
        .into_iter()
        .chain(keys)
        .chain(feature.bins().map(|bins| ("bins", Value::from(bins.to_vec()).to_string())))
        .collect()
}
