//! The sections of a belief file that state a classic prior.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Deserialize;
use synod_prior::{ArcPrior, Reference};
use toml::{Spanned, Value};

use super::matrix::{Frequencies, Matrix};
use super::{Name, Reader, USUAL_BETA};
use crate::ReadError;

type Number = Spanned<f64>;
type Arcs = BTreeMap<Name, Number>;

const WEIGHTS: RangeInclusive<f64> = 0.0..=1000.0;
/// The belief of Werhli and Husmeier that favours neither an arc nor its absence.
const NO_OPINION: f64 = 0.5;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Buntine {
    pub(super) order: Vec<Name>,
    default: Option<Number>,
    #[serde(default)]
    arcs: Arcs,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Heckerman {
    network: Spanned<Value>,
    kappa: Number,
    reversal_cost: Option<Spanned<u8>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Imoto {
    zeta: Option<Number>,
    default: Option<Number>,
    #[serde(default)]
    arcs: Arcs,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Werhli {
    beta: Option<Number>,
    default: Option<Number>,
    result: Option<Name>,
    #[serde(default)]
    arcs: Arcs,
}

impl Reader<'_> {
    /// The product of the classic priors in the file, if it has any.
    pub(super) fn classic(self) -> Result<Option<ArcPrior>, ReadError> {
        let raw = &self.file.raw;
        let mut priors: Vec<_> =
            raw.werhli.iter().map(|section| self.werhli(section.get_ref())).collect();
        priors.extend(raw.buntine.as_ref().map(|section| self.buntine(section)));
        priors.extend(raw.heckerman.as_ref().map(|section| self.heckerman(section.get_ref())));
        priors.extend(raw.imoto.as_ref().map(|section| self.imoto(section.get_ref())));
        if let Some(name) = raw.features.keys().next().filter(|_| !priors.is_empty()) {
            return Err(self.error(
                name,
                "a file holds either features or a classic prior; remove one of the two",
            ));
        }
        Ok(priors
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .reduce(|product, next| product.times(&next)))
    }

    fn number(
        self,
        value: &Option<Number>,
        what: &str,
        usual: f64,
        range: RangeInclusive<f64>,
    ) -> Result<f64, ReadError> {
        value.as_ref().map_or(Ok(usual), |value| self.within(value, what, range))
    }

    fn values(
        self,
        arcs: &Arcs,
        range: RangeInclusive<f64>,
    ) -> Result<BTreeMap<(usize, usize), f64>, ReadError> {
        let mut values = BTreeMap::new();
        for (text, value) in arcs {
            let arc = self.arc(text.get_ref()).map_err(|cause| self.error(text, cause))?;
            if values.insert(arc, self.within(value, text.get_ref(), range.clone())?).is_some() {
                return Err(self.error(text, format!("`{text}` is given twice; keep one")));
            }
        }
        Ok(values)
    }

    fn buntine(self, section: &Spanned<Buntine>) -> Result<ArcPrior, ReadError> {
        let raw = section.get_ref();
        let order = self.distinct(&raw.order)?;
        if let Some(absent) = (0..self.names.len()).find(|node| !order.contains(node)) {
            return Err(self.error(
                section,
                format!(
                    "`order` lacks `{}`; list every variable, or leave its column out",
                    self.names[absent]
                ),
            ));
        }
        let values = self.values(&raw.arcs, 0.0..=1.0)?;
        let usual = raw
            .default
            .as_ref()
            .map(|value| self.within(value, "default", 0.0..=1.0))
            .transpose()?;
        let place = |node| order.iter().position(|&own| own == node);
        match raw
            .arcs
            .keys()
            .find(|text| self.arc(text.get_ref()).is_ok_and(|(from, to)| place(from) > place(to)))
        {
            Some(text) => Err(self.error(
                text,
                format!("`{text}` runs against `order`; turn it round or change the order"),
            )),
            None => Ok(ArcPrior::buntine_on(self.reference, &order, |from, to| {
                values.get(&(from, to)).copied().or(usual)
            })),
        }
    }

    fn heckerman(self, raw: &Heckerman) -> Result<ArcPrior, ReadError> {
        let network =
            self.network(raw.network.get_ref()).map_err(|cause| self.error(&raw.network, cause))?;
        if let Some(cost) =
            raw.reversal_cost.as_ref().filter(|cost| !(1..=2).contains(cost.get_ref()))
        {
            return Err(self.error(cost, "`reversal_cost` must be 1 or 2"));
        }
        if !(*raw.kappa.get_ref() > 0.0 && *raw.kappa.get_ref() <= 1.0) {
            return Err(self.error(
                &raw.kappa,
                format!("`kappa` is {}; give a number above 0 and at most 1", raw.kappa),
            ));
        }
        Ok(ArcPrior::heckerman(
            &network,
            *raw.kappa.get_ref(),
            raw.reversal_cost.as_ref().map_or(1, |cost| (*cost.get_ref()).into()),
        )
        .restated_on(self.reference))
    }

    fn imoto(self, raw: &Imoto) -> Result<ArcPrior, ReadError> {
        let (values, usual) = (
            self.values(&raw.arcs, -1000.0..=1000.0)?,
            self.number(&raw.default, "default", 1.0, -1000.0..=1000.0)?,
        );
        let zeta = self.number(&raw.zeta, "zeta", 1.0, WEIGHTS)?;
        let energy = |from, to| values.get(&(from, to)).copied().unwrap_or(usual);
        // The default energy is itself a charge for each arc, which the sparse reference replaces.
        let baseline = if self.reference == Reference::Uniform { 0.0 } else { usual };
        let beliefs =
            ArcPrior::imoto(self.names.len(), zeta, |from, to| energy(from, to) - baseline);
        Ok(ArcPrior::neutral(self.names.len(), self.reference).times(&beliefs))
    }

    fn werhli(self, raw: &Werhli) -> Result<ArcPrior, ReadError> {
        let (values, usual) = (
            self.values(&raw.arcs, 0.0..=1.0)?,
            self.number(&raw.default, "default", NO_OPINION, 0.0..=1.0)?,
        );
        let read = |path: &str| {
            Matrix::parse(&self.linked(path)?).map_err(|cause| cause.to_string())?.over(self.names)
        };
        let result = raw
            .result
            .as_ref()
            .map(|path| read(path.get_ref()).map_err(|cause| self.error(path, cause)))
            .transpose()?;
        let beta = self.number(&raw.beta, "beta", USUAL_BETA, WEIGHTS)?;
        if let Some(result) = result {
            return Ok(self.earlier_result(&result, beta, &values));
        }
        let belief = |from, to| values.get(&(from, to)).copied().unwrap_or(usual);
        Ok(ArcPrior::werhli(self.names.len(), beta, belief).restated_on(self.reference))
    }

    /// The prior from the arcs of a `result`, except for those with a `stated` belief.
    pub(super) fn earlier_result(
        self,
        result: &Frequencies,
        beta: f64,
        stated: &BTreeMap<(usize, usize), f64>,
    ) -> ArcPrior {
        let nodes = self.names.len();
        let stated = |from, to| stated.get(&(from, to)).copied();
        if self.reference == Reference::Uniform {
            return ArcPrior::werhli(nodes, beta, |from, to| {
                stated(from, to).or(result.of_arc(from, to)).unwrap_or(NO_OPINION)
            });
        }
        let share =
            |from, to| if stated(from, to).is_some() { 0.0 } else { result.share(from, to) };
        let beliefs =
            ArcPrior::werhli(nodes, beta, |from, to| stated(from, to).unwrap_or(NO_OPINION));
        ArcPrior::of_shares(nodes, beta, share).times(&beliefs.restated_on(self.reference))
    }
}
