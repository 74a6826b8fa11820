//! The steps of `learn`, which `merge` shares.

use synod_constraint::Votes;
use synod_data::{Index, Monitor, Table};
use synod_graph::{Edge, Pdag};
use synod_io::{Study, Unbinned};
use synod_score::Scorer;

use super::fold::Validation;
use super::input::Input;
use super::network::{discretise, fittable_dag};
use super::plan::Plan;
use super::report::LOWEST_THRESHOLD;
use super::result::Pair;
use super::target::{blanket, cross_validate};
use super::threshold;
use crate::diagnose::{dependent_roots_note, diagnose, gaussian_note};
use crate::gaps::convergence_note;
use crate::output::{counted, joined};
use crate::{
    Error, LatentVariable, LearnOptions, LearnResult, LearnedEdge, NamedEdge, TargetReport,
    Threshold, VERSION,
};

/// The threshold of Aussem et al. (2010).
const USUAL_THRESHOLD: f64 = 0.25;
/// The share of resamples that a pair must pass in a bootstrap of a score-based method.
const USUAL_PAIR_THRESHOLD: f64 = 0.4;

pub(super) struct Run {
    pub(super) plan: Plan,
    table: Table,
    /// The same rows, with the column types that the plan needs.
    working: Table,
    unbinned: Vec<Unbinned>,
    orientations: Vec<(usize, usize)>,
    latents: Vec<(String, Vec<usize>)>,
    notes: Vec<String>,
    study: String,
}

impl Run {
    /// Checks everything that can be checked before the long work.
    pub(super) fn new(
        Input { table, unbinned, mut notes }: Input,
        study: &Study,
        options: &LearnOptions,
        monitor: Monitor<'_>,
    ) -> Result<Self, Error> {
        options.check_resampling()?;
        monitor.report("checking the columns", 0, None)?;
        let (plan, working) = Plan::new(table.clone(), study, options, &mut notes, monitor)?;
        notes.extend(diagnose(&working));
        notes.extend(gaussian_note(
            &working,
            plan.settings.scoring.score,
            plan.settings.testing.test,
        ));
        notes.extend(dependent_roots_note(&table, study)?);
        Ok(Self {
            orientations: study.orientations(&table, &plan.constraints)?,
            study: study.text().to_owned(),
            latents: study.latents(&table)?,
            plan,
            table,
            working,
            unbinned,
            notes,
        })
    }

    pub(super) fn vote(
        &self,
        replicates: impl ExactSizeIterator<Item = usize>,
        monitor: Monitor<'_>,
    ) -> Result<Votes, Error> {
        let count = replicates.len();
        monitor.report("resampling", 0, Some(count))?;
        self.plan.vote(&self.working, replicates, monitor.ticker("resampling", count))
    }

