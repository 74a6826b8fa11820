//! The course of the interview: statements, stages, odds, and then review and revision.

use synod_data::{Column, Table, natural_order};
use synod_io::encode_beliefs;
use synod_prior::{Beliefs, Case, Feature, FeaturePrior, Level, Reference, Stage};

use super::{Dialogue, Interview, Question, Stop, answers, statements};
use crate::Error;
use crate::output::{Grid, row};
use crate::prior::words::{meaning, statement};
use crate::prior::{Prior, ReviewResult};

/// More odds than this in one stage are more than anyone can give.
const MOST_QUESTIONS: usize = 500;

struct Draft {
    names: Vec<String>,
    features: Vec<(String, Feature)>,
    stages: Vec<Stage>,
    temper: f64,
}

/// Without `reviews`, the review is left blank: it takes time, and no answer depends on it.
pub(super) fn run(
    interview: &Interview,
    dialogue: &mut Dialogue<'_>,
    reviews: bool,
) -> Result<Question, Stop> {
    let names = match &interview.variables[..] {
        [] => dialogue
            .ask("Which variables is your study about? (with commas between them)", read_names)?,
        known => known.to_vec(),
    };
    let mut draft = Draft {
        features: statements::ask_all(dialogue, &names)?,
        names,
        stages: Vec::new(),
        temper: 1.0,
    };
    let mut judged = Vec::new();
    while judged.len() < draft.features.len() {
        let stage = draft.ask_stage(dialogue, &judged)?;
        judged.extend(&stage.features);
        draft.stages.push(stage);
    }
    loop {
        let places = draft.places();
        let read = |text: &str| match (text.to_lowercase().as_str(), text.parse::<usize>()) {
            ("done", _) => Ok(Revision::Done),
            ("soften", _) => Ok(Revision::Soften),
            (_, Ok(number)) if (1..=places.len()).contains(&number) => {
                Ok(Revision::Odds(places[number - 1]))
            }
            _ => Err(format!("give a number from 1 to {}, or say soften or done", places.len())),
        };
        match dialogue.ask_lazily(
            || if reviews { draft.review(interview) } else { Question::default() },
            read,
        )? {
            Revision::Odds((stage, case, term)) => {
                let own = &draft.stages[stage].cases[case];
                draft.stages[stage].cases[case].odds[term].1 = dialogue
                    .ask(draft.odds_question(&own.when, &own.odds[term].0), answers::odds)?;
            }
            Revision::Soften => {
                let read = |text: &str| {
                    answers::odds(text)
                        .ok()
                        .filter(|temper| *temper <= 1.0)
                        .ok_or("give a number from 0 to 1".to_owned())
                };
                draft.temper = dialogue.ask("People tend to overstate odds. To what power should yours be raised? (1 keeps them; 0.5 turns 9 into 3)", read)?;
            }
            Revision::Done => {
                let beliefs = draft.beliefs().map_err(|cause| dialogue.refuse(cause))?;
                draft.prior(interview).map_err(|cause| dialogue.refuse(cause))?;
                return Ok(Question {
                    text: String::new(),
                    beliefs: Some(encode_beliefs(&beliefs, draft.temper)),
                });
            }
        }
    }
}

enum Revision {
    Odds((usize, usize, usize)),
    Soften,
    Done,
}

fn read_names(text: &str) -> Result<Vec<String>, String> {
    let mut names: Vec<_> = answers::items(text).map(str::to_owned).collect();
    names.sort_by(|a, b| natural_order(a, b));
    names.dedup();
    Some(names)
        .filter(|names| names.len() > 1)
        .ok_or_else(|| "name at least two, such as: age, weight, relapse".to_owned())
}

impl Draft {
    fn numbered(&self, features: &[usize]) -> String {
        features
            .iter()
            .map(|&feature| {
                format!("{:>3}  {}\n", feature + 1, meaning(&self.features[feature].1, &self.names))
            })
            .collect()
    }

    /// Each combination of `features`, with levels from `lowest` up.
    fn combinations(&self, features: &[usize], lowest: u8) -> Vec<Vec<Level>> {
        features.iter().fold(vec![Vec::new()], |all, &feature| {
            let levels = lowest..self.features[feature].1.levels().len() as u8;
            all.iter()
                .flat_map(|before| {
                    levels.clone().map(|level| [&before[..], &[(feature, level)]].concat())
                })
                .take(MOST_QUESTIONS + 1)
                .collect()
        })
    }

