//! Fitting the model of one attribute: from the truth to each school's opinion, and from that to the answers.

use synod_data::dot;

use crate::answers::Answers;
use crate::errors::{Cells, Errors, LONGEST_RECORD, WHOLE_RECORD};
use crate::shares::{Rows, add, likeliest, multiply, normalise, tempered, without};
use crate::shrinkage::Shrinkage;

const MOST_ROUNDS: usize = 300;
/// A fit ends when its probabilities move by less than this on average.
const TOLERANCE: f64 = 5e-4;
/// Each round goes this share of the way, as whole steps can swing to and fro.
const STEP: f64 = 0.8;
/// Each truth is counted so often beforehand.
const RATE_PRIOR: f64 = 3.0;
/// The shrinkage is chosen anew at most so many times.
const MOST_CHOICES: usize = 3;
/// A school of average size is taken to err this often beforehand, with the weight of so many items.
const SCHOOL_ERROR: f64 = 0.1;
const MOST_SCHOOL_ERROR: f64 = 0.4;
const SCHOOL_PRIOR: f64 = 3.0;
/// The powers that may temper the probabilities, and about how many answers they are judged on.
const POWERS: [f64; 9] = [0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0];
const MOST_JUDGED: usize = 5000;
/// A lower power than this shows that raters err together. They are then measured partly against the plain vote,
/// by this much for each unit of the shortfall, lest a bloc make itself the truth.
const USUAL_POWER: f64 = 0.9;
const ANCHOR_PER_SHORTFALL: f64 = 1.5;
const MOST_ANCHOR: f64 = 0.45;

pub(crate) struct Attribute {
    pub(crate) answers: Answers,
    cells: Cells,
    /// For each item and school, the shares of its answers, and the posterior of its opinion.
    votes: Rows,
    opinions: Rows,
    /// For each school, the probability of each opinion given each truth. Empty with only one school.
    slants: Vec<Rows>,
    prior_slants: Vec<Rows>,
    shrinkage: Shrinkage,
    /// For each item, the likelihood of its answers under each truth, and the posterior of that truth.
    pub(crate) evidence: Rows,
    truths: Rows,
    /// The share of each truth.
    pub(crate) rates: Vec<f64>,
    anchor: f64,
    /// Raising probabilities to this power makes them as sure as hidden answers bear out.
    pub(crate) power: f64,
    pub(crate) converged: bool,
}

impl Attribute {
    pub(crate) fn fit(answers: Answers) -> Self {
        let states = answers.states();
        let votes = answers.by_opinion.clone().normalised();
        let prior_slants = prior_slants(&answers);
        let mut attribute = Self {
            cells: Cells::new(&answers),
            opinions: votes.clone(),
            votes,
            slants: prior_slants.iter().cloned().map(Rows::normalised).collect(),
            prior_slants,
            shrinkage: Shrinkage::SIMPLEST,
            evidence: Rows::filled(answers.items, states, 1.0),
            truths: answers.votes(answers.items, |answer| answer.item).normalised(),
            rates: Vec::new(),
            anchor: 0.0,
            power: 1.0,
            converged: false,
            answers,
        };
        attribute.iterate(None);
        for _ in 0..MOST_CHOICES {
            let chosen = attribute.best_shrinkage();
            if chosen == attribute.shrinkage {
                break;
            }
            attribute.shrinkage = chosen;
            attribute.iterate(None);
        }
        attribute.anchor =
            (ANCHOR_PER_SHORTFALL * (USUAL_POWER - attribute.power)).clamp(0.0, MOST_ANCHOR);
        if attribute.anchor > 0.0 {
            attribute.iterate(None);
        }
        attribute
    }

