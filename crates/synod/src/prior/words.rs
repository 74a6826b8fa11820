//! Features in plain words.

use synod_prior::Feature;

/// The statement that `feature` has `level`.
pub(super) fn statement(feature: &Feature, level: u8, names: &[String]) -> String {
    let name = |node: &usize| &names[*node];
    let list = |nodes: &[usize]| {
        nodes.iter().map(|&node| names[node].as_str()).collect::<Vec<_>>().join(", ")
    };
    let parts = |of: &[(Feature, u8)], word: &str| {
        of.iter()
            .map(|(part, level)| format!("({})", statement(part, *level, names)))
            .collect::<Vec<_>>()
            .join(word)
    };
    let bin = feature.levels()[usize::from(level)];
    let holds = match feature {
        Feature::Parents(node, _) => return format!("{} has {bin} direct causes", name(node)),
        Feature::Children(node, _) => return format!("{} has {bin} direct effects", name(node)),
        Feature::Distance(..) => return format!("the graph is {bin} changes from the reference"),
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
        Feature::All(of) => parts(of, " and "),
        Feature::Any(of) => parts(of, " or "),
        Feature::Not(of) => format!("not {}", parts(of, " nor ")),
        _ => "it holds".to_owned(),
    };
    if level == 0 { format!("it is false that {holds}") } else { holds }
}

/// What a feature is about, whatever its level.
pub(super) fn meaning(feature: &Feature, names: &[String]) -> String {
    feature.bins().map_or_else(
        || statement(feature, 1, names),
        |bins| statement(feature, 0, names).replacen(&format!(" {} ", bins[0]), " so many ", 1),
    )
}
