//! Places for the nodes of a drawing, in layers from top to bottom (Sugiyama, Tagawa and Toda, 1981).

use crate::Dag;

const ORDERING_SWEEPS: usize = 16;
const PLACING_SWEEPS: usize = 40;
/// Draws everything a little towards the middle, so that parts do not drift apart or lean.
const GATHERING: f64 = 0.96;
/// The room beside a node, and beside an edge that passes through a layer.
const NODE_MARGIN: f64 = 9.0;
const EDGE_MARGIN: f64 = 5.0;
/// Nodes without edges are set in rows below the rest, at least this wide.
const NARROWEST: f64 = 400.0;

/// Where the nodes of a graph lie, and where its edges cross the layers between their ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// Each node's layer, from 0, and the horizontal position of its centre.
    pub nodes: Vec<(usize, f64)>,
    /// For each edge, its position in every layer from its first node to its second. Those between the
    /// ends are clear of all nodes.
    pub routes: Vec<Vec<(usize, f64)>>,
    /// The width of the whole.
    pub width: f64,
}

/// A node, or an edge within one layer.
struct Slot {
    layer: usize,
    half_width: f64,
    above: Vec<usize>,
    below: Vec<usize>,
    x: f64,
}

impl Layout {
    /// Lays out nodes of the given `widths`. Edges point down, but for those that close a cycle with earlier ones.
    pub fn new(widths: &[f64], edges: &[(usize, usize)]) -> Self {
        let ranks = ranks(widths.len(), edges);
        let slot = |layer, half_width| Slot {
            layer,
            half_width,
            above: Vec::new(),
            below: Vec::new(),
            x: 0.0,
        };
        let mut slots: Vec<_> = widths
            .iter()
            .zip(&ranks)
            .map(|(width, &rank)| slot(rank, width / 2.0 + NODE_MARGIN))
            .collect();
        let mut paths = Vec::new();
        for &(from, to) in edges {
            let (top, bottom) = if ranks[from] < ranks[to] { (from, to) } else { (to, from) };
            let mut path: Vec<_> = [top]
                .into_iter()
                .chain(slots.len()..slots.len() + ranks[bottom] - ranks[top] - 1)
                .chain([bottom])
                .collect();
            slots.extend((ranks[top] + 1..ranks[bottom]).map(|layer| slot(layer, EDGE_MARGIN)));
            for pair in path.windows(2) {
                slots[pair[0]].below.push(pair[1]);
                slots[pair[1]].above.push(pair[0]);
            }
            if top != from {
                path.reverse();
            }
            paths.push(path);
        }
        let (lone, joined): (Vec<_>, Vec<_>) = (0..slots.len())
            .partition(|&own| slots[own].above.is_empty() && slots[own].below.is_empty());
        let mut layers =
            vec![Vec::new(); joined.iter().map(|&own| slots[own].layer + 1).max().unwrap_or(0)];
        joined.iter().for_each(|&own| layers[slots[own].layer].push(own));
        order(&mut slots, &mut layers);
        place(&mut slots, &layers);

        let left = joined
            .iter()
            .map(|&own| slots[own].x - slots[own].half_width)
            .fold(f64::INFINITY, f64::min);
        joined.iter().for_each(|&own| slots[own].x -= left);
        let extent =
            |slots: &[Slot]| slots.iter().map(|slot| slot.x + slot.half_width).fold(0.0, f64::max);
        let (room, mut layer, mut used) = (extent(&slots).max(NARROWEST), layers.len(), 0.0);
        for own in lone {
            if used > 0.0 && used + 2.0 * slots[own].half_width > room {
                (layer, used) = (layer + 1, 0.0);
            }
            (slots[own].layer, slots[own].x) = (layer, used + slots[own].half_width);
            used += 2.0 * slots[own].half_width;
        }
        let position = |own: usize| (slots[own].layer, slots[own].x);
        Self {
            nodes: (0..widths.len()).map(position).collect(),
            routes: paths
                .into_iter()
                .map(|path| path.into_iter().map(position).collect())
                .collect(),
            width: extent(&slots),
        }
    }
}

