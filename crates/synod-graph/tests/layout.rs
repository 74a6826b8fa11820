//! Drawings keep nodes and edges apart.

use synod_graph::Layout;
use synod_testkit::random_dag;

#[test]
fn nothing_in_a_layer_overlaps_even_with_cycles() {
    for seed in 0..50 {
        let widths: Vec<_> = (0..30).map(|node| 20.0 + f64::from(node * 37 % 90)).collect();
        let edges: Vec<_> = random_dag(30, 2, 30, seed)
            .arcs()
            .chain(random_dag(12, 1, 12, seed + 100).arcs())
            .collect();
        let layout = Layout::new(&widths, &edges);
        let passing = layout
            .routes
            .iter()
            .flat_map(|route| &route[1..route.len() - 1])
            .map(|&place| (place, 0.0));
        let all: Vec<_> = layout.nodes.iter().copied().zip(widths).chain(passing).collect();
        for (number, &((layer, x), width)) in all.iter().enumerate() {
            assert!(x - width / 2.0 > 0.0 && x + width / 2.0 < layout.width);
            for &((other_layer, other_x), other_width) in &all[..number] {
                assert!(other_layer != layer || (other_x - x).abs() > (width + other_width) / 2.0);
            }
        }
        for (&(from, to), route) in edges.iter().zip(&layout.routes) {
            assert_eq!([route[0], route[route.len() - 1]], [layout.nodes[from], layout.nodes[to]]);
        }
    }
}
