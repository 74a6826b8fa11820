//! The stages of a belief file.

use std::collections::BTreeMap;

use synod_files::ReadError;
use synod_prior::{Beliefs, Case, Feature, Level, Stage};
use synod_table_files::one_or_many;
use toml::Spanned;

use super::features::level_of;
use super::reader::{BeliefReader, position_among};
use super::syntax::{Name, RawCase, RawOdds, RawStage, label, split_level};

/// The odds of each term. A term is one level of a feature, or several for an interaction.
type Odds = BTreeMap<Vec<Level>, f64>;

impl BeliefReader<'_> {
    /// The features and stages of the file.
    pub(super) fn beliefs(self, notes: &mut Vec<String>) -> Result<Beliefs, ReadError> {
        // The features keep the order of the file, but those in no stage come last.
        let mut definitions: Vec<_> = self.raw.features.iter().collect();
        definitions.sort_by_key(|(name, _)| (!self.is_in_a_stage(name), name.span().start));

        let mut features = Vec::new();
        for (name, table) in definitions {
            self.check_feature_name(name)?;
            let feature = self
                .feature(table)
                .map_err(|cause| self.error(name, format!("in the feature `{name}`, {cause}")))?;
            features.push((name.get_ref().clone(), feature));
            if !self.is_in_a_stage(name) && !self.is_part_of_a_feature(name) {
                notes.push(format!("the feature `{name}` is in no stage, so it carries no belief"));
            }
        }

        let mut stage_reader =
            StageReader { reader: self, features: &features, earlier: Vec::new() };
        let mut stages = Vec::new();
        for raw in &self.raw.stage {
            let stage = stage_reader.stage(raw)?;
            stage_reader.earlier.extend(&stage.features);
            stages.push(stage);
        }
        let variables = self.names.iter().map(|&name| name.to_owned()).collect();
        Beliefs::new(variables, features, stages)
            .map_err(|error| self.raw.locate(self.file, &error))
    }

    fn is_in_a_stage(self, feature: &Name) -> bool {
        self.raw.stage.iter().any(|stage| stage.get_ref().features.contains(feature))
    }

    fn is_part_of_a_feature(self, feature: &Name) -> bool {
        let lists = self.raw.features.values().filter_map(|table| table.get("of"));
        lists.flat_map(one_or_many).map(label).any(|part| {
            let (name, _) = split_level(&part);
            name == feature.get_ref()
        })
    }

    /// The name must be one that a term such as `f & g=2` can hold.
    fn check_feature_name(self, name: &Name) -> Result<(), ReadError> {
        let text = name.get_ref();
        if text.is_empty() || text.contains(['&', '=']) || text.trim() != text {
            let message =
                format!("`{name}` cannot name a feature; use no `&`, `=` or outer spaces");
            return Err(self.error(name, message));
        }
        Ok(())
    }
}

/// Reads one stage after another. A feature is known by its index in `features`.
struct StageReader<'a> {
    reader: BeliefReader<'a>,
    features: &'a [(String, Feature)],
    /// The features of the stages read so far.
    earlier: Vec<usize>,
}

impl StageReader<'_> {
    fn stage(&self, raw: &Spanned<RawStage>) -> Result<Stage, ReadError> {
        let members = self.members(raw)?;
        let shared_odds = self.odds(&raw.get_ref().odds, &members)?;
        let mut cases = Vec::new();
        for case in raw.get_ref().case.iter().map(Spanned::get_ref) {
            let when = self.condition(case)?;
            // The odds of a case overrule those of its stage.
            let mut odds = shared_odds.clone();
            odds.extend(self.odds(&case.odds, &members)?);
            cases.push(Case { when, odds: odds.into_iter().collect() });
        }
        if cases.is_empty() {
            cases.push(Case { when: Vec::new(), odds: shared_odds.into_iter().collect() });
        }
        Ok(Stage { features: members, cases })
    }

    /// The features of one stage.
    fn members(&self, stage: &Spanned<RawStage>) -> Result<Vec<usize>, ReadError> {
        let mut members = Vec::new();
        for name in &stage.get_ref().features {
            let feature = self.feature(name, name.get_ref())?;
            if self.earlier.contains(&feature) || members.contains(&feature) {
                let message = format!("`{name}` is already in a stage; list each feature once");
                return Err(self.reader.error(name, message));
            }
            members.push(feature);
        }
        if members.is_empty() {
            let message = "this stage has no features; list some, or remove it";
            return Err(self.reader.error(stage, message));
        }
        Ok(members)
    }

    /// The levels of earlier features under which `case` holds.
    fn condition(&self, case: &RawCase) -> Result<Vec<Level>, ReadError> {
        let mut levels = Vec::new();
        for (name, level) in &case.when {
            let feature = self.feature(name, name.get_ref())?;
            if !self.earlier.contains(&feature) {
                let message = format!(
                    "`{name}` is not in an earlier stage, so this stage cannot depend on it; put it \
                     in one that comes before"
                );
                return Err(self.reader.error(name, message));
            }
            levels.push(self.level(name, feature, Some(&label(level)))?);
        }
        Ok(levels)
    }

    fn odds(&self, raw: &RawOdds, members: &[usize]) -> Result<Odds, ReadError> {
        let mut odds_of_term = Odds::new();
        for (text, &odds) in raw {
            if odds.is_nan() || odds < 0.0 {
                let message = format!(
                    "the odds of `{text}` are {odds}; give 0, a positive number or inf. Odds of 1 \
                     to 4 are 0.25"
                );
                return Err(self.reader.error(text, message));
            }
            if odds_of_term.insert(self.term(text, members)?, odds).is_some() {
                let message = format!("the odds of `{text}` are given twice; keep one");
                return Err(self.reader.error(text, message));
            }
        }
        Ok(odds_of_term)
    }

    /// The levels that a text such as `f & g=2` names, sorted.
    fn term(&self, text: &Name, members: &[usize]) -> Result<Vec<Level>, ReadError> {
        let mut term = Vec::<Level>::new();
        for (name, level) in text.get_ref().split('&').map(split_level) {
            let feature = self.feature(text, name)?;
            if !members.contains(&feature) {
                let message = format!(
                    "`{name}` is not a feature of this stage; list it here, or name it under `when` \
                     in a case"
                );
                return Err(self.reader.error(text, message));
            }
            if term.iter().any(|&(named, _)| named == feature) {
                let message = format!("`{text}` names `{name}` twice; name it once");
                return Err(self.reader.error(text, message));
            }
            term.push(self.level(text, feature, level)?);
        }
        term.sort_unstable();
        Ok(term)
    }

    /// The feature called `name`. An error is on the line of `at`.
    fn feature(&self, at: &Name, name: &str) -> Result<usize, ReadError> {
        position_among("feature", name, self.features.iter().map(|(name, _)| name.as_str()))
            .map_err(|unknown| self.reader.error(at, unknown))
    }

    /// The level of `feature` that `text` names. An error is on the line of `at`.
    fn level(&self, at: &Name, feature: usize, text: Option<&str>) -> Result<Level, ReadError> {
        let (name, definition) = &self.features[feature];
        let level =
            level_of(name, definition, text).map_err(|cause| self.reader.error(at, cause))?;
        Ok((feature, level))
    }
}