    /// The result from the `votes` of all replicates or, without a bootstrap, from one run.
    pub(super) fn conclude(
        self,
        votes: Option<Votes>,
        monitor: Monitor<'_>,
    ) -> Result<LearnResult, Error> {
        let (names, mut notes, votes) = (self.table.names(), self.notes.clone(), votes.as_ref());
        let threshold =
            votes.map(|votes| self.threshold(votes, &mut notes, monitor)).transpose()?;
        monitor.report("indexing", 0, None)?;
        let index = Index::new(&self.working);
        let settings = &self.plan.settings;
        let (mut edges, averaged) = match votes.zip(threshold) {
            Some((votes, threshold)) => (self.consensus(votes, threshold, &mut notes), None),
            None => self.learn_once(&index, &mut notes, monitor)?,
        };
        monitor.report("concluding", 0, None)?;
        notes.extend(convergence_note(&index, settings.scoring.score, settings.testing.test));
        let votes = votes.or(averaged.as_ref());
        notes.extend(votes.and_then(|votes| self.split_votes_note(votes, &edges)));
        let oriented = self.orient(&mut edges, &mut notes);
        let (discrete, mut model_changes) = (discretise(&self.table), Vec::new());
        let dag = fittable_dag(&edges, &self.plan.constraints, &discrete, &mut model_changes);
        for edge in
            edges.iter_mut().filter(|edge| !edge.directed && dag.has_arc(edge.to, edge.from))
        {
            (edge.from, edge.to) = (edge.to, edge.from);
        }
        let scored = self.plan.searching.filter(|_| settings.bootstrap.is_none());
        let score = scored
            .map(|(_, score)| Scorer::new(&index, score))
            .transpose()?
            .map(|mut scorer| scorer.graph(&dag));
        let target = self
            .plan
            .target
            .map(|target| self.report_target(target, &edges, votes, threshold, &mut notes, monitor))
            .transpose()?;
        if let Some(target) = target.as_ref().filter(|target| target.prediction.is_none()) {
            notes.push(format!(
                "`{}` has too few values for its prediction to be cross-validated",
                target.variable
            ));
        }

        let name = |node: usize| names[node].to_owned();
        let describe = |&Edge { from, to, directed }: &Edge| LearnedEdge {
            from: name(from),
            to: name(to),
            directed,
            confidence: votes.map(|votes| votes.adjacency(from, to)),
            forward: votes.map(|votes| votes.direction(from, to)),
            backward: votes.map(|votes| votes.direction(to, from)),
            required: self.plan.constraints.required().has_arc(from, to),
            oriented_by_user: oriented.contains(&(from, to)),
        };
        let pairs = |votes: &Votes| {
            let pair = |&(a, b): &(usize, usize)| Pair {
                from: name(a),
                to: name(b),
                adjacency: votes.adjacency(a, b),
                forward: votes.direction(a, b),
                backward: votes.direction(b, a),
            };
            votes.pairs.keys().map(pair).collect()
        };
        let latent = |(own, children): &(String, Vec<usize>)| LatentVariable {
            name: own.clone(),
            children: children.iter().copied().map(name).collect(),
        };
        let weaker = votes.map(|votes| self.plan.consensus(votes, LOWEST_THRESHOLD));
        Ok(LearnResult {
            weaker: weaker.iter().flatten().map(describe).collect(),
            version: VERSION.to_owned(),
            settings: self.plan.settings.clone(),
            rows: self.table.row_count(),
            variables: (0..names.len()).map(name).collect(),
            edges: edges.iter().map(describe).collect(),
            latent: self.latents.iter().map(latent).collect(),
            score,
            features: self
                .plan
                .prior
                .as_ref()
                .map(|prior| prior.levels_in(&dag))
                .unwrap_or_default(),
            threshold: threshold.or(averaged.as_ref().map(|_| self.plan.likely())),
            target,
            pairs: votes.map(pairs),
            votes_by_direction: self.plan.votes_by_direction,
            model_changes,
            notes,
            study: self.study.clone(),
            dag,
            table: discrete,
        })
    }

    fn threshold(
        &self,
        votes: &Votes,
        notes: &mut Vec<String>,
        monitor: Monitor<'_>,
    ) -> Result<f64, Error> {
        match self.plan.settings.threshold {
            None if self.plan.votes_by_direction => Ok(USUAL_THRESHOLD),
            None => Ok(USUAL_PAIR_THRESHOLD),
            Some(Threshold::Share(share)) => Ok(share),
            Some(Threshold::Auto) => {
                let chosen = threshold::by_simulation(
                    &self.plan,
                    &self.working,
                    threshold::TABLES,
                    votes.graphs,
                    monitor,
                )?;
                if !chosen.converged {
                    notes.push(threshold::UNCONVERGED.to_owned());
                }
                Ok(chosen.threshold)
            }
        }
    }

    fn consensus(&self, votes: &Votes, threshold: f64, notes: &mut Vec<String>) -> Vec<Edge> {
        let mut edges = self.plan.consensus(votes, threshold);
        let names = self.table.names();
        let is_split = |&&(a, b): &&(usize, usize)| {
            self.plan.votes_by_direction
                && votes.adjacency(a, b) > threshold.max(0.5)
                && votes.direction(a, b).max(votes.direction(b, a)) <= threshold
        };
        let split: Vec<_> = votes
            .pairs
            .keys()
            .filter(is_split)
            .map(|&(a, b)| format!("{} -- {} ({:.2})", names[a], names[b], votes.adjacency(a, b)))
            .collect();
        notes.extend((!split.is_empty()).then(|| {
            format!(
                "left out although often joined, as neither direction passes the threshold: {}",
                split.join("; ")
            )
        }));
        let dropped = self.plan.constraints.trim_parents(&mut edges);
        notes.extend(self.dropped_note(&dropped));
        if let Some(testing) = self.plan.testing.filter(|_| votes.bounded > 0) {
            notes.push(format!(
                "in {}, {}",
                counted(votes.bounded, "resample"),
                testing.bound_note()
            ));
        }
        if votes.conflicted > 0 {
            notes.push(format!(
                "in {}, colliders were in conflict, and the better supported ones stood",
                counted(votes.conflicted, "resample")
            ));
        }
        edges
    }

