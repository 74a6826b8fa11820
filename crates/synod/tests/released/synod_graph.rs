//! The items of `synod-graph` 0.1.0.

use std::fmt::Debug;
use std::hash::Hash;

use petgraph::graph::DiGraph;
use synod_graph::{
    Comparison, Conflict, Constraints, Cycle, Dag, Edge, Knowledge, Layout, NoExtension, NodeSet,
    Pdag, Repair, SmallGraph, members, node_set, resolve,
};

use crate::macros::Auto;

same! {
    NodeSet = u128;
}

constants! {
    SmallGraph::MAX_ENUMERATED: usize;
    SmallGraph::MAX_NODES: usize;
}

fields! {
    open Comparison { shared: usize, turned: Vec<Edge>, extra: Vec<Edge>, missing: Vec<Edge> }
    closed Edge { from: usize, to: usize, directed: bool }
    open Knowledge {
        require: Vec<(usize, usize)>, forbid: Vec<(usize, usize)>, tiers: Vec<Vec<usize>>,
        roots: Vec<usize>, max_parents: Option<usize>,
    }
    open Layout { nodes: Vec<(usize, f64)>, routes: Vec<Vec<(usize, f64)>>, width: f64 }
}

variants! {
    open Repair { Reversed, Dropped, NewCollider }
}

implements! {
    [Clone + Debug + Default + Eq + Auto] Comparison, Knowledge;
    [Clone + Debug + Eq + Auto] Constraints;
    [Clone + Debug + Eq + Hash + Auto] Dag, Pdag, SmallGraph;
    [Clone + Debug + PartialEq + Auto] Layout;
    [Clone + Eq + std::error::Error + Auto] Conflict, Cycle, NoExtension;
    [Copy + Debug + Eq + Auto] Repair;
    [Copy + Debug + Eq + Hash + Ord + Auto] Edge;
    [for<'a> From<&'a Dag>] DiGraph<usize, ()>, Pdag, SmallGraph;
    [for<'a> TryFrom<&'a DiGraph<String, f64>, Error = Cycle>] Dag;
}

