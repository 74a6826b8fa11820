//! Places for the nodes of a drawing, in layers from top to bottom (Sugiyama, Tagawa and Toda,
//! 1981).

use crate::Dag;

const ORDERING_SWEEPS: usize = 16;
const PLACING_SWEEPS: usize = 40;
/// Each sweep shrinks positions by this factor, so that parts do not drift apart or lean.
const PULL_TO_CENTRE: f64 = 0.96;
/// The margin beside a node, and beside an edge that passes through a layer.
const NODE_MARGIN: f64 = 9.0;
const EDGE_MARGIN: f64 = 5.0;
/// Nodes without edges are set in rows below the rest, at least this wide.
const MIN_ROW_WIDTH: f64 = 400.0;

/// Where the nodes of a graph lie, and where its edges cross the layers between their ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// Each node's layer, from 0, and the horizontal position of its centre.
    pub nodes: Vec<(usize, f64)>,
    /// For each edge, its position in every layer from its first node to its second. Those between
    /// the ends are clear of all nodes.
    pub routes: Vec<Vec<(usize, f64)>>,
    /// The width of the whole.
    pub width: f64,
}

/// A node, or the point at which an edge passes through a layer (a dummy node).
struct Slot {
    layer: usize,
    /// Including the margin.
    half_width: f64,
    /// The slots that it is joined to in the layers above and below.
    above: Vec<usize>,
    below: Vec<usize>,
    x: f64,
}

impl Slot {
    fn new(layer: usize, half_width: f64) -> Self {
        Self { layer, half_width, above: Vec::new(), below: Vec::new(), x: 0.0 }
    }

    fn is_isolated(&self) -> bool {
        self.above.is_empty() && self.below.is_empty()
    }
}

impl Layout {
    /// Lays out nodes of the given `widths`. Edges point down, except those that close a cycle with
    /// earlier ones.
    pub fn new(widths: &[f64], edges: &[(usize, usize)]) -> Self {
        // The first slots are the nodes.
        let mut slots = Vec::new();
        for (width, layer) in widths.iter().zip(assign_layers(widths.len(), edges)) {
            slots.push(Slot::new(layer, width / 2.0 + NODE_MARGIN));
        }
        let mut paths = Vec::new();
        for &(from, to) in edges {
            paths.push(add_edge(&mut slots, from, to));
        }

        let mut layers = group_by_layer(&slots);
        reduce_crossings(&mut slots, &mut layers);
        assign_positions(&mut slots, &layers);
        align_left(&mut slots);
        place_isolated(&mut slots, layers.len());

        let position = |slot: usize| (slots[slot].layer, slots[slot].x);
        let route = |path: Vec<usize>| path.into_iter().map(position).collect();
        Self {
            nodes: (0..widths.len()).map(position).collect(),
            routes: paths.into_iter().map(route).collect(),
            width: right_edge(&slots),
        }
    }
}

/// The layer of each node, such that no edge has both ends in one.
fn assign_layers(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut dag = Dag::new(nodes);
    for &(from, to) in edges {
        if dag.add_arc(from, to).is_err() {
            dag.add_arc(to, from).expect("an edge fits one way or the other");
        }
    }
    let order = dag.topological_order();
    let mut layers = vec![0; nodes];
    for &node in &order {
        let below_parents = dag.parents(node).iter().map(|&parent| layers[parent] + 1);
        layers[node] = below_parents.max().unwrap_or(0);
    }
    // Moving down shortens the edges of a node that has more children than parents.
    for &node in order.iter().rev() {
        if dag.children(node).len() > dag.parents(node).len() {
            let above_children = dag.children(node).iter().map(|&child| layers[child] - 1);
            layers[node] = above_children.min().unwrap_or(0);
        }
    }
    layers
}

/// Joins two nodes through a new slot in each layer between them. Returns the slots from `from` to
/// `to`.
fn add_edge(slots: &mut Vec<Slot>, from: usize, to: usize) -> Vec<usize> {
    let points_down = slots[from].layer < slots[to].layer;
    let (top, bottom) = if points_down { (from, to) } else { (to, from) };
    let mut path = vec![top];
    for layer in slots[top].layer + 1..slots[bottom].layer {
        path.push(slots.len());
        slots.push(Slot::new(layer, EDGE_MARGIN));
    }
    path.push(bottom);
    for pair in path.windows(2) {
        slots[pair[0]].below.push(pair[1]);
        slots[pair[1]].above.push(pair[0]);
    }
    if !points_down {
        path.reverse();
    }
    path
}

/// The slots of each layer, without the isolated ones.
fn group_by_layer(slots: &[Slot]) -> Vec<Vec<usize>> {
    let mut layers = Vec::new();
    for (number, slot) in slots.iter().enumerate() {
        if !slot.is_isolated() {
            layers.resize(layers.len().max(slot.layer + 1), Vec::new());
            layers[slot.layer].push(number);
        }
    }
    layers
}

/// The mean position of `neighbors`, if there are any.
fn barycentre<'n>(slots: &[Slot], neighbors: impl IntoIterator<Item = &'n usize>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0.0;
    for &neighbor in neighbors {
        sum += slots[neighbor].x;
        count += 1.0;
    }
    (count > 0.0).then(|| sum / count)
}

