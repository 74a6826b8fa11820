//! Features in plain words.

use indexmap::IndexMap;
use synod_learn::{Background, Prior};
use synod_prior::Feature;

/// Stands for the bin in the [`meaning`] of a feature that counts something.
const ANY_BIN: &str = "a given number of";

/// The statement that `feature` has `level`. `names` are those of the variables.
pub fn statement(feature: &Feature, level: u8, names: &[String]) -> String {
    let bin = feature.levels()[usize::from(level)];
    match feature {
        Feature::Parents(node, _) => format!("{} has {bin} direct causes", names[*node]),
        Feature::Children(node, _) => format!("{} has {bin} direct effects", names[*node]),
        Feature::Distance(..) => format!("the graph is {bin} changes from the reference"),
        _ if level == 0 => format!("it is false that {}", assertion(feature, names)),
        _ => assertion(feature, names),
    }
}

/// The statement that a feature which is true or false is true.
fn assertion(feature: &Feature, names: &[String]) -> String {
    let name = |node: &usize| names[*node].as_str();
    let list = |nodes: &[usize]| nodes.iter().map(name).collect::<Vec<_>>().join(", ");
    match feature {
        Feature::Arc(from, to) => format!("{} directly causes {}", name(from), name(to)),
        Feature::Adjacent(a, b) => format!("{} and {} are directly linked", name(a), name(b)),
        Feature::Ancestor(from, to) => {
            format!("{} influences {}, directly or not", name(from), name(to))
        }
        Feature::Root(node) => format!("{} has no cause among the variables", name(node)),
        Feature::Sink(node) => format!("{} has no effect among the variables", name(node)),
        Feature::Hub(node, children) => {
            format!("{} has at least {children} direct effects", name(node))
        }
        Feature::MaxParents(limit) => format!("no variable has more than {limit} direct causes"),
        Feature::MaxChildren(limit) => format!("no variable has more than {limit} direct effects"),
        Feature::InConnectivity(_) => "enough variables have few direct causes".to_owned(),
        Feature::OutConnectivity(_) => "enough variables have few direct effects".to_owned(),
        Feature::Independent([a, b, given]) if given.is_empty() => {
            format!("{} is independent of {}", list(a), list(b))
        }
        Feature::Independent([a, b, given]) => {
            format!("{} is independent of {} given {}", list(a), list(b), list(given))
        }
        Feature::Order(order) => format!("no arc runs against the order {}", list(order)),
        Feature::All(parts) => compound(parts, " and ", names),
        Feature::Any(parts) => compound(parts, " or ", names),
        Feature::Not(parts) => format!("not {}", compound(parts, " nor ", names)),
        _ => "it holds".to_owned(),
    }
}

/// The statements of `parts` in brackets, with `conjunction` between them.
fn compound(parts: &[(Feature, u8)], conjunction: &str, names: &[String]) -> String {
    let bracketed =
        parts.iter().map(|(part, level)| format!("({})", statement(part, *level, names)));
    bracketed.collect::<Vec<_>>().join(conjunction)
}

/// What a feature is about, whatever its level.
pub fn meaning(feature: &Feature, names: &[String]) -> String {
    let Some(bins) = feature.bins() else { return statement(feature, 1, names) };
    let of_first_bin = statement(feature, 0, names);
    of_first_bin.replacen(&format!(" {} ", bins[0]), &format!(" {ANY_BIN} "), 1)
}

/// The [`meaning`] of each feature that `background` has beliefs about, by its name.
pub fn meanings_in(background: &Background) -> IndexMap<String, String> {
    let Some(Prior::Features(prior)) = background.beliefs() else { return IndexMap::new() };
    let (features, names) = (prior.beliefs().features(), prior.beliefs().variables());
    features.iter().map(|(name, feature)| (name.clone(), meaning(feature, names))).collect()
}

/// A [`meaning`] with the bin `level` put in, if the feature counts something.
pub fn meaning_at(meaning: &str, level: &str) -> String {
    if matches!(level, "true" | "false") {
        meaning.to_owned()
    } else {
        meaning.replacen(ANY_BIN, level, 1)
    }
}
