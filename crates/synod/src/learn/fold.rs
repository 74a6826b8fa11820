//! One fold of a cross-validation. Its bins, threshold, graph and fits come from its training rows alone.

use synod_data::{Index, Monitor, Table};
use synod_graph::{Edge, Pdag};
use synod_infer::Regressor;
use synod_io::Unbinned;

use super::input::{is_numeric, rebinned};
use super::metrics::Guess;
use super::network::fittable_dag;
use super::plan::Plan;
use super::threshold;
use crate::fit::{convergence_notes, fit_model};
use crate::predict::evidence_in;
use crate::prepare::USUAL_BINS;
use crate::{Error, FitOptions, Threshold};

/// Each fold repeats the bootstrap with at most this many replicates.
const REPLICATES: usize = 20;
/// Each fold chooses its threshold on this many simulated tables. The folds' errors average out.
const SIMULATED_TABLES: usize = 3;

/// What the folds share.
pub(super) struct Validation<'a> {
    pub(super) plan: &'a Plan,
    pub(super) table: &'a Table,
    pub(super) unbinned: &'a [Unbinned],
    pub(super) target: usize,
    /// The threshold of a bootstrap. A fold takes it over unless it was chosen from the data.
    pub(super) threshold: Option<f64>,
}

/// How each way to predict did on the held-out rows.
pub(super) struct Fold {
    pub(super) blanket_size: usize,
    pub(super) blanket: Vec<Guess>,
    pub(super) regression: Vec<Guess>,
    pub(super) baseline: Vec<Guess>,
    /// `None` for a numeric target. It fails where the network is past the limits of exact inference.
    pub(super) network: Option<Result<Vec<Guess>, Error>>,
    /// The iterations that stopped at their limit.
    pub(super) unconverged: Vec<&'static str>,
}

impl Validation<'_> {
    pub(super) fn fold(&self, held_out: &[usize]) -> Result<Fold, Error> {
        let mut is_training = vec![true; self.table.row_count()];
        held_out.iter().for_each(|&row| is_training[row] = false);
        let training: Vec<_> = (0..is_training.len()).filter(|&row| is_training[row]).collect();
        let table = rebinned(self.table, self.unbinned, &training)?;
        let mut unconverged = Vec::new();
        let edges = self.learn(table.select(&training), &mut unconverged)?;

        let (columns, target) = (table.columns(), &table.columns()[self.target]);
        let members = Pdag::from_edges(columns.len(), &edges).markov_blanket(self.target);
        let others: Vec<_> = (0..columns.len()).filter(|&node| node != self.target).collect();
        let mut regress = |nodes: &[usize], name: &'static str| {
            let predictors: Vec<_> = nodes.iter().map(|&node| &columns[node]).collect();
            let regressor = Regressor::fit(target, &predictors, &training);
            if !regressor.converged() {
                unconverged.push(name);
            }
            let guess =
                |&row: &usize| (self.truth(&table, row), regressor.predict(&predictors, row));
            held_out.iter().map(guess).collect()
        };
        let blanket = regress(&members, "the regression (L-BFGS) on the blanket");
        let regression = regress(&others, "the regression (L-BFGS) on all columns");
        let baseline = regress(&[], "the regression (L-BFGS) without predictors");
        let network = (!is_numeric(target))
            .then(|| self.by_network(&table, &edges, &training, held_out, &mut unconverged));
        Ok(Fold {
            blanket_size: members.len(),
            blanket,
            regression,
            baseline,
            network,
            unconverged,
        })
    }

    fn truth(&self, table: &Table, row: usize) -> f64 {
        table.columns()[self.target].get(row).expect("held-out rows have the target")
    }

    /// The graph of the `training` table.
    fn learn(
        &self,
        mut training: Table,
        unconverged: &mut Vec<&'static str>,
    ) -> Result<Vec<Edge>, Error> {
        let (plan, settings) = (self.plan, &self.plan.settings);
        // The run on all rows has made the notes on these conversions.
        if let Some(score) = settings.scoring.score {
            training = score.adapt(training, &mut Vec::new())?;
        }
        if let Some(test) = settings.testing.test {
            training = test.adapt(training, &mut Vec::new())?;
        }
        let Some((mut threshold, replicates)) = self.threshold.zip(settings.bootstrap) else {
            return Ok(plan.brief().run(&Index::new(&training), Monitor::default())?.edges);
        };
        let replicates = replicates.min(REPLICATES);
        if settings.threshold == Some(Threshold::Auto) {
            let chosen = threshold::by_simulation(
                plan,
                &training,
                SIMULATED_TABLES,
                replicates,
                Monitor::default(),
            )?;
            if !chosen.converged {
                unconverged
                    .push("a regression (L-BFGS) that simulates tables for --threshold auto");
            }
            threshold = chosen.threshold;
        }
        Ok(plan.consensus(&plan.vote(&training, 0..replicates, || Ok(()))?, threshold))
    }

    fn by_network(
        &self,
        table: &Table,
        edges: &[Edge],
        training: &[usize],
        held_out: &[usize],
        unconverged: &mut Vec<&'static str>,
    ) -> Result<Vec<Guess>, Error> {
        let numeric = table.columns().iter().filter(|column| is_numeric(column));
        let unbinned: Vec<_> =
            numeric.map(|column| Unbinned { numbers: column.clone(), bins: USUAL_BINS }).collect();
        let table = rebinned(table, &unbinned, training)?;
        let dag = fittable_dag(edges, &self.plan.constraints, &table, &mut Vec::new());
        let model =
            fit_model(&table.select(training), &dag, &FitOptions::default(), Monitor::default())?;
        if !convergence_notes(&model).is_empty() {
            unconverged.push("the fit of the network (EM or L-BFGS)");
        }
        let nodes: Vec<_> = (0..dag.node_count()).collect();
        let guess = |&row: &usize| {
            let mut evidence = evidence_in(&table, &nodes, row);
            evidence.retain(|&(node, _)| node != self.target);
            Ok((self.truth(&table, row), model.joint(&[self.target], &evidence)?.value))
        };
        held_out.iter().map(guess).collect()
    }
}

