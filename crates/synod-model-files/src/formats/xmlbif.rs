//! XMLBIF, as JavaBayes, Weka and aGrUM write it.

use synod_infer::Network;
use synod_words::{TextUse, escape_markup};

use crate::draft::{Draft, DraftTable, Entry, Fault};
use crate::xml::Element;
use crate::{numbers, parents_of, positions};

pub(crate) fn parse(root: &Element) -> Result<Network, Fault> {
    let (network, mut draft) = (root.one("network")?, Draft::default());
    for variable in network.all(&["variable"]) {
        let name = variable.one("name")?.text();
        if let Some(kind) = variable
            .attribute("type")
            .or(variable.one("type").ok().map(Element::text))
            .filter(|kind| !["nature", "discrete", "chance"].contains(&&*kind.text.to_lowercase()))
        {
            return Err(name.unsupported(kind.text));
        }
        draft.variables.push((
            name,
            variable.all(&["outcome", "value"]).map(|state| state.text().text).collect(),
        ));
    }
    let version = root.attribute("version").and_then(|version| version.number().ok());
    for table in network.all(&["definition", "probability"]) {
        let is_old = version.map_or(table.name == "probability", |version| version < 0.3);
        let entry = |own: &'_ Element| -> Result<Vec<f64>, Fault> {
            own.one("table").unwrap_or(own).numbers()
        };
        let mut entries = Vec::new();
        for own in table.all(&["table", "entry", "default"]) {
            entries.push((
                own.offset,
                match own.name.as_str() {
                    "entry" => {
                        Entry::Row(own.all(&["value"]).map(Element::text).collect(), entry(own)?)
                    }
                    "default" => Entry::Default(entry(own)?),
                    _ if is_old => Entry::ChildSlowest(entry(own)?),
                    _ => Entry::ChildFastest(entry(own)?),
                },
            ));
        }
        draft.tables.push(DraftTable {
            child: table.one("for")?.text(),
            parents: table.all(&["given"]).map(Element::text).collect(),
            entries,
        });
    }
    draft.build()
}

pub(crate) fn encode(network: &Network) -> String {
    let element = |tag: &str, text: &str| {
        format!("  <{tag}>{}</{tag}>\n", escape_markup(text, TextUse::Stored))
    };
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<BIF VERSION=\"0.3\">\n<NETWORK>\n<NAME>unknown</NAME>\n".to_owned();
    for (variable, [left, top, ..]) in network.variables().iter().zip(positions(network)) {
        let states: String =
            variable.states().iter().map(|state| element("OUTCOME", state)).collect();
        text += &format!(
            "<VARIABLE TYPE=\"nature\">\n{}{states}  <PROPERTY>position = ({left}, {top})</PROPERTY>\n</VARIABLE>\n",
            element("NAME", variable.name())
        );
    }
    for (node, (variable, table)) in network.variables().iter().zip(network.tables()).enumerate() {
        let parents: String = parents_of(network, node)
            .iter()
            .map(|parent| element("GIVEN", parent.name()))
            .collect();
        text += &format!(
            "<DEFINITION>\n{}{parents}{}</DEFINITION>\n",
            element("FOR", variable.name()),
            element("TABLE", &numbers(table.probabilities(), " "))
        );
    }
    text + "</NETWORK>\n</BIF>\n"
}
