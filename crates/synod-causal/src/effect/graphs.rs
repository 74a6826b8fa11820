//! The graphs that may be true, and what each says about the effect.

use std::collections::BTreeMap;

use synod_data::{Monitor, Table};
use synod_graph::{Dag, Edge, Knowledge, Pdag};
use synod_learn::{Background, plausible_dags};

use super::basis::Bases;
use super::extensions::allowed_dags;
use super::order::{TimeOrder, descendants};
use super::question::Question;
use super::sets::{SetRule, precautions};
use super::{EffectError, EffectNote};

/// If a smaller share of the learned graphs can have the exposure first, such graphs are drawn for themselves.
const ENOUGH_GRAPHS: f64 = 0.1;
/// Learned graphs can all put the outcome first and be wrong, which would give an interval of 0 to 0. So in the
/// interval that reading has at most this weight.
const MOST_TRUSTED_REVERSAL: f64 = 0.5;
/// A question is refused if a larger share of the graphs leaves no valid set.
const TOLERATED_CONFOUNDING: f64 = 0.05;
/// The graphs are thinned until they have no more sets than this; fewer on a tall table.
const MOST_SETS: std::ops::RangeInclusive<usize> = 8..=60;
const MOST_SET_ROWS: usize = 1_000_000;

/// What the user takes to be true. A node is the position of a column.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Assumptions {
    /// Their graph. Without one, plausible graphs are learned from the table.
    pub graph: Option<Pdag>,
    /// Whether that graph was itself learned, and so may lack weak edges.
    pub is_learned: bool,
    /// Their tiers, roots, and required and forbidden arcs.
    pub knowledge: Knowledge,
    /// The `(from, to)` pairs whose order they know, whether or not those are joined.
    pub orientations: Vec<(usize, usize)>,
    /// The unmeasured variables, each with its children.
    pub latent: Vec<(String, Vec<usize>)>,
}

/// What one graph, or several alike, say.
pub(super) struct Verdict {
    pub(super) weight: f64,
    /// Its weight in the interval.
    pub(super) cautious_weight: f64,
    /// The number of its adjustment set. `None` if it has no effect.
    pub(super) set: Option<usize>,
    /// For each node, whether it is a cause of the exposure, and whether a consequence.
    pub(super) is_cause: Vec<bool>,
    pub(super) is_consequence: Vec<bool>,
    /// Its weight among the graphs that do not have the outcome first. It is positive even if those have none.
    pub(super) weight_if_exposure_first: f64,
}

pub(super) struct Graphs {
    /// Their weights sum to 1.
    pub(super) verdicts: Vec<Verdict>,
    /// The distinct adjustment sets, the likeliest first.
    pub(super) sets: Vec<Vec<usize>>,
    /// The share of the graphs with a directed path from the exposure to the outcome.
    pub(super) path_probability: f64,
    /// The share in which the outcome is a cause of the exposure.
    pub(super) outcome_first: f64,
    /// A DAG with the likeliest set.
    pub(super) typical: Option<Dag>,
    /// The edges to draw.
    pub(super) edges: Vec<Edge>,
}

impl Graphs {
    pub(super) fn new(
        table: &Table,
        question: &Question,
        assumptions: &Assumptions,
        order: &TimeOrder,
        bases: &Bases,
        notes: &mut Vec<EffectNote>,
        monitor: Monitor<'_>,
    ) -> Result<Self, EffectError> {
        let &Question { exposure, outcome, .. } = question;
        let found = match &assumptions.graph {
            Some(graph) => Found::in_stated(graph, question, order, &table.names())?,
            None => Found::by_learning(table, question, assumptions, order, notes, monitor)?,
        };
        let is_learned = assumptions.graph.is_none() || assumptions.is_learned;
        let rule = SetRule {
            question,
            order,
            latent: assumptions.latent.iter().map(|(_, children)| children.clone()).collect(),
            precautions: is_learned.then(|| precautions(table, question, order, bases)),
        };

        let mut usable = Vec::new();
        let mut open_paths = Vec::new();
        for mut dag in found.exposure_first {
            // That no path was found in a small table does not show that there is none, so it is still measured.
            if assumptions.graph.is_none() && !dag.has_arc(exposure, outcome) {
                dag.add_arc(exposure, outcome).expect("the outcome is no cause of the exposure");
            }
            match leads(&dag, exposure, outcome).then(|| rule.set_in(&dag)).transpose() {
                Ok(set) => usable.push((dag, set)),
                Err(path) => open_paths.push(path),
            }
        }
        let confounded = open_paths.len() as f64 / (open_paths.len() + usable.len()).max(1) as f64;
        if confounded > TOLERATED_CONFOUNDING {
            let latent = assumptions.latent.iter().map(|(name, _)| name.as_str());
            let names: Vec<_> = table.names().into_iter().chain(latent).collect();
            let shortest = open_paths.iter().min_by_key(|path| path.len()).expect("there is one");
            let path = shortest.iter().map(|&node| names[node].to_owned()).collect();
            return Err(EffectError::NoValidSet { path, share: confounded });
        } else if confounded > 0.0 {
            notes.push(EffectNote::SometimesConfounded(confounded));
        }

        let most_sets =
            (MOST_SET_ROWS / table.row_count()).clamp(*MOST_SETS.start(), *MOST_SETS.end());
        let sets = thin_to_few_sets(&mut usable, most_sets);
        let share = 1.0 / usable.len() as f64;
        let most_trusted = if assumptions.graph.is_none() { MOST_TRUSTED_REVERSAL } else { 1.0 };
        let trusted_outcome_first = found.outcome_first.min(most_trusted);
        let verdict = |(dag, set): &(Dag, Option<Vec<usize>>)| Verdict {
            weight: (1.0 - found.outcome_first) * share,
            cautious_weight: (1.0 - trusted_outcome_first) * share,
            set: sets.iter().position(|other| Some(other) == set.as_ref()),
            is_cause: dag.ancestral_set(&[exposure]),
            is_consequence: descendants(dag, exposure),
            weight_if_exposure_first: share,
        };
        let mut verdicts: Vec<_> = usable.iter().map(verdict).collect();
        let unplaced = vec![false; table.columns().len()];
        verdicts.push(Verdict {
            weight: found.outcome_first,
            cautious_weight: trusted_outcome_first,
            set: None,
            is_cause: unplaced.clone(),
            is_consequence: unplaced,
            weight_if_exposure_first: 0.0,
        });
        let typical =
            usable.into_iter().find(|(_, set)| set.is_some() && set.as_ref() == sets.first());
        Ok(Self {
            verdicts,
            sets,
            path_probability: found.path_probability,
            outcome_first: found.outcome_first,
            typical: typical.map(|(dag, _)| dag),
            edges: found.edges,
        })
    }

