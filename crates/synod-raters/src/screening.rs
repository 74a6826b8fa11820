//! Finding the raters whose answers have nothing to do with the items.
//!
//! A rater's skill is the share of the variance in the others' votes that their own answers explain. Unlike
//! agreement it is high for one who names things differently, and it needs no model of the schools.

use std::collections::BTreeMap;

use rayon::prelude::*;
use synod_data::dot;
use synod_experts::Ratings;

use crate::agreement::Agreement;
use crate::answers::Answers;
use crate::shares::{Rows, add};

/// So many standard errors show that a rater, or the whole panel, has some skill.
const CLEAR_FOR_A_RATER: f64 = 4.0;
const CLEAR_FOR_THE_PANEL: f64 = 5.0;
/// So many show that the raters of a small panel agree beyond chance.
const CLEAR_AGREEMENT: f64 = 3.0;
/// A flagged rater has less than this share of a good one's skill, on items enough to show the difference.
const SHARE_OF_GOOD_SKILL: f64 = 0.1;
const LEAST_ITEMS_TIMES_SKILL: f64 = 16.0;
/// The share of signal in the others' votes is itself uncertain, and counts less about so many standard errors.
const SIGNAL_MARGIN: f64 = 2.0;
/// A good rater is one at this quantile.
const GOOD: f64 = 0.75;

/// Who is no better than chance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screening {
    /// Whether the raters' answers clearly depend on the items at all. If not, nobody is singled out.
    pub has_signal: bool,
    /// Whether each rater is clearly no better than chance.
    pub is_unreliable: Vec<bool>,
}

/// An analysis of variance of the others' votes by one rater's answers, summed over the attributes.
#[derive(Clone, Copy, Default)]
struct Skill {
    /// The sum of squares that the answers explain beyond chance, and its variance by chance.
    explained: f64,
    variance: f64,
    total: f64,
    /// The part of that total on which the others agree among themselves, which is the most that can be explained.
    signal: f64,
    /// The most items that they share with others on any attribute.
    items: f64,
}

impl Skill {
    fn plus(self, other: Self) -> Self {
        Self {
            explained: self.explained + other.explained,
            variance: self.variance + other.variance,
            total: self.total + other.total,
            signal: self.signal + other.signal,
            items: self.items.max(other.items),
        }
    }

    fn share(&self) -> f64 {
        if self.total > 0.0 { self.explained / self.total } else { 0.0 }
    }

    fn is_clear(&self, errors: f64) -> bool {
        self.explained > errors * self.variance.sqrt()
    }
}

/// How far the others agree with each other, on a rater's items that have two or more of them.
#[derive(Clone)]
struct Concord {
    items: f64,
    /// Summed over those items: the share of the pairs that agree, and the shares of the states.
    agreement: f64,
    shares: Vec<f64>,
}

impl Concord {
    fn new(states: usize) -> Self {
        Self { items: 0.0, agreement: 0.0, shares: vec![0.0; states] }
    }

    fn count(&mut self, shares: &[f64], others: f64) {
        if others > 1.5 {
            self.items += 1.0;
            self.agreement += (others * dot(shares, shares) - 1.0) / (others - 1.0);
            add(&mut self.shares, 1.0, shares);
        }
    }

    fn beyond_chance(&self) -> f64 {
        self.agreement - dot(&self.shares, &self.shares) / self.items.max(1.0)
    }
}

/// Screens the raters of `ratings`, whose items must be known.
pub fn screen_raters(ratings: &Ratings) -> Screening {
    let everyone = vec![Some(0); ratings.experts().len()];
    let skills = skills_among(ratings, &everyone);
    let shows_skill =
        skills.iter().copied().fold(Skill::default(), Skill::plus).is_clear(CLEAR_FOR_THE_PANEL);
    let good = if shows_skill { good_skill(skills.clone()) } else { 0.0 };
    let is_unreliable = |skill: &Skill| {
        // Beside fellow raters who guess, even a good one would explain nothing.
        let good = good.min(skill.signal / skill.total - SIGNAL_MARGIN / skill.items.sqrt());
        skill.items * good >= LEAST_ITEMS_TIMES_SKILL
            && skill.total > 1e-9
            && skill.share() < SHARE_OF_GOOD_SKILL * good
            && !skill.is_clear(CLEAR_FOR_A_RATER)
    };
    // Those who agree among themselves see something that the rest do not.
    let suspects: Vec<_> = skills.iter().map(|skill| is_unreliable(skill).then_some(0)).collect();
    let is_alone = |(suspect, skill): (&Option<usize>, Skill)| {
        suspect.is_some() && !skill.is_clear(CLEAR_FOR_A_RATER)
    };
    Screening {
        has_signal: shows_skill || agree_beyond_chance(ratings, &everyone),
        is_unreliable: suspects
            .iter()
            .zip(skills_among(ratings, &suspects))
            .map(is_alone)
            .collect(),
    }
}

