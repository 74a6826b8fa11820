//! What is asked, and checking it against the table.

use serde::{Deserialize, Serialize};
use synod_data::{Column, Table};
use synod_learn::{DEFAULT_SEED, StateOrder, labels_as_numbers};
use synod_words::{Setting, to_digits_of};

use super::{EffectError, EffectNote, Interval};

/// No regression has anything to say on fewer rows.
const FEWEST_ROWS: usize = 10;
/// An interval may be too narrow if a group, or the event, has fewer rows.
const FEW_ROWS: usize = 10;
/// A dose-response curve has so many points, and leaves out this share of the rows at each end.
const CURVE_POINTS: usize = 13;
const CURVE_TAIL: f64 = 0.025;

/// Which effect to estimate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectOptions {
    /// The variable that would be set.
    pub exposure: String,
    /// The variable that would change.
    pub outcome: String,
    /// The exposure's value before; by default its lowest state or its lower quartile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Its value after; by default its highest state or its upper quartile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The state of the outcome whose risk is wanted; of two, by default the higher.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// The seed of everything random.
    #[serde(default = "usual_seed")]
    pub seed: u64,
}

fn usual_seed() -> u64 {
    DEFAULT_SEED
}

impl EffectOptions {
    /// The effect of `exposure` on `outcome`.
    pub fn new(exposure: impl Into<String>, outcome: impl Into<String>) -> Self {
        let (exposure, outcome) = (exposure.into(), outcome.into());
        Self { exposure, outcome, from: None, to: None, event: None, seed: DEFAULT_SEED }
    }
}

/// A question that the table can answer. A value of the exposure is a number or the code of a state.
pub(super) struct Question {
    pub(super) exposure: usize,
    pub(super) outcome: usize,
    pub(super) from: f64,
    /// The values to compare with `from`: the one asked for, and then those of a curve or the other states.
    pub(super) doses: Vec<f64>,
    /// The states of the exposure; none for a number.
    pub(super) states: Vec<String>,
    pub(super) event: Option<String>,
    /// Whether one of the two states of the exposure never has the event, so that no ratio can be told.
    pub(super) has_group_without_events: bool,
    /// What each state of the outcome counts as; none for a number.
    worth: Vec<f64>,
    /// The mean and the standard deviation of the response.
    pub(super) mean: f64,
    pub(super) spread: f64,
    /// How many parameters the rows can carry with ease.
    pub(super) room: usize,
    pub(super) seed: u64,
}

impl Question {
    pub(super) fn new(
        table: &Table,
        options: &EffectOptions,
        notes: &mut Vec<EffectNote>,
    ) -> Result<Self, EffectError> {
        let exposure = table.position(&options.exposure)?;
        let outcome = table.position(&options.outcome)?;
        if exposure == outcome {
            return Err(EffectError::SameVariable(options.exposure.clone()));
        }
        let [x, y] = [exposure, outcome].map(|node| &table.columns()[node]);
        let pairs: Vec<_> =
            (0..table.row_count()).filter_map(|row| x.get(row).zip(y.get(row))).collect();
        if pairs.len() < FEWEST_ROWS {
            return Err(EffectError::TooFewRows { rows: pairs.len(), needed: FEWEST_ROWS });
        }
        let (mut exposures, outcomes): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        for (column, values) in [(x, &exposures), (y, &outcomes)] {
            if values.iter().all(|&value| value == values[0]) {
                return Err(EffectError::NeverVaries(column.name().to_owned()));
            }
        }
        exposures.sort_by(f64::total_cmp);

        let (from, doses) = match StateOrder::of(x) {
            Some(order) => states_to_compare(x, &order.codes, &exposures, options, notes)?,
            None => numbers_to_compare(&exposures, options)?,
        };
        if from == doses[0] {
            return Err(EffectError::SameValue);
        }
        let states = x.categories().map(|(variable, _)| variable.states().to_vec());
        let (event, worth) = response_of(y, options)?;
        let mut question = Self {
            exposure,
            outcome,
            from,
            doses,
            states: states.unwrap_or_default(),
            event,
            has_group_without_events: false,
            worth,
            mean: 0.0,
            spread: 0.0,
            room: 0,
            seed: options.seed,
        };
        question.measure_response(y.name(), &outcomes, notes)?;
        if question.event.is_some() && !question.states.is_empty() {
            question.look_for_uniform_groups(&pairs, notes);
        }
        Ok(question)
    }

