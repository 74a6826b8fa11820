//! The sentences of a methods paragraph that several commands share.

use serde::Serialize;
use serde_json::Value;
use synod_graph::Constraints;
use synod_learn::{GapTreatment, Note, ScoreName, TestName, ordered_pairs};
use synod_words::{counted, joined};

use crate::VERSION;

/// A score as a paper would name it.
pub fn score_in_words(score: ScoreName) -> &'static str {
    match score {
        ScoreName::K2 => "the K2 score",
        ScoreName::Bdeu => "the BDeu score",
        ScoreName::Bic => "the Bayesian information criterion",
        ScoreName::Aic => "Akaike's information criterion",
        ScoreName::Qnml => "the quotient normalised maximum likelihood",
        ScoreName::Bge => "the BGe score",
        ScoreName::Adaptive => {
            "an adaptive score (the marginal likelihood of probability tables centred on the overall \
             frequencies, or additive terms where they fit better)"
        }
        _ => "an additive score (penalised regressions on normal scores, curves and contrasts)",
    }
}

/// A test of independence as a paper would name it.
pub fn test_in_words(test: TestName) -> &'static str {
    match test {
        TestName::G2 => "the G² test",
        TestName::G2Adf => "the G² test with adjusted degrees of freedom",
        TestName::X2 => "Pearson's χ² test",
        TestName::X2Adf => "Pearson's χ² test with adjusted degrees of freedom",
        TestName::FisherZ => "Fisher's z test of the partial correlation",
        TestName::Cg => "the conditional-Gaussian likelihood-ratio test",
        _ => "an additive test (a regression on normal scores, curves and contrasts)",
    }
}

/// How the gaps that these `notes` mention were treated.
pub fn gaps_in_words(notes: &[Note]) -> Option<String> {
    let (count, treatment) = notes.iter().find_map(|note| match note {
        Note::Gaps { count, treatment } => Some((*count, treatment)),
        _ => None,
    })?;
    let how = match treatment {
        GapTreatment::CompleteCasesOfTest => {
            "each test used the rows that were complete on its variables"
        }
        GapTreatment::CompleteCasesOfFamily => {
            "each parent was judged on the rows where its family was complete"
        }
        _ => "all rows were used, by expectation maximisation",
    };
    Some(format!("The table had {}; {how}.", counted(count, "missing value")))
}

/// What the `constraints` impose, if anything. A limit on parents that was `given` as an option has a sentence of its own.
pub fn knowledge_in_words(constraints: &Constraints, given: Option<usize>) -> Option<String> {
    let nodes = constraints.required().node_count();
    let required = constraints.required().arcs().count();
    let forbidden =
        ordered_pairs(nodes).filter(|&(from, to)| !constraints.allows(from, to)).count();
    let limit = constraints.max_parents();
    let parts = [
        (required > 0).then(|| format!("required {}", counted(required, "arc"))),
        (forbidden > 0).then(|| format!("ruled out {}", counted(forbidden, "arc"))),
        (given.is_none() && limit < nodes)
            .then(|| format!("allowed a variable at most {}", counted(limit, "parent"))),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("Background knowledge {}.", joined(parts)))
}

/// For each setting that means the same in every command, the words before and after its value.
const SHARED_SETTINGS: [(&str, &str, &str); 6] = [
    ("bins", "Each numeric variable was first cut into ", " bins of equal size."),
    ("ess", "The equivalent sample size was ", "."),
    ("max_conditioning", "Separating sets were sought up to a size of ", "."),
    ("min_rows_per_cell", "Conditional tests of categories needed a mean count per cell of ", "."),
    ("max_parents", "The number of a variable's parents was limited to ", "."),
    ("temper", "The odds of the beliefs were raised to the power ", "."),
];

/// The sentences on those of the `settings` that are shared, and last the one on the program.
pub(crate) fn closing_sentences(settings: &impl Serialize) -> Vec<String> {
    let settings = serde_json::to_value(settings).expect("options are plain data");
    let mut sentences = Vec::new();
    for (key, before, after) in SHARED_SETTINGS {
        if let Some(number) = settings.get(key).and_then(Value::as_f64) {
            sentences.push(format!("{before}{number}{after}"));
        }
    }
    let seed = settings.get("seed").map(|seed| format!(", with the random seed {seed}"));
    sentences.push(format!("The analysis used Synod {VERSION}{}.", seed.unwrap_or_default()));
    sentences
}
