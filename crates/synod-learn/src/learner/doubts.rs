//! Notes on what a run or a consensus left unsettled.

use synod_constraint::Votes;
use synod_graph::Edge;

use crate::plan::{Found, Plan};
use crate::{JoinedPair, NamedEdge, Note};

/// The doubts about a graph that was learned once, from all rows.
pub(crate) fn of_one_run(found: &Found, plan: &Plan, names: &[&str]) -> Vec<Note> {
    let name = |node: usize| names[node].to_owned();
    let mut notes = Vec::new();
    if let Some(testing) = plan.testing
        && found.met_conditioning_limit
    {
        notes.push(testing.limit_note(None));
    }
    if !found.overruled_colliders.is_empty() {
        let colliders = found.overruled_colliders.iter().map(|collider| collider.map(name));
        notes.push(Note::OverruledColliders(colliders.collect()));
    }
    notes.extend(dropped_note(&found.dropped, names));
    if !found.disputed.is_empty() {
        let pairs = found.disputed.iter().map(|&(a, b)| [name(a), name(b)]);
        notes.push(Note::Disputed(pairs.collect()));
    }
    notes
}

/// The doubts about the consensus of resamples at `threshold`, which lost the `dropped` edges.
pub(super) fn of_resamples(
    votes: &Votes,
    threshold: f64,
    dropped: &[Edge],
    plan: &Plan,
    names: &[&str],
) -> Vec<Note> {
    let mut notes = Vec::new();
    if plan.votes_by_direction {
        let pairs = votes.pairs.keys().map(|&(a, b)| JoinedPair::new(votes, a, b, names));
        let is_split = |pair: &JoinedPair| {
            pair.adjacency > threshold.max(0.5) && pair.forward.max(pair.backward) <= threshold
        };
        let split: Vec<_> = pairs.filter(is_split).collect();
        if !split.is_empty() {
            notes.push(Note::SplitDirections(split));
        }
    }
    notes.extend(dropped_note(dropped, names));
    if let Some(testing) = plan.testing
        && votes.bounded > 0
    {
        notes.push(testing.limit_note(Some(votes.bounded)));
    }
    if votes.conflicted > 0 {
        notes.push(Note::ConflictsInResamples(votes.conflicted));
    }
    notes
}

/// Names the variables whose votes are shared among rival neighbours, so that none got an edge.
pub(super) fn split_votes_note(votes: &Votes, edges: &[Edge], names: &[&str]) -> Option<Note> {
    let mut split = Vec::new();
    for (variable, rivals) in votes.split_votes(edges) {
        let rivals = rivals.into_iter().map(|(rival, share)| (names[rival].to_owned(), share));
        split.push((names[variable].to_owned(), rivals.collect()));
    }
    (!split.is_empty()).then_some(Note::SplitVotes(split))
}

fn dropped_note(dropped: &[Edge], names: &[&str]) -> Option<Note> {
    let edges: Vec<_> = dropped.iter().map(|&edge| NamedEdge::new(edge, names)).collect();
    (!edges.is_empty()).then_some(Note::Dropped(edges))
}