    /// Goes on from the present fit. `priors` has what the other attributes say of each item's truth.
    pub(crate) fn iterate(&mut self, priors: Option<&Rows>) {
        let by_vote = self.answers.votes(self.answers.items, |answer| answer.item).normalised();
        let mut is_answered = vec![false; self.answers.items];
        for &(item, _) in &self.answers.opinions {
            is_answered[item] = true;
        }
        self.converged = false;
        for _ in 0..MOST_ROUNDS {
            self.rates = vec![RATE_PRIOR; self.answers.states()];
            for item in (0..self.answers.items).filter(|&item| is_answered[item]) {
                add(&mut self.rates, 1.0 - self.anchor, &self.truths[item]);
                add(&mut self.rates, self.anchor, &by_vote[item]);
            }
            normalise(&mut self.rates);
            let opinions = self.update(self.likelihoods(), priors);
            if self.opinions.move_towards(&opinions, STEP) < TOLERANCE {
                self.converged = true;
                break;
            }
        }
        self.power = self.best_power(priors);
    }

    fn anchored(&self) -> Rows {
        let mut anchored = self.opinions.clone();
        anchored.move_towards(&self.votes, self.anchor);
        anchored
    }

    /// For each item and school, the likelihood of its answers under each opinion.
    fn likelihoods(&self) -> Rows {
        let anchored = self.anchored();
        let errors = Errors::new(&self.answers, &self.cells, &anchored);
        let mut likelihoods = Rows::filled(self.answers.opinions.len(), self.answers.states(), 1.0);
        let mut of_answer = vec![0.0; self.answers.states()];
        for (number, answer) in self.answers.all.iter().enumerate() {
            errors.of_answer(number, self.shrinkage, LONGEST_RECORD, &mut of_answer);
            if answer.weight < 1.0 {
                of_answer = tempered(&of_answer, answer.weight);
            }
            multiply(&mut likelihoods[answer.opinion], &of_answer);
        }
        likelihoods
    }

    /// One step of EM on the truths and the schools' slants. Returns the posterior of each opinion.
    fn update(&mut self, mut likelihoods: Rows, priors: Option<&Rows>) -> Rows {
        let states = self.answers.states();
        let mut messages = likelihoods.clone();
        self.evidence = Rows::filled(self.answers.items, states, 1.0);
        for (opinion, &(item, school)) in self.answers.opinions.iter().enumerate() {
            if let Some(slant) = self.slants.get(school) {
                for truth in 0..states {
                    messages[opinion][truth] = dot(&slant[truth], &likelihoods[opinion]);
                }
            }
            multiply(&mut self.evidence[item], &messages[opinion]);
        }
        self.truths = self.evidence.clone();
        for item in 0..self.answers.items {
            multiply(&mut self.truths[item], priors.map_or(&self.rates, |priors| &priors[item]));
        }

        let mut counts = self.prior_slants.clone();
        let mut posterior = vec![0.0; states];
        for (opinion, &(item, school)) in self.answers.opinions.iter().enumerate() {
            let Some(slant) = self.slants.get(school) else {
                likelihoods[opinion].copy_from_slice(&self.truths[item]);
                continue;
            };
            posterior.fill(0.0);
            for truth in 0..states {
                let weight = self.truths[item][truth] / messages[opinion][truth];
                for held in 0..states {
                    let joint = weight * slant[truth][held] * likelihoods[opinion][held];
                    counts[school][truth][held] += joint;
                    posterior[held] += joint;
                }
            }
            likelihoods[opinion].copy_from_slice(&posterior);
        }
        self.slants = counts.into_iter().map(Rows::normalised).collect();
        likelihoods
    }

    /// For some answers, their number and the posterior of their school's opinion by the other answers on the item.
    fn hidden_answers(&mut self, priors: Option<&Rows>) -> Vec<(usize, Vec<f64>)> {
        let posteriors = self.update(self.likelihoods(), priors);
        let anchored = self.anchored();
        let errors = Errors::new(&self.answers, &self.cells, &anchored);
        let mut own = vec![0.0; self.answers.states()];
        let stride = self.answers.all.len().div_ceil(MOST_JUDGED).max(1);
        let mut hidden = Vec::new();
        for (number, answer) in self.answers.all.iter().enumerate().step_by(stride) {
            // A rater's repeats would predict each other.
            if answer.weight == 1.0 {
                errors.of_answer(number, self.shrinkage, LONGEST_RECORD, &mut own);
                hidden.push((number, without(&posteriors[answer.opinion], &own)));
            }
        }
        hidden
    }

