//! The report of a learned graph.

use synod_report::{Candidate, Link, Mark, Node, Page, Report, Role, RowChart};

use super::{LearnResult, LearnedEdge, TargetReport};
use crate::output::{Grid, counted, joined, percent, row, two_places};
use crate::report::{
    self, ANDREWS, AUSSEM, COLOMBO, HECKERMAN, MOST_EDGES, STEFANINI, TSAMARDINOS,
};
use crate::{Choice, LearnMethod};

/// The slider goes no lower than this, unless the result does.
pub(super) const LOWEST_THRESHOLD: f64 = 0.1;
/// Of the variables without edges, so many are drawn.
const MOST_ALONE: usize = 100;
/// Past any threshold.
const ALWAYS: f64 = 2.0;

impl LearnResult {
    /// The report that `-o` saves, with its figures.
    pub fn report(&self) -> Page {
        let (mut report, mut notes) = (
            Report::new("The learned network", &self.findings()),
            [&self.notes[..], &self.model_changes].concat(),
        );
        report.section("The graph");
        self.draw_graph(&mut report, &mut notes);
        report.table("The prior's features in this graph.", self.feature_table().rows());
        let prediction = self.target.as_ref().and_then(|target| {
            report.section(&format!("What bears on {}", target.variable));
            report.table(
                "The Markov blanket: if the graph is right, no other variable tells more once these are known.",
                target.blanket_table().rows(),
            );
            report.table(
                "Cross-validated prediction. Each fold learns its own graph.",
                target.prediction_table().rows(),
            );
            target.prediction_chart()
        });
        report.figure(
            "prediction",
            "Prediction from the Markov blanket beside a regression on all columns.",
            prediction.and_then(|chart| chart.draw()),
        );
        report::quote_inputs(&mut report, &self.study, self.settings.beliefs.prior.as_ref());
        let (methods, references) = self.methods();
        report::finish(report, &notes, &methods, &self.settings, &references)
    }

    fn findings(&self) -> Vec<String> {
        let directed = self.edges.iter().filter(|edge| edge.directed).count();
        let mut sentences = vec![format!(
            "{} among {}, learned from {}.",
            counted(self.edges.len(), "edge"),
            counted(self.variables.len(), "variable"),
            counted(self.rows, "row")
        )];
        let given = self.edges.iter().filter(|edge| !edge.origin().is_empty()).count();
        let by_user =
            if given > 0 { format!(", {given} because the study says so") } else { String::new() };
        if !self.edges.is_empty() {
            sentences[0] += &format!(
                " There is a direction for {directed} of them{by_user}. An edge is a direct dependence, not proof of a cause."
            );
        }
        if self.pairs.is_some() && !self.edges.is_empty() {
            let firm = self.edges.iter().filter(|edge| edge.confidence >= Some(0.8)).count();
            sentences.push(format!("The confidence is 0.8 or more for {firm} of them."));
        }
        let threshold = self.threshold.unwrap_or(1.0);
        let is_split = |edge: &&LearnedEdge| {
            edge.confidence > Some(threshold.max(0.5)) && self.thresholds_of(edge).0 <= threshold
        };
        let split = self.weaker.iter().filter(is_split).count();
        sentences.extend((split > 0).then(|| {
            format!(
                "Left out although often joined, as neither direction passes the threshold: {}.",
                counted(split, "pair")
            )
        }));
        sentences.extend(self.target.iter().flat_map(TargetReport::findings));
        sentences
    }

    /// The thresholds below which an edge is present, and below which it is undirected.
    fn thresholds_of(&self, edge: &LearnedEdge) -> (f64, f64) {
        let fixed = if edge.directed { 0.0 } else { ALWAYS };
        match edge.forward.zip(edge.backward).filter(|_| self.votes_by_direction) {
            Some((forward, backward)) => (
                forward.max(backward),
                if edge.oriented_by_user { 0.0 } else { forward.min(backward) },
            ),
            None => (edge.confidence.unwrap_or(ALWAYS), fixed),
        }
    }