    /// The share of one set among the graphs that have any.
    pub(super) fn share_of(&self, set: usize) -> f64 {
        let sets = || self.verdicts.iter().filter_map(|verdict| verdict.set);
        sets().filter(|&other| other == set).count() as f64 / sets().count() as f64
    }
}

/// The DAGs, before they are asked for their sets.
struct Found {
    /// Those in which the outcome is no cause of the exposure.
    exposure_first: Vec<Dag>,
    outcome_first: f64,
    path_probability: f64,
    edges: Vec<Edge>,
}

impl Found {
    fn among(mut dags: Vec<Dag>, edges: Vec<Edge>, question: &Question) -> Self {
        let &Question { exposure, outcome, .. } = question;
        let count = dags.len() as f64;
        let with_path = dags.iter().filter(|dag| leads(dag, exposure, outcome)).count();
        dags.retain(|dag| !leads(dag, outcome, exposure));
        Self {
            outcome_first: (count - dags.len() as f64) / count,
            path_probability: with_path as f64 / count,
            exposure_first: dags,
            edges,
        }
    }

    fn in_stated(
        graph: &Pdag,
        question: &Question,
        order: &TimeOrder,
        names: &[&str],
    ) -> Result<Self, EffectError> {
        let mut dags = allowed_dags(graph, question.seed);
        dags.retain(|dag| agrees(dag, question.exposure, order));
        if dags.is_empty() {
            return Err(EffectError::GraphAgainstOrder(names[question.exposure].to_owned()));
        }
        Ok(Self::among(dags, graph.edges(), question))
    }

    fn by_learning(
        table: &Table,
        question: &Question,
        assumptions: &Assumptions,
        order: &TimeOrder,
        notes: &mut Vec<EffectNote>,
        monitor: Monitor<'_>,
    ) -> Result<Self, EffectError> {
        let &Question { exposure, outcome, seed, .. } = question;
        let mut knowledge = assumptions.knowledge.clone();
        knowledge.forbid.extend(assumptions.orientations.iter().map(|&(from, to)| (to, from)));
        let learn = |knowledge: &Knowledge| {
            plausible_dags(table, &Background::new(table, knowledge)?, seed, monitor)
        };
        if knowledge.forbid.contains(&(exposure, outcome)) {
            notes.push(EffectNote::ArcForbidden);
        }
        let plausible = learn(&knowledge)?;
        notes.extend(plausible.notes.into_iter().map(EffectNote::OnLearning));
        let enough = (ENOUGH_GRAPHS * plausible.dags.len() as f64) as usize;
        let mut found = Self::among(plausible.dags, plausible.edges, question);
        if order.has_exposure_first {
            // The user's order turns round any path that goes the other way.
            found.path_probability += std::mem::take(&mut found.outcome_first);
        }
        if found.exposure_first.len() < enough {
            knowledge.forbid.retain(|&arc| arc != (exposure, outcome));
            knowledge.require.push((exposure, outcome));
            knowledge.max_parents = knowledge.max_parents.map(|most| most + 1);
            found.exposure_first = learn(&knowledge)?.dags;
        }
        let agreeing = |dag: &Dag| agrees(dag, exposure, order);
        if found.exposure_first.iter().filter(|dag| agreeing(dag)).count() >= enough {
            found.exposure_first.retain(agreeing);
        }
        Ok(found)
    }
}

fn leads(dag: &Dag, from: usize, to: usize) -> bool {
    dag.ancestral_set(&[to])[from]
}

/// Whether nothing later is a cause of the `exposure` in `dag`, and nothing earlier a consequence.
fn agrees(dag: &Dag, exposure: usize, order: &TimeOrder) -> bool {
    let (is_cause, is_consequence) = (dag.ancestral_set(&[exposure]), descendants(dag, exposure));
    (0..dag.node_count()).filter(|&node| node != exposure).all(|node| {
        !(is_cause[node] && order.is_later[node] || is_consequence[node] && order.is_earlier[node])
    })
}

/// Drops every fourth graph until they have at most so many sets. Returns those, the most frequent first.
fn thin_to_few_sets(graphs: &mut Vec<(Dag, Option<Vec<usize>>)>, most: usize) -> Vec<Vec<usize>> {
    loop {
        let mut counts = BTreeMap::<_, usize>::new();
        for set in graphs.iter().filter_map(|(_, set)| set.as_ref()) {
            *counts.entry(set).or_default() += 1;
        }
        if counts.len() <= most {
            let mut sets: Vec<_> = counts.keys().map(|&set| set.clone()).collect();
            sets.sort_by_key(|set| std::cmp::Reverse(counts[set]));
            return sets;
        }
        let mut place = 0;
        graphs.retain(|_| {
            place += 1;
            place % 4 > 0
        });
    }
}
