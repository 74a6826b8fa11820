//! The `[features]` of a belief file.

use synod_data::position_of;
use synod_prior::{Bins, Feature};
use toml::{Table, Value};

use super::{Reader, label};

/// Each kind with its keys.
const KINDS: [(&str, &[&str]); 18] = [
    ("arc", &["from", "to"]),
    ("adjacent", &["from", "to"]),
    ("ancestor", &["from", "to"]),
    ("root", &["node"]),
    ("sink", &["node"]),
    ("hub", &["node", "min_children"]),
    ("parents", &["node", "bins"]),
    ("children", &["node", "bins"]),
    ("max_parents", &["limit"]),
    ("max_children", &["limit"]),
    ("in_connectivity", &["fractions"]),
    ("out_connectivity", &["fractions"]),
    ("independent", &["a", "b", "given"]),
    ("order", &["nodes"]),
    ("distance", &["network", "bins", "reversal_cost"]),
    ("all", &["of"]),
    ("any", &["of"]),
    ("not", &["of"]),
];
/// The most features in one combination, counting those within others. It also stops one that holds itself.
const MOST_PARTS: usize = 200;

/// The level of `feature` that `text` names; without a text, "true".
pub(super) fn level_of(name: &str, feature: &Feature, text: Option<&str>) -> Result<u8, String> {
    match (text, feature.bins()) {
        (None, Some(bins)) => {
            Err(format!("`{name}` has bins, so name one, as in \"{name}={}\"", bins[1]))
        }
        _ => position_of(
            &format!("level of `{name}`"),
            text.unwrap_or("true").trim(),
            feature.levels().into_iter(),
        )
        .map(|level| level as u8)
        .map_err(|unknown| unknown.to_string()),
    }
}

/// `name` or `name=level`.
pub(super) fn split_level(text: &str) -> (&str, Option<&str>) {
    text.split_once('=').map_or((text.trim(), None), |(name, level)| (name.trim(), Some(level)))
}

struct Keys<'a> {
    reader: Reader<'a>,
    table: &'a Table,
}

impl<'a> Reader<'a> {
    pub(super) fn feature(self, table: &'a Table, parts: &mut usize) -> Result<Feature, String> {
        *parts += 1;
        if *parts > MOST_PARTS {
            return Err(format!(
                "it is defined by itself, or by more than {MOST_PARTS} others; change its `of`"
            ));
        }
        let keys = Keys { reader: self, table };
        let (kind, known) = KINDS[position_of(
            "kind of feature",
            &label(keys.get("kind")?),
            KINDS.iter().map(|kind| kind.0),
        )
        .map_err(|unknown| unknown.to_string())?];
        for key in table.keys().filter(|key| *key != "kind") {
            position_of(&format!("key of `{kind}`"), key, known.iter().copied())
                .map_err(|unknown| unknown.to_string())?;
        }
        let most_neighbors = self.names.len() as u32 - 1;
        Ok(match kind {
            "arc" | "adjacent" | "ancestor" => match (kind, keys.node("from")?, keys.node("to")?) {
                (_, from, to) if from == to => {
                    return Err("`from` and `to` are the same; name two variables".to_owned());
                }
                ("arc", from, to) => Feature::Arc(from, to),
                ("adjacent", a, b) => Feature::Adjacent(a.min(b), a.max(b)),
                (_, from, to) => Feature::Ancestor(from, to),
            },
            "root" => Feature::Root(keys.node("node")?),
            "sink" => Feature::Sink(keys.node("node")?),
            "hub" => Feature::Hub(keys.node("node")?, keys.count("min_children")?),
            "parents" => Feature::Parents(keys.node("node")?, keys.bins(most_neighbors)?),
            "children" => Feature::Children(keys.node("node")?, keys.bins(most_neighbors)?),
            "max_parents" => Feature::MaxParents(keys.count("limit")?),
            "max_children" => Feature::MaxChildren(keys.count("limit")?),
            "in_connectivity" => Feature::InConnectivity(keys.fractions()?),
            "out_connectivity" => Feature::OutConnectivity(keys.fractions()?),
            "independent" => keys.independence()?,
            "order" => Feature::Order(
                Some(keys.nodes("nodes")?)
                    .filter(|nodes| nodes.len() > 1)
                    .ok_or("`nodes` needs at least two variables")?,
            ),
            "distance" => {
                let network = self.network(keys.get("network")?)?;
                let reversal = if table.contains_key("reversal_cost") {
                    keys.count("reversal_cost")?
                } else {
                    1
                };
                if !(1..=2).contains(&reversal) {
                    return Err("`reversal_cost` must be 1 or 2".to_owned());
                }
                let bins = keys.bins(
                    most_neighbors * (most_neighbors + 1) / 2
                        + (reversal - 1) * network.arcs().count() as u32,
                )?;
                Feature::Distance(network, reversal, bins)
            }
            "all" => Feature::All(keys.parts(parts)?),
            "any" => Feature::Any(keys.parts(parts)?),
            _ => Feature::Not(keys.parts(parts)?),
        })
    }
}