/// The skill of each rater who has a school, among those who have one.
fn skills_among(ratings: &Ratings, schools: &[Option<usize>]) -> Vec<Skill> {
    let in_attribute = |attribute| skills_in(&Answers::new(ratings, attribute, schools));
    let by_attribute: Vec<_> =
        (0..ratings.table().columns().len()).into_par_iter().map(in_attribute).collect();
    let of_rater = |rater: usize| {
        by_attribute.iter().map(|skills| skills[rater]).fold(Skill::default(), Skill::plus)
    };
    (0..schools.len()).map(of_rater).collect()
}

/// Plain agreement, which a few items can show where they cannot show each rater's skill.
fn agree_beyond_chance(ratings: &Ratings, schools: &[Option<usize>]) -> bool {
    let (mut sum, mut variance) = (0.0, 0.0);
    for attribute in 0..ratings.table().columns().len() {
        let agreement = Agreement::new(Answers::new(ratings, attribute, schools));
        for item in 0..ratings.items().len() {
            agreement.for_each_pair(item, |_, _, beyond_chance| {
                sum += beyond_chance;
                variance += beyond_chance * beyond_chance;
            });
        }
    }
    sum > CLEAR_AGREEMENT * variance.sqrt()
}

/// The quantile of the skills, each weighed by its items.
fn good_skill(mut skills: Vec<Skill>) -> f64 {
    skills.sort_by(|a, b| a.share().total_cmp(&b.share()));
    let mut items_to_pass = GOOD * skills.iter().map(|skill| skill.items).sum::<f64>();
    let reaches = |skill: &&Skill| {
        items_to_pass -= skill.items;
        items_to_pass <= 0.0
    };
    skills.iter().find(reaches).map_or(0.0, Skill::share)
}

fn skills_in(answers: &Answers) -> Vec<Skill> {
    let (raters, states) = (answers.schools.len(), answers.states());
    let votes = answers.votes(answers.items, |answer| answer.item);
    // The number of items and the sum of the others' shares, for each rater and for each of their answers.
    let mut by_answer = BTreeMap::<(usize, usize), (f64, Vec<f64>)>::new();
    let mut by_rater = Rows::filled(raters, states, 0.0);
    let mut skills = vec![Skill::default(); raters];
    let mut among_others = vec![Concord::new(states); raters];
    for repeats in answers.all.chunk_by(|a, b| (a.item, a.rater) == (b.item, b.rater)) {
        let mut shares = votes[repeats[0].item].to_vec();
        for answer in repeats {
            shares[answer.state] -= answer.weight;
        }
        let others: f64 = shares.iter().sum();
        if others < 0.5 {
            continue;
        }
        shares.iter_mut().for_each(|share| *share /= others);
        for answer in repeats {
            let (count, sums) = by_answer
                .entry((answer.rater, answer.state))
                .or_insert_with(|| (0.0, vec![0.0; states]));
            *count += answer.weight;
            add(sums, answer.weight, &shares);
        }
        let rater = repeats[0].rater;
        add(&mut by_rater[rater], 1.0, &shares);
        among_others[rater].count(&shares, others);
        skills[rater].items += 1.0;
        skills[rater].total += dot(&shares, &shares);
    }

    let mut freedoms = vec![-1.0; raters];
    for ((rater, _), (count, sums)) in by_answer {
        skills[rater].explained += dot(&sums, &sums) / count;
        freedoms[rater] += 1.0;
    }
    for (rater, skill) in skills.iter_mut().enumerate() {
        if skill.items < 2.0 {
            *skill = Skill::default();
            continue;
        }
        let of_mean = dot(&by_rater[rater], &by_rater[rater]) / skill.items;
        skill.total = (skill.total - of_mean).max(0.0);
        skill.signal = among_others[rater].beyond_chance();
        let mean_square = skill.total / (skill.items - 1.0);
        skill.explained -= of_mean + freedoms[rater] * mean_square;
        skill.variance = 2.0 * freedoms[rater] * mean_square * mean_square + 1e-18;
    }
    skills
}
