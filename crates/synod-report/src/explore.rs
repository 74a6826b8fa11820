//! The parts of a report that answer the reader. The script only looks up what is worked out beforehand.

use crate::graph::arrow;
use crate::markup::{Tag, tag};
use crate::node::{percent, thousandths};
use crate::{Graph, Link, Node, Report};

/// What one network of a mixture holds, given one state.
#[derive(Clone, Debug)]
pub struct Belief {
    /// The probability of the network.
    pub weight: f64,
    /// That of every state within it, node by node; empty if the network rules the given state out.
    pub states: Vec<f64>,
}

/// An edge that is in a graph at some thresholds.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The edge. Whether it is directed follows from `undirected_below`.
    pub link: Link,
    /// It is there at thresholds below this.
    pub present_below: f64,
    /// It has no direction at thresholds below this.
    pub undirected_below: f64,
}

impl Candidate {
    fn at(self, threshold: f64) -> Link {
        Link { directed: self.undirected_below <= threshold, ..self.link }
    }

    fn mark(self, element: Tag) -> Tag {
        element
            .set("data-present", self.present_below)
            .set("data-undirected", self.undirected_below)
    }
}

impl Report {
    /// Adds the networks of a mixture, each with its figure's name, its caption and its weight. They have the
    /// same nodes, with bars. For each state in turn, `given` has each network's belief, or none; a click shows them.
    #[doc(hidden)]
    pub fn mixture(&mut self, networks: &[(String, String, f64, Graph)], given: &[Vec<Belief>]) {
        let list = |items: Vec<String>| format!("[{}]", items.join(","));
        let numbers = |own: &Belief| {
            list(
                [own.weight]
                    .iter()
                    .chain(&own.states)
                    .map(|&p| thousandths(p).to_string())
                    .collect(),
            )
        };
        let answers =
            list(given.iter().map(|beliefs| list(beliefs.iter().map(numbers).collect())).collect());
        let status =
            tag("p").set("class", "control status").set("aria-live", "polite").set("hidden", "");
        let network = |(name, caption, weight, graph): &(String, String, f64, Graph)| {
            let weight = tag("span").set("class", "weight").text(percent(*weight));
            let caption =
                tag("span").text(format!("{caption} Probability: ")).child(weight).text(".");
            self.framed(name, caption, &graph.draw(), None)
        };
        let figures = tag("div").set("class", "networks").children(networks.iter().map(network));
        self.add([tag("div")
            .set("class", "mixture")
            .set("data-answers", answers)
            .children([status, figures])]);
    }

    /// Adds a graph at `threshold` and a table of its edges, with a slider that goes down to `lowest`.
    /// `rows` has a header and a row for each of the first candidates. Their second cells become arrows.
    #[doc(hidden)]
    pub fn adjustable_graph(
        &mut self,
        captions: [&str; 2],
        nodes: &[Node],
        candidates: &[Candidate],
        [lowest, threshold]: [f64; 2],
        mut rows: Vec<Vec<String>>,
    ) {
        let drawn = |least: f64| {
            let own: Vec<_> = candidates.iter().filter(|own| own.present_below > least).collect();
            Graph {
                nodes: nodes.to_vec(),
                links: own.iter().map(|own| own.at(threshold)).collect(),
            }
            .draw_with(|number, edge| own[number].mark(edge))
        };
        // Weak edges get a layout of their own, so that they do not crowd the one that is published.
        let looser = candidates
            .iter()
            .any(|own| own.present_below <= threshold)
            .then(|| drawn(f64::NEG_INFINITY));
        let figure =
            self.framed("graph", tag("span").text(captions[0]), &drawn(threshold), looser.as_ref());
        rows.iter_mut()
            .skip(1)
            .zip(candidates)
            .for_each(|(row, own)| row[1] = arrow(own.at(threshold).directed).to_owned());
        let table = self.tabulated(captions[1], &rows, |number, row| {
            candidates[number]
                .mark(row)
                .set_some("hidden", (candidates[number].present_below <= threshold).then_some(""))
        });
        let slider = tag("input")
            .set("type", "range")
            .set("min", ((100.0 * lowest).ceil() / 100.0).min((100.0 * threshold).floor() / 100.0))
            .set("max", 0.99)
            .set("step", 0.01)
            .set("value", threshold);
        let control = tag("p")
            .set("class", "control")
            .set("hidden", "")
            .children([tag("label").text("Threshold ").child(slider), tag("output")]);
        let control = candidates.iter().any(|own| own.link.confidence.is_some()).then_some(control);
        self.add([tag("div")
            .set("class", "adjustable")
            .set("data-threshold", threshold)
            .children(control)
            .child(figure)
            .children(table)]);
    }
}
