//! One fold of a cross-validation. Its bins, threshold, graph and fits come from its training rows alone.

use std::ops::RangeInclusive;

use synod_data::{Column, Index, Monitor, Table, Values, byte_counts};
use synod_graph::{Dag, Edge, Pdag};
use synod_infer::{Belief, Finding, Findings, Inference, Regressor, Smoothing};
use synod_mixed::{fit_mixed, fit_model};

use super::quality::Guess;
use crate::jobs::Jobs;
use crate::network::{fittable_dag, learned_design};
use crate::plan::Plan;
use crate::prepare::convert_for;
use crate::prepared::rebinned;
use crate::{FoldIteration, LearnError, PreparedTable, Purpose, ThresholdRule, threshold};

/// Each fold repeats the bootstrap with a quarter of its replicates, within these limits. All folds
/// together then take a few times as long as the bootstrap itself.
const FEWEST_REPLICATES: usize = 5;
const MOST_REPLICATES: usize = 20;
/// Each fold chooses its threshold on this many simulated tables. The folds' errors average out.
const SIMULATED_TABLES: usize = 3;
/// A row with gaps gets fewer draws than one that a user asks about, as the rows' errors average out too. A rare
/// state needs more, so that about so many of them reach it.
const DRAWS_FOR_A_ROW: RangeInclusive<usize> = 1000..=4000;
const DRAWS_OF_RAREST_STATE: usize = 100;

/// What the folds share.
pub(crate) struct Validation<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) prepared: &'a PreparedTable,
    pub(crate) target: usize,
    /// The threshold of a bootstrap. A fold takes it over unless it was chosen from the data.
    pub(crate) threshold: Option<f64>,
}

/// How each way to predict did on the held-out rows.
pub(super) struct Fold {
    pub(super) blanket_size: usize,
    pub(super) blanket: Vec<Guess>,
    pub(super) regression: Vec<Guess>,
    pub(super) baseline: Vec<Guess>,
    /// It fails where the network is too large to be fitted around missing values.
    pub(super) network: Result<Vec<Guess>, LearnError>,
    /// The iterations that stopped at their limit.
    pub(super) unconverged: Vec<FoldIteration>,
}

