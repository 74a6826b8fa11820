//! The report of a check.

use synod_analysis::citations::{HOLM, SHIPLEY};
use synod_analysis::{MOST_EDGES, MOST_ROWS, finish_report, quote_inputs, test_in_words};
use synod_learn::TestName;
use synod_report::{Graph, Link, Node, Page, Report, Role};
use synod_words::counted;

use super::CheckResult;

/// More marked pairs would hide the graph.
const MOST_MARKED: usize = 12;

impl CheckResult {
    /// The report, with its figure.
    pub fn report(&self) -> Page {
        let findings = [vec![self.verdict()], self.reading()].concat();
        let mut report =
            Report::new(&format!("The graph against the data in {}", self.data_name), &findings);

        report.section("The graph");
        let is_drawable = self.dag.arcs().count() <= MOST_EDGES;
        report.figure("graph", &self.caption(), is_drawable.then(|| self.marked_graph().draw()));

        report.section("The contradictions");
        let caption = "The pairs that stay related when the parents of both are held fixed, the \
                       surest first. violations.csv has them all.";
        report.table(caption, self.violation_table(MOST_ROWS).rows());

        quote_inputs(&mut report, &self.study, None);
        finish_report(report, &self.notes, &[self.methods()], &self.settings, &[SHIPLEY, HOLM])
    }

    fn caption(&self) -> String {
        let marks = match self.violations.len() {
            0 => String::new(),
            1..=MOST_MARKED => " Orange dots join each pair that contradicts it.".to_owned(),
            _ => format!(" Orange dots join the {MOST_MARKED} pairs that contradict it most."),
        };
        format!("The graph as it was tested, with a direction for any edge that had none.{marks}")
    }

    fn marked_graph(&self) -> Graph {
        let mut nodes: Vec<_> = self.variables.iter().map(Node::new).collect();
        let mut links: Vec<_> =
            self.dag.arcs().map(|(from, to)| Link::new(from, to, true)).collect();
        for (name, children) in &self.latents {
            for &child in children {
                let mut link = Link::new(nodes.len(), child, true);
                link.by_user = true;
                links.push(link);
            }
            let mut node = Node::new(name);
            node.role = Role::Latent;
            node.remark = Some("(latent)".to_owned());
            nodes.push(node);
        }

        let node_of = |name: &String| {
            self.variables.iter().position(|other| other == name).expect("pairs are of variables")
        };
        for violation in self.violations.iter().take(MOST_MARKED) {
            let mut link = Link::new(node_of(&violation.x), node_of(&violation.y), false);
            link.is_missing = true;
            links.push(link);
        }
        Graph { nodes, links }
    }

    fn methods(&self) -> String {
        let test = match self.settings.test {
            Some(TestName::Additive) => "a regression on normal scores, curves and contrasts; a \
                 rejection had to stand with piecewise linear terms for the parents too"
                .to_owned(),
            Some(test) => test_in_words(test).to_owned(),
            None => {
                "the larger p-value of G² and of χ² times (n − 1)/n in each stratum, with degrees \
                     of freedom adjusted for empty rows and columns"
                    .to_owned()
            }
        };
        format!(
            "Each pair of variables without an edge was tested for independence given the parents of \
             both (Shipley 2000), by {test}. The p-values were adjusted for the number of tests \
             (Holm 1979), and judged at a level of {}, on {}.",
            self.settings.alpha,
            counted(self.rows, "row")
        )
    }
}
