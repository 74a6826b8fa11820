//! Graphs of bit sets against those of lists.

use synod_graph::{Dag, Reachability, SmallGraph, node_set};
use synod_testkit::random_dag;

#[test]
fn paths_separation_and_swaps_agree_with_lists() {
    for seed in 0..200 {
        let nodes = [7, 12, 128][seed as usize % 3];
        let dag = random_dag(nodes, 2, 6, seed);
        let (mut graph, paths) = (SmallGraph::from(&dag), Reachability::of(&dag));
        for (a, b) in (0..3).flat_map(|a| (5..nodes).map(move |b| (a, b))) {
            assert_eq!(graph.reaches(a, b), paths.reaches(a, b));
            assert_eq!(
                graph.d_separated(1 << a, 1 << b, node_set([3, 4])),
                dag.d_separated(&[a], &[b], &[3, 4])
            );
        }
        let mut new_number: Vec<_> = (0..nodes).collect();
        new_number.swap(1, nodes - 1);
        let arcs = dag.arcs().map(|(from, to)| (new_number[from], new_number[to]));
        graph.swap_nodes(1, nodes - 1);
        assert_eq!(graph, SmallGraph::from(&Dag::from_arcs(nodes, arcs).unwrap()));
    }
}
