//! The items of `synod-score` 0.1.0.

use std::fmt::Debug;

use synod_data::Index;
use synod_graph::{Dag, SmallGraph};
use synod_score::{JointPrior, Score, ScoreError, Scorer, StructurePrior, Uniform};

use crate::macros::Auto;

constants! {
    Uniform: Uniform;
}

variants! {
    open Score { K2, Bdeu { ess: f64 }, Bic, Aic, Qnml, Adaptive, Bge }
    open ScoreError { SampleSize(f64), NeedsCategories, NeedsNumbers }
}

implements! {
    [Clone + Debug + Auto] Scorer;
    [Clone + PartialEq + std::error::Error + Auto] ScoreError;
    [Copy + Debug + PartialEq + Auto] Score;
    [Copy + Debug + StructurePrior + Auto] Uniform;
}

functions! {
    fn[T: JointPrior] T::ln_weight(this: &mut T, graph: &SmallGraph) -> f64;
    fn[T: JointPrior] T::start(this: &T) -> Dag;
    fn[T: JointPrior] T::level_counts(this: &T) -> Vec<usize>;
    fn['s, T: JointPrior] T::levels(this: &'s mut T, graph: &SmallGraph) -> &'s [u8];
    fn['a] Scorer::new(index: &'a Index, score: Score) -> Result<Scorer<'a>, ScoreError>;
    fn['a] Scorer::with_own_rows(this: Scorer<'a>, child: usize, index: &'a Index) -> Scorer<'a>;
    fn['a] Scorer::index(this: &Scorer<'a>) -> &'a Index;
    fn Scorer::graph(this: &mut Scorer<'_>, dag: &Dag) -> f64;
    fn Scorer::family(this: &mut Scorer<'_>, child: usize, parents: &[usize]) -> f64;
    fn Scorer::extensions(
        this: &mut Scorer<'_>, child: usize, parents: &[usize], extras: &[usize],
    ) -> Vec<f64>;
    fn[T: StructurePrior] T::ln_arc(this: &T, from: usize, to: usize) -> f64;
    fn[T: StructurePrior] T::joint(this: &T) -> Option<Box<dyn JointPrior + '_>>;
}
