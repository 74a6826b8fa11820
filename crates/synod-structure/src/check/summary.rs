//! A check in plain words.

use std::fmt;

use synod_analysis::{Grid, row};
use synod_learn::Violation;
use synod_words::counted;

use super::CheckResult;

/// The summary lists so many violations.
const MOST_LISTED: usize = 20;
/// A smaller p-value is shown as this bound. Its digits would say nothing, and it may be 0.
const SMALLEST_P: f64 = 1e-99;

impl CheckResult {
    /// What was found.
    pub(super) fn verdict(&self) -> String {
        if self.tests == 0 {
            return "Nothing could be tested, so the data say nothing for or against the graph."
                .to_owned();
        }
        let count = self.violations.len();
        format!(
            "The data ({}) contradict {} of {} that the graph implies, at level {} after Holm's \
             correction.",
            counted(self.rows, "row"),
            if count == 0 { "none".to_owned() } else { count.to_string() },
            counted(self.tests, "independence"),
            self.settings.alpha
        )
    }

    /// What that means, and what was left untested.
    pub(super) fn reading(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(Violation { x, y, .. }) = self.violations.first() {
            sentences.push(format!(
                "{x} and {y} are related in a way that the graph does not explain. An edge may be \
                 missing between them or nearby, an arrow may point the wrong way, or they may share \
                 an unmeasured cause."
            ));
            if self.violations.len() > 1 {
                let advice = "The same goes for each pair listed. One fault can show in several \
                              pairs, so mend the first and check again.";
                sentences.push(advice.to_owned());
            }
        } else if self.tests > 0 {
            let caution = "This does not prove the graph: a weak relation can go unseen, a needless \
                           edge is never noticed, and graphs with other arrows may fit as well.";
            sentences.push(caution.to_owned());
        } else if self.powerless + self.confounded == 0 {
            sentences.push("It joins every pair, and so implies no independence.".to_owned());
        }
        sentences.extend(self.untested());
        sentences
    }

    fn untested(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.powerless > 0 {
            sentences.push(format!(
                "{} had no power, and went uncounted: too few rows vary once the parents are held \
                 fixed.",
                counted(self.powerless, if self.tests > 0 { "further test" } else { "test" })
            ));
        }
        if self.confounded > 0 {
            sentences.push(format!(
                "A latent variable may relate {} without an edge, which went untested.",
                counted(self.confounded, "pair")
            ));
        }
        sentences
    }

    /// The worst violations, `most` at most.
    pub(super) fn violation_table(&self, most: usize) -> Grid {
        let rows = self.violations.iter().take(most).map(|violation| {
            let Violation { x, y, given, p, adjusted_p, .. } = violation;
            let given = if given.is_empty() { "nothing".to_owned() } else { given.join(", ") };
            row![format!("{x} and {y}"), p_value(*p), p_value(*adjusted_p), given]
        });
        Grid::new(["still related", "p", "adjusted p", "holding fixed"], rows)
    }
}

fn p_value(p: f64) -> String {
    match p {
        ..SMALLEST_P => format!("<{SMALLEST_P:e}"),
        ..0.001 => format!("{p:.1e}"),
        _ => format!("{p:.4}"),
    }
}

impl fmt::Display for CheckResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.verdict())?;
        self.violation_table(MOST_LISTED).write_after_a_line(f)?;
        if self.violations.len() > MOST_LISTED {
            writeln!(f, "and {} more", self.violations.len() - MOST_LISTED)?;
        }
        writeln!(f, "\n{}", self.reading().join("\n"))
    }
}