    /// `pairs` has the exposure and the outcome of each row.
    fn look_for_uniform_groups(&mut self, pairs: &[(f64, f64)], notes: &mut Vec<EffectNote>) {
        for dose in [self.from, self.to()] {
            let group = pairs.iter().filter(|&&(own, _)| own == dose);
            let has_event: Vec<_> =
                group.map(|&(_, outcome)| self.response(outcome) > 0.0).collect();
            if has_event.iter().all(|&each| each == has_event[0]) {
                self.has_group_without_events |= !has_event[0];
                notes.push(EffectNote::UniformGroup {
                    state: self.label(dose),
                    has_event: has_event[0],
                });
            }
        }
    }

    fn measure_response(
        &mut self,
        name: &str,
        outcomes: &[f64],
        notes: &mut Vec<EffectNote>,
    ) -> Result<(), EffectError> {
        let mut responses: Vec<_> = outcomes.iter().map(|&value| self.response(value)).collect();
        responses.sort_by(f64::total_cmp);
        let scale = synod_infer::NormalScale::linear(&responses);
        (self.mean, self.spread) = (scale.mean(), scale.deviation());
        self.room = responses.len() / 8;
        if let Some(event) = &self.event {
            let events = responses.iter().filter(|&&response| response > 0.0).count();
            if events == 0 {
                return Err(EffectError::NoRows {
                    variable: name.to_owned(),
                    state: event.clone(),
                });
            }
            let rarer = events.min(responses.len() - events);
            self.room = rarer / 4;
            if rarer < FEW_ROWS {
                notes.push(EffectNote::FewRows { variable: name.to_owned(), rows: rarer });
            }
        }
        Ok(())
    }

    pub(super) fn to(&self) -> f64 {
        self.doses[0]
    }

    /// The number that this value of the outcome counts as. An event counts as 1.
    pub(super) fn response(&self, value: f64) -> f64 {
        if self.worth.is_empty() { value } else { self.worth[value as usize] }
    }

    pub(super) fn label(&self, dose: f64) -> String {
        if self.states.is_empty() { dose.to_string() } else { self.states[dose as usize].clone() }
    }

    /// Keeps a difference of risks between −1 and 1.
    pub(super) fn bounded(&self, difference: Interval) -> Interval {
        if self.event.is_some() { difference.map(|end| end.clamp(-1.0, 1.0)) } else { difference }
    }
}

/// The event if there is one, and what each state of the `outcome` counts as.
fn response_of(
    outcome: &Column,
    options: &EffectOptions,
) -> Result<(Option<String>, Vec<f64>), EffectError> {
    let Ok((variable, _)) = outcome.categories() else {
        return match options.event {
            Some(_) => Err(EffectError::EventOfNumber(outcome.name().to_owned())),
            None => Ok((None, Vec::new())),
        };
    };
    let order = StateOrder::of(outcome).expect("it has states");
    let event = match (&options.event, &order.codes[..], labels_as_numbers(variable)) {
        (Some(label), ..) => usize::from(variable.code(label)?),
        (None, &[_, higher], _) => higher,
        (None, _, Some(numbers)) => return Ok((None, numbers)),
        (None, _, None) => {
            let states = variable.states().to_vec();
            return Err(EffectError::EventNeeded { outcome: outcome.name().to_owned(), states });
        }
    };
    let worth = (0..variable.state_count()).map(|state| f64::from(state == event)).collect();
    Ok((Some(variable.states()[event].clone()), worth))
}

