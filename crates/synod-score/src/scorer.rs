//! Family scores with their cache, and the treatment of gaps.

use foldhash::HashMap;
use synod_data::{Counter, Index};
use synod_graph::Dag;

use crate::discrete::Discrete;
use crate::{Score, ScoreError, gaussian};

/// The cache starts again at this many families, which bounds it near 100 MB.
const MOST_CACHED: usize = 1 << 20;

/// Scores families on the rows of one [`Index`].
///
/// # Gaps
///
/// Scores on different rows cannot be compared, so a family is built up in steps. It starts as the
/// child with its complete parents, on the rows where the child is present. Each parent with gaps,
/// the fewest gaps first, then adds what it gains on the rows where it and the family so far are
/// present. Without gaps this is the ordinary score.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    counter: Counter<'a>,
    /// For each child, the counter of its own rows, if it has any.
    own_rows: Vec<Option<Counter<'a>>>,
    score: Score,
    discrete: Discrete,
    gap_counts: Vec<usize>,
    /// For each child, by its parents.
    cache: Vec<HashMap<Box<[usize]>, f64>>,
    cached: usize,
}

impl<'a> Scorer<'a> {
    /// A scorer with an empty cache.
    pub fn new(index: &'a Index, score: Score) -> Result<Self, ScoreError> {
        if let Score::Bdeu { ess } = score
            && !(1e-6..=1e6).contains(&ess)
        {
            return Err(ScoreError::SampleSize(ess));
        }
        let mut numeric = (0..index.variable_count()).map(|variable| index.is_numeric(variable));
        match score {
            Score::Bge if !numeric.all(|numeric| numeric) => return Err(ScoreError::NeedsNumbers),
            Score::K2 | Score::Bdeu { .. } | Score::Qnml | Score::Adaptive
                if numeric.any(|numeric| numeric) =>
            {
                return Err(ScoreError::NeedsCategories);
            }
            _ => {}
        }
        let mut counter = Counter::new(index);
        let counts: Vec<Vec<_>> = (0..index.variable_count())
            .map(|variable| {
                counter.contingency_table(&[variable]).expect("one variable fits a table")
            })
            .collect();
        let gap_counts = counts
            .iter()
            .map(|counts| index.row_count() - counts.iter().sum::<u32>() as usize)
            .collect();
        let cache = vec![HashMap::default(); index.variable_count()];
        Ok(Self {
            counter,
            own_rows: vec![None; index.variable_count()],
            score,
            discrete: Discrete::new(score, index.row_count(), &counts),
            gap_counts,
            cache,
            cached: 0,
        })
    }

    /// Scores the families of `child` on `index`, which has the same variables but other rows. This
    /// suits a question that is not always asked.
    #[must_use]
    pub fn with_own_rows(mut self, child: usize, index: &'a Index) -> Self {
        self.own_rows[child] = Some(Counter::new(index));
        self
    }

    fn on_rows_of<T>(&mut self, child: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(own) = self.own_rows[child].take() else { return work(self) };
        let shared = std::mem::replace(&mut self.counter, own);
        let result = work(self);
        self.own_rows[child] = Some(std::mem::replace(&mut self.counter, shared));
        result
    }

    /// The rows being scored.
    pub fn index(&self) -> &'a Index {
        self.counter.index()
    }

    /// The score of a whole graph: the sum over its families.
    pub fn graph(&mut self, dag: &Dag) -> f64 {
        (0..dag.node_count()).map(|node| self.family(node, dag.parents(node))).sum()
    }

    /// The score of `child` given `parents`.
    pub fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        if let Some(&score) = self.cache[child].get(parents) {
            return score;
        }
        let score = self.on_rows_of(child, |scorer| scorer.in_steps(child, parents.to_vec()));
        if self.cached == MOST_CACHED {
            self.cache.fill_with(HashMap::default);
            self.cached = 0;
        }
        self.cache[child].insert(parents.into(), score);
        self.cached += 1;
        score
    }

    /// The score of `child` given `parents` and each one of `extras` in turn.
    ///
    /// This is much faster than [`Scorer::family`] for each, as the rows are split only once.
    pub fn extensions(&mut self, child: usize, parents: &[usize], extras: &[usize]) -> Vec<f64> {
        self.on_rows_of(child, |scorer| scorer.extend(child, parents, extras))
    }

    fn extend(&mut self, child: usize, parents: &[usize], extras: &[usize]) -> Vec<f64> {
        let base = self.family(child, parents);
        let last_step =
            parents.iter().map(|&parent| self.step_of(parent)).max().unwrap_or_default();
        let (index, has_numbers) = (self.index(), self.has_numbers(child, parents));
        if !has_numbers {
            self.discrete.foresee(&mut self.counter, child, parents, extras.len());
        }
        let extend = |&extra: &usize| match self.step_of(extra) {
            step if step < last_step => self.in_steps(child, [parents, &[extra]].concat()),
            None if has_numbers || index.is_numeric(extra) => {
                self.mixed(child, &[parents, &[extra]].concat(), None)
            }
            None => self.discrete.extended(&mut self.counter, child, parents, extra),
            Some(_) => base + self.gain_where_present(child, parents, extra),
        };
        extras.iter().map(extend).collect()
    }

    /// When a parent joins its family: `None`, first, for a complete one.
    fn step_of(&self, variable: usize) -> Option<(usize, usize)> {
        (self.gap_counts[variable] > 0).then(|| (self.gap_counts[variable], variable))
    }

    fn in_steps(&mut self, child: usize, mut parents: Vec<usize>) -> f64 {
        parents.sort_by_key(|&parent| self.step_of(parent));
        let complete = parents.partition_point(|&parent| self.step_of(parent).is_none());
        let start = match self.has_numbers(child, &parents[..complete]) {
            true => self.mixed(child, &parents[..complete], None),
            false => self.discrete.family(&mut self.counter, child, &parents[..complete]),
        };
        (complete..parents.len()).fold(start, |sum, step| {
            sum + self.gain_where_present(child, &parents[..step], parents[step])
        })
    }

    fn has_numbers(&self, child: usize, parents: &[usize]) -> bool {
        parents.iter().chain([&child]).any(|&member| self.index().is_numeric(member))
    }

    fn mixed(&mut self, child: usize, parents: &[usize], present: Option<usize>) -> f64 {
        gaussian::family(self.score, &mut self.discrete, &mut self.counter, child, parents, present)
    }

    fn gain_where_present(&mut self, child: usize, parents: &[usize], extra: usize) -> f64 {
        if self.has_numbers(child, parents) || self.index().is_numeric(extra) {
            return self.mixed(child, &[parents, &[extra]].concat(), None)
                - self.mixed(child, parents, self.index().presence(extra));
        }
        self.discrete.extended(&mut self.counter, child, parents, extra)
            - self.discrete.restricted(&mut self.counter, child, parents, extra)
    }
}
