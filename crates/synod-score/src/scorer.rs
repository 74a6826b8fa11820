//! Family scores by any formula, with their cache.

use foldhash::HashMap;
use synod_data::Index;
use synod_graph::Dag;

use crate::additive::Additive;
use crate::counted::Counted;
use crate::tables_or_terms::TablesOrTerms;
use crate::{Score, ScoreError, sparse_arc_charge};

/// The cache is emptied at this many families, which bounds it near 100 MB.
const MAX_CACHED: usize = 1 << 20;

/// Scores families on the rows of one [`Index`].
///
/// # Missing values
///
/// Scores on different rows cannot be compared, so a family is built up in steps. It starts as the
/// child with its complete parents, on the rows where the child is present. Each other parent, the
/// most complete first, then adds what it gains on the rows where it and the family so far are
/// present. On complete data this is the ordinary score. Additive terms instead have their
/// correlations estimated by expectation maximisation, and a pair with fewer rows is penalised
/// more.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    index: &'a Index,
    score: Score,
    formula: Formula<'a>,
    /// The penalty for each arc that is part of the score itself.
    arc_penalty: f64,
    /// For each child, by its parents.
    cache: Vec<HashMap<Box<[usize]>, f64>>,
    cached_count: usize,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a thread has one")]
enum Formula<'a> {
    Counted(Counted<'a>),
    Additive(AdditiveScores<'a>),
    TablesOrTerms(TablesOrTerms<'a>),
}

#[derive(Clone, Debug)]
struct AdditiveScores<'a> {
    shared: Additive<'a>,
    /// For the children that are scored on rows of their own.
    by_child: HashMap<usize, Additive<'a>>,
}

impl<'a> AdditiveScores<'a> {
    fn new(index: &'a Index) -> Self {
        Self { shared: Additive::new(index), by_child: HashMap::default() }
    }

    fn set_own_rows(&mut self, child: usize, index: &'a Index) {
        self.by_child.insert(child, Additive::new(index));
    }

    #[inline]
    fn of(&mut self, child: usize) -> &mut Additive<'a> {
        self.by_child.get_mut(&child).unwrap_or(&mut self.shared)
    }
}

/// Whether `score` has valid settings and suits the kinds of variable in `index`.
fn check(score: Score, index: &Index) -> Result<(), ScoreError> {
    let variables = index.variable_count();
    let numeric = (0..variables).filter(|&variable| index.is_numeric(variable)).count();
    match score {
        Score::Bdeu { ess } if !(1e-6..=1e6).contains(&ess) => Err(ScoreError::SampleSize(ess)),
        Score::Bge if numeric < variables => Err(ScoreError::NeedsNumbers),
        Score::K2 | Score::Bdeu { .. } | Score::Qnml | Score::Adaptive if numeric > 0 => {
            Err(ScoreError::NeedsCategories)
        }
        _ => Ok(()),
    }
}

impl<'a> Scorer<'a> {
    /// A scorer with an empty cache.
    pub fn new(index: &'a Index, score: Score) -> Result<Self, ScoreError> {
        check(score, index)?;
        let variables = index.variable_count();
        let formula = match score {
            Score::Additive => Formula::Additive(AdditiveScores::new(index)),
            Score::Adaptive => Formula::TablesOrTerms(TablesOrTerms::new(index)),
            _ => Formula::Counted(Counted::new(index, score)),
        };
        let arc_penalty = if score == Score::Additive { sparse_arc_charge(variables) } else { 0.0 };
        let cache = vec![HashMap::default(); variables];
        Ok(Self { index, score, formula, arc_penalty, cache, cached_count: 0 })
    }

    /// Scores the families of `child` on `index`, which has the same variables but other rows. This
    /// suits a question that is not always asked.
    #[must_use]
    pub fn with_own_rows(mut self, child: usize, index: &'a Index) -> Self {
        match &mut self.formula {
            Formula::Counted(counted) => counted.set_own_rows(child, index),
            Formula::Additive(additive) => additive.set_own_rows(child, index),
            Formula::TablesOrTerms(adaptive) => adaptive.set_own_rows(child, index),
        }
        self
    }

    /// The same score for use with the sparse prior. The additive score has that prior's penalty
    /// for each arc built in, and an arc must not pay it twice.
    #[doc(hidden)]
    #[must_use]
    pub fn under_sparse_prior(mut self) -> Self {
        self.arc_penalty = 0.0;
        self.clear_cache();
        self
    }

    /// The rows being scored.
    pub fn index(&self) -> &'a Index {
        self.index
    }

    /// Whether a family's categories are cross-tabulated, so that its table must not grow too
    /// large.
    #[doc(hidden)]
    pub fn uses_tables(&self) -> bool {
        self.score != Score::Additive
    }

    /// Whether even a family with many parents is counted in a table, which is slow.
    #[doc(hidden)]
    pub fn counts_every_family(&self) -> bool {
        match &self.formula {
            Formula::Counted(_) => {
                (0..self.index.variable_count()).any(|variable| !self.index.is_numeric(variable))
            }
            Formula::Additive(..) => false,
            Formula::TablesOrTerms(adaptive) => !adaptive.uses_terms(),
        }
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
        let score = self.family_uncached(child, parents);
        if self.cached_count == MAX_CACHED {
            self.clear_cache();
        }
        self.cache[child].insert(parents.into(), score);
        self.cached_count += 1;
        score
    }

    fn clear_cache(&mut self) {
        self.cache.fill_with(HashMap::default);
        self.cached_count = 0;
    }

    /// [`Scorer::family`] for a caller that keeps its own cache.
    #[doc(hidden)]
    pub fn family_uncached(&mut self, child: usize, parents: &[usize]) -> f64 {
        let score = match &mut self.formula {
            Formula::Counted(counted) => counted.family(child, parents),
            Formula::Additive(additive) => additive.of(child).family(child, parents),
            Formula::TablesOrTerms(adaptive) => adaptive.family(child, parents),
        };
        score - self.arc_penalty * parents.len() as f64
    }

    /// The score of `child` given `parents` and each one of `extras` in turn.
    ///
    /// This is much faster than [`Scorer::family`] for each, as the rows are split only once.
    pub fn extensions(&mut self, child: usize, parents: &[usize], extras: &[usize]) -> Vec<f64> {
        let mut scores = match &mut self.formula {
            Formula::Counted(counted) => counted.extensions(child, parents, extras),
            Formula::Additive(additive) => additive.of(child).extensions(child, parents, extras),
            Formula::TablesOrTerms(adaptive) => adaptive.extensions(child, parents, extras),
        };
        let penalty = self.arc_penalty * (parents.len() + 1) as f64;
        for score in &mut scores {
            *score -= penalty;
        }
        scores
    }

    /// What dropping each one of `parents` gains, where that is faster than scoring each smaller
    /// family.
    #[doc(hidden)]
    pub fn drop_gains(&mut self, child: usize, parents: &[usize]) -> Option<Vec<f64>> {
        let Formula::Additive(additive) = &mut self.formula else { return None };
        let mut gains = additive.of(child).drop_gains(child, parents)?;
        for gain in &mut gains {
            *gain += self.arc_penalty;
        }
        Some(gains)
    }
}
