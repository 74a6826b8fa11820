//! The report of an effect.

use synod_analysis::{Grid, MOST_EDGES, finish_report, quote_inputs};
use synod_causal::{Interval, Level};
use synod_report::{Figure, Graph, Link, Mark, Node, Page, Point, Report, Role, RowChart, Scatter};
use synod_words::{counted, joined, percent};

use super::EffectResult;

/// A larger graph is drawn only around the exposure and the outcome.
const MOST_NODES: usize = 30;
/// The chart has so many adjustment sets, and the table all.
const MOST_CHARTED: usize = 10;
/// The opening names at most so many of the variables that were adjusted for.
const MOST_NAMED: usize = 6;

impl EffectResult {
    /// The report, with its figures.
    pub fn report(&self) -> Page {
        let (exposure, outcome) = (&self.settings.exposure, &self.settings.outcome);
        let doubts = self.doubts();
        let mut findings: Vec<_> = doubts.iter().map(|doubt| doubt.sentences.join(" ")).collect();
        findings.push(self.answer());
        findings.extend(self.basis());
        findings.extend(self.context());
        let title = format!("The effect of {exposure} on {outcome} in {}", self.data_name);
        let mut report = Report::new(&title, &findings);

        report.section("What would settle the direction");
        for doubt in &doubts {
            report
                .list(doubt.remedies.iter().map(|(condition, line)| format!("{condition} {line}")));
        }
        report.section("What this assumes");
        report.list(self.assumptions());

        report.section("The graph");
        report.figure("graph", &self.graph_caption(), self.marked_graph());

        report.section("The estimates");
        let caption = "The effect over all graphs, under each of the likeliest adjustment sets, and without \
                       adjustment, with 95% intervals. The sets are numbered as they are listed below.";
        report.figure("estimates", caption, self.estimate_chart());
        report.table(
            "Each set of variables that some graph asks to adjust for.",
            &numbered_sets(&self.set_table()),
        );

        report.section(&format!("Other values of {exposure}"));
        let caption =
            format!("The change in {} against {exposure} at {}.", self.measure(), self.effect.from);
        report.figure("dose-response", &caption, self.dose_response());
        if self.has_levels() {
            report.table(&caption, self.level_table().rows());
        }

        quote_inputs(&mut report, &self.study, None);
        let (methods, references) = self.methods();
        finish_report(report, &self.notes, &methods, &self.settings, &references)
    }

    /// What the answer rests on.
    fn basis(&self) -> Option<String> {
        let likeliest = self.effect.adjustment_sets.first()?;
        let adjusted = match likeliest.variables.len() {
            0 => "nothing".to_owned(),
            1..=MOST_NAMED => joined(&likeliest.variables),
            many => format!("{many} variables"),
        };
        let often = if self.effect.adjustment_sets.len() > 1 { "most often " } else { "" };
        Some(format!(
            "That is from {}, {often}adjusted for {adjusted}. It holds only if no common cause of the two is unmeasured.",
            counted(self.rows, "row")
        ))
    }

    fn graph_caption(&self) -> String {
        let source = match self.assumptions.graph {
            Some(_) => "Your graph",
            None => "The consensus of the plausible graphs",
        };
        let part = if self.variables.len() > MOST_NODES {
            ", around the exposure and the outcome"
        } else {
            ""
        };
        format!(
            "{source}{part}. The variables of the likeliest adjustment set are marked. A dashed edge has no settled direction."
        )
    }

    fn marked_graph(&self) -> Option<Figure> {
        let mut nodes: Vec<_> = self.variables.iter().map(|name| self.marked_node(name)).collect();
        let mut links: Vec<_> = self
            .effect
            .edges
            .iter()
            .map(|edge| Link::new(edge.from, edge.to, edge.directed))
            .collect();
        for (name, children) in &self.assumptions.latent {
            for &child in children {
                let mut link = Link::new(nodes.len(), child, true);
                link.by_user = true;
                links.push(link);
            }
            nodes.push(node_with_role(name, Role::Latent, "(latent)"));
        }
        let mut graph = Graph { nodes, links };
        if self.variables.len() > MOST_NODES {
            graph = around_the_question(graph);
        }
        (graph.links.len() <= MOST_EDGES).then(|| graph.draw())
    }

