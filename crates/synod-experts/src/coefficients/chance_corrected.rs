//! Krippendorff's α, Fleiss' κ and Gwet's AC: one less the observed disagreement over that of chance.
//!
//! The standard errors are Gwet's, as in his package irrCAC. He linearises a coefficient into a mean of
//! one term for each item, so the items are taken as a sample and the raters as given.

use synod_data::dot;

use super::Coefficient;
use super::distance::Distance;
use super::tallies::{Tallies, Tally};

/// Each answer on an item with two or more counts alike. They must not all be the same.
pub(super) fn krippendorff_alpha(tallies: &Tallies, distance: &Distance) -> Coefficient {
    let totals = tallies.paired_totals();
    let answers: f64 = totals.iter().sum();
    let shares: Vec<_> = totals.iter().map(|total| total / answers).collect();
    let expected = distance.expected(&shares);
    let chance = dot(&shares, &expected);

    let summed: f64 = tallies.paired().map(|item| item.answers * distance.within(item)).sum();
    let observed = summed / answers;
    // Krippendorff draws the two answers of chance without replacement.
    let corrected = observed * (answers - 1.0) / answers;

    let items = tallies.paired().count();
    let mut influences = Vec::new();
    for item in tallies.paired() {
        let weight = item.answers * items as f64 / answers;
        let on_observed = weight * (distance.within(item) - corrected) + corrected - observed;
        let on_chance = 2.0 * weight * (item.mean(&expected) - chance);
        influences.push((on_chance * observed / chance - on_observed) / chance);
    }
    Coefficient::new(1.0 - corrected / chance, standard_error(&influences), items)
}

/// Each item counts alike, and one with a single answer still tells how common that answer is.
pub(super) fn fleiss_kappa(tallies: &Tallies, distance: &Distance) -> Coefficient {
    let expected = distance.expected(&tallies.mean_shares());
    beyond_chance(tallies, distance, |item| item.mean(&expected))
}

/// AC1 for the nominal distance, and AC2 for another. The scale must have two points.
pub(super) fn gwet_ac(tallies: &Tallies, distance: &Distance) -> Coefficient {
    let points = tallies.point_count as f64;
    let largest = distance.largest(tallies.point_count);
    let even_shares = vec![1.0 / points; tallies.point_count];
    let agreement_of_guesses = largest - dot(&even_shares, &distance.expected(&even_shares));

    // Gwet takes the experts to guess as often as their answers are spread evenly over the scale.
    let expected_difference = Distance::Nominal.expected(&tallies.mean_shares());
    beyond_chance(tallies, distance, |item| {
        let guessing = item.mean(&expected_difference) * points / (points - 1.0);
        largest - guessing * agreement_of_guesses
    })
}

/// The coefficient for which the disagreement of chance is the mean of `chance_on` each item.
fn beyond_chance(
    tallies: &Tallies,
    distance: &Distance,
    chance_on: impl Fn(&Tally) -> f64,
) -> Coefficient {
    let items = tallies.items.len() as f64;
    let paired = tallies.paired().count() as f64;
    let chance = tallies.items.iter().map(&chance_on).sum::<f64>() / items;
    let observed = tallies.paired().map(|item| distance.within(item)).sum::<f64>() / paired;
    let value = 1.0 - observed / chance;
    // Single answers would lend a spread to items that show none.
    if observed < f64::EPSILON * chance || paired < 2.0 {
        return Coefficient { value, interval: None };
    }

    let mut influences = Vec::new();
    for item in &tallies.items {
        let mut influence = 2.0 * (1.0 - value) * (chance_on(item) - chance) / chance - value;
        if item.is_paired() {
            influence += (1.0 - distance.within(item) / chance) * items / paired;
        }
        influences.push(influence);
    }
    Coefficient::new(value, standard_error(&influences), influences.len())
}

/// That of a mean, from the deviation of each term.
fn standard_error(deviations: &[f64]) -> f64 {
    let count = deviations.len() as f64;
    (dot(deviations, deviations) / (count * (count - 1.0))).sqrt()
}
