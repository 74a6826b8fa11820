//! Each kind of node beside statsmodels, and fits to awkward columns.

use synod_data::{Column, Monitor, Table, Variable};
use synod_graph::{Constraints, Dag};
use synod_infer::{
    Effort, Finding, FitError, MixedNetwork, Node, NumberSummary, Unconverged, logistic, softmax,
};
use synod_mixed::{Design, Family, Glm, MixedFit, fit_mixed};
use synod_testkit::{Simulation, assert_all_close, assert_close, with_gaps};

const RESPONSES: &str = include_str!("../../../fixtures/simulated_responses.csv");
const STATSMODELS: &str = include_str!("../../../fixtures/statsmodels_nodes.csv");
const KINDS: [(&str, Family); 4] = [
    ("normal", Family::Normal),
    ("logistic", Family::Multinomial(2)),
    ("cumulative", Family::CumulativeLogit(4)),
    ("multinomial", Family::Multinomial(3)),
];

fn values(name: &str) -> Vec<f64> {
    let mut rows = RESPONSES.lines().map(|line| line.split(','));
    let place = rows.next().unwrap().position(|header| header == name).unwrap();
    rows.map(|mut cells| cells.nth(place).unwrap().parse().unwrap()).collect()
}

fn by_statsmodels(response: &str) -> Vec<f64> {
    let line = STATSMODELS.lines().find(|line| line.starts_with(response)).unwrap();
    line.split(',').skip(1).map(|cell| cell.parse().unwrap()).collect()
}

fn column(name: &str, family: Family, values: Vec<f64>) -> Column {
    let codes = values.iter().map(|&code| code as u8).collect();
    let variable = |states| Variable::new(name, ('a'..).take(states)).unwrap();
    match family {
        Family::Normal => Column::numeric(name, values),
        Family::Multinomial(states) => Column::categorical(variable(states), codes),
        Family::CumulativeLogit(states) => Column::ordinal(variable(states), codes),
    }
    .unwrap()
}

/// The last of the columns depends on all others.
fn fit_last(columns: Vec<Column>) -> Result<MixedFit, FitError> {
    let last = columns.len() - 1;
    let dag = Dag::from_arcs(columns.len(), (0..last).map(|parent| (parent, last))).unwrap();
    fit_mixed(&Table::new(columns).unwrap(), Design::new(&dag), Monitor::default())
}

fn answer(
    network: &MixedNetwork,
    node: usize,
    evidence: &[(usize, Finding)],
) -> (Vec<f64>, Option<NumberSummary>) {
    let posterior = network.posterior(&[node], evidence, Effort::new(20_000, 1)).unwrap();
    (posterior.table(&[node]).0, posterior.number(node))
}

#[test]
fn without_shrinkage_each_regression_equals_statsmodels() {
    for (response, family) in KINDS {
        let weights = vec![1000.0; values("dose").len()];
        let glm =
            Glm::new(family, vec![values("dose"), values("exposed")], values(response), weights);
        let fit = glm.fit(&[1e6; 2], None);
        assert!(fit.converged);
        assert_all_close(&fit.parameters, &by_statsmodels(response)[..fit.parameters.len()], 1e-4);
    }
}

#[test]
fn by_default_each_node_predicts_as_statsmodels_does() {
    for (response, family) in KINDS {
        let fitted = fit_last(vec![
            column("dose", Family::Normal, values("dose")),
            column("exposed", Family::Multinomial(2), values("exposed")),
            column("response", family, values(response)),
        ])
        .unwrap();
        assert_eq!(fitted.unconverged, []);
        let expected = by_statsmodels(response);
        for (dose, exposed) in [(-1.5, 0), (0.2, 1), (2.0, 1)] {
            let evidence = [(0, Finding::Number(dose)), (1, Finding::State(exposed))];
            let (probabilities, number) = answer(&fitted.network, 2, &evidence);
            let slope = |term, output| expected[family.slope_index(term, output)];
            let effect = |output| slope(0, output) * dose + slope(1, output) * f64::from(exposed);
            match family {
                Family::Normal => {
                    let number = number.unwrap();
                    let mean = expected[0] + effect(0);
                    assert_all_close(&[number.mean, number.sd], &[mean, expected[3]], 0.005);
                }
                Family::Multinomial(states) => {
                    let mut shares = vec![0.0];
                    shares.extend((0..states - 1).map(|output| expected[output] + effect(output)));
                    softmax(&mut shares);
                    assert_all_close(&probabilities, &shares, 0.002);
                }
                Family::CumulativeLogit(states) => {
                    for state in 0..states - 1 {
                        let up_to = probabilities[..=state].iter().sum();
                        assert_close(up_to, logistic(expected[state] - effect(0)), 0.002);
                    }
                }
            }
        }
    }
}

