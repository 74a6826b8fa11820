//! Fitting a mixed network to a table, by stochastic EM where values are missing.

use rayon::prelude::*;
use synod_data::{Column, Monitor, Table};
use synod_infer::{FitError, Link, MixedNetwork, ModelError, Node, Unconverged};

use crate::Design;
use crate::augment::Augmented;
use crate::coding::Coding;
use crate::glm::Accuracy;
use crate::recipe::Estimate;
use crate::rows::Rows;
use crate::scales::choose_scale;
use crate::selection::{Choice, Chosen};

/// More rows would hardly change a regression. A taller table is thinned evenly.
const MOST_ROWS: usize = 50_000;
/// Each round of EM leaves about the missing share of its error. Rounds go on until this much is left.
const ERROR_LEFT: f64 = 0.02;
const ROUNDS: std::ops::RangeInclusive<usize> = 2..=40;
/// The last fit has about so many drawn rows, in at most so many copies of each.
const DRAWN_ROWS: usize = 3000;
const MOST_COPIES: usize = 8;
/// The early rounds of EM, and the forms that only serve to draw the gaps, are drafts. They take at least so many
/// rows of the least complete column.
const DRAFT_ROWS: f64 = 2000.0;

/// A fitted network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MixedFit {
    /// The network.
    pub network: MixedNetwork,
    /// What did not converge.
    pub unconverged: Vec<Unconverged>,
}

/// Fits a regression or a table for each column of `table`, whichever should predict better. Missing values
/// are taken to be missing at random.
pub fn fit_mixed(
    table: &Table,
    design: Design<'_>,
    monitor: Monitor<'_>,
) -> Result<MixedFit, FitError> {
    let rows = table.sorted_rows();
    let sorted = table.select(&rows);
    let mut fitter = Fitter::new(table, &sorted, design)?;
    let observed = if rows.len() > MOST_ROWS {
        fitter.rows_of(&table.select(&thinned(&rows, table)))
    } else {
        fitter.rows_of(&sorted)
    };
    let network = fitter.fit(&mut Augmented::new(&observed, design.seed), monitor)?;
    Ok(MixedFit { unconverged: fitter.unconverged(&network, &observed), network })
}

/// Evenly spaced ones of the `sorted` rows, and any with a value of a column that would otherwise have few.
fn thinned(sorted: &[usize], table: &Table) -> Vec<usize> {
    let stride = sorted.len().div_ceil(MOST_ROWS);
    let is_sparse = |column: &&Column| column.row_count() - column.gap_count() < 100 * stride;
    let sparse: Vec<_> = table.columns().iter().filter(is_sparse).collect();
    let is_kept = |&(place, &row): &(usize, &usize)| {
        place % stride == 0 || sparse.iter().any(|column| column.get(row).is_some())
    };
    sorted.iter().enumerate().filter(is_kept).map(|(_, &row)| row).collect()
}

/// The state of a fit: each column's coding, its node's form, and that node's latest parameters.
#[derive(Clone)]
pub(crate) struct Fitter<'a> {
    design: Design<'a>,
    codings: Vec<Coding>,
    weak_parents: Vec<Vec<usize>>,
    chosen: Vec<Chosen>,
    /// The nodes whose last regression ran out of steps.
    unsettled: Vec<usize>,
}

impl<'a> Fitter<'a> {
    /// `sorted` is `table` with its rows in their sorted order.
    pub(crate) fn new(table: &Table, sorted: &Table, design: Design<'a>) -> Result<Self, FitError> {
        let columns = table.columns();
        if let Some(empty) = columns.iter().find(|column| column.gap_count() == column.row_count())
        {
            return Err(FitError::NothingObserved(empty.name().to_owned()));
        }
        let variables = design.in_bins(table)?.variables().map_err(ModelError::from)?;
        let code = |(node, variable)| {
            Coding::new(&columns[node], variable, choose_scale(sorted, design.dag, node))
        };
        Ok(Self {
            codings: variables.into_par_iter().enumerate().map(code).collect(),
            weak_parents: design.weak_parents(),
            design,
            chosen: Vec::new(),
            unsettled: Vec::new(),
        })
    }

