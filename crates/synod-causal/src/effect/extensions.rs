//! The DAGs that a partly directed graph allows.

use rand::RngExt;
use rand::seq::SliceRandom;
use synod_data::random_stream;
use synod_graph::{Constraints, Dag, Edge, Pdag, resolve};

/// Of more DAGs than this, as many are drawn at random.
const MOST_DAGS: usize = 400;

/// The ways to direct the edges of `graph` without a cycle or a new collider. A learned graph may have none;
/// it then gets random ways with few new colliders.
pub(super) fn allowed_dags(graph: &Pdag, seed: u64) -> Vec<Dag> {
    let mut all = Vec::new();
    if graph.extension().is_ok() && enumerate(graph.clone(), &mut all) {
        return all;
    }
    (0..MOST_DAGS).map(|draw| random_dag(graph, seed, draw)).collect()
}

/// Adds the extensions of `graph` to `found`. False if they are too many.
fn enumerate(graph: Pdag, found: &mut Vec<Dag>) -> bool {
    let mut waiting = vec![graph];
    while let Some(mut graph) = waiting.pop() {
        // After Meek's rules, either direction of any edge that is left leads to an extension.
        graph.apply_meek_rules();
        let open = (0..graph.node_count()).find_map(|a| Some((a, *graph.undirected(a).first()?)));
        let Some((a, b)) = open else {
            found.extend(graph.extension());
            if found.len() > MOST_DAGS {
                return false;
            }
            continue;
        };
        for (from, to) in [(a, b), (b, a)] {
            let mut branch = graph.clone();
            branch.set_arc(from, to);
            waiting.push(branch);
        }
    }
    true
}

fn random_dag(graph: &Pdag, seed: u64, draw: usize) -> Dag {
    let mut rng = random_stream(seed, "directions of a graph", draw);
    let mut open: Vec<_> = graph.edges().into_iter().filter(|edge| !edge.directed).collect();
    open.shuffle(&mut rng);
    let mut graph = graph.clone();
    for Edge { mut from, mut to, .. } in open {
        if !graph.has_undirected(from, to) {
            continue;
        }
        if rng.random() {
            (from, to) = (to, from);
        }
        if graph.has_directed_path(to, from) {
            (from, to) = (to, from);
        }
        graph.set_arc(from, to);
        graph.apply_meek_rules();
    }
    resolve(&graph.edges(), &Constraints::none(graph.node_count())).0
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn an_essential_graph_allows_exactly_its_class() {
        let mut classes = HashMap::<String, (Pdag, Vec<Dag>)>::new();
        Dag::for_each(4, |dag| {
            let essential = dag.essential_graph();
            let key = format!("{:?}", essential.edges());
            classes.entry(key).or_insert((essential, Vec::new())).1.push(dag.clone());
        });
        for (essential, members) in classes.values() {
            let allowed = allowed_dags(essential, 1);
            assert_eq!(allowed.len(), members.len());
            assert!(members.iter().all(|member| allowed.contains(member)));
            assert!(members.contains(&random_dag(essential, 1, 0)));
        }
    }
}
