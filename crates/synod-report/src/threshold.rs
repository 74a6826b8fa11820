//! A graph whose threshold the reader can move. The script only shows and hides what is drawn beforehand.

use crate::graph::Layout;
use crate::markup::{Tag, tag};
use crate::{Link, Node, Report};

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

        // The layout is that of the result. Weaker edges find their way through it, so no node ever moves.
        let (absent, present): (Vec<_>, Vec<_>) = candidates.iter().copied().partition(is_absent);
        let ends = present.iter().map(|candidate| (candidate.link.from, candidate.link.to));
        let layout = Layout::new(nodes, ends.collect());
        let all = [&present[..], &absent].concat();
        let links: Vec<_> = all.iter().map(|candidate| candidate.at(threshold)).collect();
        let saved = layout.draw(&links[..present.len()], |_, edge| edge);
        let on_page = layout.draw(&links, |number, edge| {
            let (candidate, link) = (all[number], links[number]);
            let description = |directed| Link { directed, ..link }.description(layout.names(&link));
            let edge =
                edge.set("data-as-arc", description(true)).set("data-as-line", description(false));
            candidate.annotate(edge).set_if(is_absent(&candidate), "display", "none")
        });
        let figure = self.numbered_figure("graph", figure_caption, &saved.shown_as(vec![on_page]));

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

/// It is hidden until the script shows it, as it does nothing without one.
fn threshold_slider(lowest: f64, threshold: f64) -> Tag {
    // The slider moves in hundredths, and must reach the threshold.
    let minimum = ((100.0 * lowest).ceil() / 100.0).min((100.0 * threshold).floor() / 100.0);
    let slider = tag("input")
        .set("type", "range")
        .set("min", minimum)
        .set("max", 0.99)
        .set("step", 0.01)
        .set("value", threshold)
        // A browser would otherwise restore the slider after Back, and not the graph.
        .set("autocomplete", "off");
    let label = tag("label").text("Threshold for an edge ").child(slider);
    tag("p").set("class", "control").set("hidden", "").children([label, tag("output")])
}