/// The state to start from, and those to compare with it. `order` has the codes from lowest to highest.
fn states_to_compare(
    exposure: &Column,
    order: &[usize],
    observed: &[f64],
    options: &EffectOptions,
    notes: &mut Vec<EffectNote>,
) -> Result<(f64, Vec<f64>), EffectError> {
    let (variable, _) = exposure.categories().expect("it has states");
    let rows_of = |code: f64| observed.iter().filter(|&&value| value == code).count();
    let seen: Vec<_> =
        order.iter().map(|&code| code as f64).filter(|&code| rows_of(code) > 0).collect();
    let named = |label: &Option<String>| {
        label.as_ref().map(|label| variable.code(label).map(f64::from)).transpose()
    };
    let (from, to) = (named(&options.from)?, named(&options.to)?);
    let from = from.or(seen.iter().copied().find(|&code| Some(code) != to));
    let to = to.or(seen.iter().copied().rfind(|&code| Some(code) != from));
    let [from, to] = [from, to].map(|code| code.expect("the exposure varies"));

    let variable_name = || variable.name().to_owned();
    if let Some(unseen) = [from, to].into_iter().find(|&code| rows_of(code) == 0) {
        let state = variable.states()[unseen as usize].clone();
        return Err(EffectError::NoRows { variable: variable_name(), state });
    }
    let rows = rows_of(from).min(rows_of(to));
    if rows < FEW_ROWS {
        notes.push(EffectNote::FewRows { variable: variable_name(), rows });
    }
    let mut doses = vec![to];
    if seen.len() > 2 {
        doses.extend(seen);
    }
    Ok((from, doses))
}

/// The number to start from, and those to compare with it.
fn numbers_to_compare(
    sorted: &[f64],
    options: &EffectOptions,
) -> Result<(f64, Vec<f64>), EffectError> {
    let range = [sorted[0], sorted[sorted.len() - 1]];
    let given = |setting: Setting, text: &Option<String>| {
        let Some(text) = text else { return Ok(None) };
        let number =
            text.trim().parse().ok().filter(|number| (range[0]..=range[1]).contains(number));
        let exposure = options.exposure.clone();
        number.map(Some).ok_or(EffectError::OutOfRange {
            setting,
            value: text.clone(),
            exposure,
            range,
        })
    };
    let [lower, upper] = quartiles(sorted);
    let from = given(Setting::From, &options.from)?.unwrap_or(lower);
    let mut doses = vec![given(Setting::To, &options.to)?.unwrap_or(upper)];

    let mut ends = [CURVE_TAIL, 1.0 - CURVE_TAIL].map(|share| quantile(sorted, share));
    ends = [ends[0].min(from).min(doses[0]), ends[1].max(from).max(doses[0])];
    let step = ends[1] / (CURVE_POINTS - 1) as f64 - ends[0] / (CURVE_POINTS - 1) as f64;
    for point in 0..CURVE_POINTS {
        let dose = ends[0] + step * point as f64;
        let rounded: f64 = to_digits_of(dose, step, 2).parse().unwrap_or(dose);
        doses.push(rounded.clamp(ends[0], ends[1]));
    }
    Ok((from, doses))
}

/// The lower and upper quartile. If a heap holds both, its value and the median of the more numerous side.
fn quartiles(sorted: &[f64]) -> [f64; 2] {
    let [lower, upper] = [0.25, 0.75].map(|share| quantile(sorted, share));
    if lower < upper {
        let rounded = |end: f64| to_digits_of(end, upper - lower, 3).parse().unwrap_or(end);
        return [lower, upper].map(|end| rounded(end).clamp(sorted[0], sorted[sorted.len() - 1]));
    }
    let below = &sorted[..sorted.partition_point(|&value| value < lower)];
    let above = &sorted[sorted.partition_point(|&value| value <= upper)..];
    if above.len() >= below.len() {
        [lower, quantile(above, 0.5)]
    } else {
        [quantile(below, 0.5), upper]
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[(share * (sorted.len() - 1) as f64).round() as usize]
}
