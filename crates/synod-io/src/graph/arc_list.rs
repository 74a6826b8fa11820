//! The two columns of arcs that bnlearn's `arcs<-` takes.

use std::io;

use synod_files::CsvWriter;
use synod_graph::Edge;

use super::edge_list::unjoined_notes;
use super::named::{Encoded, NamedGraph};

pub(super) fn encode(graph: &NamedGraph) -> Encoded {
    let (edges, mut notes) = graph.edges_without_cycles();
    notes.extend(unjoined_notes(&graph.names, &edges));
    (to_csv(&graph.names, &edges).expect("the rows are equally long"), notes)
}

fn to_csv(names: &[String], edges: &[Edge]) -> io::Result<Vec<u8>> {
    let mut writer = CsvWriter::new(Vec::new());
    writer.row(["from", "to"])?;
    for edge in edges {
        let (from, to) = (&names[edge.from], &names[edge.to]);
        writer.row([from, to])?;
        if !edge.directed {
            writer.row([to, from])?;
        }
    }
    writer.finish()
}