    fn draw_graph(&self, report: &mut Report, notes: &mut Vec<String>) {
        let threshold = self.threshold.unwrap_or(0.0);
        let mut listed: Vec<_> = self
            .edges
            .iter()
            .chain(self.weaker.iter().filter(|edge| self.thresholds_of(edge).0 <= threshold))
            .collect();
        listed.sort_by(|a, b| self.thresholds_of(b).0.total_cmp(&self.thresholds_of(a).0));
        let most = MOST_EDGES.min(self.edges.len() + 2 * self.variables.len());
        let lowest = listed
            .get(most)
            .map_or(LOWEST_THRESHOLD, |first_left_out| self.thresholds_of(first_left_out).0);
        listed.truncate(most);

        let mut is_joined = vec![false; self.variables.len()];
        let position = |name: &str| self.table.position(name).expect("edges join columns");
        listed
            .iter()
            .flat_map(|edge| [&edge.from, &edge.to])
            .chain(self.latent.iter().flat_map(|own| &own.children))
            .for_each(|name| is_joined[position(name)] = true);
        let keeps_all = is_joined.iter().filter(|&&own| !own).count() <= MOST_ALONE;
        let drawn: Vec<_> =
            (0..is_joined.len()).filter(|&node| is_joined[node] || keeps_all).collect();
        notes.extend((self.edges.len() > most).then(|| format!("the report shows {most} of the edges, the most confident first; edges.csv lists them all")));
        notes.extend((!keeps_all).then(|| {
            format!(
                "the figure leaves out {} without an edge in it",
                counted(is_joined.len() - drawn.len(), "variable")
            )
        }));
        let node_of = |name: &str| drawn.partition_point(|&own| own < position(name));
        let mut nodes: Vec<_> =
            drawn.iter().map(|&node| self.node(&self.variables[node])).collect();

        let (mut candidates, mut rows) = (Vec::new(), Vec::new());
        for edge in listed {
            // An undirected edge that gains a direction at a higher threshold gains the more frequent one.
            let is_turned = !edge.directed && edge.backward > edge.forward;
            let ((from, forward), (to, backward)) = if is_turned {
                ((&edge.to, edge.backward), (&edge.from, edge.forward))
            } else {
                ((&edge.from, edge.forward), (&edge.to, edge.backward))
            };
            let (mut link, (present_below, undirected_below)) =
                (Link::new(node_of(from), node_of(to), edge.directed), self.thresholds_of(edge));
            (link.confidence, link.by_user) = (edge.confidence, !edge.origin().is_empty());
            candidates.push(Candidate { link, present_below, undirected_below });
            rows.push(row![
                from,
                "→",
                to,
                two_places(edge.confidence),
                two_places(forward),
                two_places(backward),
                edge.origin()
            ]);
        }
        for latent in &self.latent {
            for child in &latent.children {
                let mut link = Link::new(nodes.len(), node_of(child), true);
                link.by_user = true;
                candidates.push(Candidate { link, present_below: ALWAYS, undirected_below: 0.0 });
            }
            let mut node = Node::new(&latent.name);
            (node.role, node.remark) = (Role::Latent, Some("(latent)".to_owned()));
            nodes.push(node);
        }
        let key = [
            (self.pairs.is_some(), " Thicker edges have more confidence."),
            (
                self.edges.iter().any(|edge| !edge.directed),
                " A dashed edge has no settled direction.",
            ),
            (
                self.target.is_some(),
                " The target is dark, and its Markov blanket in the result is light blue.",
            ),
            (
                candidates.iter().any(|own| own.link.by_user),
                " Orange arrows with hollow heads, and latent variables, are from the study and not from the data.",
            ),
        ];
        let caption = key
            .into_iter()
            .filter(|part| part.0)
            .fold("The graph.".to_owned(), |caption, part| caption + part.1);
        let table =
            Grid::new(["from", "", "to", "confidence", "this way", "other way", "from you"], rows)
                .without_empty_columns();
        let of_table = match (self.votes_by_direction, &self.pairs) {
            (true, Some(_)) => {
                "The edges. An undirected edge counts for both ways, and the threshold applies to each way."
            }
            (_, Some(_)) => {
                "The edges. An undirected edge counts for both ways, and the threshold applies to the confidence."
            }
            _ => "The edges.",
        };
        report.adjustable_graph(
            [&caption, of_table],
            &nodes,
            &candidates,
            [lowest, threshold],
            table.rows().to_vec(),
        );
    }

    fn node(&self, name: &str) -> Node {
        let mut node = Node::new(name);
        node.role = match &self.target {
            Some(target) if target.variable == name => Role::Target,
            Some(target) if target.blanket.iter().any(|member| member.variable == name) => {
                Role::Blanket
            }
            _ => Role::Plain,
        };
        node
    }

