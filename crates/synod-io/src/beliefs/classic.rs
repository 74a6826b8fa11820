//! The sections of a belief file that state a classic prior.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use synod_files::ReadError;
use synod_prior::{ArcPrior, Reference};
use toml::Spanned;

use super::earlier_result::{EarlierResult, Frequencies};
use super::reader::BeliefReader;
use super::syntax::{Buntine, Heckerman, Imoto, RawArcValues, Werhli};

/// The β of Werhli and Husmeier, unless the file gives one.
pub(super) const DEFAULT_BETA: f64 = 3.0;
/// The belief of Werhli and Husmeier that favours neither an arc nor its absence.
const NO_OPINION: f64 = 0.5;

const PROBABILITIES: RangeInclusive<f64> = 0.0..=1.0;
const WEIGHTS: RangeInclusive<f64> = 0.0..=1000.0;
const ENERGIES: RangeInclusive<f64> = -1000.0..=1000.0;

/// A number for each `(from, to)` that the file lists.
type ArcValues = BTreeMap<(usize, usize), f64>;

impl BeliefReader<'_> {
    /// The product of the classic priors in the file, if it has any.
    pub(super) fn classic_prior(self) -> Result<Option<ArcPrior>, ReadError> {
        let raw = self.raw;
        let has_classic_prior = !raw.werhli.is_empty()
            || raw.buntine.is_some()
            || raw.heckerman.is_some()
            || raw.imoto.is_some();
        if has_classic_prior && let Some(feature) = raw.features.keys().next() {
            let message = "a file holds either features or a classic prior; remove one of the two";
            return Err(self.error(feature, message));
        }

        let mut priors = Vec::new();
        for section in &raw.werhli {
            priors.push(self.werhli(section.get_ref())?);
        }
        if let Some(section) = &raw.buntine {
            priors.push(self.buntine(section)?);
        }
        if let Some(section) = &raw.heckerman {
            priors.push(self.heckerman(section.get_ref())?);
        }
        if let Some(section) = &raw.imoto {
            priors.push(self.imoto(section.get_ref())?);
        }
        Ok(priors.into_iter().reduce(|product, next| product.times(&next)))
    }

    fn arc_values(
        self,
        raw: &RawArcValues,
        range: RangeInclusive<f64>,
    ) -> Result<ArcValues, ReadError> {
        let mut values = BTreeMap::new();
        for (text, value) in raw {
            let arc = self.arc(text.get_ref()).map_err(|cause| self.error(text, cause))?;
            let value = self.number(value, text.get_ref(), range.clone())?;
            if values.insert(arc, value).is_some() {
                return Err(self.error(text, format!("`{text}` is given twice; keep one")));
            }
        }
        Ok(values)
    }

    fn buntine(self, section: &Spanned<Buntine>) -> Result<ArcPrior, ReadError> {
        let raw = section.get_ref();
        let order = self.distinct_nodes(&raw.order)?;
        if let Some(absent) = self.names_apart_from(&order).next() {
            let message =
                format!("`order` lacks `{absent}`; list every variable, or leave its column out");
            return Err(self.error(section, message));
        }
        let probabilities = self.arc_values(&raw.arcs, PROBABILITIES)?;
        let default = match &raw.default {
            Some(value) => Some(self.number(value, "default", PROBABILITIES)?),
            None => None,
        };
        let rank = |node| order.iter().position(|&listed| listed == node);
        for text in raw.arcs.keys() {
            if self.arc(text.get_ref()).is_ok_and(|(from, to)| rank(from) > rank(to)) {
                let message =
                    format!("`{text}` runs against `order`; turn it round or change the order");
                return Err(self.error(text, message));
            }
        }
        let probability = |from, to| probabilities.get(&(from, to)).copied().or(default);
        Ok(ArcPrior::buntine_on(self.reference, &order, probability))
    }

    fn heckerman(self, raw: &Heckerman) -> Result<ArcPrior, ReadError> {
        let network =
            self.network(raw.network.get_ref()).map_err(|cause| self.error(&raw.network, cause))?;
        let reversal_cost = match &raw.reversal_cost {
            None => 1,
            Some(cost) if (1..=2).contains(cost.get_ref()) => *cost.get_ref(),
            Some(cost) => return Err(self.error(cost, "`reversal_cost` must be 1 or 2")),
        };
        let kappa = *raw.kappa.get_ref();
        if !(kappa > 0.0 && kappa <= 1.0) {
            let message = format!("`kappa` is {kappa}; give a number above 0 and at most 1");
            return Err(self.error(&raw.kappa, message));
        }
        Ok(ArcPrior::heckerman(&network, kappa, reversal_cost.into()).restated_on(self.reference))
    }

    fn imoto(self, raw: &Imoto) -> Result<ArcPrior, ReadError> {
        let energies = self.arc_values(&raw.arcs, ENERGIES)?;
        let default = self.number_or(1.0, &raw.default, "default", ENERGIES)?;
        let zeta = self.number_or(1.0, &raw.zeta, "zeta", WEIGHTS)?;
        // The default energy is itself a charge for each arc, which the sparse reference replaces.
        let baseline = if self.reference == Reference::Uniform { 0.0 } else { default };
        let energy = |from, to| energies.get(&(from, to)).copied().unwrap_or(default) - baseline;
        let nodes = self.names.len();
        Ok(ArcPrior::neutral(nodes, self.reference).times(&ArcPrior::imoto(nodes, zeta, energy)))
    }

    fn werhli(self, raw: &Werhli) -> Result<ArcPrior, ReadError> {
        let stated = self.arc_values(&raw.arcs, PROBABILITIES)?;
        let default = self.number_or(NO_OPINION, &raw.default, "default", PROBABILITIES)?;
        let mut frequencies = None;
        if let Some(path) = &raw.result {
            let linked = self.linked_frequencies(path.get_ref());
            frequencies = Some(linked.map_err(|cause| self.error(path, cause))?);
        }
        let beta = self.number_or(DEFAULT_BETA, &raw.beta, "beta", WEIGHTS)?;
        if let Some(frequencies) = frequencies {
            return Ok(self.prior_from_result(&frequencies, beta, &stated));
        }
        let belief = |from, to| stated.get(&(from, to)).copied().unwrap_or(default);
        Ok(ArcPrior::werhli(self.names.len(), beta, belief).restated_on(self.reference))
    }

    fn linked_frequencies(self, path: &str) -> Result<Frequencies, String> {
        let source = self.linked_source(path)?;
        let result = EarlierResult::parse(&source).map_err(|cause| cause.to_string())?;
        result.frequencies(self.names)
    }

    /// The prior from the `frequencies` in a result, except for the arcs with a `stated` belief.
    pub(super) fn prior_from_result(
        self,
        frequencies: &Frequencies,
        beta: f64,
        stated: &ArcValues,
    ) -> ArcPrior {
        let nodes = self.names.len();
        let stated = |from, to| stated.get(&(from, to)).copied();
        if self.reference == Reference::Uniform {
            let belief =
                |from, to| stated(from, to).or(frequencies.of_arc(from, to)).unwrap_or(NO_OPINION);
            return ArcPrior::werhli(nodes, beta, belief);
        }
        let share =
            |from, to| if stated(from, to).is_some() { 0.0 } else { frequencies.share(from, to) };
        let from_stated =
            ArcPrior::werhli(nodes, beta, |from, to| stated(from, to).unwrap_or(NO_OPINION));
        ArcPrior::of_shares(nodes, beta, share).times(&from_stated.restated_on(self.reference))
    }
}
