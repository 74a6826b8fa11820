//! The adaptive score: full tables and, where the data are better described so, additive terms
//! beside them.
//!
//! A table catches logical rules and interactions, and wastes rows on ordered answers or many
//! parents. Additive terms do the opposite. Their normal likelihood is far too high for a nearly
//! deterministic relation, and a search would seek out such errors. So terms are used only if they
//! beat tables on the strongest relations, and a family's table must then win clearly to take their
//! place.

use synod_data::{Counter, Index, Tally, XLnX};

use crate::Score;
use crate::additive::{Additive, CONSTANT_PENALTY};
use crate::counted::Counted;
use crate::margins::{cell_totals, joint_counts, state_totals};

// How a family's table competes with its terms, where terms are used.

/// The table is counted only if it has this many rows for each cell.
const ROWS_PER_CELL: f64 = 3.0;
/// It keeps this share of its gain.
const TABLE_SHARE: f64 = 0.75;
/// It also pays this many nats.
const TABLE_PENALTY: f64 = 3.0;

// Whether terms are used at all. Each variable votes with the lead of terms over a table, in nats,
// on its strongest relation.

/// A variable votes only if that relation gains more than this.
const CLEAR_GAIN: f64 = 3.0;
/// The largest vote for terms.
const MAX_VOTE_FOR: f64 = 15.0;
/// The largest vote against them, unless the relation is nearly deterministic.
const MAX_VOTE_AGAINST: f64 = 6.0;
/// A relation that removes this share of a variable's entropy is nearly deterministic.
const DETERMINISTIC_SHARE: f64 = 0.6;
/// The vote against terms of such a relation.
const DETERMINISTIC_VOTE_AGAINST: f64 = 15.0;
/// Terms are used if the mean vote exceeds this.
const MIN_MEAN_VOTE: f64 = 1.5;
/// Terms lose whatever they claim past this multiple of a pair's counted mutual information.
const MAX_OVERSTATEMENT: f64 = 1.25;

#[derive(Clone, Debug)]
pub(crate) struct TablesOrTerms<'a> {
    index: &'a Index,
    tables: Counted<'a>,
    additive: Additive<'a>,
    /// Each variable's score without parents.
    parentless: Vec<f64>,
    /// Whether each variable's families have terms beside their tables.
    has_terms: Vec<bool>,
    is_constant: Vec<bool>,
}

