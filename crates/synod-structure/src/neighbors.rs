//! `synod neighbors`: the graph around one variable.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, VERSION, background_of, row, sentences};
use synod_data::Monitor;
use synod_io::{Sheet, Study};
use synod_learn::{NamedEdge, Neighborhood, NeighborsOptions, Note, find_neighbors};
use synod_report::{Graph, Link, Node, Role};
use synod_words::counted;

use crate::background::with_orientations;

/// A local graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NeighborsResult {
    /// The version of Synod.
    pub version: String,
    /// The options, with their defaults filled in.
    pub settings: NeighborsOptions,
    /// The parents and children of the variable.
    pub neighbors: Vec<String>,
    /// Every variable reached, nearest first.
    pub variables: Vec<String>,
    /// The number of steps to each.
    pub distance: IndexMap<String, usize>,
    /// The edges, each from the variable whose search found it. They have a direction only where the
    /// study leaves just one.
    pub edges: Vec<NamedEdge>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are not about reading files, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
}

/// Finds what one column depends on directly, without learning the whole graph.
pub fn neighbors(
    sheet: &Sheet,
    study: &Study,
    options: &NeighborsOptions,
    monitor: Monitor<'_>,
) -> Result<NeighborsResult, Error> {
    let reading = sheet.table_with(study, &[&options.variable], &[])?;
    let table = &reading.table;
    let background = with_orientations(background_of(study, table, None)?, study, table)?;
    let Neighborhood { settings, distance, edges, notes, .. } =
        find_neighbors(table, options, &background, monitor)?;

    let at_one_step = distance.iter().filter(|&(_, &steps)| steps == 1);
    Ok(NeighborsResult {
        version: VERSION.to_owned(),
        settings,
        neighbors: at_one_step.map(|(name, _)| name.clone()).collect(),
        variables: distance.keys().cloned().collect(),
        distance,
        edges,
        notes: [reading.notes, sentences(&notes)].concat(),
        warnings: notes,
    })
}

impl NeighborsResult {
    /// Draws the local graph as SVG.
    pub fn draw(&self) -> String {
        let mut nodes: Vec<_> = self.variables.iter().map(Node::new).collect();
        if let Some(centre) = nodes.first_mut() {
            centre.role = Role::Target;
        }
        let node_of = |name: &str| {
            self.distance.get_index_of(name).expect("edges join variables that were reached")
        };
        let link =
            |edge: &NamedEdge| Link::new(node_of(&edge.from), node_of(&edge.to), edge.directed);
        Graph { nodes, links: self.edges.iter().map(link).collect() }.draw().svg()
    }
}

impl fmt::Display for NeighborsResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NeighborsOptions { variable, method, depth, .. } = &self.settings;
        write!(f, "{method} finds {} of {variable}", counted(self.neighbors.len(), "neighbour"))?;
        if !self.neighbors.is_empty() {
            write!(f, ": {}", self.neighbors.join(", "))?;
        }
        writeln!(f)?;
        if *depth <= 1 {
            return Ok(());
        }
        let depth_of =
            |edge: &NamedEdge| self.distance[&edge.from].min(self.distance[&edge.to]) + 1;
        let rows = self.edges.iter().map(|edge| row![edge, depth_of(edge)]);
        Grid::new(["edge", "depth"], rows).write_after_a_line(f)
    }
}

impl CommandResult for NeighborsResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn figure(&self, _: Monitor<'_>) -> Result<Option<String>, Error> {
        Ok(Some(self.draw()))
    }
}