    fn methods(&self) -> (Vec<String>, Vec<&'static str>) {
        let settings = &self.settings;
        let (how, source) = match settings.method {
            LearnMethod::Auto => (
                "averaging over graphs drawn by four Markov chains, each started from a search over orders of the variables (Andrews et al. 2023)",
                ANDREWS,
            ),
            LearnMethod::Tabu => ("tabu search over graphs (Heckerman et al. 1995)", HECKERMAN),
            LearnMethod::Hc => ("hill climbing over graphs (Heckerman et al. 1995)", HECKERMAN),
            LearnMethod::Gtt => {
                ("greedy thick thinning, a local search (Heckerman et al. 1995)", HECKERMAN)
            }
            LearnMethod::Rhpc => ("RHPC (Aussem et al. 2010)", AUSSEM),
            LearnMethod::Pc => ("PC-stable (Colombo and Maathuis 2014)", COLOMBO),
            LearnMethod::Mmhc | LearnMethod::H2pc | LearnMethod::Rsmax2 => (
                "a search among the neighbours that tests of independence allow (Tsamardinos et al. 2006)",
                TSAMARDINOS,
            ),
        };
        let test = settings
            .testing
            .test
            .zip(settings.testing.alpha)
            .map(|(test, alpha)| format!("the {} test at a level of {alpha}", test.name()));
        let means = test
            .into_iter()
            .chain(settings.scoring.score.map(|score| format!("the {} score", score.name())));
        let (mut sentences, mut references) = (
            vec![format!("The structure was learned by {how}, with {}.", joined(means))],
            vec![source],
        );
        if settings.beliefs.reference.is_some() {
            let prior = settings.beliefs.in_words(!self.features.is_empty(), self.variables.len());
            sentences.push(format!("Graphs were weighed by {prior}."));
            references.extend((!self.features.is_empty()).then_some(STEFANINI));
        }
        let by_pair = |threshold: f64| {
            format!(
                "An edge's confidence is the share of the graphs that join the pair. Edges above {threshold} were kept, with an arrow where three quarters of those graphs settle its direction."
            )
        };
        match (settings.bootstrap, self.threshold) {
            (Some(count), Some(threshold)) => {
                let drawn = settings.subsample.map_or("with replacement".to_owned(), |share| {
                    format!("as {} of the rows without replacement", percent(share))
                });
                sentences.push(format!(
                    "This was repeated on {}, drawn {drawn}.",
                    counted(count, "resample")
                ));
                if self.votes_by_direction {
                    sentences.push(format!("An edge's confidence is the share of them that join the pair, and a direction was kept if its share was above {threshold} (Aussem et al. 2010)."));
                    references.push(AUSSEM);
                } else {
                    sentences.push(by_pair(threshold));
                }
            }
            (None, Some(threshold)) => sentences.push(by_pair(threshold)),
            _ => {}
        }
        let prediction = self.target.as_ref().and_then(|target| target.prediction.as_ref());
        sentences.extend(prediction.map(|own| format!("Prediction was judged by {}-fold cross-validation, with the graph learned anew in each fold.", own.folds)));
        references.dedup();
        (sentences, references)
    }
}

impl TargetReport {
    fn findings(&self) -> Vec<String> {
        let blanket = match self.blanket.len() {
            0 => format!("No variable was found to bear on {}.", self.variable),
            1..=10 => format!(
                "The learned Markov blanket of {} is {}.",
                self.variable,
                joined(self.blanket.iter().map(|own| &own.variable))
            ),
            many => format!("The Markov blanket of {} has {many} variables.", self.variable),
        };
        let prediction = self.prediction.as_ref().and_then(|own| {
            let (name, [blanket, all, none]) = (own.blanket.headline()?.0, [&own.blanket, &own.regression, &own.baseline].map(|quality| quality.headline().map_or(f64::NAN, |own| own.1)));
            let caution = if blanket <= none && own.blanket.log_loss >= own.baseline.log_loss { " So the blanket is of no use for prediction." } else { "" };
            Some(format!(
                "On held-out rows, the {name} is {blanket:.2} from the blanket, {all:.2} from all columns and {none:.2} from none.{caution}"))
        });
        [blanket].into_iter().chain(prediction).collect()
    }

    fn prediction_chart(&self) -> Option<RowChart> {
        let prediction = self.prediction.as_ref()?;
        let rows = prediction
            .ways()
            .filter_map(|(way, quality)| Some((way, vec![Mark::Point(quality.headline()?.1)])));
        Some(
            RowChart::new(format!("Held-out {}", prediction.blanket.headline()?.0), [""], rows)
                .of_shares(),
        )
    }
}
