//! The user's graph, with what they know applied to its undirected edges.

use synod_analysis::{Error, check_acyclic, latents_of};
use synod_causal::{Completion, arcs_on_cycles};
use synod_data::{Column, Table};
use synod_graph::{Constraints, Edge, Knowledge, Pdag};
use synod_io::{NamedGraph, Study};
use synod_words::listed;

/// A graph to be read as causal. A node is a position in `names`.
#[derive(Clone, Debug)]
pub(crate) struct StatedGraph {
    /// The measured variables, sorted as the columns of a [`Table`] are.
    pub(crate) names: Vec<String>,
    /// The edges. If they were learned, they may have cycles, or match no DAG in another way.
    pub(crate) graph: Pdag,
    /// What the study and the model's record say. The study's tiers replace the record's.
    pub(crate) knowledge: Knowledge,
    /// The `(from, to)` directions under `orient`.
    pub(crate) orientations: Vec<(usize, usize)>,
    /// Each unmeasured variable with its children.
    pub(crate) latent: Vec<(String, Vec<usize>)>,
    /// Whether the file shows that the graph was learned from data.
    pub(crate) is_learned: bool,
    /// What the user should know.
    pub(crate) notes: Vec<String>,
}

/// Directs what `study` and a model's record settle in `graph`, and then what follows by Meek's rules.
pub(crate) fn stated_graph(graph: &NamedGraph, study: &Study) -> Result<StatedGraph, Error> {
    let table = table_without_rows(&graph.names)?;
    let names = table.names();
    let columns =
        graph.names.iter().map(|name| table.position(name)).collect::<Result<Vec<_>, _>>()?;
    let edges = edges_on_columns(graph, &columns);
    let is_learned = graph.is_learned || graph.is_ranked();
    // Learned edges may contradict each other, but a cycle that someone typed is a slip.
    if !is_learned && graph.record.is_none() {
        check_acyclic(&edges, &names)?;
    }

    let mut knowledge = study.knowledge(&table, None)?;
    let mut orientations = study.orientations(&table, &study.constraints(&table, None)?)?;
    if let Some(record) = &graph.record {
        add_recorded(&mut knowledge, &record.knowledge, &columns);
        for &(from, to) in &record.orientations {
            let (from, to) = (columns[from], columns[to]);
            if !orientations.contains(&(from, to)) && !orientations.contains(&(to, from)) {
                orientations.push((from, to));
            }
        }
    }
    let constraints = Constraints::new(&names, &knowledge).map_err(|conflict| {
        Error::request(format!("the study contradicts what the model records: {conflict}"))
    })?;

    let as_given = Pdag::from_edges(names.len(), &edges);
    let mut directed = as_given.clone();
    apply_knowledge(&mut directed, &constraints, &orientations);
    let Completion { graph: completed, in_conflict, .. } = Completion::of(&directed);

    let mut notes = graph.notes.clone();
    notes.extend(unknown_names_note(study, &table));
    notes.extend(unrecorded_note(graph));
    notes.extend(breach_note(&completed, &constraints, &orientations, &names));
    notes.extend(new_collider_note(&as_given, &directed, &names));
    notes.extend(conflict_note(&in_conflict, &names));
    Ok(StatedGraph {
        names: names.iter().map(|&name| name.to_owned()).collect(),
        graph: completed,
        knowledge,
        orientations,
        latent: latents_of(graph, study, &table)?,
        is_learned,
        notes,
    })
}

/// A study needs only the names of the columns to say what it knows.
fn table_without_rows(names: &[String]) -> Result<Table, Error> {
    let columns = names.iter().map(|name| Column::numeric(name, Vec::new()));
    Ok(Table::new(columns.collect::<Result<_, _>>()?)?)
}

fn edges_on_columns(graph: &NamedGraph, columns: &[usize]) -> Vec<Edge> {
    let on_columns = |edge: Edge| Edge { from: columns[edge.from], to: columns[edge.to], ..edge };
    let mut edges: Vec<_> =
        graph.stated_edges().into_iter().map(|(edge, _)| on_columns(edge)).collect();
    // Only a damaged record joins a node to itself.
    edges.retain(|edge| edge.from != edge.to);
    edges
}

