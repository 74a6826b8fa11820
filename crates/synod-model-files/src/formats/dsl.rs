//! DSL, the format that GeNIe had before XDSL. It is read and not written.

use synod_infer::Network;

use crate::blocks::Block;
use crate::draft::{Draft, DraftVariable};
use crate::draft_table::{DraftTable, Entry};
use crate::token::ParseError;

pub(crate) fn parse(text: &str) -> Result<Network, ParseError> {
    let network = Block::parse(text)?;
    let mut draft = Draft::default();
    add_nodes(&network, &mut draft)?;
    if draft.variables.is_empty() {
        let message = "this is GeNIe's old DSL format, and it has no nodes; open it in GeNIe and \
                       save it as XDSL";
        return Err(network.keyword.error(message));
    }
    draft.build()
}

fn add_nodes<'a>(model: &Block<'a>, draft: &mut Draft<'a>) -> Result<(), ParseError> {
    for block in &model.children {
        match block.keyword.text {
            "node" => add_node(block, draft)?,
            "submodel" => add_nodes(block, draft)?,
            _ => {}
        }
    }
    Ok(())
}

fn add_node<'a>(node: &Block<'a>, draft: &mut Draft<'a>) -> Result<(), ParseError> {
    let name = node.name()?;
    let definition = |keyword: &str| {
        let found = node.child("DEFINITION").and_then(|definition| definition.child(keyword));
        found.ok_or_else(|| name.error(format!("`{}` has no {keyword}; add them", name.text)))
    };
    let entry = match node.values_of("TYPE").first().map_or("CPT", |kind| kind.text) {
        "CPT" => Entry::ChildFastest(definition("PROBABILITIES")?.numbers()?),
        "TRUTHTABLE" => Entry::Deterministic(definition("RESULTINGSTATES")?.values.clone()),
        kind => {
            return Err(name.error(format!(
                "`{}` is of the kind `{kind}`, which cannot be read from GeNIe's old DSL format; \
                 open the file in GeNIe and save it as XDSL",
                name.text
            )));
        }
    };
    let states = definition("NAMESTATES")?.values.iter().map(|state| state.unescaped()).collect();
    let parents = node.values_of("PARENTS").to_vec();
    draft.variables.push(DraftVariable { name, states });
    draft.tables.push(DraftTable { child: name, parents, entries: vec![(name.offset, entry)] });
    Ok(())
}