    fn learn_once(
        &self,
        index: &Index,
        notes: &mut Vec<String>,
        monitor: Monitor<'_>,
    ) -> Result<(Vec<Edge>, Option<Votes>), Error> {
        const MOST_LISTED: usize = 20;
        let (learned, names) = (self.plan.run(index, monitor)?, self.table.names());
        notes.extend(
            self.plan.testing.filter(|_| learned.met_bound).map(|testing| testing.bound_note()),
        );
        if !learned.conflicts.is_empty() {
            let spell = |&[a, middle, b]: &[usize; 3]| {
                format!("{} -> {} <- {}", names[a], names[middle], names[b])
            };
            let strongest: Vec<_> = learned.conflicts.iter().take(MOST_LISTED).map(spell).collect();
            notes.push(format!(
                "{} gave way to the study or to better supported ones; the strongest first: {}",
                counted(learned.conflicts.len(), "collider"),
                strongest.join("; ")
            ));
        }
        notes.extend(self.dropped_note(&learned.dropped));
        notes.extend(self.dispute_note(&learned.disputed));
        Ok((learned.edges, learned.votes))
    }

    fn split_votes_note(&self, votes: &Votes, edges: &[Edge]) -> Option<String> {
        const MOST_LISTED: usize = 5;
        let names = self.table.names();
        let spell = |(variable, rivals): (usize, Vec<(usize, f64)>)| {
            let rivals =
                rivals.iter().map(|&(rival, share)| format!("`{}` ({share:.2})", names[rival]));
            format!("`{}` with {}", names[variable], rivals.collect::<Vec<_>>().join(" or "))
        };
        let split: Vec<_> =
            votes.split_votes(edges).into_iter().take(MOST_LISTED).map(spell).collect();
        (!split.is_empty()).then(|| format!(
            "no edge is shown, yet one is likely, as the graphs are split on which: {}; if those columns say the same, keep one and --ignore the others",
            split.join("; ")
        ))
    }

    fn dispute_note(&self, disputed: &[(usize, usize)]) -> Option<String> {
        const MOST_LISTED: usize = 8;
        let names = self.table.names();
        let spell = |&(a, b): &(usize, usize)| format!("{} -- {}", names[a], names[b]);
        let mut pairs: Vec<_> = disputed.iter().take(MOST_LISTED).map(spell).collect();
        pairs.extend(
            (disputed.len() > MOST_LISTED)
                .then(|| counted(disputed.len() - MOST_LISTED, "further pair")),
        );
        (!pairs.is_empty()).then(|| format!(
            "warning: the chains did not converge on {}, so another seed may give those a very different confidence; --bootstrap averages over many runs",
            joined(pairs)
        ))
    }

    fn dropped_note(&self, dropped: &[Edge]) -> Option<String> {
        let names = self.table.names();
        let edges: Vec<_> =
            dropped.iter().map(|&edge| NamedEdge::new(edge, &names).to_string()).collect();
        (!edges.is_empty()).then(|| {
            format!("left out, to keep to the parent limit and the study: {}", edges.join("; "))
        })
    }

    /// Directs undirected edges as the user says, and returns the arcs that this made.
    fn orient(&self, edges: &mut [Edge], notes: &mut Vec<String>) -> Vec<(usize, usize)> {
        let names = self.table.names();
        let mut graph = Pdag::from_edges(names.len(), edges);
        let mut oriented = Vec::new();
        for &(from, to) in &self.orientations {
            let arc = Edge { from, to, directed: true };
            let remark = match edges.iter_mut().find(|edge| {
                [edge.from, edge.to] == [from, to] || [edge.to, edge.from] == [from, to]
            }) {
                Some(edge) if *edge == arc => continue,
                None => "was not used, as no edge joins the two",
                Some(edge) if edge.directed => {
                    "was not used, as the data direct the edge the other way"
                }
                Some(_) if graph.has_directed_path(to, from) => {
                    "was not used, as it would close a cycle"
                }
                Some(_) if graph.parents(to).len() >= self.plan.constraints.max_parents() => {
                    "was not used, as it would pass the parent limit"
                }
                Some(edge) => {
                    let collides =
                        graph.parents(to).iter().any(|&other| !graph.adjacent(other, from));
                    graph.set_arc(from, to);
                    *edge = arc;
                    oriented.push((from, to));
                    if !collides {
                        continue;
                    }
                    "makes a collider that the data do not show"
                }
            };
            notes.push(format!("the orientation {} {remark}", NamedEdge::new(arc, &names)));
        }
        oriented
    }

    fn report_target(
        &self,
        target: usize,
        edges: &[Edge],
        votes: Option<&Votes>,
        threshold: Option<f64>,
        notes: &mut Vec<String>,
        monitor: Monitor<'_>,
    ) -> Result<TargetReport, Error> {
        let names = self.table.names();
        let validation = Validation {
            plan: &self.plan,
            table: &self.table,
            unbinned: &self.unbinned,
            target,
            threshold,
        };
        Ok(TargetReport {
            variable: names[target].to_owned(),
            blanket: blanket(&Pdag::from_edges(names.len(), edges), target, votes, &names),
            prediction: cross_validate(&validation, notes, monitor)?,
        })
    }
}