    fn marked_node(&self, name: &String) -> Node {
        let likeliest = self.effect.adjustment_sets.first();
        if *name == self.settings.exposure {
            node_with_role(name, Role::Target, "(exposure)")
        } else if *name == self.settings.outcome {
            node_with_role(name, Role::Target, "(outcome)")
        } else if likeliest.is_some_and(|set| set.variables.contains(name)) {
            node_with_role(name, Role::Blanket, "(adjusted for)")
        } else {
            Node::new(name)
        }
    }

    /// The title of a scale of differences, and the factor that puts a difference on it.
    fn scale(&self) -> (String, f64) {
        match self.effect.event {
            Some(_) => ("Change in the risk, percentage points".to_owned(), 100.0),
            None => (format!("Change in {}", self.measure()), 1.0),
        }
    }

    fn estimate_chart(&self) -> Option<Figure> {
        let effect = &self.effect;
        let (title, factor) = self.scale();
        let marks = |estimate: f64, ends: [f64; 2]| {
            vec![Mark::Interval(factor * estimate, ends.map(|end| factor * end))]
        };
        let of_interval = |Interval { estimate, low, high, .. }| marks(estimate, [low, high]);
        let mut rows = vec![("Over all graphs".to_owned(), of_interval(effect.difference))];
        for (number, set) in (1..=MOST_CHARTED).zip(&effect.adjustment_sets) {
            rows.push((
                format!("Set {number} ({})", percent(set.share)),
                of_interval(set.difference),
            ));
        }
        rows.push(("Crude".to_owned(), marks(effect.crude, [effect.crude_low, effect.crude_high])));
        RowChart::new(title, Vec::<String>::new(), rows).draw()
    }

    fn dose_response(&self) -> Option<Figure> {
        if !(self.effect.has_numeric_exposure && self.has_levels()) {
            return None;
        }
        let (title, factor) = self.scale();
        let mut points = Vec::new();
        for Level { value, difference, .. } in &self.effect.levels {
            let dose = value.parse().ok()?;
            for (series, height) in
                [difference.estimate, difference.low, difference.high].into_iter().enumerate()
            {
                points.push(Point { at: [dose, factor * height], series, name: String::new() });
            }
        }
        let series = ["estimate", "lower 95% limit", "upper 95% limit"].map(str::to_owned).to_vec();
        Some(Scatter::new([self.settings.exposure.clone(), title], series, points).joined().draw())
    }
}

/// The rows of `sets`, each with its number in the chart.
fn numbered_sets(sets: &Grid) -> Vec<Vec<String>> {
    let numbers =
        ["set".to_owned()].into_iter().chain((1..).map(|number: usize| number.to_string()));
    sets.rows().iter().zip(numbers).map(|(row, number)| [&[number], &row[..]].concat()).collect()
}

fn node_with_role(name: &str, role: Role, remark: &str) -> Node {
    let mut node = Node::new(name);
    node.role = role;
    node.remark = Some(remark.to_owned());
    node
}

/// The marked nodes, and the neighbours of the exposure and the outcome.
fn around_the_question(Graph { nodes, links }: Graph) -> Graph {
    let mut is_kept: Vec<_> = nodes.iter().map(|node| node.role != Role::Plain).collect();
    for link in &links {
        if [link.from, link.to].iter().any(|&end| nodes[end].role == Role::Target) {
            (is_kept[link.from], is_kept[link.to]) = (true, true);
        }
    }
    let kept: Vec<_> = (0..nodes.len()).filter(|&node| is_kept[node]).collect();
    let renumbered = |mut link: Link| {
        (link.from, link.to) =
            (kept.binary_search(&link.from).ok()?, kept.binary_search(&link.to).ok()?);
        Some(link)
    };
    Graph {
        links: links.into_iter().filter_map(renumbered).collect(),
        nodes: kept.iter().map(|&node| nodes[node].clone()).collect(),
    }
}