impl<'a> TablesOrTerms<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        let variables = index.variable_count();
        let mut tables = Counted::new(index, Score::Adaptive);
        let parentless = (0..variables).map(|child| tables.family(child, &[])).collect();
        let mut adaptive = Self {
            index,
            tables,
            additive: Additive::new(index),
            parentless,
            has_terms: Vec::new(),
            is_constant: (0..variables)
                .map(|variable| index.terms().main(variable).is_empty())
                .collect(),
        };
        let votes: Vec<f64> = (0..variables).filter_map(|child| adaptive.vote(child)).collect();
        let uses_terms = votes.iter().sum::<f64>() > MIN_MEAN_VOTE * votes.len() as f64;
        adaptive.has_terms = vec![uses_terms; variables];
        adaptive
    }

    /// The single parent that gains most under the additive score, if its gain is clear.
    fn strongest_parent(&mut self, child: usize) -> Option<usize> {
        let others: Vec<usize> =
            (0..self.index.variable_count()).filter(|&other| other != child).collect();
        let gains = self.additive.extensions(child, &[], &others);
        let clear = (0..others.len()).filter(|&place| gains[place] > CLEAR_GAIN);
        let best = clear.max_by(|&a, &b| gains[a].total_cmp(&gains[b]))?;
        Some(others[best])
    }

    /// By how much main terms beat a table on the strongest relation of `child`, if it has a clear
    /// one.
    fn vote(&mut self, child: usize) -> Option<f64> {
        let parent = self.strongest_parent(child)?;
        let mut counter = Counter::new(self.index);
        let tally = counter.tally(&[parent], child);
        let rows = f64::from(joint_counts(tally).sum::<u32>());
        let counted = total_information(tally);
        let entropy = -self.parentless[child];
        if counted > DETERMINISTIC_SHARE * entropy {
            return Some(-DETERMINISTIC_VOTE_AGAINST);
        }

        let claimed = rows * self.additive.main_information(child, parent);
        let terms = self.index.terms();
        let coefficients = (terms.main(child).len() * terms.main(parent).len()) as f64;
        let gain_of_terms = claimed.min(counted)
            - (claimed - MAX_OVERSTATEMENT * counted).max(0.0)
            - 0.5 * libm::log(rows.max(1.0)) * coefficients
            - terms.fitted_parameters(child, parent);
        let gain_of_table = self.tables.family(child, &[parent]) - self.parentless[child];
        Some((gain_of_terms - gain_of_table).clamp(-MAX_VOTE_AGAINST, MAX_VOTE_FOR))
    }

    pub(crate) fn uses_terms(&self) -> bool {
        self.has_terms.contains(&true)
    }

    pub(crate) fn set_own_rows(&mut self, child: usize, index: &'a Index) {
        self.tables.set_own_rows(child, index);
        self.has_terms[child] = false;
    }

    /// Whether the table of these members is worth counting beside their terms.
    fn has_enough_rows<'m>(&self, members: impl Iterator<Item = &'m usize>) -> bool {
        let cells: f64 = members.map(|&member| self.index.state_count(member) as f64).product();
        cells * ROWS_PER_CELL <= self.index.row_count() as f64
    }

    pub(crate) fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        if !self.has_terms[child] || parents.is_empty() {
            return self.tables.family(child, parents) - self.constant_penalty(child, parents);
        }
        let has_enough_rows = self.has_enough_rows(parents.iter().chain([&child]));
        let table = has_enough_rows.then(|| self.tables.family(child, parents));
        let gain = self.additive.family(child, parents);
        self.better_of(child, self.constant_penalty(child, parents), gain, table)
    }

    pub(crate) fn extensions(
        &mut self,
        child: usize,
        parents: &[usize],
        extras: &[usize],
    ) -> Vec<f64> {
        let penalty = self.constant_penalty(child, parents);
        if !self.has_terms[child] {
            let mut scores = self.tables.extensions(child, parents, extras);
            for (score, &extra) in scores.iter_mut().zip(extras) {
                *score = *score - penalty - self.constant_penalty(child, &[extra]);
            }
            return scores;
        }

        let has_enough_rows =
            |extra: &usize| self.has_enough_rows(parents.iter().chain([&child, extra]));
        let counted: Vec<usize> = extras.iter().copied().filter(has_enough_rows).collect();
        let table_scores = if counted.is_empty() {
            Vec::new()
        } else {
            self.tables.extensions(child, parents, &counted)
        };
        let mut tables = counted.into_iter().zip(table_scores).peekable();

        let gains = self.additive.extensions(child, parents, extras);
        let mut scores = Vec::with_capacity(extras.len());
        for (&extra, gain) in extras.iter().zip(gains) {
            let table = tables.next_if(|&(parent, _)| parent == extra).map(|(_, score)| score);
            let penalty = penalty + self.constant_penalty(child, &[extra]);
            scores.push(self.better_of(child, penalty, gain, table));
        }
        scores
    }

    /// What a table pays for those arcs from `parents` that have a constant end.
    fn constant_penalty(&self, child: usize, parents: &[usize]) -> f64 {
        let has_constant_end =
            |&&parent: &&usize| self.is_constant[child] || self.is_constant[parent];
        CONSTANT_PENALTY * parents.iter().filter(has_constant_end).count() as f64
    }

    /// The family's score: by its terms or, if it was counted and wins clearly, by its `table`.
    fn better_of(
        &self,
        child: usize,
        constant_penalty: f64,
        gain_of_terms: f64,
        table: Option<f64>,
    ) -> f64 {
        let gain_of_table = table.map_or(f64::NEG_INFINITY, |table| {
            let gain = table - self.parentless[child] - constant_penalty;
            gain.min(TABLE_SHARE * gain) - TABLE_PENALTY
        });
        self.parentless[child] + gain_of_terms.max(gain_of_table)
    }
}

/// The mutual information of a two-way table, in nats, times its number of rows.
fn total_information(tally: Tally<'_>) -> f64 {
    let x_ln_x = XLnX::new(0);
    let rows = joint_counts(tally).sum();
    let joint: f64 = joint_counts(tally).map(|count| x_ln_x.of(count)).sum();
    let totals = cell_totals(tally).chain(state_totals(tally));
    let margins: f64 = totals.map(|count| x_ln_x.of(count)).sum();
    joint - margins + x_ln_x.of(rows)
}
