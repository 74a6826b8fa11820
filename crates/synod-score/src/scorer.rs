//! Family scores by any formula, with their cache.

use foldhash::HashMap;
use synod_data::Index;
use synod_graph::Dag;

use crate::additive::Additive;
use crate::counted::Counted;
use crate::mixture::Mixture;
use crate::{Score, ScoreError, sparse_arc_charge};

/// The cache starts again at this many families, which bounds it near 100 MB.
const MOST_CACHED: usize = 1 << 20;

/// Scores families on the rows of one [`Index`].
///
/// # Gaps
///
/// Scores on different rows cannot be compared, so a family is built up in steps. It starts as the
/// child with its complete parents, on the rows where the child is present. Each parent with gaps,
/// the fewest gaps first, then adds what it gains on the rows where it and the family so far are
/// present. Without gaps this is the ordinary score. Additive terms instead have their correlations
/// estimated by expectation maximisation, and a pair with fewer rows is charged more.
#[derive(Clone, Debug)]
pub struct Scorer<'a> {
    index: &'a Index,
    score: Score,
    formula: Formula<'a>,
    /// What the score itself charges for each arc.
    arc_charge: f64,
    /// For each child, by its parents.
    cache: Vec<HashMap<Box<[usize]>, f64>>,
    cached: usize,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a thread has one")]
enum Formula<'a> {
    Counted(Counted<'a>),
    /// With, for each child that has rows of its own, the score on those.
    Additive(Additive<'a>, HashMap<usize, Additive<'a>>),
    Mixture(Mixture<'a>),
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
        let variables = index.variable_count();
        let formula = match score {
            Score::Additive => Formula::Additive(Additive::new(index), HashMap::default()),
            Score::Adaptive => Formula::Mixture(Mixture::new(index)),
            _ => Formula::Counted(Counted::new(index, score)),
        };
        let arc_charge = if score == Score::Additive { sparse_arc_charge(variables) } else { 0.0 };
        let cache = vec![HashMap::default(); variables];
        Ok(Self { index, score, formula, arc_charge, cache, cached: 0 })
    }

    /// Scores the families of `child` on `index`, which has the same variables but other rows. This
    /// suits a question that is not always asked.
    #[must_use]
    pub fn with_own_rows(mut self, child: usize, index: &'a Index) -> Self {
        match &mut self.formula {
            Formula::Counted(counted) => counted.set_own_rows(child, index),
            Formula::Additive(_, own_rows) => _ = own_rows.insert(child, Additive::new(index)),
            Formula::Mixture(mixture) => mixture.set_own_rows(child, index),
        }
        self
    }

    /// The same score for use with the sparse prior. The additive score has that prior's charge for each
    /// arc built in, and an arc must not pay it twice.
    #[doc(hidden)]
    #[must_use]
    pub fn under_sparse_prior(mut self) -> Self {
        self.arc_charge = 0.0;
        self.forget();
        self
    }

    /// The rows being scored.
    pub fn index(&self) -> &'a Index {
        self.index
    }

    /// Whether a family's categories are cross-tabulated, so that its table must not grow too large.
    #[doc(hidden)]
    pub fn uses_tables(&self) -> bool {
        self.score != Score::Additive
    }

    /// Whether even a family with many parents is counted in a table, which is slow.
    #[doc(hidden)]
    pub fn counts_every_family(&self) -> bool {
        match &self.formula {
            Formula::Counted(_) => {
                (0..self.index.variable_count()).any(|own| !self.index.is_numeric(own))
            }
            Formula::Additive(..) => false,
            Formula::Mixture(mixture) => !mixture.uses_terms(),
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
        if self.cached == MOST_CACHED {
            self.forget();
        }
        self.cache[child].insert(parents.into(), score);
        self.cached += 1;
        score
    }

    fn forget(&mut self) {
        self.cache.fill_with(HashMap::default);
        self.cached = 0;
    }

    /// The same, for a caller that has a cache of its own.
    #[doc(hidden)]
    pub fn family_uncached(&mut self, child: usize, parents: &[usize]) -> f64 {
        let score = match &mut self.formula {
            Formula::Counted(counted) => counted.family(child, parents),
            Formula::Additive(shared, own_rows) => {
                own_rows.get_mut(&child).unwrap_or(shared).family(child, parents)
            }
            Formula::Mixture(mixture) => mixture.family(child, parents),
        };
        score - self.arc_charge * parents.len() as f64
    }

    /// The score of `child` given `parents` and each one of `extras` in turn.
    ///
    /// This is much faster than [`Scorer::family`] for each, as the rows are split only once.
    pub fn extensions(&mut self, child: usize, parents: &[usize], extras: &[usize]) -> Vec<f64> {
        let mut scores = match &mut self.formula {
            Formula::Counted(counted) => counted.extensions(child, parents, extras),
            Formula::Additive(shared, own_rows) => {
                own_rows.get_mut(&child).unwrap_or(shared).extensions(child, parents, extras)
            }
            Formula::Mixture(mixture) => mixture.extensions(child, parents, extras),
        };
        scores.iter_mut().for_each(|score| *score -= self.arc_charge * (parents.len() + 1) as f64);
        scores
    }

    /// What dropping each one of `parents` gains, where that is faster than scoring each smaller family.
    #[doc(hidden)]
    pub fn drop_gains(&mut self, child: usize, parents: &[usize]) -> Option<Vec<f64>> {
        let Formula::Additive(shared, own_rows) = &mut self.formula else { return None };
        let mut gains = own_rows.get_mut(&child).unwrap_or(shared).drop_gains(child, parents)?;
        gains.iter_mut().for_each(|gain| *gain += self.arc_charge);
        Some(gains)
    }
}
