//! A network of regressions and tables, and the arithmetic of its nodes.
//!
//! Every node has a *predictor* to which each parent adds its part. For a regression that is the linear
//! predictor, and for a table the cell at which its row starts. Inference adds the observed parents once.

use std::f64::consts::TAU;

use rand::{Rng, RngExt};
use synod_data::Variable;
use synod_graph::Dag;

use super::density::{Density, state_widths};
use super::node::{CURVE_TERMS, Link, Node, RegressionNode, curve_term, logistic, softmax};
use super::scale::NormalScale;
use crate::network::check_table;
use crate::sample::quantile;
use crate::{ModelError, Network};

/// No fit comes near such a slope or intercept, and below it no sum overflows.
const LARGEST_PARAMETER: f64 = 1e12;

/// A Bayesian network over numbers and categories.
#[derive(Clone, Debug, PartialEq)]
pub struct MixedNetwork {
    /// A numeric variable is listed with its bins.
    variables: Vec<Variable>,
    /// `None` for a category.
    scales: Vec<Option<NormalScale>>,
    nodes: Vec<Node>,
    dag: Dag,
    order: Vec<usize>,
    /// Each node's parents, in the order of its table or its effects.
    parents: Vec<Vec<usize>>,
    /// For each parent of a table, the cells between two of its states.
    strides: Vec<Vec<f64>>,
    /// For each number, the normal score at which each bin but the first starts.
    cut_scores: Vec<Vec<f64>>,
    /// For each cumulative logit, its [`state_widths`].
    widths: Vec<Vec<f64>>,
}

impl From<&Network> for MixedNetwork {
    fn from(network: &Network) -> Self {
        let variables = network.variables().to_vec();
        let scales = vec![None; variables.len()];
        let nodes = network.tables().iter().cloned().map(Node::Table).collect();
        Self::new(variables, scales, nodes).expect("a network's tables are checked")
    }
}

impl MixedNetwork {
    /// Checks one node for each variable. A variable with a scale is numeric, and must have bins.
    pub fn new(
        variables: Vec<Variable>,
        scales: Vec<Option<NormalScale>>,
        mut nodes: Vec<Node>,
    ) -> Result<Self, ModelError> {
        if nodes.len() != variables.len() || scales.len() != variables.len() {
            return Err(ModelError::TableCount { variables: variables.len(), tables: nodes.len() });
        }
        let mut parents = Vec::new();
        let mut strides = Vec::new();
        for (child, node) in nodes.iter_mut().enumerate() {
            let is_sound = match node {
                Node::Table(table) => {
                    check_table(&variables, child, table)?;
                    parents.push(table.parents().to_vec());
                    strides.push(strides_of(&variables, child, table.parents()));
                    scales[child].is_none()
                }
                Node::Regression(regression) => {
                    parents.push(regression.effects.iter().map(|effect| effect.parent).collect());
                    strides.push(Vec::new());
                    suits(regression, child, &variables, &scales)
                }
            };
            if !is_sound {
                return Err(ModelError::BadRegression(variables[child].name().to_owned()));
            }
        }
        let names: Vec<_> = variables.iter().map(Variable::name).collect();
        let families = parents.iter().enumerate();
        let arcs =
            families.flat_map(|(child, parents)| parents.iter().map(move |&from| (from, child)));
        let dag = Dag::from_arcs(variables.len(), arcs)
            .map_err(|cycle| ModelError::Cycle(cycle.describe(&names)))?;
        let cut_scores = variables.iter().zip(&scales).map(|(variable, scale)| match scale {
            Some(scale) => variable.cuts().iter().map(|&cut| scale.score_of_cut(cut)).collect(),
            None => Vec::new(),
        });
        let cut_scores = cut_scores.collect();
        let widths = nodes.iter().map(|node| match node {
            Node::Regression(RegressionNode {
                link: Link::CumulativeLogit, intercepts, ..
            }) => state_widths(intercepts),
            _ => Vec::new(),
        });
        let widths = widths.collect();
        let order = dag.topological_order();
        Ok(Self { variables, scales, nodes, dag, order, parents, strides, cut_scores, widths })
    }