fn ranks(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut dag = Dag::new(nodes);
    edges.iter().for_each(|&(from, to)| {
        dag.add_arc(from, to)
            .or_else(|_| dag.add_arc(to, from))
            .expect("an edge fits one way or the other")
    });
    let (order, mut ranks) = (dag.topological_order(), vec![0; nodes]);
    order.iter().for_each(|&node| {
        ranks[node] = dag.parents(node).iter().map(|&parent| ranks[parent] + 1).max().unwrap_or(0)
    });
    // Moving down shortens the edges of a node that has more children than parents.
    for &node in
        order.iter().rev().filter(|&&node| dag.children(node).len() > dag.parents(node).len())
    {
        ranks[node] = dag.children(node).iter().map(|&child| ranks[child] - 1).min().unwrap_or(0);
    }
    ranks
}

fn mean_x(slots: &[Slot], of: impl Iterator<Item = usize>, otherwise: f64) -> f64 {
    let (sum, count) = of.fold((0.0, 0.0), |(sum, count), own| (sum + slots[own].x, count + 1.0));
    if count > 0.0 { sum / count } else { otherwise }
}

/// Sorts each layer by the mean place of its neighbours, and keeps the sweep with the fewest crossings.
fn order(slots: &mut [Slot], layers: &mut Vec<Vec<usize>>) {
    let spread = |slots: &mut [Slot], layer: &[usize]| {
        layer
            .iter()
            .enumerate()
            .for_each(|(place, &own)| slots[own].x = (place as f64 + 0.5) / layer.len() as f64)
    };
    layers.iter().for_each(|layer| spread(slots, layer));
    let mut best = (usize::MAX, layers.clone());
    for is_down in (0..ORDERING_SWEEPS).map(|sweep| sweep % 2 == 0) {
        for step in 0..layers.len() {
            let number = if is_down { step } else { layers.len() - 1 - step };
            let wanted = |own: usize| {
                mean_x(
                    slots,
                    if is_down { &slots[own].above } else { &slots[own].below }.iter().copied(),
                    slots[own].x,
                )
            };
            layers[number].sort_by(|&a, &b| wanted(a).total_cmp(&wanted(b)));
            spread(slots, &layers[number]);
        }
        let crossings = layers.iter().map(|layer| crossings_below(slots, layer)).sum();
        if crossings < best.0 {
            best = (crossings, layers.clone());
        }
    }
    *layers = best.1;
}

fn crossings_below(slots: &[Slot], layer: &[usize]) -> usize {
    let (mut ends, mut crossings) = (Vec::new(), 0);
    for below in layer.iter().map(|&own| &slots[own].below) {
        crossings += below
            .iter()
            .map(|&end| ends.len() - ends.partition_point(|&x| x <= slots[end].x))
            .sum::<usize>();
        below.iter().for_each(|&end| {
            ends.insert(ends.partition_point(|&x| x <= slots[end].x), slots[end].x)
        });
    }
    crossings
}

/// Moves each slot as near to its neighbours as the order allows, by pooling adjacent violators.
fn place(slots: &mut [Slot], layers: &[Vec<usize>]) {
    for layer in
        layers.iter().chain(layers.iter().rev()).cycle().take(PLACING_SWEEPS * layers.len())
    {
        let (mut blocks, mut offsets, mut used) = (Vec::<(f64, f64)>::new(), Vec::new(), 0.0);
        for &own in layer {
            let slot = &slots[own];
            let mut block = (
                GATHERING * mean_x(slots, slot.above.iter().chain(&slot.below).copied(), slot.x)
                    - used
                    - slot.half_width,
                1.0,
            );
            while let Some(last) = blocks.pop_if(|last| last.0 / last.1 > block.0 / block.1) {
                block = (block.0 + last.0, block.1 + last.1);
            }
            blocks.push(block);
            offsets.push(used + slot.half_width);
            used += 2.0 * slot.half_width;
        }
        let shifts =
            blocks.iter().flat_map(|&(sum, size)| std::iter::repeat_n(sum / size, size as usize));
        layer
            .iter()
            .zip(offsets)
            .zip(shifts)
            .for_each(|((&own, offset), shift)| slots[own].x = offset + shift);
    }
}
