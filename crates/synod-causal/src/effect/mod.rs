//! By how much an outcome would change if an exposure were set from one value to another.
//!
//! Each possible graph gives a set of variables to adjust for, each set gives an estimate by regression
//! standardisation, and the answer is the mixture of those estimates.

mod basis;
mod completed;
mod extensions;
mod graphs;
mod messages;
mod mixture;
mod order;
mod overlap;
mod question;
mod readings;
mod regression;
mod result;
mod selection;
mod sets;

use rayon::prelude::*;
use synod_data::{Monitor, Table};

use self::basis::Bases;
use self::completed::Completed;
pub use self::graphs::Assumptions;
use self::graphs::{Graphs, Verdict};
pub use self::messages::{EffectError, EffectNote};
use self::mixture::{Estimate, Mixture};
use self::order::TimeOrder;
pub use self::question::EffectOptions;
use self::question::Question;
use self::regression::{Contrasts, Form};
pub use self::result::{AdjustmentSet, Effect, Interval, Level, Unsettled, UnsettledReading};

/// Estimates the effect that `options` ask for. The nodes of `assumptions` are the columns of `table`.
pub fn estimate_effect(
    table: &Table,
    options: &EffectOptions,
    assumptions: &Assumptions,
    monitor: Monitor<'_>,
) -> Result<Effect, EffectError> {
    let table = &table.select(&table.sorted_rows());
    let mut notes = Vec::new();
    let question = Question::new(table, options, &mut notes)?;
    let order = TimeOrder::new(&table.names(), &question, assumptions)?;
    let bases = Bases::new(table, &question);
    let graphs = Graphs::new(table, &question, assumptions, &order, &bases, &mut notes, monitor)?;
    let completed = Completed::new(table, &question, &graphs, &bases, &mut notes, monitor)?;

    let tick = monitor.ticker("estimating", graphs.sets.len());
    let under_set = |set: &Vec<usize>| {
        let form = Form::choose(&question, &bases, set, &completed.copies[0])?;
        let by_copy: Vec<_> = completed.copies.iter().map(|copy| form.contrasts(copy)).collect();
        tick()?;
        Ok(Contrasts::pooled(&by_copy))
    };
    let by_set: Vec<Result<_, EffectError>> =
        graphs.sets.par_iter().with_max_len(1).map(under_set).collect();
    let by_set = by_set.into_iter().collect::<Result<Vec<_>, _>>()?;
    if let Some(likeliest) = graphs.sets.first() {
        notes.extend(overlap::note(&question, &bases, likeliest, &completed.copies[0]));
    }
    let crude = regression::crude(&question, &bases, table)?;
    Ok(Estimates { table, question: &question, graphs: &graphs, by_set }.conclude(crude, notes))
}

/// The estimates under each of the graphs' sets.
struct Estimates<'a> {
    table: &'a Table,
    question: &'a Question,
    graphs: &'a Graphs,
    by_set: Vec<Contrasts>,
}

impl Estimates<'_> {
    /// The mixture of one `quantity` over the graphs, each with the given weight. Without an effect it is 0.
    fn mixture(
        &self,
        weight: impl Fn(&Verdict) -> f64,
        quantity: impl Fn(&Contrasts) -> Estimate,
    ) -> Mixture {
        let mut of_no_effect = 0.0;
        let mut of_set = vec![0.0; self.by_set.len()];
        for verdict in &self.graphs.verdicts {
            *verdict.set.map_or(&mut of_no_effect, |set| &mut of_set[set]) += weight(verdict);
        }
        let parts = of_set.into_iter().zip(self.by_set.iter().map(quantity));
        Mixture::new(parts.chain([(of_no_effect, Estimate::ZERO)]))
    }

    fn conclude(&self, crude: Estimate, notes: Vec<EffectNote>) -> Effect {
        let Self { table, question, graphs, .. } = self;
        let names = table.names();
        let overall = |quantity: &dyn Fn(&Contrasts) -> Estimate| {
            let estimate = self.mixture(|verdict| verdict.weight, quantity).mean();
            self.mixture(|verdict| verdict.cautious_weight, quantity).interval_holding(estimate)
        };
        let difference = question.bounded(overall(&Contrasts::difference));
        let has_ratio = question.event.is_some() && !question.has_group_without_events;
        let ratio = has_ratio.then(|| overall(&|set| set.ln_ratio).exp());
        let (e_value, e_value_of_interval) = result::e_values(difference, ratio, question.spread);

        let mut levels = Vec::new();
        for (place, &dose) in question.doses.iter().enumerate().skip(1) {
            let difference = question.bounded(overall(&|set| set.differences[place]));
            levels.push(Level { value: question.label(dose), difference });
        }
        let mut adjustment_sets = Vec::new();
        for (index, set) in graphs.sets.iter().enumerate() {
            adjustment_sets.push(AdjustmentSet {
                variables: set.iter().map(|&node| names[node].to_owned()).collect(),
                share: graphs.share_of(index),
                difference: question.bounded(self.by_set[index].difference().interval()),
            });
        }
        let crude = question.bounded(crude.interval());
        Effect {
            from: question.label(question.from),
            to: question.label(question.to()),
            event: question.event.clone(),
            difference,
            crude: crude.estimate,
            crude_low: crude.low,
            crude_high: crude.high,
            baseline: self.baseline(),
            risk_ratio: ratio,
            e_value,
            e_value_of_interval,
            path_probability: graphs.path_probability,
            adjustment_sets,
            unsettled: readings::unsettled(self),
            levels,
            has_numeric_exposure: question.states.is_empty(),
            edges: graphs.edges.clone(),
            notes,
        }
    }

    /// The mean outcome with the exposure at its first value, where that is not the plain mean.
    fn baseline(&self) -> f64 {
        let mean = self.question.mean;
        let shift = |set: &Contrasts| Estimate { value: set.baseline - mean, ..Estimate::ZERO };
        mean + self.mixture(|verdict| verdict.weight, shift).mean()
    }
}
