//! Required and forbidden arcs, from any file that holds a graph.

use synod_files::{ReadError, Source};
use synod_table_files::{ArcList, ArcRule, ListedArc, Study};
use synod_words::listed;

use super::named::NamedGraph;

/// `study`, which also requires each arc of an edge list such as bnlearn's whitelist, or of another graph.
pub fn require_arcs(study: Study, edges: &Source) -> Result<Study, ReadError> {
    Ok(study.with_arc_list(arc_list(edges, ArcRule::Require)?))
}

/// `study`, which also forbids each arc of an edge list such as bnlearn's blacklist, or of another graph.
/// An undirected edge forbids both directions.
///
/// ```
/// use synod_io::{Sheet, Source, Study, forbid_arcs};
///
/// let blacklist = Source::new("blacklist.csv", "from,to\nrelapse,age\n")?;
/// let study = forbid_arcs(Study::default(), &blacklist)?;
///
/// let sheet = Sheet::from_rows(["age", "relapse"], [["young", "no"], ["old", "yes"], ["old", "no"]])?;
/// let constraints = study.constraints(&sheet.table(&study)?.table, None)?;
/// assert!(constraints.allows(0, 1) && !constraints.allows(1, 0));
/// # Ok::<(), synod_io::ReadError>(())
/// ```
pub fn forbid_arcs(study: Study, edges: &Source) -> Result<Study, ReadError> {
    Ok(study.with_arc_list(arc_list(edges, ArcRule::Forbid)?))
}

fn arc_list(source: &Source, rule: ArcRule) -> Result<ArcList, ReadError> {
    let graph = NamedGraph::parse(source)?;
    if !graph.latent.is_empty() {
        let message = format!(
            "a list of arcs cannot hold the latent {}; declare such variables in the study file",
            listed(graph.latent.iter().map(|(name, _)| name))
        );
        return Err(source.error(None, message));
    }
    let mut arcs = Vec::new();
    for (index, (edge, _)) in graph.stated_edges().into_iter().enumerate() {
        let line = graph.lines.get(index).copied().flatten();
        let (from, to) = (&graph.names[edge.from], &graph.names[edge.to]);
        arcs.push(ListedArc { from: from.clone(), to: to.clone(), line });
        if edge.directed {
            continue;
        }
        if rule == ArcRule::Require {
            let message = format!(
                "{from} -- {to} is undirected or listed both ways, and only an arc can be required; \
                 keep one direction"
            );
            return Err(source.error(line, message));
        }
        arcs.push(ListedArc { from: to.clone(), to: from.clone(), line });
    }
    Ok(ArcList { file: source.name().to_owned(), rule, arcs })
}