impl<'a> Keys<'a> {
    fn get(&self, key: &str) -> Result<&'a Value, String> {
        self.table.get(key).ok_or_else(|| format!("`{key}` is missing; add it"))
    }

    /// One value stands for a list of it.
    fn list(&self, key: &str) -> Result<&'a [Value], String> {
        self.get(key)
            .map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
    }

    fn node(&self, key: &str) -> Result<usize, String> {
        self.reader.node(&label(self.get(key)?))
    }

    fn nodes(&self, key: &str) -> Result<Vec<usize>, String> {
        let nodes = self
            .list(key)?
            .iter()
            .map(|name| self.reader.node(&label(name)))
            .collect::<Result<Vec<_>, _>>()?;
        self.refuse_repeats(&nodes).map(|()| nodes)
    }

    fn refuse_repeats(&self, nodes: &[usize]) -> Result<(), String> {
        let repeat = (1..nodes.len()).find(|&place| nodes[..place].contains(&nodes[place]));
        repeat.map_or(Ok(()), |place| {
            Err(format!("`{}` is named twice; name it once", self.reader.names[nodes[place]]))
        })
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        let value = self.get(key)?;
        value
            .as_integer()
            .and_then(|count| u16::try_from(count).ok())
            .map(u32::from)
            .ok_or_else(|| format!("`{key}` is {value}; give a whole number from 0 to 65535"))
    }

    fn bins(&self, largest: u32) -> Result<Bins, String> {
        Bins::new(self.list("bins")?.iter().map(label).collect(), largest)
    }

    fn fractions(&self) -> Result<Vec<f64>, String> {
        let fraction = |value: &Value| {
            label(value)
                .parse()
                .ok()
                .filter(|fraction| (0.0..=1.0).contains(fraction))
                .ok_or_else(|| format!("{value} is not a fraction from 0 to 1"))
        };
        self.list("fractions")?.iter().map(fraction).collect()
    }

    fn independence(&self) -> Result<Feature, String> {
        let mut sets = [
            self.nodes("a")?,
            self.nodes("b")?,
            if self.table.contains_key("given") { self.nodes("given")? } else { Vec::new() },
        ];
        self.refuse_repeats(&sets.concat())?;
        sets.iter_mut().for_each(|set| set.sort_unstable());
        sets[..2].sort();
        if sets[0].is_empty() {
            Err("`a` and `b` each need a variable".to_owned())
        } else {
            Ok(Feature::Independent(sets))
        }
    }

    /// Each is the name of another feature, or a definition, which may have a `level`.
    fn parts(&self, parts: &mut usize) -> Result<Vec<(Feature, u8)>, String> {
        let defined = &self.reader.file.raw.features;
        let mut found = Vec::new();
        for item in self.list("of")? {
            let (name, mut table, level) = match item {
                Value::Table(table) => {
                    ("the part".to_owned(), table.clone(), table.get("level").map(label))
                }
                other => {
                    let text = label(other);
                    let (name, level) = split_level(&text);
                    let place = position_of(
                        "feature",
                        name,
                        defined.keys().map(|name| name.get_ref().as_str()),
                    )
                    .map_err(|unknown| unknown.to_string())?;
                    (
                        name.to_owned(),
                        defined.values().nth(place).cloned().unwrap_or_default(),
                        level.map(str::to_owned),
                    )
                }
            };
            table.remove("level");
            let feature = self.reader.feature(&table, parts)?;
            let level = level_of(&name, &feature, level.as_deref())?;
            found.push((feature, level));
        }
        if found.is_empty() { Err("`of` is empty; name a feature".to_owned()) } else { Ok(found) }
    }
}