#[test]
fn a_curve_is_fitted_where_it_pays_and_a_skewed_number_keeps_its_skew() {
    let (dose, noise) = (values("dose"), values("normal"));
    // Reversed, the other column is independent of the dose.
    let pairs = dose.iter().zip(noise.iter().rev());
    let response = pairs.map(|(dose, noise)| libm::exp(0.5 * dose * dose + 0.3 * noise)).collect();
    let columns =
        vec![column("dose", Family::Normal, dose), column("response", Family::Normal, response)];
    let network = fit_last(columns).unwrap().network;
    let at = |dose| answer(&network, 1, &[(0, Finding::Number(dose))]).1.unwrap();
    assert!(at(-1.5).median > 1.7 * at(0.0).median && at(1.5).median > 1.7 * at(0.0).median);
    assert!(at(0.0).low > 0.0 && at(1.5).mean > at(1.5).median);
}

#[test]
fn an_interaction_of_categories_gets_a_table() {
    let (first, second) = (values("exposed"), values("logistic"));
    let differ = first.iter().zip(&second).map(|(a, b)| f64::from(a != b)).collect();
    let binary = |name, values| column(name, Family::Multinomial(2), values);
    let columns = vec![binary("a", first), binary("b", second), binary("c", differ)];
    let network = fit_last(columns).unwrap().network;
    assert!(matches!(network.nodes()[2], Node::Table(_)));
    assert!(network.probabilities(2, |parent| parent as f64)[1] > 0.99);
}

#[test]
fn values_missing_at_random_do_not_bias_the_fit() {
    let (dose, mut response) = (values("dose"), values("normal"));
    let whole_mean = response.iter().sum::<f64>() / response.len() as f64;
    for (row, value) in response.iter_mut().enumerate() {
        if dose[row] > 0.0 && row % 4 > 0 {
            *value = f64::NAN;
        }
    }
    let columns =
        vec![column("dose", Family::Normal, dose), column("response", Family::Normal, response)];
    // The mean of the observed values is 0.4 too low.
    let number = answer(&fit_last(columns).unwrap().network, 1, &[]).1.unwrap();
    assert_close(number.mean, whole_mean, 0.12);
}

#[test]
fn constant_separating_and_empty_columns_give_a_finite_answer_or_their_cause() {
    let dose = || column("dose", Family::Normal, values("dose"));
    let rows = values("dose").len();
    let is_high = values("dose").iter().map(|&dose| f64::from(dose > 0.0)).collect();
    let fitted = fit_last(vec![dose(), column("high", Family::Multinomial(2), is_high)]).unwrap();
    assert_eq!(fitted.unconverged, [Unconverged::Separation(vec!["high".to_owned()])]);
    let (probabilities, _) = answer(&fitted.network, 1, &[(0, Finding::Number(1e300))]);
    assert!(probabilities[1] > 0.999 && probabilities[0] >= 0.0);

    let fitted = fit_last(vec![dose(), column("same", Family::Normal, vec![7.0; rows])]).unwrap();
    let number = answer(&fitted.network, 1, &[(0, Finding::Number(1.0))]).1.unwrap();
    assert_eq!([number.mean, number.sd, number.low, number.high], [7.0, 0.0, 7.0, 7.0]);

    let empty = fit_last(vec![dose(), column("empty", Family::Normal, vec![f64::NAN; rows])]);
    assert!(matches!(empty, Err(FitError::NothingObserved(name)) if name == "empty"));
}

#[test]
fn weak_arcs_are_rare_and_slight_among_independent_columns() {
    let (dag, table) = Simulation::new(Simulation::CLINICAL, 10, 300, 0.0).draw(1);
    let constraints = Constraints::none(10);
    let mut design = Design::new(&dag);
    design.weak_arcs_within = Some(&constraints);
    let network = fit_mixed(&table, design, Monitor::default()).unwrap().network;
    let given_first = |state| answer(&network, 8, &[(1, Finding::State(state))]).0[0];
    assert_close(given_first(0), given_first(1), 0.05);
}

#[test]
fn the_order_of_the_rows_does_not_matter_even_with_gaps() {
    let (dag, table) = Simulation::new(Simulation::CLINICAL, 10, 200, 2.0).draw(2);
    let table = with_gaps(&table, &[0, 1, 2, 3], 0.2, 2);
    let fit = |table: &Table| fit_mixed(table, Design::new(&dag), Monitor::default()).unwrap();
    let backwards: Vec<_> = (0..200).rev().collect();
    assert_eq!(fit(&table).network, fit(&table.select(&backwards)).network);
}