impl Validation<'_> {
    pub(super) fn fold(
        &self,
        held_out: &[usize],
        monitor: Monitor<'_>,
    ) -> Result<Fold, LearnError> {
        let training = other_rows(held_out, self.prepared.table.row_count());
        let table = rebinned(&self.prepared.table, &self.prepared.unbinned, &training)?;
        let mut unconverged = Vec::new();
        let edges = self.learn(table.select(&training), &mut unconverged, monitor)?;

        let columns = table.columns();
        let target = &columns[self.target];
        let mut regress_on = |nodes: &[usize], iteration: FoldIteration| {
            let predictors: Vec<_> = nodes.iter().map(|&node| &columns[node]).collect();
            let regressor = Regressor::fit_roughly(target, &predictors, &training);
            if !regressor.converged() {
                unconverged.push(iteration);
            }
            let guess = |&row: &usize| self.guess(&table, row, regressor.predict(&predictors, row));
            held_out.iter().map(guess).collect()
        };
        let members = Pdag::from_edges(columns.len(), &edges).markov_blanket(self.target);
        let all_others: Vec<_> = (0..columns.len()).filter(|&node| node != self.target).collect();
        let blanket = regress_on(&members, FoldIteration::Blanket);
        let regression = regress_on(&all_others, FoldIteration::AllColumns);
        let baseline = regress_on(&[], FoldIteration::Baseline);
        let network =
            self.by_network(&table, &edges, &training, held_out, &mut unconverged, monitor);
        let blanket_size = members.len();
        Ok(Fold { blanket_size, blanket, regression, baseline, network, unconverged })
    }

    fn guess(&self, table: &Table, row: usize, predicted: Vec<f64>) -> Guess {
        let truth = table.columns()[self.target].get(row).expect("held-out rows have the target");
        Guess { truth, predicted }
    }

    /// The graph of the `training` table.
    fn learn(
        &self,
        mut training: Table,
        unconverged: &mut Vec<FoldIteration>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Edge>, LearnError> {
        let plan = self.plan;
        let settings = &plan.settings;
        // The run on all rows has made the notes on these conversions.
        if let Some(score) = settings.scoring.score {
            training = convert_for(Purpose::Score(score), training, &mut Vec::new())?;
        }
        if let Some(test) = settings.testing.test {
            training = convert_for(Purpose::Test(test), training, &mut Vec::new())?;
        }
        let Some((mut threshold, replicates)) = self.threshold.zip(settings.bootstrap) else {
            return Ok(plan.brief().run(&Index::new(&training), monitor)?.edges);
        };
        let replicates = (replicates / 4).clamp(FEWEST_REPLICATES, MOST_REPLICATES).min(replicates);
        if settings.threshold == Some(ThresholdRule::BySimulation) {
            let chosen =
                threshold::by_simulation(plan, &training, SIMULATED_TABLES, replicates, monitor)?;
            if !chosen.converged {
                unconverged.push(FoldIteration::Threshold);
            }
            threshold = chosen.threshold;
        }
        let votes =
            plan.vote(&training, 0..replicates, &Jobs::new(monitor, "resampling", replicates))?;
        Ok(plan.consensus(&votes, threshold))
    }

    /// Predicts the `held_out` rows from a model with these `edges`, as the saved one would be.
    fn by_network(
        &self,
        table: &Table,
        edges: &[Edge],
        training: &[usize],
        held_out: &[usize],
        unconverged: &mut Vec<FoldIteration>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Guess>, LearnError> {
        let constraints = &self.plan.constraints;
        let (mut dag, _) = fittable_dag(edges, constraints, table);
        // In complete rows of categories, no other family changes a prediction.
        let is_complete = table.columns().iter().all(|column| column.gap_count() == 0);
        if is_complete && !table.has_numbers() {
            dag = families_with(self.target, &dag);
        }
        let design = learned_design(&dag, constraints, self.plan.settings.seed);
        let mut how = Inference::new(self.plan.settings.seed);
        let rows: Vec<_> = held_out.iter().map(|&row| self.findings_in(table, row)).collect();
        let training = table.select(training);
        how.draws = Some(draws_for_a_row(&training.columns()[self.target]));
        // Beside a mixed network, the discrete view would go unused.
        let (beliefs, has_converged) = if table.has_numbers() {
            let fitted = fit_mixed(&training, design, monitor)?;
            (
                fitted.network.beliefs_by_row(self.target, &rows, how, monitor)?,
                fitted.unconverged.is_empty(),
            )
        } else {
            let model = fit_model(&training, design, Smoothing::Guided, monitor)?;
            let has_converged = model.networks()[0].unconverged().is_empty();
            (model.beliefs_by_row(self.target, &rows, how, monitor)?, has_converged)
        };
        if !has_converged {
            unconverged.push(FoldIteration::Network);
        }
        let mut guesses = Vec::new();
        for (&row, belief) in held_out.iter().zip(beliefs) {
            guesses.push(self.guess(table, row, predicted_by(belief?)));
        }
        Ok(guesses)
    }

    /// All that one `row` holds, but for the target.
    fn findings_in(&self, table: &Table, row: usize) -> Findings {
        let mut findings = Findings::new();
        for (node, column) in
            table.columns().iter().enumerate().filter(|&(node, _)| node != self.target)
        {
            match (column.get(row), column.values()) {
                (Some(number), Values::Numeric(_)) => {
                    findings.push((node, Finding::Number(number)))
                }
                (Some(code), Values::Categorical(..)) => {
                    findings.push((node, Finding::State(code as u8)))
                }
                (None, _) => {}
            }
        }
        findings
    }
}

/// The arcs into `node` and into its children.
fn families_with(node: usize, dag: &Dag) -> Dag {
    let arcs = dag.arcs().filter(|&(_, head)| head == node || dag.has_arc(node, head));
    Dag::from_arcs(dag.node_count(), arcs).expect("a part of a DAG has no cycle")
}

fn draws_for_a_row(target: &Column) -> usize {
    let Ok((variable, codes)) = target.categories() else { return *DRAWS_FOR_A_ROW.start() };
    let counts = &byte_counts(codes)[..variable.state_count()];
    let rarest = counts.iter().copied().min().unwrap_or(0).max(1);
    let needed = DRAWS_OF_RAREST_STATE * counts.iter().sum::<usize>() / rarest;
    needed.clamp(*DRAWS_FOR_A_ROW.start(), *DRAWS_FOR_A_ROW.end())
}

/// The mean, or the probability of each state. One that no draw reached gets half a draw, as its log loss would
/// otherwise swamp all others.
fn predicted_by(belief: Belief) -> Vec<f64> {
    if let Some(number) = belief.number {
        return vec![number.mean];
    }
    let least = belief.sampled.map_or(0.0, |(_, sampling)| 0.5 / sampling.draws as f64);
    belief.probabilities.into_iter().map(|probability| probability.max(least)).collect()
}

/// The rows below `row_count` that are not among `rows`.
fn other_rows(rows: &[usize], row_count: usize) -> Vec<usize> {
    let mut is_other = vec![true; row_count];
    for &row in rows {
        is_other[row] = false;
    }
    (0..row_count).filter(|&row| is_other[row]).collect()
}

#[cfg(test)]
mod tests {
    use synod_data::Unbinned;
    use synod_graph::Knowledge;
    use synod_mixed::Design;

    use super::*;
    use crate::{Background, LearnMethod, LearnerOptions, ScoreName};

    const CLINIC: &str = include_str!("../../../../fixtures/simulated_clinic.csv");
    /// The first rows of the clinic are held out, and the very first is watched.
    const HELD_OUT: usize = 40;

    /// The simulated clinic, with this `age` in the held-out rows other than the first.
    fn clinic(age: Option<f64>) -> Table {
        let rows: Vec<Vec<_>> = CLINIC.lines().map(|line| line.split(',').collect()).collect();
        let mut columns = Vec::new();
        for (place, &name) in rows[0].iter().enumerate() {
            let cells = rows[1..].iter().map(|row| row[place]);
            if !["age", "bmi", "marker", "pressure"].contains(&name) {
                columns.push(Column::of_labels(name, cells).unwrap());
                continue;
            }
            let mut numbers: Vec<_> = cells.map(|cell| cell.parse().unwrap_or(f64::NAN)).collect();
            if let Some(age) = age.filter(|_| name == "age") {
                numbers[1..HELD_OUT].fill(age);
            }
            columns.push(Column::numeric(name, numbers).unwrap());
        }
        Table::new(columns).unwrap()
    }

    /// What else the user said about age.
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Age {
        AsItIs,
        InFourBins,
        CausesRelapse,
    }

    /// What each way predicts for the first row.
    fn first_guesses(
        table: Table,
        age: Age,
        options: &LearnerOptions,
        threshold: f64,
    ) -> Vec<Guess> {
        let [age_node, relapse] = ["age", "relapse"].map(|name| table.position(name).unwrap());
        let mut knowledge = Knowledge::default();
        let mut unbinned = Vec::new();
        match age {
            Age::AsItIs => {}
            Age::InFourBins => {
                unbinned.push(Unbinned { numbers: table.columns()[age_node].clone(), bins: 4 });
            }
            Age::CausesRelapse => knowledge.require.push((age_node, relapse)),
        }
        let table = rebinned(&table, &unbinned, &Vec::from_iter(0..table.row_count())).unwrap();
        let background = Background::new(&table, &knowledge).unwrap();
        let prepared = &PreparedTable::in_given_order(table, unbinned, options).unwrap();
        let (plan, _) =
            &Plan::new(prepared.table.clone(), options, &background, &mut Vec::new()).unwrap();

        let target = plan.target.unwrap();
        let validation = Validation { plan, prepared, target, threshold: Some(threshold) };
        let fold = validation.fold(&Vec::from_iter(0..HELD_OUT), Monitor::default()).unwrap();
        let ways = [fold.blanket, fold.regression].into_iter().chain([fold.network.unwrap()]);
        ways.map(|guesses| guesses[0].clone()).collect()
    }

    fn options(target: &str) -> LearnerOptions {
        LearnerOptions {
            method: LearnMethod::Hc,
            target: Some(target.to_owned()),
            ..LearnerOptions::default()
        }
    }

    #[test]
    fn the_families_with_the_target_predict_complete_rows_as_all_do() {
        let (network, table) = synod_testkit::simulate(12, 300, 1);
        for target in 0..12 {
            let findings = |row| -> Findings {
                let others = (0..12).filter(|&node| node != target);
                let state = |node: usize| table.columns()[node].get(row).unwrap() as u8;
                others.map(|node| (node, Finding::State(state(node)))).collect()
            };
            let rows = Vec::from_iter((0..20).map(findings));
            let predicted = |dag: &Dag| {
                let monitor = Monitor::default();
                let model =
                    fit_model(&table, Design::new(dag), Smoothing::Guided, monitor).unwrap();
                let beliefs = model.beliefs_by_row(target, &rows, Inference::new(1), monitor);
                Vec::from_iter(
                    beliefs.unwrap().into_iter().flat_map(|belief| predicted_by(belief.unwrap())),
                )
            };
            let part = families_with(target, network.dag());
            synod_testkit::assert_all_close(&predicted(&part), &predicted(network.dag()), 1e-12);
        }
    }

    #[test]
    fn held_out_rows_move_no_bins() {
        let mut by_score = options("pressure");
        by_score.scoring.score = Some(ScoreName::K2);
        for (age, options) in [
            (Age::AsItIs, LearnerOptions { bins: Some(3), ..options("pressure") }),
            (Age::AsItIs, LearnerOptions { bins: Some(3), ..options("age") }),
            (Age::InFourBins, options("pressure")),
            (Age::AsItIs, by_score),
            // Only the network's scales depend on age here.
            (Age::CausesRelapse, options("relapse")),
        ] {
            let expected = first_guesses(clinic(None), age, &options, 0.25);
            for held_out_age in [1.0, 999.0] {
                let guesses = first_guesses(clinic(Some(held_out_age)), age, &options, 0.25);
                assert_eq!(guesses, expected, "{age:?} {options:?}");
            }
        }
    }

    #[test]
    fn a_threshold_from_all_rows_is_not_used_but_a_given_one_is() {
        use ThresholdRule::{BySimulation, Share};
        let guesses = |asked, of_all_rows| {
            let options = LearnerOptions {
                bootstrap: Some(8),
                threshold: Some(asked),
                ..options("pressure")
            };
            first_guesses(clinic(None), Age::AsItIs, &options, of_all_rows)
        };
        assert_eq!(guesses(BySimulation, 0.0), guesses(BySimulation, 0.99));
        assert_ne!(guesses(Share(0.0), 0.0), guesses(Share(0.99), 0.99));
    }
}