    fn ask_stage(&self, dialogue: &mut Dialogue<'_>, judged: &[usize]) -> Result<Stage, Stop> {
        let open: Vec<_> =
            (0..self.features.len()).filter(|feature| !judged.contains(feature)).collect();
        let mut ask = |is_needed: bool, features: &[usize], prompt: &str| match is_needed {
            true => dialogue.ask(format!("{}{prompt}", self.numbered(features)), |text| {
                text.split(';').map(|group| answers::statements(group, features)).collect()
            }),
            false => Ok(Vec::<Vec<usize>>::new()),
        };
        let chosen = ask(open.len() > 1, &open, "Which of these will you judge now? Keep for later any whose odds depend on the others. (numbers, or Enter for all)")?.concat();
        let features: Vec<_> = open
            .iter()
            .copied()
            .filter(|feature| chosen.is_empty() || chosen.contains(feature))
            .collect();
        let given = ask(!judged.is_empty(), judged, "Which of these would change your odds, if you knew the truth about them? (numbers, or Enter for none)")?.concat();
        let mut links = ask(
            features.len() > 1,
            &features,
            "Do some of these go together, or shun each other? (groups such as 1 2; 2 3, or Enter for none)",
        )?;
        links.retain(|link| link.len() > 1);
        links.sort_by_key(|link| (link.len(), link.clone()));
        links.dedup();

        let singles = features.iter().map(|&feature| vec![feature]);
        let terms: Vec<_> =
            singles.chain(links).flat_map(|group| self.combinations(&group, 1)).collect();
        let situations = self.combinations(
            &judged.iter().copied().filter(|feature| given.contains(feature)).collect::<Vec<_>>(),
            0,
        );
        if terms.len() * situations.len() > MOST_QUESTIONS {
            return Err(dialogue.refuse(format!(
                "that would take over {MOST_QUESTIONS} questions; choose fewer, or type back"
            )));
        }
        let mut cases = Vec::new();
        for when in situations {
            let odds = terms
                .iter()
                .map(|term| {
                    Ok((
                        term.clone(),
                        dialogue.ask(self.odds_question(&when, term), answers::odds)?,
                    ))
                })
                .collect::<Result<_, _>>()?;
            cases.push(Case { when, odds });
        }
        Ok(Stage { features, cases })
    }

    fn spell(&self, levels: &[Level]) -> String {
        levels
            .iter()
            .map(|&(feature, level)| statement(&self.features[feature].1, level, &self.names))
            .collect::<Vec<_>>()
            .join(", and ")
    }

    fn odds_question(&self, when: &[Level], term: &[Level]) -> String {
        let supposing = if when.is_empty() {
            String::new()
        } else {
            format!("Suppose that {}.\n", self.spell(when))
        };
        supposing
            + &match *term {
                [(feature, _)] if self.features[feature].1.bins().is_some() => format!(
                    "How many times as likely is it that {} as that {}? (such as 3 or 1:4)",
                    self.spell(term),
                    self.spell(&[(feature, 0)])
                ),
                [_] => format!(
                    "What are the odds that {}? (such as 3, 1:4, 75%, certain or never)",
                    self.spell(term)
                ),
                _ => format!(
                    "Take the case that {}. How many times as likely is it as your odds so far imply? (above 1 if they go together, below 1 if not)",
                    self.spell(term)
                ),
            }
    }

    /// The stage, case and term of each number that was given.
    fn places(&self) -> Vec<(usize, usize, usize)> {
        let cases = self.stages.iter().enumerate().flat_map(|(stage, own)| {
            own.cases.iter().enumerate().map(move |(case, own)| (stage, case, own))
        });
        cases
            .flat_map(|(stage, case, own)| (0..own.odds.len()).map(move |term| (stage, case, term)))
            .collect()
    }

    fn beliefs(&self) -> Result<Beliefs, Error> {
        Beliefs::new(self.names.clone(), self.features.clone(), self.stages.clone())
            .map(|beliefs| beliefs.with_reference(Reference::Sparse))
            .map_err(Error::request)
    }

    fn prior(&self, interview: &Interview) -> Result<FeaturePrior, Error> {
        let table = Table::new(
            self.names
                .iter()
                .map(|name| Column::numeric(name, Vec::new()))
                .collect::<Result<_, _>>()?,
        )?;
        FeaturePrior::for_learning(
            self.beliefs()?.tempered(self.temper),
            &interview.study.constraints(&table, None)?,
            interview.seed,
        )
        .map_err(Error::request)
    }

    fn review(&self, interview: &Interview) -> Question {
        let consequences = self.prior(interview).map(|prior| {
            let (mut review, dags) = (ReviewResult::of(&prior), prior.draw(2));
            review.add_samples(
                &Prior::Features(prior),
                &dags,
                &self.names.iter().map(String::as_str).collect::<Vec<_>>(),
            );
            format!("This is what your answers amount to.\n\n{review}")
        });
        let rows = (1..).zip(self.places()).map(|(number, (stage, case, term))| {
            let case = &self.stages[stage].cases[case];
            row![
                number,
                case.odds[term].1 as f32,
                self.spell(&case.odds[term].0),
                self.spell(&case.when)
            ]
        });
        let answers =
            Grid::new(["answer", "odds", "that", "supposing that"], rows).without_empty_columns();
        Question {
            beliefs: consequences
                .as_ref()
                .ok()
                .and(self.beliefs().ok())
                .map(|beliefs| encode_beliefs(&beliefs, self.temper)),
            text: format!(
                "{}\n{answers}\nType the number of an answer to change it, soften to weaken all odds, or done.",
                consequences
                    .unwrap_or_else(|cause| format!("Your answers cannot all hold: {cause}.\n"))
            ),
        }
    }
}
