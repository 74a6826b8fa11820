//! Warnings on what an intervention takes on trust.

use synod_causal::{chosen_directions, confounds};
use synod_graph::{Constraints, Dag, Edge, Pdag};
use synod_infer::{Finding, GraphRecord, Model};
use synod_words::listed;

/// Warnings on setting the variables in `settings`, if the question is about `asked` given `evidence`.
pub(super) fn cautions(
    model: &Model,
    settings: &[(usize, Finding)],
    evidence: &[(usize, Finding)],
    asked: &[usize],
) -> Vec<String> {
    // The selector of a multinet has no parents, and is no node of its networks.
    let is_in_networks = |&node: &usize| Some(node) != model.selector();
    let set: Vec<_> = settings.iter().map(|&(node, _)| node).filter(is_in_networks).collect();
    let observed = evidence.iter().map(|&(node, _)| node);
    let targets: Vec<_> = asked.iter().copied().chain(observed).filter(is_in_networks).collect();
    if set.is_empty() {
        return Vec::new();
    }
    let names = model.variables().iter().map(|variable| variable.name()).collect();
    let question = Question { names, set, targets };
    let dags = dags_in_use(model, &[settings, evidence].concat());
    match (model.graph_record(), &dags[..]) {
        (Some(record), [dag]) => question.recorded_cautions(record, dag),
        _ => Vec::from_iter(question.reversible_caution(&dags)),
    }
}

struct Question<'a> {
    names: Vec<&'a str>,
    set: Vec<usize>,
    /// The variables that are asked about or observed.
    targets: Vec<usize>,
}

impl Question<'_> {
    fn recorded_cautions(&self, record: &GraphRecord, dag: &Dag) -> Vec<String> {
        let mut cautions = Vec::new();
        let graph = self.recorded_graph(record, dag);
        let chosen = chosen_directions(&graph, dag, &self.set, &self.targets);
        if !chosen.is_empty() {
            cautions.push(format!(
                "warning: the answer rests on the direction of {}, which was chosen only to make a DAG, \
                 and may be quite different otherwise; give the direction in the study, under `tiers` or \
                 `orient`, or in the graph, and make the model again",
                self.listed_edges(&chosen)
            ));
        }
        for (name, children) in &record.latent {
            if confounds(children, dag, &self.set, &self.targets) {
                cautions.push(format!(
                    "warning: the latent variable `{name}` may confound this answer, as the model was \
                     fitted without it"
                ));
            }
        }
        cautions
    }

    /// The recorded edges. One that is undirected counts as an arc if the user knew it to be as `dag` has it.
    fn recorded_graph(&self, record: &GraphRecord, dag: &Dag) -> Pdag {
        let edges = record.edges.iter().map(|&(edge, _)| edge);
        let edges: Vec<Edge> = edges.filter(|edge| edge.from != edge.to).collect();
        let mut graph = Pdag::from_edges(dag.node_count(), &edges);
        if let Ok(constraints) =
            Constraints::new(&self.names[..dag.node_count()], &record.knowledge)
        {
            for (from, to) in dag.arcs() {
                if graph.has_undirected(from, to) && !constraints.allows(to, from) {
                    graph.set_arc(from, to);
                }
            }
        }
        graph
    }

    /// Without a record, an arc that no data could direct may be knowledge or may be arbitrary.
    fn reversible_caution(&self, dags: &[&Dag]) -> Option<String> {
        let mut reversible = Vec::new();
        for dag in dags {
            reversible.extend(chosen_directions(
                &dag.essential_graph(),
                dag,
                &self.set,
                &self.targets,
            ));
        }
        reversible.sort_unstable();
        reversible.dedup();
        (!reversible.is_empty()).then(|| {
            format!(
                "warning: the answer rests on the direction of {}, which data alone cannot tell, and the \
                 model does not record whether it was known; trust the answer only if the model's arcs \
                 run from cause to effect",
                self.listed_edges(&reversible)
            )
        })
    }

    fn listed_edges(&self, edges: &[(usize, usize)]) -> String {
        listed(edges.iter().map(|&(a, b)| format!("{} -- {}", self.names[a], self.names[b])))
    }
}

/// The DAG of each network that no finding on the selector rules out.
fn dags_in_use<'a>(model: &'a Model, findings: &[(usize, Finding)]) -> Vec<&'a Dag> {
    let on_selector = findings.iter().find(|&&(node, _)| Some(node) == model.selector());
    match on_selector {
        Some(&(_, Finding::State(state))) => vec![model.networks()[usize::from(state)].dag()],
        _ => model.networks().iter().map(|network| network.dag()).collect(),
    }
}
