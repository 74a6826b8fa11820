//! Fitting a mixed network to a table, by stochastic EM where values are missing.

use rayon::prelude::*;
use synod_data::{Column, Monitor, Table};
use synod_infer::{FitError, Link, MixedNetwork, ModelError, Node, Unconverged};

use crate::Design;
use crate::augment::Augmented;
use crate::coding::Coding;
use crate::recipe::{Estimate, Recipe};
use crate::rows::Rows;
use crate::scales::choose_scale;
use crate::selection::Choice;

/// More rows would hardly change a regression. A taller table is thinned evenly.
const MOST_ROWS: usize = 50_000;
/// Each round of EM leaves about the missing share of its error. Rounds go on until this much is left.
const ERROR_LEFT: f64 = 0.02;
const ROUNDS: std::ops::RangeInclusive<usize> = 2..=40;
/// The last fit has about so many drawn rows, in at most so many copies of each.
const DRAWN_ROWS: usize = 3000;
const MOST_COPIES: usize = 8;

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
    let mut rows = table.sorted_rows();
    if rows.len() > MOST_ROWS {
        rows = thinned(&rows, table);
    }
    let mut fitter = Fitter::new(table, design)?;
    let observed = fitter.rows_of(&table.select(&rows));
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
    recipes: Vec<Recipe>,
    /// For each regression, where its next fit starts.
    parameters: Vec<Option<Vec<f64>>>,
    /// The nodes whose last regression ran out of steps.
    unsettled: Vec<usize>,
}

impl<'a> Fitter<'a> {
    pub(crate) fn new(table: &Table, design: Design<'a>) -> Result<Self, FitError> {
        let columns = table.columns();
        if let Some(empty) = columns.iter().find(|column| column.gap_count() == column.row_count())
        {
            return Err(FitError::NothingObserved(empty.name().to_owned()));
        }
        let variables = design.in_bins(table)?.variables().map_err(ModelError::from)?;
        let sorted = table.select(&table.sorted_rows());
        let code = |(node, variable)| {
            Coding::new(&columns[node], variable, choose_scale(&sorted, design.dag, node))
        };
        Ok(Self {
            codings: variables.into_par_iter().enumerate().map(code).collect(),
            weak_parents: design.weak_parents(),
            design,
            recipes: Vec::new(),
            parameters: Vec::new(),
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
        let mut network = self.start(rows)?;
        if rows.is_complete() {
            return Ok(network);
        }
        let rounds = self.rounds();
        for round in 0..rounds {
            monitor.report("fitting around the gaps", round, Some(rounds))?;
            rows.redraw(&network);
            // The first guesses hid the weaker relations, so the forms are chosen again once those show.
            if round == rounds / 2 {
                self.choose_recipes(&rows.completed);
            }
            network = self.estimate(&rows.completed)?;
        }
        let copies = (DRAWN_ROWS / rows.completed.count()).clamp(2, MOST_COPIES);
        let stacked = rows.stacked(&network, copies);
        self.choose_recipes(&stacked);
        self.estimate(&stacked)
    }

    /// The rounds of EM that the least complete column needs, within the limits.
    pub(crate) fn rounds(&self) -> usize {
        let most_needed = self.codings.iter().map(rounds_needed).max().unwrap_or(0);
        most_needed.clamp(*ROUNDS.start(), *ROUNDS.end())
    }

    /// The first network. Each node is fitted to the rows that have it, as the first guesses for its own gaps
    /// ignore its parents, and EM would take many rounds to forget them.
    fn start(&mut self, rows: &Augmented<'_>) -> Result<MixedNetwork, FitError> {
        let fit_node = |child: usize| {
            let parents = [self.design.dag.parents(child), &self.weak_parents[child]].concat();
            let own_rows = rows.where_observed(child, &parents);
            let recipe = self.choice(child).best(&own_rows, 1.0);
            let estimate = recipe.estimate(child, &self.codings, &own_rows, None);
            (recipe, estimate)
        };
        let (recipes, estimates) = (0..self.codings.len()).into_par_iter().map(fit_node).unzip();
        self.recipes = recipes;
        self.assemble(estimates)
    }

    fn choice(&self, child: usize) -> Choice<'_> {
        let parents = self.design.dag.parents(child);
        Choice { child, parents, weak_parents: &self.weak_parents[child], codings: &self.codings }
    }

    fn choose_recipes(&mut self, rows: &Rows) {
        // Values that were filled in tell nothing about their own node.
        let choose =
            |child: usize| self.choice(child).best(rows, self.codings[child].observed_share);
        self.recipes = (0..self.codings.len()).into_par_iter().map(choose).collect();
        self.parameters = vec![None; self.recipes.len()];
    }

    /// The network with the present recipes, fitted to complete `rows`.
    pub(crate) fn estimate(&mut self, rows: &Rows) -> Result<MixedNetwork, FitError> {
        let estimate = |(child, recipe): (usize, &Recipe)| {
            recipe.estimate(child, &self.codings, rows, self.parameters[child].as_deref())
        };
        let estimates: Vec<_> = self.recipes.par_iter().enumerate().map(estimate).collect();
        self.assemble(estimates)
    }

    fn assemble(&mut self, estimates: Vec<Estimate>) -> Result<MixedNetwork, FitError> {
        self.unsettled.clear();
        self.parameters.clear();
        let mut nodes = Vec::new();
        for (child, Estimate { node, fit }) in estimates.into_iter().enumerate() {
            if fit.as_ref().is_some_and(|fit| !fit.converged) {
                self.unsettled.push(child);
            }
            self.parameters.push(fit.map(|fit| fit.parameters));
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
        }
        let seen = extremes.iter().filter(|(within, _)| within.is_finite()).count();
        seen > 1 && extremes.iter().all(|(within, outside)| within > outside)
    }
}

fn rounds_needed(coding: &Coding) -> usize {
    let missing = 1.0 - coding.observed_share;
    if missing > 0.0 { (libm::log(ERROR_LEFT) / libm::log(missing)).ceil() as usize } else { 0 }
}