fn add_recorded(knowledge: &mut Knowledge, recorded: &Knowledge, columns: &[usize]) {
    let arc = |&(from, to): &(usize, usize)| (columns[from], columns[to]);
    let nodes = |nodes: &Vec<usize>| nodes.iter().map(|&node| columns[node]).collect::<Vec<_>>();
    knowledge.require.extend(recorded.require.iter().map(arc));
    knowledge.forbid.extend(recorded.forbid.iter().map(arc));
    knowledge.roots.extend(nodes(&recorded.roots));
    if knowledge.tiers.is_empty() {
        knowledge.tiers = recorded.tiers.iter().map(nodes).collect();
    }
}

/// Directs the undirected edges, and the arcs on cycles, for which the user leaves one direction.
fn apply_knowledge(graph: &mut Pdag, constraints: &Constraints, orientations: &[(usize, usize)]) {
    let undirected = graph.edges().into_iter().filter(|edge| !edge.directed);
    let mut open: Vec<_> = undirected.map(|edge| (edge.from, edge.to)).collect();
    open.extend(arcs_on_cycles(graph));
    let is_possible =
        |from, to| constraints.allows(from, to) && !orientations.contains(&(to, from));
    for (a, b) in open {
        match (is_possible(a, b), is_possible(b, a)) {
            (true, false) => graph.set_arc(a, b),
            (false, true) => graph.set_arc(b, a),
            _ => {}
        }
    }
}

fn unknown_names_note(study: &Study, table: &Table) -> Option<String> {
    let unknown = study.names_outside(table);
    (!unknown.is_empty())
        .then(|| format!("the study names {}, which the graph does not have", listed(unknown)))
}

fn unrecorded_note(graph: &NamedGraph) -> Option<String> {
    let note = "the model does not record which of its directions were known, so every arc is \
                taken as a cause";
    (!graph.variables.is_empty() && graph.record.is_none()).then(|| note.to_owned())
}

/// Names the edges that the user rules out, and the required arcs that the graph lacks.
fn breach_note(
    graph: &Pdag,
    constraints: &Constraints,
    orientations: &[(usize, usize)],
    names: &[&str],
) -> Option<String> {
    let mut breaches = Vec::new();
    for Edge { from, to, directed } in graph.edges() {
        if directed && (!constraints.allows(from, to) || orientations.contains(&(to, from))) {
            breaches.push(format!("{} -> {}", names[from], names[to]));
        } else if !constraints.allows_edge(from, to) {
            breaches.push(format!("{} -- {}", names[from], names[to]));
        }
    }
    let absent = constraints.required().arcs().filter(|&(from, to)| !graph.adjacent(from, to));
    let absent: Vec<_> =
        absent.map(|(from, to)| format!("{} -> {}", names[from], names[to])).collect();

    let mut faults = Vec::new();
    if !breaches.is_empty() {
        faults.push(format!("has {}", listed(breaches)));
    }
    if !absent.is_empty() {
        faults.push(format!("lacks {}", listed(absent)));
    }
    (!faults.is_empty()).then(|| {
        format!(
            "against the study's `[structure]`, the graph {}; it was used as it is, so if the \
             study is right, the answer may be wrong",
            faults.join(" and ")
        )
    })
}

/// A new collider changes which independences the graph implies, so data that gave the graph speak against it.
fn new_collider_note(as_given: &Pdag, directed: &Pdag, names: &[&str]) -> Option<String> {
    let is_new_collider = |&node: &usize| {
        let parents = directed.parents(node);
        let is_unshielded = |a: usize| parents.iter().any(|&b| a != b && !directed.adjacent(a, b));
        parents.iter().any(|&parent| as_given.has_undirected(parent, node) && is_unshielded(parent))
    };
    let colliders: Vec<_> =
        (0..names.len()).filter(is_new_collider).map(|node| names[node]).collect();
    (!colliders.is_empty()).then(|| {
        format!(
            "the known directions make a collider at {} that the graph did not have; an edge between \
             its parents may be missing",
            listed(colliders)
        )
    })
}

fn conflict_note(in_conflict: &[bool], names: &[&str]) -> Option<String> {
    let nodes = (0..names.len()).filter(|&node| in_conflict[node]);
    let conflicting: Vec<_> = nodes.map(|node| names[node]).collect();
    (!conflicting.is_empty()).then(|| {
        format!(
            "no DAG matches the edges among {}, so the undirected ones, and any on a cycle, may \
             point either way",
            listed(conflicting)
        )
    })
}
