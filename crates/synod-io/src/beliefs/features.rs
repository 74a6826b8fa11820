//! The `[features]` of a belief file.

use synod_prior::{Bins, Feature};
use synod_table_files::one_or_many;
use toml::{Table, Value};

use super::reader::{BeliefReader, position_among};
use super::syntax::{label, split_level};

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
/// The limit on the features in one combination, at any depth. It also stops one that holds itself.
const MAX_PARTS: usize = 200;

/// The level that `text` names of the `feature` called `name`. Without a text, that is "true".
pub(super) fn level_of(name: &str, feature: &Feature, text: Option<&str>) -> Result<u8, String> {
    if let (None, Some(bins)) = (text, feature.bins()) {
        return Err(format!("`{name}` has bins, so name one, as in \"{name}={}\"", bins[1]));
    }
    let text = text.unwrap_or("true").trim();
    let level = position_among(&format!("level of `{name}`"), text, feature.levels().into_iter())?;
    Ok(level as u8)
}

impl BeliefReader<'_> {
    /// The feature that `table` defines.
    pub(super) fn feature(self, table: &Table) -> Result<Feature, String> {
        Definition { reader: self, table }.feature(&mut 0)
    }
}

/// The keys and values that define one feature.
struct Definition<'a> {
    reader: BeliefReader<'a>,
    table: &'a Table,
}

impl<'a> Definition<'a> {
    /// `part_count` counts the features read so far for the outermost one.
    fn feature(&self, part_count: &mut usize) -> Result<Feature, String> {
        *part_count += 1;
        if *part_count > MAX_PARTS {
            return Err(format!(
                "it is defined by itself, or by more than {MAX_PARTS} others; change its `of`"
            ));
        }
        let kind = self.kind()?;
        let max_degree = self.reader.names.len() as u32 - 1;
        Ok(match kind {
            "arc" => self.ends().map(|(from, to)| Feature::Arc(from, to))?,
            "adjacent" => self.ends().map(|(a, b)| Feature::Adjacent(a.min(b), a.max(b)))?,
            "ancestor" => self.ends().map(|(from, to)| Feature::Ancestor(from, to))?,
            "root" => Feature::Root(self.node("node")?),
            "sink" => Feature::Sink(self.node("node")?),
            "hub" => Feature::Hub(self.node("node")?, self.count("min_children")?),
            "parents" => Feature::Parents(self.node("node")?, self.bins(max_degree)?),
            "children" => Feature::Children(self.node("node")?, self.bins(max_degree)?),
            "max_parents" => Feature::MaxParents(self.count("limit")?),
            "max_children" => Feature::MaxChildren(self.count("limit")?),
            "in_connectivity" => Feature::InConnectivity(self.fractions()?),
            "out_connectivity" => Feature::OutConnectivity(self.fractions()?),
            "independent" => self.independence()?,
            "order" => self.order()?,
            "distance" => self.distance(max_degree)?,
            "all" => Feature::All(self.parts(part_count)?),
            "any" => Feature::Any(self.parts(part_count)?),
            "not" => Feature::Not(self.parts(part_count)?),
            _ => unreachable!("every kind in KINDS is read here"),
        })
    }