    pub(crate) fn rows_of(&self, table: &Table) -> Rows {
        Rows::of_table(table, |node| self.codings[node].scale.as_ref())
    }

    pub(crate) fn fit(
        &mut self,
        rows: &mut Augmented<'_>,
        monitor: Monitor<'_>,
    ) -> Result<MixedNetwork, FitError> {
        monitor.report("fitting the regressions", 0, None)?;
        if rows.is_complete() {
            self.choose_recipes(&rows.completed, Accuracy::Full);
            return self.estimate(&rows.completed, Accuracy::Full);
        }
        let stride = self.draft_stride(rows.completed.count());
        let mut network = self.start(rows, stride)?;
        let rounds = self.rounds();
        for round in 0..rounds {
            monitor.report("fitting around the gaps", round, Some(rounds))?;
            if round < rounds / 2 {
                rows.redraw_some(&network, stride);
                network = self.estimate(&rows.completed.thinned(stride), Accuracy::Rough)?;
                continue;
            }
            rows.redraw(&network);
            // Many first guesses hid the weaker relations, so the forms are chosen again once those show.
            if round == rounds / 2 && !self.has_few_gaps() {
                self.choose_recipes(&rows.completed.thinned(stride), Accuracy::Rough);
            }
            network = self.estimate(&rows.completed, Accuracy::Rough)?;
        }
        let stacked = rows.stacked(&network, self.copies(rows.completed.count()));
        self.choose_recipes(&stacked, Accuracy::Rough);
        self.estimate(&stacked, Accuracy::Full)
    }

    /// The distance between those of so many `rows` that the drafts take.
    fn draft_stride(&self, rows: usize) -> usize {
        let least_share =
            self.codings.iter().map(|coding| coding.observed_share).fold(1.0, f64::min);
        ((rows as f64 * least_share / DRAFT_ROWS) as usize).max(1)
    }

    /// The copies of each row in the last fit. With many `rows` and few gaps, the noise of one draw is slight.
    fn copies(&self, rows: usize) -> usize {
        if self.has_few_gaps() && rows >= DRAWN_ROWS {
            1
        } else {
            (DRAWN_ROWS / rows).clamp(2, MOST_COPIES)
        }
    }

    fn has_few_gaps(&self) -> bool {
        self.rounds() == *ROUNDS.start()
    }

    /// The rounds of EM that the least complete column needs, within the limits.
    pub(crate) fn rounds(&self) -> usize {
        let most_needed = self.codings.iter().map(rounds_needed).max().unwrap_or(0);
        most_needed.clamp(*ROUNDS.start(), *ROUNDS.end())
    }

    /// The first network. Each node is fitted to the rows that have it, as the first guesses for its own gaps
    /// ignore its parents, and EM would take many rounds to forget them.
    fn start(&mut self, rows: &Augmented<'_>, stride: usize) -> Result<MixedNetwork, FitError> {
        let fit_node = |child: usize| {
            let parents = [self.design.dag.parents(child), &self.weak_parents[child]].concat();
            let own_rows = rows.where_observed(child, &parents, stride);
            let chosen = self.choice(child, Accuracy::Rough).best(&own_rows, 1.0, None);
            let estimate = self.estimate_node(child, &chosen, &own_rows, Accuracy::Rough);
            (chosen, estimate)
        };
        let (chosen, estimates) =
            (0..self.codings.len()).into_par_iter().with_max_len(1).map(fit_node).unzip();
        self.chosen = chosen;
        self.assemble(estimates)
    }

