//! Sparing large cliques work, by gathering their small factors in cliques of their own.
//!
//! Each message, table and query of a clique costs passes over all its cells. Several that together span few of
//! its variables are moved to a *relay*: a new child, which costs one message. So are two that alone have some
//! variable, as they can sum it out by a matrix product.

use std::cmp::Reverse;
use std::mem::take;

use super::cliques::Clique;

/// A smaller clique is not worth any of this.
pub(super) const FEWEST_CELLS: usize = 512;
/// A relay has at most one cell for so many of the clique that it serves.
const LEAST_SAVING: usize = 4;

#[derive(Clone, Copy)]
enum Load {
    Child(usize),
    Table(usize),
    Query(usize),
}

/// Loads of one clique, with a bit for the place of each variable of theirs in its scope.
struct Bundle {
    members: u32,
    loads: Vec<Load>,
}

/// The unobserved variables of what a clique may hold.
pub(super) struct Scopes<'a> {
    pub(super) state_counts: &'a [usize],
    /// For each node, those of its family.
    pub(super) families: &'a [Vec<usize>],
    pub(super) queries: &'a [Vec<usize>],
}

impl Scopes<'_> {
    fn cells(&self, variables: &[usize]) -> usize {
        variables.iter().map(|&variable| self.state_counts[variable]).product()
    }
}

/// The same tree with relays. Children still come before parents.
pub(super) fn with_relays(cliques: Vec<Clique>, scopes: &Scopes<'_>) -> Vec<Clique> {
    let mut placed = Vec::with_capacity(cliques.len());
    let mut new_numbers = Vec::with_capacity(cliques.len());
    for mut clique in cliques {
        for child in &mut clique.children {
            *child = new_numbers[*child];
        }
        new_numbers.push(place(clique, scopes, &mut placed));
    }
    placed
}

/// Adds `clique` after any relays for it, and returns its number. Its children are already `placed`.
fn place(mut clique: Clique, scopes: &Scopes<'_>, placed: &mut Vec<Clique>) -> usize {
    if scopes.cells(&clique.scope) >= FEWEST_CELLS && clique.scope.len() <= u32::BITS as usize {
        move_queries_to_separators(&mut clique, scopes, placed);
        relay_small_loads(&mut clique, scopes, placed);
        if relay_a_pair(&mut clique, scopes, placed) {
            return place(clique, scopes, placed);
        }
    }
    let number = placed.len();
    for &child in &clique.children {
        placed[child].parent = Some(number);
    }
    placed.push(clique);
    number
}

/// Moves each query to the smallest separator of a child that has its variables, if any does.
fn move_queries_to_separators(clique: &mut Clique, scopes: &Scopes<'_>, placed: &mut [Clique]) {
    for query in take(&mut clique.queries) {
        let has_query = |&child: &usize| {
            scopes.queries[query].iter().all(|member| placed[child].separator().contains(member))
        };
        let hosts = clique.children.iter().copied().filter(has_query);
        match hosts.min_by_key(|&child| scopes.cells(placed[child].separator())) {
            Some(child) => placed[child].separator_queries.push(query),
            None => clique.queries.push(query),
        }
    }
}

fn relay_small_loads(clique: &mut Clique, scopes: &Scopes<'_>, placed: &mut Vec<Clique>) {
    let singles = unload(clique, scopes, placed);
    let cells_of = |members: u32| {
        variables_at(members, &clique.scope).map(|member| scopes.state_counts[member]).product()
    };
    for Bundle { members, loads } in
        bundled(singles, scopes.cells(&clique.scope) / LEAST_SAVING, cells_of)
    {
        if let [only] = loads[..] {
            load(clique, only);
            continue;
        }
        let mut relay = Clique::summing(Vec::new(), variables_at(members, &clique.scope).collect());
        for moved in loads {
            load(&mut relay, moved);
        }
        clique.children.push(place(relay, scopes, placed));
    }
}

/// Among more factors, finds two that alone have a variable to sum out, and relays them. False if there are none.
fn relay_a_pair(clique: &mut Clique, scopes: &Scopes<'_>, placed: &mut Vec<Clique>) -> bool {
    if clique.maximises
        || !clique.queries.is_empty()
        || clique.children.len() + clique.tables.len() <= 2
    {
        return false;
    }
    let singles = unload(clique, scopes, placed);
    let holders_of = |place: usize| -> Vec<usize> {
        (0..singles.len()).filter(|&single| singles[single].members >> place & 1 == 1).collect()
    };
    let holders: Vec<_> = (0..clique.eliminated().len()).map(holders_of).collect();
    let pair = holders.iter().find(|holders| holders.len() == 2).cloned().unwrap_or_default();
    for (_, single) in singles.iter().enumerate().filter(|(number, _)| !pair.contains(number)) {
        load(clique, single.loads[0]);
    }
    let [first, second] = pair[..] else { return false };
    let own_places = (0..holders.len()).filter(|&place| holders[place] == pair);
    let eliminated: Vec<_> = own_places.map(|place| clique.scope[place]).collect();
    let members = variables_at(singles[first].members | singles[second].members, &clique.scope);
    let separator = members.filter(|member| !eliminated.contains(member)).collect();
    clique.give_up(&eliminated);
    let mut relay = Clique::summing(eliminated, separator);
    load(&mut relay, singles[first].loads[0]);
    load(&mut relay, singles[second].loads[0]);
    clique.children.push(place(relay, scopes, placed));
    true
}

/// Takes everything from `clique`, as bundles of one.
fn unload(clique: &mut Clique, scopes: &Scopes<'_>, placed: &[Clique]) -> Vec<Bundle> {
    let Clique { scope, children, tables, queries, .. } = clique;
    let bundle = |load: Load| {
        let variables = match load {
            Load::Child(child) => placed[child].separator(),
            Load::Table(node) => &scopes.families[node],
            Load::Query(query) => &scopes.queries[query],
        };
        let places = (0..scope.len()).filter(|&place| variables.contains(&scope[place]));
        Bundle { members: places.map(|place| 1 << place).sum(), loads: vec![load] }
    };
    let factors = children.drain(..).map(Load::Child).chain(tables.drain(..).map(Load::Table));
    factors.chain(queries.drain(..).map(Load::Query)).map(bundle).collect()
}

fn load(clique: &mut Clique, load: Load) {
    match load {
        Load::Child(child) => clique.children.push(child),
        Load::Table(node) => clique.tables.push(node),
        Load::Query(query) => clique.queries.push(query),
    }
}

/// Each of the `singles`, largest first, joins the bundle that stays smallest, if that is within `most_cells`.
fn bundled(
    mut singles: Vec<Bundle>,
    most_cells: usize,
    cells_of: impl Fn(u32) -> usize,
) -> Vec<Bundle> {
    singles.sort_by_cached_key(|single| Reverse(cells_of(single.members)));
    let mut bundles = Vec::<Bundle>::new();
    for single in singles {
        let joined_cells = bundles.iter().map(|bundle| cells_of(bundle.members | single.members));
        match joined_cells.zip(0..).min() {
            Some((cells, best)) if cells <= most_cells => {
                bundles[best].members |= single.members;
                bundles[best].loads.extend(single.loads);
            }
            _ => bundles.push(single),
        }
    }
    bundles
}

fn variables_at(members: u32, scope: &[usize]) -> impl Iterator<Item = usize> {
    (0..scope.len()).filter(move |place| members >> place & 1 == 1).map(|place| scope[place])
}
