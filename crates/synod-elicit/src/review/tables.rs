//! The tables and the finding that the summary and the report of a review share.

use synod_analysis::{Grid, meaning_at, row, shown_levels};
use synod_learn::ReferenceName;
use synod_words::probability;

use super::result::{ArcFactor, FeaturePair, GraphClass, ReviewResult};
use crate::words::labels_unless_false;

/// A joint probability this close to the product of its margins is not worth showing.
const NEGLIGIBLE_DEPENDENCE: f64 = 5e-4;
/// An exact number of DAGs is written out if its logarithm is below this.
const LN_LARGEST_WRITTEN_OUT: f64 = 25.0;

/// One table of a review.
pub(super) struct CaptionedTable {
    pub(super) caption: &'static str,
    pub(super) grid: Grid,
}

/// How much belief was lost. A classic prior loses none.
pub(super) fn loss_sentence(review: &ReviewResult) -> Option<String> {
    if review.is_classic() {
        return None;
    }
    Some(format!(
        "{:.1}% of the belief was on combinations that are proven impossible.",
        100.0 * review.lost_belief
    ))
}

/// The probability and the meaning of each feature.
pub(super) fn feature_table(review: &ReviewResult) -> CaptionedTable {
    let mut rows = Vec::new();
    for (name, margin) in &review.features {
        for (label, level) in shown_levels(name, margin) {
            let meaning = meaning_at(&review.meanings[name], level);
            rows.push(row![label, probability(margin[level]), meaning]);
        }
    }
    let grid = Grid::new(["feature", "probability", "meaning"], rows);
    CaptionedTable { caption: "The features.", grid }
}

/// The tables that follow that of the features. They can be long, so a view shows only their first rows.
pub(super) fn detail_tables(review: &ReviewResult) -> [CaptionedTable; 4] {
    [pair_table(review), clash_table(review), class_table(review), arc_table(review)]
}

/// A level of one feature together with a level of another.
struct LevelPair {
    label: String,
    joint: f64,
    /// The product of the two marginal probabilities.
    if_independent: f64,
}

impl LevelPair {
    fn dependence(&self) -> f64 {
        (self.joint - self.if_independent).abs()
    }
}

fn level_pairs(review: &ReviewResult) -> Vec<LevelPair> {
    let mut pairs = Vec::new();
    for FeaturePair { features: [first, second], joint } in &review.pairs {
        let first_margin = &review.features[first];
        let second_margin = &review.features[second];
        for (first_label, first_level) in shown_levels(first, first_margin) {
            for (second_label, second_level) in shown_levels(second, second_margin) {
                pairs.push(LevelPair {
                    label: format!("{first_label} & {second_label}"),
                    joint: joint[first_level][second_level],
                    if_independent: first_margin[first_level] * second_margin[second_level],
                });
            }
        }
    }
    pairs
}

fn pair_table(review: &ReviewResult) -> CaptionedTable {
    let mut pairs = level_pairs(review);
    pairs.retain(|pair| pair.dependence() > NEGLIGIBLE_DEPENDENCE);
    pairs.sort_by(|a, b| b.dependence().total_cmp(&a.dependence()));
    let mut rows = Vec::new();
    for pair in pairs {
        rows.push(row![pair.label, probability(pair.joint), probability(pair.if_independent)]);
    }
    CaptionedTable {
        caption: "The pairs of features that are furthest from independent.",
        grid: Grid::new(["together", "probability", "if independent"], rows),
    }
}

fn clash_table(review: &ReviewResult) -> CaptionedTable {
    let clashes = review.clashes.iter();
    let rows = clashes.map(|clash| row![clash.statement, probability(clash.lost_belief)]);
    let grid = Grid::new(["by logic", "belief lost"], rows);
    CaptionedTable { caption: "Beliefs that clash.", grid }
}

fn class_table(review: &ReviewResult) -> CaptionedTable {
    let is_sparse = review.settings.reference == Some(ReferenceName::Sparse);
    let mut rows = Vec::new();
    for class in &review.classes {
        let held = labels_unless_false(&class.features);
        let label = if held.is_empty() { "none".to_owned() } else { held.join(", ") };
        rows.push(row![label, probability(class.probability), class_size(class, is_sparse)]);
    }
    if is_sparse {
        CaptionedTable {
            caption: "The most believed combinations, and how probable each is without beliefs.",
            grid: Grid::new(["class", "probability", "without beliefs"], rows),
        }
    } else {
        CaptionedTable {
            caption: "The most believed combinations, and how many graphs have each.",
            grid: Grid::new(["class", "probability", "DAGs"], rows),
        }
    }
}

/// The probability of `class` under the sparse reference, or else the number of its DAGs.
fn class_size(class: &GraphClass, is_sparse: bool) -> String {
    if !class.found {
        "none found".to_owned()
    } else if is_sparse {
        probability(libm::exp(class.ln_size))
    } else if class.ln_size_error == 0.0 && class.ln_size < LN_LARGEST_WRITTEN_OUT {
        format!("{:.0}", libm::exp(class.ln_size))
    } else {
        format!("exp({:.2} ± {:.2})", class.ln_size, class.ln_size_error)
    }
}

fn arc_table(review: &ReviewResult) -> CaptionedTable {
    let favour = |arc: &ArcFactor| arc.factor.unwrap_or(f64::INFINITY);
    let mut arcs: Vec<_> = review.arcs.iter().collect();
    arcs.sort_by(|a, b| favour(b).total_cmp(&favour(a)));
    let mut rows = Vec::new();
    for ArcFactor { from, to, factor } in arcs {
        let factor = factor.map_or("certain".to_owned(), probability);
        rows.push(row![format!("{from} -> {to}"), factor]);
    }
    CaptionedTable { caption: "The most favoured arcs.", grid: Grid::new(["arc", "factor"], rows) }
}