    fn choice(&self, child: usize, accuracy: Accuracy) -> Choice<'_> {
        let parents = self.design.dag.parents(child);
        let weak_parents = &self.weak_parents[child];
        Choice { child, parents, weak_parents, codings: &self.codings, accuracy }
    }

    fn choose_recipes(&mut self, rows: &Rows, accuracy: Accuracy) {
        let choose = |child: usize| {
            // Values that were filled in tell nothing about their own node.
            let share = self.codings[child].observed_share;
            self.choice(child, accuracy).best(rows, share, self.chosen.get(child))
        };
        self.chosen = (0..self.codings.len()).into_par_iter().with_max_len(1).map(choose).collect();
    }

    /// The network with the present recipes, fitted to complete `rows`.
    pub(crate) fn estimate(
        &mut self,
        rows: &Rows,
        accuracy: Accuracy,
    ) -> Result<MixedNetwork, FitError> {
        let estimate = |(child, chosen)| self.estimate_node(child, chosen, rows, accuracy);
        let estimates: Vec<_> =
            self.chosen.par_iter().with_max_len(1).enumerate().map(estimate).collect();
        self.assemble(estimates)
    }

    fn estimate_node(
        &self,
        child: usize,
        chosen: &Chosen,
        rows: &Rows,
        accuracy: Accuracy,
    ) -> Estimate {
        chosen.recipe.estimate(child, &self.codings, rows, chosen.parameters.as_deref(), accuracy)
    }

    fn assemble(&mut self, estimates: Vec<Estimate>) -> Result<MixedNetwork, FitError> {
        self.unsettled.clear();
        let mut nodes = Vec::new();
        for (child, Estimate { node, fit }) in estimates.into_iter().enumerate() {
            if fit.as_ref().is_some_and(|fit| !fit.converged) {
                self.unsettled.push(child);
            }
            self.chosen[child].parameters = fit.map(|fit| fit.parameters);
            nodes.push(node);
        }
        let variables = self.codings.iter().map(|coding| coding.variable.clone()).collect();
        let scales = self.codings.iter().map(|coding| coding.scale.clone()).collect();
        Ok(MixedNetwork::new(variables, scales, nodes)?)
    }

    pub(crate) fn unconverged(&self, network: &MixedNetwork, observed: &Rows) -> Vec<Unconverged> {
        let nodes = || 0..self.codings.len();
        let too_incomplete =
            nodes().filter(|&node| rounds_needed(&self.codings[node]) > *ROUNDS.end());
        let separated = nodes().filter(|&node| self.is_separated(node, network, observed));
        let names = |nodes: Vec<usize>| {
            let name = |node: usize| self.codings[node].variable.name().to_owned();
            (!nodes.is_empty()).then(|| nodes.into_iter().map(name).collect::<Vec<_>>())
        };
        let kinds = [
            names(too_incomplete.collect()).map(Unconverged::ExpectationMaximisation),
            names(self.unsettled.clone()).map(Unconverged::Newton),
            names(separated.collect()).map(Unconverged::Separation),
        ];
        kinds.into_iter().flatten().collect()
    }

    /// Whether a regression on numbers puts the rows of each state of the category `node` above all others.
    fn is_separated(&self, node: usize, network: &MixedNetwork, observed: &Rows) -> bool {
        let has_numeric_parent =
            self.design.dag.parents(node).iter().any(|&parent| network.scale(parent).is_some());
        let Node::Regression(regression) = &network.nodes()[node] else { return false };
        if matches!(regression.link, Link::Normal(_)) || !has_numeric_parent {
            return false;
        }
        let family: Vec<_> = network.dag().parents(node).iter().copied().chain([node]).collect();
        // For each state, its lowest probability in its own rows and its highest in the others.
        let mut extremes =
            vec![(f64::INFINITY, f64::NEG_INFINITY); self.codings[node].state_count()];
        for row in 0..observed.count() {
            let value_of = |member: usize| observed.columns[member][row];
            if family.iter().any(|&member| value_of(member).is_nan()) {
                continue;
            }
            let probabilities = network.probabilities(node, value_of);
            for (state, ((within, outside), p)) in
                extremes.iter_mut().zip(probabilities).enumerate()
            {
                if state == value_of(node) as usize {
                    *within = p.min(*within);
                } else {
                    *outside = p.max(*outside);
                }
            }
            // Usually the first few rows settle it.
            if extremes.iter().any(|(within, outside)| within <= outside) {
                return false;
            }
        }
        let seen = extremes.iter().filter(|(within, _)| within.is_finite()).count();
        seen > 1
    }
}

fn rounds_needed(coding: &Coding) -> usize {
    let missing = 1.0 - coding.observed_share;
    if missing > 0.0 { (libm::log(ERROR_LEFT) / libm::log(missing)).ceil() as usize } else { 0 }
}