    /// The shrinkage under which the other answers on an item best predict each one.
    fn best_shrinkage(&mut self) -> Shrinkage {
        let mut hidden = self.hidden_answers(None);
        for (_, by_others) in &mut hidden {
            *by_others = tempered(by_others, self.power);
        }
        let errors = Errors::new(&self.answers, &self.cells, &self.opinions);
        self.shrinkage.improved(|shrinkage| {
            let mut predictive = vec![0.0; self.answers.states()];
            let score = |(number, by_others): &(usize, Vec<f64>)| {
                errors.of_answer(*number, shrinkage, WHOLE_RECORD, &mut predictive);
                libm::log(dot(by_others, &predictive))
            };
            hidden.iter().map(score).sum()
        })
    }

    /// The power under which the other answers on an item best predict each one.
    fn best_power(&mut self, priors: Option<&Rows>) -> f64 {
        let hidden = self.hidden_answers(priors);
        let errors = Errors::new(&self.answers, &self.cells, &self.opinions);
        let mut predictive = vec![0.0; self.answers.states()];
        let mut scores = [0.0; POWERS.len()];
        for (number, by_others) in hidden {
            errors.of_answer(number, self.shrinkage, WHOLE_RECORD, &mut predictive);
            for (score, power) in scores.iter_mut().zip(POWERS) {
                *score += libm::log(dot(&tempered(&by_others, power), &predictive));
            }
        }
        // The last of the best, so that without any evidence nothing is tempered.
        scores.reverse();
        POWERS[POWERS.len() - 1 - likeliest(&scores)]
    }

    /// For each `(item, rater)`, the state that they would most probably answer.
    pub(crate) fn expected_answers(&self, asked: &[(usize, usize)]) -> Vec<usize> {
        let errors = Errors::new(&self.answers, &self.cells, &self.opinions);
        let expected = |&(item, rater): &(usize, usize)| {
            let opinion = tempered(&self.opinion(item, self.answers.school_of(rater)), self.power);
            let chance = |state| dot(&opinion, &errors.of_new_answer(rater, state, self.shrinkage));
            likeliest(&(0..self.answers.states()).map(chance).collect::<Vec<_>>())
        };
        asked.iter().map(expected).collect()
    }

    /// The posterior of a school's opinion of an item, whether or not it answered.
    fn opinion(&self, item: usize, school: usize) -> Vec<f64> {
        let all = &self.answers.opinions;
        let on_item = all.partition_point(|&(other, _)| other < item)..all.len();
        let own = on_item.take_while(|&at| all[at].0 == item).find(|&at| all[at].1 == school);
        match (own, self.slants.get(school)) {
            (Some(opinion), _) => self.opinions[opinion].to_vec(),
            (None, None) => self.truths[item].to_vec(),
            (None, Some(slant)) => {
                let mut opinion = vec![0.0; self.answers.states()];
                for (row, &weight) in slant.iter().zip(&self.truths[item]) {
                    add(&mut opinion, weight, row);
                }
                opinion
            }
        }
    }
}

/// The pseudocounts of each school's opinions, by the truth; none with only one school. Between two schools the
/// data cannot say which errs, so the smaller is taken to err the more often.
fn prior_slants(answers: &Answers) -> Vec<Rows> {
    let mut sizes = vec![0.0; answers.school_count()];
    if sizes.len() == 1 {
        return Vec::new();
    }
    for &school in answers.schools.iter().flatten() {
        sizes[school] += 1.0;
    }
    let mean_size = sizes.iter().sum::<f64>() / sizes.len() as f64;
    let states = answers.states();
    let of_size = |size: &f64| {
        let error = (SCHOOL_ERROR * mean_size / size).min(MOST_SCHOOL_ERROR);
        let mut counts = Rows::filled(states, states, SCHOOL_PRIOR * error / states as f64);
        for state in 0..states {
            counts[state][state] += SCHOOL_PRIOR * (1.0 - error);
        }
        counts
    };
    sizes.iter().map(of_size).collect()
}