    /// The kind, once it is checked that it has each of the other keys.
    fn kind(&self) -> Result<&'static str, String> {
        let written = label(self.get("kind")?);
        let kinds = KINDS.iter().map(|&(kind, _)| kind);
        let (kind, known_keys) = KINDS[position_among("kind of feature", &written, kinds)?];
        for key in self.table.keys().filter(|key| *key != "kind") {
            position_among(&format!("key of `{kind}`"), key, known_keys.iter().copied())?;
        }
        Ok(kind)
    }

    fn get(&self, key: &str) -> Result<&'a Value, String> {
        self.table.get(key).ok_or_else(|| format!("`{key}` is missing; add it"))
    }

    fn list(&self, key: &str) -> Result<&'a [Value], String> {
        self.get(key).map(one_or_many)
    }

    fn node(&self, key: &str) -> Result<usize, String> {
        self.reader.node(&label(self.get(key)?))
    }

    fn ends(&self) -> Result<(usize, usize), String> {
        let from = self.node("from")?;
        let to = self.node("to")?;
        if from == to {
            return Err("`from` and `to` are the same; name two variables".to_owned());
        }
        Ok((from, to))
    }

    fn nodes(&self, key: &str) -> Result<Vec<usize>, String> {
        let mut nodes = Vec::new();
        for name in self.list(key)? {
            nodes.push(self.reader.node(&label(name))?);
        }
        self.refuse_repeats(&nodes)?;
        Ok(nodes)
    }

    fn refuse_repeats(&self, nodes: &[usize]) -> Result<(), String> {
        for (index, node) in nodes.iter().enumerate() {
            if nodes[..index].contains(node) {
                return Err(format!("`{}` is named twice; name it once", self.reader.names[*node]));
            }
        }
        Ok(())
    }

    fn count(&self, key: &str) -> Result<u32, String> {
        let value = self.get(key)?;
        match value.as_integer().map(u16::try_from) {
            Some(Ok(count)) => Ok(count.into()),
            _ => Err(format!("`{key}` is {value}; give a whole number from 0 to 65535")),
        }
    }

    /// The bins of a count that is at most `largest`.
    fn bins(&self, largest: u32) -> Result<Bins, String> {
        Bins::new(self.list("bins")?.iter().map(label).collect(), largest)
    }

    fn fractions(&self) -> Result<Vec<f64>, String> {
        let fraction = |value: &Value| match label(value).parse() {
            Ok(fraction) if (0.0..=1.0).contains(&fraction) => Ok(fraction),
            _ => Err(format!("{value} is not a fraction from 0 to 1")),
        };
        self.list("fractions")?.iter().map(fraction).collect()
    }

    fn independence(&self) -> Result<Feature, String> {
        let mut a = self.nodes("a")?;
        let mut b = self.nodes("b")?;
        let mut given =
            if self.table.contains_key("given") { self.nodes("given")? } else { Vec::new() };
        self.refuse_repeats(&[&a[..], &b, &given].concat())?;
        if a.is_empty() || b.is_empty() {
            return Err("`a` and `b` each need a variable".to_owned());
        }
        // One independence has one form, however it is written.
        a.sort_unstable();
        b.sort_unstable();
        given.sort_unstable();
        Ok(Feature::Independent(if a <= b { [a, b, given] } else { [b, a, given] }))
    }

    fn order(&self) -> Result<Feature, String> {
        let nodes = self.nodes("nodes")?;
        if nodes.len() < 2 {
            return Err("`nodes` needs at least two variables".to_owned());
        }
        Ok(Feature::Order(nodes))
    }

    fn distance(&self, max_degree: u32) -> Result<Feature, String> {
        let network = self.reader.network(self.get("network")?)?;
        let reversal_cost =
            if self.table.contains_key("reversal_cost") { self.count("reversal_cost")? } else { 1 };
        if !(1..=2).contains(&reversal_cost) {
            return Err("`reversal_cost` must be 1 or 2".to_owned());
        }
        // The farthest graph differs in every pair, and has every arc reversed.
        let pairs = max_degree * (max_degree + 1) / 2;
        let largest = pairs + (reversal_cost - 1) * network.arcs().count() as u32;
        Ok(Feature::Distance(network, reversal_cost, self.bins(largest)?))
    }

    /// The features under `of`, each with the level that it must have.
    fn parts(&self, part_count: &mut usize) -> Result<Vec<(Feature, u8)>, String> {
        let mut parts = Vec::new();
        for item in self.list("of")? {
            let Part { name, mut table, level } = self.part(item)?;
            table.remove("level");
            let feature = Definition { reader: self.reader, table: &table }.feature(part_count)?;
            let level = level_of(&name, &feature, level.as_deref())?;
            parts.push((feature, level));
        }
        if parts.is_empty() {
            return Err("`of` is empty; name a feature".to_owned());
        }
        Ok(parts)
    }

    /// An `item` is a definition, which may have a `level`, or `name` or `name=level` of another feature.
    fn part(&self, item: &Value) -> Result<Part, String> {
        if let Value::Table(table) = item {
            let level = table.get("level").map(label);
            return Ok(Part { name: "the part".to_owned(), table: table.clone(), level });
        }
        let text = label(item);
        let (name, level) = split_level(&text);
        let defined = &self.reader.raw.features;
        let names = defined.keys().map(|name| name.get_ref().as_str());
        let index = position_among("feature", name, names)?;
        let table = defined.values().nth(index).cloned().unwrap_or_default();
        Ok(Part { name: name.to_owned(), table, level: level.map(str::to_owned) })
    }
}

/// One item under the `of` of a combination.
struct Part {
    /// What errors call it.
    name: String,
    table: Table,
    level: Option<String>,
}