#[cfg(test)]
mod tests {
    use synod_io::{Dialect, Sheet, Source, Study};

    use super::super::input::Input;
    use super::*;
    use crate::{LearnMethod, LearnOptions, ScoreName};

    const CLINIC: &str = include_str!("../../../../fixtures/simulated_clinic.csv");
    /// The first rows of the clinic are held out, and the very first is watched.
    const HELD_OUT: usize = 40;

    /// What each way predicts for the first row, if the other held-out rows have these ages.
    fn first_guesses(
        age: Option<&str>,
        study: &str,
        options: &LearnOptions,
        threshold: f64,
    ) -> Vec<Guess> {
        let mut lines: Vec<_> = CLINIC.lines().map(str::to_owned).collect();
        for line in lines[2..=HELD_OUT].iter_mut() {
            let (own, rest) = line.split_once(',').unwrap();
            *line = format!("{},{rest}", age.unwrap_or(own));
        }
        let source = Source::new("clinic.csv", lines.join("\n")).unwrap();
        let sheet = Sheet::parse(&source, &Dialect::default()).unwrap();
        let study = Study::parse(&Source::new("study.toml", study).unwrap()).unwrap();
        let Input { table, unbinned, .. } = Input::in_file_order(&sheet, &study, options).unwrap();
        let (plan, _) =
            Plan::new(table.clone(), &study, options, &mut Vec::new(), Monitor::default()).unwrap();
        let (target, threshold) = (plan.target.unwrap(), Some(threshold));
        let validation =
            Validation { plan: &plan, table: &table, unbinned: &unbinned, target, threshold };
        let fold = validation.fold(&Vec::from_iter(0..HELD_OUT)).unwrap();
        let ways =
            [fold.blanket, fold.regression].into_iter().chain(fold.network.map(Result::unwrap));
        ways.map(|guesses| guesses[0].clone()).collect()
    }

    fn options(target: &str) -> LearnOptions {
        LearnOptions {
            method: LearnMethod::Hc,
            target: Some(target.to_owned()),
            ..LearnOptions::default()
        }
    }

    #[test]
    fn held_out_rows_move_no_bins() {
        let mut by_score = options("pressure");
        by_score.scoring.score = Some(ScoreName::K2);
        for (study, options) in [
            ("", LearnOptions { bins: Some(3), ..options("pressure") }),
            ("", LearnOptions { bins: Some(3), ..options("age") }),
            ("variables.age.bins = 4", options("pressure")),
            ("", by_score),
            // Only the network has bins here.
            ("structure.require = ['age -> relapse']", options("relapse")),
        ] {
            let expected = first_guesses(None, study, &options, 0.25);
            for age in ["1", "999"] {
                assert_eq!(
                    first_guesses(Some(age), study, &options, 0.25),
                    expected,
                    "{study} {options:?}"
                );
            }
        }
    }

    #[test]
    fn a_threshold_from_all_rows_is_not_used_but_a_given_one_is() {
        let guesses = |asked, of_all_rows| {
            let options =
                LearnOptions { bootstrap: Some(8), threshold: Some(asked), ..options("pressure") };
            first_guesses(None, "", &options, of_all_rows)
        };
        assert_eq!(guesses(Threshold::Auto, 0.0), guesses(Threshold::Auto, 0.99));
        assert_ne!(guesses(Threshold::Share(0.0), 0.0), guesses(Threshold::Share(0.99), 0.99));
    }
}