functions! {
    fn Comparison::new(found: &Pdag, reference: &Pdag) -> Comparison;
    fn Comparison::distance(this: &Comparison) -> usize;
    fn Comparison::precision(this: &Comparison) -> f64;
    fn Comparison::recall(this: &Comparison) -> f64;
    fn Comparison::f1(this: &Comparison) -> f64;
    fn Constraints::none(nodes: usize) -> Constraints;
    fn Constraints::new(
        names: &[impl AsRef<str>], knowledge: &Knowledge,
    ) -> Result<Constraints, Conflict>;
    fn Constraints::and(
        this: &Constraints, names: &[impl AsRef<str>], more: &Knowledge,
    ) -> Result<Constraints, Conflict>;
    fn Constraints::with_uncounted(
        this: &Constraints, names: &[impl AsRef<str>], arcs: &[(usize, usize)], usual_limit: usize,
    ) -> Result<Constraints, Conflict>;
    fn Constraints::max_parents_of(this: &Constraints, node: usize) -> usize;
    fn Constraints::required(this: &Constraints) -> &Dag;
    fn Constraints::allows(this: &Constraints, from: usize, to: usize) -> bool;
    fn Constraints::allows_edge(this: &Constraints, a: usize, b: usize) -> bool;
    fn Constraints::within(this: &Constraints, skeleton: &Pdag) -> Constraints;
    fn Constraints::trim_parents(this: &Constraints, edges: &mut Vec<Edge>) -> Vec<Edge>;
    fn Constraints::max_parents(this: &Constraints) -> usize;
    fn Constraints::admits(this: &Constraints, dag: &Dag) -> bool;
    fn Cycle::nodes(this: &Cycle) -> &[usize];
    fn Cycle::describe(this: &Cycle, names: &[impl AsRef<str>]) -> String;
    fn Dag::new(nodes: usize) -> Dag;
    fn Dag::from_arcs(
        nodes: usize, arcs: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Dag, Cycle>;
    fn Dag::node_count(this: &Dag) -> usize;
    fn Dag::parents(this: &Dag, node: usize) -> &[usize];
    fn Dag::children(this: &Dag, node: usize) -> &[usize];
    fn Dag::has_arc(this: &Dag, from: usize, to: usize) -> bool;
    fn Dag::adjacent(this: &Dag, a: usize, b: usize) -> bool;
    fn Dag::arcs(this: &Dag) -> impl Iterator<Item = (usize, usize)>;
    fn Dag::add_arc(this: &mut Dag, from: usize, to: usize) -> Result<(), Cycle>;
    fn Dag::remove_arc(this: &mut Dag, from: usize, to: usize);
    fn Dag::topological_order(this: &Dag) -> Vec<usize>;
    fn Dag::ancestral_set(this: &Dag, nodes: &[usize]) -> Vec<bool>;
    fn Dag::for_each(nodes: usize, visit: impl FnMut(&Dag));
    fn Dag::essential_graph(this: &Dag) -> Pdag;
    fn Dag::essential_graph_under(this: &Dag, constraints: &Constraints) -> Pdag;
    fn Dag::d_separated(this: &Dag, a: &[usize], b: &[usize], given: &[usize]) -> bool;
    fn Dag::markov_blanket(this: &Dag, node: usize) -> Vec<usize>;
    fn Layout::new(widths: &[f64], edges: &[(usize, usize)]) -> Layout;
    fn Pdag::apply_meek_rules(this: &mut Pdag);
    fn Pdag::extension(this: &Pdag) -> Result<Dag, NoExtension>;
    fn Pdag::new(nodes: usize) -> Pdag;
    fn Pdag::from_edges(nodes: usize, edges: &[Edge]) -> Pdag;
    fn Pdag::node_count(this: &Pdag) -> usize;
    fn Pdag::parents(this: &Pdag, node: usize) -> &[usize];
    fn Pdag::children(this: &Pdag, node: usize) -> &[usize];
    fn Pdag::undirected(this: &Pdag, node: usize) -> &[usize];
    fn Pdag::neighbors(this: &Pdag, node: usize) -> impl Iterator<Item = usize> + Clone;
    fn Pdag::has_arc(this: &Pdag, from: usize, to: usize) -> bool;
    fn Pdag::has_undirected(this: &Pdag, a: usize, b: usize) -> bool;
    fn Pdag::adjacent(this: &Pdag, a: usize, b: usize) -> bool;
    fn Pdag::has_directed_path(this: &Pdag, from: usize, to: usize) -> bool;
    fn Pdag::edges(this: &Pdag) -> Vec<Edge>;
    fn Pdag::set_arc(this: &mut Pdag, from: usize, to: usize);
    fn Pdag::set_undirected(this: &mut Pdag, a: usize, b: usize);
    fn Pdag::remove_edge(this: &mut Pdag, a: usize, b: usize);
    fn Pdag::markov_blanket(this: &Pdag, node: usize) -> Vec<usize>;
    fn SmallGraph::for_each_dag(nodes: usize, visit: impl FnMut(&SmallGraph));
    fn SmallGraph::new(nodes: usize) -> SmallGraph;
    fn SmallGraph::node_count(this: &SmallGraph) -> usize;
    fn SmallGraph::parents(this: &SmallGraph, node: usize) -> NodeSet;
    fn SmallGraph::children(this: &SmallGraph, node: usize) -> NodeSet;
    fn SmallGraph::parent_counts(this: &SmallGraph) -> &[u8];
    fn SmallGraph::child_counts(this: &SmallGraph) -> &[u8];
    fn SmallGraph::arc_count(this: &SmallGraph) -> usize;
    fn SmallGraph::has_arc(this: &SmallGraph, from: usize, to: usize) -> bool;
    fn SmallGraph::arcs(this: &SmallGraph) -> impl Iterator<Item = (usize, usize)>;
    fn SmallGraph::toggle(this: &mut SmallGraph, from: usize, to: usize);
    fn SmallGraph::set_parents(this: &mut SmallGraph, node: usize, parents: NodeSet);
    fn SmallGraph::swap_nodes(this: &mut SmallGraph, a: usize, b: usize);
    fn SmallGraph::descendants(this: &SmallGraph, nodes: NodeSet) -> NodeSet;
    fn SmallGraph::ancestors(this: &SmallGraph, nodes: NodeSet) -> NodeSet;
    fn SmallGraph::reaches(this: &SmallGraph, from: usize, to: usize) -> bool;
    fn SmallGraph::d_separated(this: &SmallGraph, a: NodeSet, b: NodeSet, given: NodeSet) -> bool;
    fn SmallGraph::to_dag(this: &SmallGraph) -> Dag;
    fn members(set: NodeSet) -> impl Iterator<Item = usize> + Clone;
    fn node_set(nodes: impl IntoIterator<Item = usize>) -> NodeSet;
    fn resolve(edges: &[Edge], constraints: &Constraints) -> (Dag, Vec<(Edge, Repair)>);
}
