//! The interactive parts of a report. The script only looks up results that are computed
//! beforehand.

use synod_words::{percent_to_a_tenth, thousandths};

use crate::markup::{Tag, tag};
use crate::{Figure, Graph, Link, Node, Report};

/// The posterior of one network of a mixture, given one state as evidence.
#[derive(Clone, Debug)]
pub struct Belief {
    /// The probability of the network.
    pub weight: f64,
    /// The probability of every state within it, node by node; empty if the network rules the given
    /// state out.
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

    /// Adds the two thresholds to the edge or the table row, for the script to read.
    fn annotate(self, element: Tag) -> Tag {
        element
            .set("data-present", self.present_below)
            .set("data-undirected", self.undirected_below)
    }
}

impl Report {
    /// Adds the networks of a mixture, each with its figure's name, its caption and its weight.
    /// They have the same nodes, with bars. For each state in turn, `given` has each network's
    /// belief, or none; a click on the state shows them.
    #[doc(hidden)]
    pub fn mixture(&mut self, networks: &[(String, String, f64, Graph)], given: &[Vec<Belief>]) {
        let status =
            tag("p").set("class", "control status").set("aria-live", "polite").set("hidden", "");
        let mut figures = tag("div").set("class", "networks");
        for (name, caption, weight, graph) in networks {
            let weight = tag("span").set("class", "weight").text(percent_to_a_tenth(*weight));
            let caption =
                tag("span").text(format!("{caption} Probability: ")).child(weight).text(".");
            figures = figures.child(self.numbered_figure(name, caption, &graph.draw(), None));
        }
        let answers =
            json_array(given.iter().map(|beliefs| json_array(beliefs.iter().map(Belief::json))));
        let mixture = tag("div").set("class", "mixture").set("data-answers", answers);
        self.add(mixture.children([status, figures]));
    }

    /// Adds a graph at `threshold` and a table of its edges, with a slider that goes down to
    /// `lowest`. `rows` has a header and a row for each of the first candidates. Their second cells
    /// become arrows.
    #[doc(hidden)]
    pub fn adjustable_graph(
        &mut self,
        captions: [&str; 2],
        nodes: &[Node],
        candidates: &[Candidate],
        [lowest, threshold]: [f64; 2],
        mut rows: Vec<Vec<String>>,
    ) {
        let [figure_caption, table_caption] = captions;
        let is_absent = |candidate: &Candidate| candidate.present_below <= threshold;
        let mut adjustable = tag("div").set("class", "adjustable").set("data-threshold", threshold);
        if candidates.iter().any(|candidate| candidate.link.confidence.is_some()) {
            adjustable = adjustable.child(threshold_slider(lowest, threshold));
        }

        // Weak edges get a separate layout, so that they do not crowd the one that is published.
        let published = draw_candidates(nodes, candidates, threshold, threshold);
        let with_weak_edges = candidates
            .iter()
            .any(is_absent)
            .then(|| draw_candidates(nodes, candidates, f64::NEG_INFINITY, threshold));
        let caption = tag("span").text(figure_caption);
        let figure = self.numbered_figure("graph", caption, &published, with_weak_edges.as_ref());

        for (row, candidate) in rows.iter_mut().skip(1).zip(candidates) {
            row[1] = candidate.at(threshold).arrow().to_owned();
        }
        let table = self.numbered_table(table_caption, &rows, |number, row| {
            let candidate = &candidates[number];
            candidate.annotate(row).set_if(is_absent(candidate), "hidden", "")
        });
        self.add(adjustable.child(figure).children(table));
    }
}

impl Belief {
    /// The weight and then the states, in thousandths.
    fn json(&self) -> String {
        let probabilities = [&self.weight].into_iter().chain(&self.states);
        json_array(probabilities.map(|&p| thousandths(p).to_string()))
    }
}

fn json_array(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

/// Draws the candidates that are present at one threshold, directed as they are at another.
fn draw_candidates(
    nodes: &[Node],
    candidates: &[Candidate],
    present_at: f64,
    directed_at: f64,
) -> Figure {
    let present: Vec<_> =
        candidates.iter().filter(|candidate| candidate.present_below > present_at).collect();
    let links = present.iter().map(|candidate| candidate.at(directed_at)).collect();
    let graph = Graph { nodes: nodes.to_vec(), links };
    graph.draw_with(|number, edge| present[number].annotate(edge))
}

/// It is hidden until the script shows it, as it does nothing without one.
fn threshold_slider(lowest: f64, threshold: f64) -> Tag {
    // The slider moves in hundredths, and must reach the threshold.
    let minimum = ((100.0 * lowest).ceil() / 100.0).min((100.0 * threshold).floor() / 100.0);
    let slider = tag("input")
        .set("type", "range")
        .set("min", minimum)
        .set("max", 0.99)
        .set("step", 0.01)
        .set("value", threshold);
    let label = tag("label").text("Threshold ").child(slider);
    tag("p").set("class", "control").set("hidden", "").children([label, tag("output")])
}
