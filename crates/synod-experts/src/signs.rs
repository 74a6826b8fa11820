//! The signs of a class: the answers that set one state of a target apart from its other states.

use synod_data::{Counter, Index};

use crate::marginals::{Marginals, conditional_counts};
use crate::{Profile, Ratings, School, SkipLogic};

/// A sign's rate inside its class exceeds that outside by at least this.
const LEAST_DIFFERENCE: f64 = 0.1;
/// The z-score that a difference in the ratings needs. It is high because many are tested.
const SIGNIFICANT_Z: f64 = 3.5;
/// A school's ratings speak against a sign only if they should have shown it this often.
const LEAST_EXPECTED: f64 = 5.0;

/// An answer that is commoner in a class than outside it. "Not applicable" counts in its rates as a state.
#[derive(Clone, Debug, PartialEq)]
pub struct Sign {
    /// The variable.
    pub variable: usize,
    /// Its state.
    pub state: u8,
    /// Its rate where the target is the class.
    pub inside: f64,
    /// Its rate where the target has another answer.
    pub outside: f64,
    /// `inside` times the bits by which the sign raises the probability of the class. An answer that is
    /// nearly always given raises nothing, and one that is seldom given helps seldom.
    pub information: f64,
    /// The schools in which it is no commoner inside the class than outside.
    pub dissenting: Vec<usize>,
}

/// For each of the `profiles` of `target`, its signs: at most one for a variable, the most informative first.
///
/// With `ratings`, the rates are counted in them and a difference must be significant, since a network with
/// few parents blurs what it has no arc for. Otherwise they are those of the profiles.
pub fn signs(
    profiles: &[Profile],
    target: usize,
    skip_logic: &SkipLogic,
    ratings: Option<(&Ratings, &[School])>,
) -> Vec<Vec<Sign>> {
    let mut by_school = Vec::new();
    let overall = match ratings {
        Some((ratings, schools)) => {
            for school in schools {
                by_school.push(counted(ratings, &school.members, profiles, target));
            }
            let everyone = Vec::from_iter(0..ratings.experts().len());
            counted(ratings, &everyone, profiles, target)
        }
        None => inferred(profiles),
    };
    let panel = Panel { skip_logic, overall, by_school, is_counted: ratings.is_some() };

    let mut by_class = Vec::new();
    for class in 0..profiles.len() {
        let others = (0..skip_logic.variables().len()).filter(|&variable| variable != target);
        let mut signs: Vec<_> =
            others.filter_map(|variable| panel.best_sign(class, variable)).collect();
        signs.sort_by(|a, b| b.information.total_cmp(&a.information));
        by_class.push(signs);
    }
    by_class
}

/// For each class, the count or the probability of each answer together with it.
struct Masses(Vec<Marginals>);

/// The masses in the ratings of some `experts`.
fn counted(ratings: &Ratings, experts: &[usize], profiles: &[Profile], target: usize) -> Masses {
    let index = Index::of_rows(ratings.table(), &ratings.rows_of_all(experts));
    let mut counter = Counter::new(&index);
    let mut by_class = vec![vec![Vec::new(); index.variable_count()]; profiles.len()];
    for variable in (0..index.variable_count()).filter(|&variable| variable != target) {
        let states = index.state_count(variable);
        let table = conditional_counts(&mut counter, Some(target), variable);
        for (marginals, profile) in by_class.iter_mut().zip(profiles) {
            let counts = &table[usize::from(profile.state) * states..][..states];
            marginals[variable] = counts.iter().copied().map(f64::from).collect();
        }
    }
    Masses(by_class)
}

fn inferred(profiles: &[Profile]) -> Masses {
    let mut by_class = Vec::new();
    for profile in profiles {
        let mut joint = profile.overall.clone();
        for probability in joint.iter_mut().flatten() {
            *probability *= profile.probability;
        }
        by_class.push(joint);
    }
    Masses(by_class)
}

impl Masses {
    /// How often an answer is given inside `class`, and outside it.
    fn rates(&self, class: usize, variable: usize, state: u8) -> [Rate; 2] {
        let (mut inside, mut outside) = (Rate::default(), Rate::default());
        for (other, marginals) in self.0.iter().enumerate() {
            let rate = if other == class { &mut inside } else { &mut outside };
            rate.given += marginals[variable][usize::from(state)];
            rate.all += marginals[variable].iter().sum::<f64>();
        }
        [inside, outside]
    }
}

/// The mass of one answer, and that of all states of its variable.
#[derive(Clone, Copy, Default)]
struct Rate {
    given: f64,
    all: f64,
}

impl Rate {
    fn share(self) -> f64 {
        self.given / self.all.max(f64::MIN_POSITIVE)
    }
}

struct Panel<'a> {
    skip_logic: &'a SkipLogic,
    overall: Masses,
    /// Empty without ratings.
    by_school: Vec<Masses>,
    is_counted: bool,
}

impl Panel<'_> {
    /// The answer to `variable` that tells most about `class`, if any is a sign of it.
    fn best_sign(&self, class: usize, variable: usize) -> Option<Sign> {
        // If the question is never answered outside the class, only the form sets its answers apart.
        let is_given_outside = |state| self.overall.rates(class, variable, state)[1].given > 0.0;
        if !self.skip_logic.answers(variable).any(is_given_outside) {
            return None;
        }
        let answers = self.skip_logic.answers(variable);
        let signs = answers.filter_map(|state| self.sign(class, variable, state));
        signs.max_by(|a, b| a.information.total_cmp(&b.information))
    }

    fn sign(&self, class: usize, variable: usize, state: u8) -> Option<Sign> {
        let [inside, outside] = self.overall.rates(class, variable, state);
        let difference = inside.share() - outside.share();
        if difference < LEAST_DIFFERENCE {
            return None;
        }
        let pooled = (inside.given + outside.given) / (inside.all + outside.all);
        if self.is_counted && !is_significant(inside, outside, pooled) {
            return None;
        }

        let mut dissenting = Vec::new();
        for (school, masses) in self.by_school.iter().enumerate() {
            let [own_inside, own_outside] = masses.rates(class, variable, state);
            let could_show = own_inside.all.min(own_outside.all) * difference >= LEAST_EXPECTED;
            if could_show && own_inside.share() <= own_outside.share() {
                dissenting.push(school);
            }
        }
        Some(Sign {
            variable,
            state,
            inside: inside.share(),
            outside: outside.share(),
            information: inside.share() * libm::log2(inside.share() / pooled),
            dissenting,
        })
    }
}

/// By the likelihood-ratio test. Pearson's would take one rare answer in a rare class for a sign.
fn is_significant(inside: Rate, outside: Rate, pooled: f64) -> bool {
    let mut deviance = 0.0;
    for Rate { given, all } in [inside, outside] {
        for (observed, expected) in [(given, all * pooled), (all - given, all * (1.0 - pooled))] {
            if observed > 0.0 {
                deviance += 2.0 * observed * libm::log(observed / expected);
            }
        }
    }
    deviance > SIGNIFICANT_Z * SIGNIFICANT_Z
}