/// Sorts each layer by barycentres, sweeping down and up in turn, and keeps the order with the
/// fewest crossings.
fn reduce_crossings(slots: &mut [Slot], layers: &mut Vec<Vec<usize>>) {
    for layer in layers.iter() {
        space_evenly(slots, layer);
    }
    let mut fewest_crossings = usize::MAX;
    let mut best_layers = layers.clone();
    for sweep in 0..ORDERING_SWEEPS {
        let is_down = sweep % 2 == 0;
        for step in 0..layers.len() {
            let number = if is_down { step } else { layers.len() - 1 - step };
            let target = |slot: &Slot| {
                let neighbors = if is_down { &slot.above } else { &slot.below };
                barycentre(slots, neighbors).unwrap_or(slot.x)
            };
            layers[number].sort_by(|&a, &b| target(&slots[a]).total_cmp(&target(&slots[b])));
            space_evenly(slots, &layers[number]);
        }
        let crossings = layers.iter().map(|layer| crossings_below(slots, layer)).sum();
        if crossings < fewest_crossings {
            fewest_crossings = crossings;
            best_layers.clone_from(layers);
        }
    }
    *layers = best_layers;
}

/// Spreads the slots of a layer between 0 and 1, in order.
fn space_evenly(slots: &mut [Slot], layer: &[usize]) {
    for (place, &slot) in layer.iter().enumerate() {
        slots[slot].x = (place as f64 + 0.5) / layer.len() as f64;
    }
}

/// How many pairs of edges cross between `layer` and the next.
fn crossings_below(slots: &[Slot], layer: &[usize]) -> usize {
    // The lower ends of the edges from the slots so far, ascending.
    let mut ends: Vec<f64> = Vec::new();
    let mut crossings = 0;
    for &slot in layer {
        for &end in &slots[slot].below {
            crossings += ends.len() - ends.partition_point(|&x| x <= slots[end].x);
        }
        for &end in &slots[slot].below {
            let place = ends.partition_point(|&x| x <= slots[end].x);
            ends.insert(place, slots[end].x);
        }
    }
    crossings
}

/// Moves each slot as near to its neighbours as the order allows, sweeping down and up in turn.
fn assign_positions(slots: &mut [Slot], layers: &[Vec<usize>]) {
    let down_and_up = layers.iter().chain(layers.iter().rev());
    for layer in down_and_up.cycle().take(PLACING_SWEEPS * layers.len()) {
        position_layer(slots, layer);
    }
}

/// Adjacent slots that touch, and so move together.
struct Pool {
    /// The sum of the shifts that its slots would like.
    total_shift: f64,
    size: usize,
}

impl Pool {
    fn shift(&self) -> f64 {
        self.total_shift / self.size as f64
    }
}

/// Packs the slots from 0 and then shifts each towards its neighbours. They stay apart as long as
/// the shifts never fall, so the best shifts are an isotonic regression, found by pooling adjacent
/// violators.
fn position_layer(slots: &mut [Slot], layer: &[usize]) {
    let mut pools: Vec<Pool> = Vec::new();
    let mut packed_positions = Vec::new();
    let mut used = 0.0;
    for &number in layer {
        let slot = &slots[number];
        let target = barycentre(slots, slot.above.iter().chain(&slot.below)).unwrap_or(slot.x);
        let mut pool =
            Pool { total_shift: PULL_TO_CENTRE * target - used - slot.half_width, size: 1 };
        while let Some(last) = pools.pop_if(|last| last.shift() > pool.shift()) {
            pool.total_shift += last.total_shift;
            pool.size += last.size;
        }
        pools.push(pool);
        packed_positions.push(used + slot.half_width);
        used += 2.0 * slot.half_width;
    }
    let shifts = pools.iter().flat_map(|pool| std::iter::repeat_n(pool.shift(), pool.size));
    for (place, shift) in shifts.enumerate() {
        slots[layer[place]].x = packed_positions[place] + shift;
    }
}

/// Moves the slots that have edges so that the leftmost starts at 0.
fn align_left(slots: &mut [Slot]) {
    let joined = slots.iter().filter(|slot| !slot.is_isolated());
    let left = joined.map(|slot| slot.x - slot.half_width).fold(f64::INFINITY, f64::min);
    for slot in slots.iter_mut().filter(|slot| !slot.is_isolated()) {
        slot.x -= left;
    }
}

/// Sets the nodes without edges in rows, from `first_layer` down.
fn place_isolated(slots: &mut [Slot], first_layer: usize) {
    let row_width = right_edge(slots).max(MIN_ROW_WIDTH);
    let mut layer = first_layer;
    let mut used = 0.0;
    for slot in slots.iter_mut().filter(|slot| slot.is_isolated()) {
        let width = 2.0 * slot.half_width;
        if used > 0.0 && used + width > row_width {
            layer += 1;
            used = 0.0;
        }
        slot.layer = layer;
        slot.x = used + slot.half_width;
        used += width;
    }
}

fn right_edge(slots: &[Slot]) -> f64 {
    slots.iter().map(|slot| slot.x + slot.half_width).fold(0.0, f64::max)
}
