//! The way of an edge between two nodes.

use crate::markup::{coordinates, path_through};
use crate::placement::Placement;

pub(crate) type Point = (f64, f64);

const ARROWHEAD_LENGTH: f64 = 8.0;
/// Where along a curve a mark may sit, the best first.
const MARK_PLACES: [f64; 5] = [0.5, 0.35, 0.65, 0.2, 0.8];
/// A free curve bulges by at most so many steps to either side, and keeps clear of nodes by a margin.
const MOST_BULGES: i32 = 14;
const BULGE_STEP: f64 = 26.0;
const CLEARANCE: f64 = 4.0;
const SAMPLE_SPACING: f64 = 5.0;

pub(crate) struct Route {
    /// The SVG path data, up to the base of the arrowhead.
    pub(crate) line: String,
    pub(crate) base: Point,
    pub(crate) tip: Point,
    /// Points on it that could take a mark.
    pub(crate) mark_places: Vec<Point>,
}

impl Route {
    /// Along the placed edge with this `number`, either way. It runs straight through each layer, and curves only
    /// in the gaps between layers, where there are no nodes.
    pub(crate) fn through_layers(
        placement: &Placement,
        number: usize,
        [from, to]: [usize; 2],
    ) -> Self {
        let mut route = placement.routes[number].clone();
        if route[0].layer != placement.layer_of(from) {
            route.reverse();
        }
        let last = route.len() - 1;
        let (tail, head) = (route[0], route[last]);
        let is_forward = tail.layer < route[1].layer;
        let sign = if is_forward { 1.0 } else { -1.0 };
        let point = |across, along| placement.on_page(across, along);
        let half_depth = |node: usize| placement.extents[node].along / 2.0;

        // These are measured along the graph.
        let start = placement.middle_of(tail.layer) + sign * half_depth(from);
        let tip = placement.middle_of(head.layer) - sign * (half_depth(to) + 0.5);
        let base = tip - sign * ARROWHEAD_LENGTH;

        let mut line = path_through([point(tail.across, start)]);
        let mut curves = Vec::new();
        for step in 1..=last {
            let (from, to) = (route[step - 1], route[step]);
            let (from_band, to_band) = (placement.bands[from.layer], placement.bands[to.layer]);
            let leave = if is_forward { from_band.end } else { from_band.start };
            let mut enter = if is_forward { to_band.start } else { to_band.end };
            // The last curve must end before the arrowhead begins.
            if step == last && sign * enter > sign * base {
                enter = base;
            }
            let halfway = f64::midpoint(leave, enter);
            let curve = [
                point(from.across, leave),
                point(from.across, halfway),
                point(to.across, halfway),
                point(to.across, enter),
            ];
            let [start, first_control, second_control, end] = curve.map(coordinates);
            line += &format!("L{start}C{first_control} {second_control} {end}");
            curves.push(curve);
        }
        line += &format!("L{}", coordinates(point(head.across, base)));
        let places_at = |share| curves.iter().rev().map(move |curve| on_curve(curve, share));
        Self {
            line,
            base: point(head.across, base),
            tip: point(head.across, tip),
            mark_places: MARK_PLACES.into_iter().flat_map(places_at).collect(),
        }
    }

    /// For an edge that the layout has not made room for: the flattest curve that passes behind the fewest nodes.
    pub(crate) fn around_nodes(placement: &Placement, ends: [usize; 2]) -> Self {
        let bulges = (0..=MOST_BULGES).flat_map(|steps| [steps, -steps]).skip(1);
        let mut best: Option<(usize, [Point; 4])> = None;
        for steps in bulges {
            let curve = free_curve(placement, ends, BULGE_STEP * f64::from(steps));
            let faults = faults_of(placement, ends, &curve);
            if best.is_none_or(|(fewest, _)| faults < fewest) {
                best = Some((faults, curve));
            }
            if faults == 0 {
                break;
            }
        }
        let (_, mut curve) = best.expect("there is a bulge");
        let tip = curve[3];
        curve[3] = towards(tip, curve[2], ARROWHEAD_LENGTH);
        let [start, first_control, second_control, end] = curve.map(coordinates);
        let is_clear = |&place: &Point| placement.node_at(place, 2.0 * CLEARANCE).is_none();
        let places = MARK_PLACES.map(|share| on_curve(&curve, share));
        Self {
            line: format!("M{start}C{first_control} {second_control} {end}"),
            base: curve[3],
            tip,
            mark_places: places.into_iter().filter(is_clear).collect(),
        }
    }

    /// The corners of an arrowhead that is twice `half_width` wide.
    pub(crate) fn arrowhead(&self, half_width: f64) -> [Point; 3] {
        let (base, tip) = (self.base, self.tip);
        let scale = half_width / ARROWHEAD_LENGTH;
        let (x, y) = (scale * (tip.1 - base.1), scale * (base.0 - tip.0));
        [tip, (base.0 - x, base.1 - y), (base.0 + x, base.1 + y)]
    }
}

/// A cubic curve from the border of one node to that of the other, with its controls so far to one side.
fn free_curve(placement: &Placement, [from, to]: [usize; 2], bulge: f64) -> [Point; 4] {
    let (start, end) = (placement.node_centre(from), placement.node_centre(to));
    let scale = bulge / distance(start, end);
    let aside = |(x, y): Point| (x + scale * (end.1 - start.1), y + scale * (start.0 - end.0));
    let first = on_border(placement, from, aside(between(start, end, 0.25)));
    let last = on_border(placement, to, aside(between(start, end, 0.75)));
    [first, aside(between(first, last, 0.25)), aside(between(first, last, 0.75)), last]
}

/// Where the line from the centre of `node` towards `target` leaves it.
fn on_border(placement: &Placement, node: usize, target: Point) -> Point {
    let (centre, (width, height)) = (placement.node_centre(node), placement.node_size(node));
    let shares = [(width + 1.0) / (target.0 - centre.0), (height + 1.0) / (target.1 - centre.1)];
    between(centre, target, 0.5 * shares[0].abs().min(shares[1].abs()))
}

/// How many points along `curve` lie at another node than its `ends`. One outside the drawing counts for more.
fn faults_of(placement: &Placement, ends: [usize; 2], curve: &[Point; 4]) -> usize {
    let length: f64 = curve.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
    let samples = (length / SAMPLE_SPACING).ceil();
    let (width, height) = placement.size();
    let fault = |sample: usize| {
        let (x, y) = on_curve(curve, sample as f64 / samples);
        let is_inside =
            |value: f64, end: f64| (-2.0 * CLEARANCE..end + 2.0 * CLEARANCE).contains(&value);
        match placement.node_at((x, y), CLEARANCE) {
            _ if !is_inside(x, width) || !is_inside(y, height) => 100,
            Some(node) if ends.contains(&node) => {
                usize::from(placement.node_at((x, y), 0.0).is_some())
            }
            node => usize::from(node.is_some()),
        }
    };
    (1..samples as usize).map(fault).sum()
}

fn on_curve(&[a, b, c, d]: &[Point; 4], share: f64) -> Point {
    let (ab, bc, cd) = (between(a, b, share), between(b, c, share), between(c, d, share));
    between(between(ab, bc, share), between(bc, cd, share), share)
}

fn between(a: Point, b: Point, share: f64) -> Point {
    (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1))
}

fn towards(from: Point, to: Point, length: f64) -> Point {
    between(from, to, length / distance(from, to).max(1e-9))
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}