    /// The variables; a numeric one has its bins as states.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The map between the numbers of `node` and their normal scores, if it is numeric.
    pub fn scale(&self, node: usize) -> Option<&NormalScale> {
        self.scales[node].as_ref()
    }

    /// The distribution of each variable given its parents.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The structure. It may have weak arcs that the reported graph lacks, as they help to predict.
    pub fn dag(&self) -> &Dag {
        &self.dag
    }

    /// The state of `node` with this `value`: for a number, its bin.
    pub fn state_of(&self, node: usize, value: f64) -> usize {
        match self.scales[node] {
            Some(_) => self.cut_scores[node].partition_point(|&cut| cut <= value),
            None => value as usize,
        }
    }

    /// Draws one row into `values`: the code of each state, and the normal score of each number.
    pub fn draw_row(&self, values: &mut [f64], rng: &mut impl Rng) {
        let mut predictor = Vec::new();
        for &node in &self.order {
            self.predictor(node, |parent| Some(values[parent]), &mut predictor);
            values[node] = self.draw(node, &predictor, rng);
        }
    }

    /// The probability of each state of the categorical `node`, given a value for each of its parents.
    pub fn probabilities(&self, node: usize, value_of: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut predictor = Vec::new();
        self.predictor(node, |parent| Some(value_of(parent)), &mut predictor);
        let states = 0..self.variables[node].state_count();
        states.map(|state| libm::exp(self.ln_density(node, &predictor, state as f64))).collect()
    }

    /// The nodes, each after its parents.
    pub(super) fn order(&self) -> &[usize] {
        &self.order
    }

    pub(super) fn parents(&self, node: usize) -> &[usize] {
        &self.parents[node]
    }

    pub(super) fn cut_scores(&self, node: usize) -> &[f64] {
        &self.cut_scores[node]
    }

    /// Sets `predictor` to that of `node`, with those of its parents that have a value.
    pub(super) fn predictor(
        &self,
        node: usize,
        value_of: impl Fn(usize) -> Option<f64>,
        predictor: &mut Vec<f64>,
    ) {
        predictor.clear();
        self.append_predictor(node, value_of, predictor);
    }

    /// The same, after what `predictors` already holds.
    pub(super) fn append_predictor(
        &self,
        node: usize,
        value_of: impl Fn(usize) -> Option<f64>,
        predictors: &mut Vec<f64>,
    ) {
        let start = predictors.len();
        match &self.nodes[node] {
            Node::Regression(regression) if regression.link != Link::CumulativeLogit => {
                append(predictors, &regression.intercepts);
            }
            _ => predictors.push(0.0),
        }
        for (place, &parent) in self.parents[node].iter().enumerate() {
            if let Some(value) = value_of(parent) {
                self.add_parent(node, place, value, &mut predictors[start..]);
            }
        }
    }

    /// Adds the part of the parent at this `place` among those of `node`, if it has this `value`.
    #[inline(always)]
    pub(super) fn add_parent(&self, node: usize, place: usize, value: f64, predictor: &mut [f64]) {
        let parent = self.parents[node][place];
        let Node::Regression(regression) = &self.nodes[node] else {
            predictor[0] += self.strides[node][place] * self.state_of(parent, value) as f64;
            return;
        };
        let slopes = &regression.effects[place].slopes;
        let outputs = predictor.len();
        let mut add_term = |term: usize, amount: f64| {
            if let [only] = predictor {
                *only += slopes[term] * amount;
                return;
            }
            for (sum, slope) in predictor.iter_mut().zip(&slopes[term * outputs..]) {
                *sum += slope * amount;
            }
        };
        match &self.scales[parent] {
            None => add_term(usize::from(value as u8), 1.0),
            Some(_) if slopes.len() == outputs => add_term(0, value),
            Some(scale) => {
                for term in 0..CURVE_TERMS {
                    add_term(term, curve_term(term, scale, value));
                }
            }
        }
    }

    /// The log probability of a state of `node`, or the log density of a normal score up to a constant.
    fn ln_density(&self, node: usize, predictor: &[f64], value: f64) -> f64 {
        let mut density = Density::ONE;
        self.multiply_in(node, predictor, value, &mut density);
        density.ln()
    }

