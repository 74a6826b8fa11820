//! The stages of a belief file.

use std::collections::BTreeMap;

use serde::Deserialize;
use synod_data::position_of;
use synod_prior::{Beliefs, Case, Feature, Level, Stage};
use toml::{Spanned, Value};

use super::features::{level_of, split_level};
use super::{Name, Reader, label};
use crate::ReadError;

type Odds = BTreeMap<Name, f64>;
type Features = [(String, Feature)];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RawStage {
    features: Vec<Name>,
    #[serde(default)]
    odds: Odds,
    #[serde(default)]
    pub(super) case: Vec<Spanned<RawCase>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RawCase {
    when: BTreeMap<Name, Value>,
    odds: Odds,
}

impl Reader<'_> {
    pub(super) fn beliefs(self, notes: &mut Vec<String>) -> Result<Beliefs, ReadError> {
        let raw = &self.file.raw;
        let stage_of = |name: &Name| {
            raw.stage.iter().position(|stage| stage.get_ref().features.contains(name))
        };
        let mut defined: Vec<_> = raw.features.iter().collect();
        defined.sort_by_key(|(name, _)| (stage_of(name).is_none(), name.span().start));
        let mut features = Vec::new();
        for &(name, table) in &defined {
            if name.get_ref().contains(['&', '='])
                || name.get_ref().trim() != name.get_ref()
                || name.get_ref().is_empty()
            {
                return Err(self.error(
                    name,
                    format!("`{name}` cannot name a feature; use no `&`, `=` or outer spaces"),
                ));
            }
            features.push((
                name.get_ref().clone(),
                self.feature(table, &mut 0).map_err(|cause| {
                    self.error(name, format!("in the feature `{name}`, {cause}"))
                })?,
            ));
        }
        let is_part = |name: &Name| {
            raw.features
                .values()
                .filter_map(|table| table.get("of"))
                .flat_map(|of| of.as_array().map_or(std::slice::from_ref(of), Vec::as_slice))
                .any(|part| split_level(&label(part)).0 == name.get_ref())
        };
        let idle = defined.iter().filter(|(name, _)| stage_of(name).is_none() && !is_part(name));
        notes.extend(idle.map(|(name, _)| {
            format!("the feature `{name}` is in no stage, so it carries no belief")
        }));

        let (mut stages, mut earlier) = (Vec::new(), Vec::new());
        for stage in &raw.stage {
            let stage = self.stage(stage, &features, &earlier)?;
            earlier.extend(&stage.features);
            stages.push(stage);
        }
        Beliefs::new(self.names.iter().map(|&name| name.to_owned()).collect(), features, stages)
            .map_err(|error| self.file.locate(&error))
    }

    fn place(self, at: &Name, name: &str, features: &Features) -> Result<usize, ReadError> {
        position_of("feature", name, features.iter().map(|(name, _)| name.as_str()))
            .map_err(|unknown| self.error(at, unknown))
    }

    fn stage(
        self,
        raw: &Spanned<RawStage>,
        features: &Features,
        earlier: &[usize],
    ) -> Result<Stage, ReadError> {
        let mut own = Vec::new();
        for name in &raw.get_ref().features {
            let feature = self.place(name, name.get_ref(), features)?;
            if earlier.contains(&feature) || own.contains(&feature) {
                return Err(self.error(
                    name,
                    format!("`{name}` is already in a stage; list each feature once"),
                ));
            }
            own.push(feature);
        }
        if own.is_empty() {
            return Err(self.error(raw, "this stage has no features; list some, or remove it"));
        }
        let shared = self.odds(&raw.get_ref().odds, features, &own)?;
        let mut cases = Vec::new();
        for case in raw.get_ref().case.iter().map(Spanned::get_ref) {
            let mut when = Vec::new();
            for (name, level) in &case.when {
                let feature = self.place(name, name.get_ref(), features)?;
                if !earlier.contains(&feature) {
                    return Err(self.error(name, format!("`{name}` is not in an earlier stage, so this stage cannot depend on it; put it in one that comes before")));
                }
                when.push((
                    feature,
                    level_of(name.get_ref(), &features[feature].1, Some(&label(level)))
                        .map_err(|cause| self.error(name, cause))?,
                ));
            }
            let mut odds = shared.clone();
            odds.extend(self.odds(&case.odds, features, &own)?);
            cases.push(Case { when, odds: odds.into_iter().collect() });
        }
        if cases.is_empty() {
            cases.push(Case { when: Vec::new(), odds: shared.into_iter().collect() });
        }
        Ok(Stage { features: own, cases })
    }

    fn odds(
        self,
        raw: &Odds,
        features: &Features,
        own: &[usize],
    ) -> Result<BTreeMap<Vec<Level>, f64>, ReadError> {
        let mut terms = BTreeMap::new();
        for (text, &odds) in raw {
            if odds.is_nan() || odds < 0.0 {
                return Err(self.error(text, format!("the odds of `{text}` are {odds}; give 0, a positive number or inf. Odds of 1 to 4 are 0.25")));
            }
            let mut term = Vec::<Level>::new();
            for (name, level) in text.get_ref().split('&').map(split_level) {
                let feature = self.place(text, name, features)?;
                if !own.contains(&feature) {
                    return Err(self.error(text, format!("`{name}` is not a feature of this stage; list it here, or name it under `when` in a case")));
                }
                if term.iter().any(|level| level.0 == feature) {
                    return Err(
                        self.error(text, format!("`{text}` names `{name}` twice; name it once"))
                    );
                }
                term.push((
                    feature,
                    level_of(name, &features[feature].1, level)
                        .map_err(|cause| self.error(text, cause))?,
                ));
            }
            term.sort_unstable();
            if terms.insert(term, odds).is_some() {
                return Err(
                    self.error(text, format!("the odds of `{text}` are given twice; keep one"))
                );
            }
        }
        Ok(terms)
    }
}