    /// Multiplies `product` by that probability or density.
    #[inline(always)]
    pub(super) fn multiply_in(
        &self,
        node: usize,
        predictor: &[f64],
        value: f64,
        product: &mut Density,
    ) {
        let state = usize::from(value as u8);
        match &self.nodes[node] {
            Node::Table(table) => {
                product.times(table.probabilities()[predictor[0] as usize + state])
            }
            Node::Regression(RegressionNode { link, intercepts, .. }) => match link {
                Link::Normal(deviation) => {
                    product.times_exp(-0.5 * ((value - predictor[0]) / deviation).powi(2))
                }
                Link::Logit => product.times_logit(predictor, state),
                Link::CumulativeLogit => {
                    product.times_cumulative(intercepts, &self.widths[node], predictor[0], state)
                }
            },
        }
    }

    pub(super) fn draw(&self, node: usize, predictor: &[f64], rng: &mut impl Rng) -> f64 {
        let chance: f64 = rng.random();
        match &self.nodes[node] {
            Node::Table(table) => {
                let row = &table.probabilities()[predictor[0] as usize..];
                quantile(&row[..self.variables[node].state_count()], chance).into()
            }
            Node::Regression(RegressionNode { link, intercepts, .. }) => match link {
                // Box and Muller's method.
                Link::Normal(deviation) => {
                    let radius = (-2.0 * libm::log(1.0 - chance)).sqrt();
                    predictor[0] + deviation * radius * libm::cos(TAU * rng.random::<f64>())
                }
                Link::Logit if predictor.len() == 1 => f64::from(chance < logistic(predictor[0])),
                Link::Logit => {
                    let mut shares = [&[0.0], predictor].concat();
                    softmax(&mut shares);
                    quantile(&shares, chance).into()
                }
                Link::CumulativeLogit => {
                    let latent = predictor[0] + libm::log(chance / (1.0 - chance));
                    intercepts.partition_point(|&threshold| threshold < latent) as f64
                }
            },
        }
    }
}

/// Most predictors are one number, which is not worth a call to copy memory.
#[inline(always)]
pub(super) fn append(predictors: &mut Vec<f64>, predictor: &[f64]) {
    match predictor {
        &[only] => predictors.push(only),
        _ => predictors.extend_from_slice(predictor),
    }
}

fn strides_of(variables: &[Variable], child: usize, parents: &[usize]) -> Vec<f64> {
    let mut strides = vec![0.0; parents.len()];
    let mut cells = variables[child].state_count();
    for (stride, &parent) in strides.iter_mut().zip(parents).rev() {
        *stride = cells as f64;
        cells *= variables[parent].state_count();
    }
    strides
}

/// Whether `regression` has the right kind and number of parameters for `child`, and all are usable.
fn suits(
    regression: &RegressionNode,
    child: usize,
    variables: &[Variable],
    scales: &[Option<NormalScale>],
) -> bool {
    let RegressionNode { link, intercepts, effects } = regression;
    let has_one_for_each_odds = intercepts.len() + 1 == variables[child].state_count();
    let has_right_link = match (link, &scales[child]) {
        (Link::Normal(deviation), Some(_)) => {
            let has_bins = !variables[child].cuts().is_empty();
            has_bins && intercepts.len() == 1 && (1e-9..LARGEST_PARAMETER).contains(deviation)
        }
        (Link::Logit, None) => has_one_for_each_odds && !intercepts.is_empty(),
        (Link::CumulativeLogit, None) => {
            has_one_for_each_odds && intercepts.is_sorted_by(|a, b| a < b)
        }
        _ => false,
    };
    let outputs = regression.outputs();
    let has_right_slopes = effects.iter().enumerate().all(|(place, effect)| {
        let is_repeated = effects[..place].iter().any(|earlier| earlier.parent == effect.parent);
        !is_repeated
            && match scales.get(effect.parent) {
                Some(Some(_)) => [outputs, CURVE_TERMS * outputs].contains(&effect.slopes.len()),
                Some(None) => {
                    effect.slopes.len() == variables[effect.parent].state_count() * outputs
                }
                None => false,
            }
    });
    let mut parameters = intercepts.iter().chain(effects.iter().flat_map(|effect| &effect.slopes));
    has_right_link && has_right_slopes && parameters.all(|value| value.abs() < LARGEST_PARAMETER)
}
