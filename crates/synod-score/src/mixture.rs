//! The adaptive score: full tables and, where the data are better described so, additive terms beside them.
//!
//! A table catches rules and interactions, and wastes rows on ordered answers or many parents. Additive terms
//! do the opposite. Their normal likelihood is far too high for a relation that is nearly a rule, and a search
//! would seek out such errors. So terms are used only if they beat tables on the strongest relations, and a
//! family's table must then win clearly to take their place.

use synod_data::{Counter, Index, Tally, XLnX};

use crate::Score;
use crate::additive::{Additive, CONSTANT_CHARGE};
use crate::counted::Counted;

/// Beside terms, a table needs so many rows for each cell, keeps this share of its gain, and pays this.
const ROWS_PER_CELL: f64 = 3.0;
const TABLE_SHARE: f64 = 0.75;
const TABLE_CHARGE: f64 = 3.0;
/// A variable has a say on terms if some relation of it gains this much.
const CLEAR_GAIN: f64 = 3.0;
/// Its say is at most so many nats for terms, and so many against them. A relation that takes away this share
/// of its entropy is nearly a rule, and has the greatest say against.
const GREATEST_SAY: f64 = 15.0;
const GREATEST_SAY_AGAINST: f64 = 6.0;
const RULE: f64 = 0.6;
/// Terms must lead by so many nats on average.
const LEAST_LEAD: f64 = 1.5;
/// Terms are marked down for what they claim past this multiple of a pair's real information.
const MOST_CLAIMED: f64 = 1.25;

#[derive(Clone, Debug)]
pub(crate) struct Mixture<'a> {
    index: &'a Index,
    tables: Counted<'a>,
    additive: Additive<'a>,
    /// Each variable's score without parents.
    parentless: Vec<f64>,
    /// Whether each variable's families have terms beside their tables.
    has_terms: Vec<bool>,
    is_constant: Vec<bool>,
}

impl<'a> Mixture<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        let (variables, mut tables) =
            (index.variable_count(), Counted::new(index, Score::Adaptive));
        let parentless = (0..variables).map(|child| tables.family(child, &[])).collect();
        let mut mixture = Self {
            index,
            tables,
            additive: Additive::new(index),
            parentless,
            has_terms: Vec::new(),
            is_constant: (0..variables).map(|own| index.terms().main(own).is_empty()).collect(),
        };
        let leads: Vec<f64> =
            (0..variables).filter_map(|child| mixture.lead_of_terms(child)).collect();
        mixture.has_terms =
            vec![leads.iter().sum::<f64>() > LEAST_LEAD * leads.len() as f64; variables];
        mixture
    }

    /// By how much main terms beat a table on the strongest relation of `child`, if it has a clear one.
    fn lead_of_terms(&mut self, child: usize) -> Option<f64> {
        let others: Vec<usize> =
            (0..self.index.variable_count()).filter(|&own| own != child).collect();
        let gains = others.iter().zip(self.additive.extensions(child, &[], &others));
        let (&parent, _) =
            gains.filter(|&(_, gain)| gain > CLEAR_GAIN).max_by(|a, b| a.1.total_cmp(&b.1))?;

        let (rows, real) = information(Counter::new(self.index).tally(&[parent], child));
        if real > RULE * -self.parentless[child] {
            return Some(-GREATEST_SAY);
        }
        let claimed = rows * self.additive.main_information(child, parent);
        let terms = self.index.terms();
        let coefficients = (terms.main(child).len() * terms.main(parent).len()) as f64;
        let of_terms = claimed.min(real)
            - (claimed - MOST_CLAIMED * real).max(0.0)
            - 0.5 * libm::log(rows.max(1.0)) * coefficients
            - terms.fitted_parameters(child, parent);
        let of_table = self.tables.family(child, &[parent]) - self.parentless[child];
        Some((of_terms - of_table).clamp(-GREATEST_SAY_AGAINST, GREATEST_SAY))
    }

    pub(crate) fn uses_terms(&self) -> bool {
        self.has_terms.contains(&true)
    }

    pub(crate) fn set_own_rows(&mut self, child: usize, index: &'a Index) {
        self.tables.set_own_rows(child, index);
        self.has_terms[child] = false;
    }

    /// Whether the table of these members is worth counting beside their terms.
    fn is_filled<'m>(&self, members: impl Iterator<Item = &'m usize>) -> bool {
        let cells: f64 = members.map(|&member| self.index.state_count(member) as f64).product();
        cells * ROWS_PER_CELL <= self.index.row_count() as f64
    }

    pub(crate) fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        if !self.has_terms[child] || parents.is_empty() {
            return self.tables.family(child, parents) - self.arc_charges(child, parents);
        }
        let is_filled = self.is_filled(parents.iter().chain([&child]));
        let table = is_filled.then(|| self.tables.family(child, parents));
        let gain = self.additive.family(child, parents);
        self.better_of(child, self.arc_charges(child, parents), gain, table)
    }

    pub(crate) fn extensions(
        &mut self,
        child: usize,
        parents: &[usize],
        extras: &[usize],
    ) -> Vec<f64> {
        let charges = self.arc_charges(child, parents);
        if !self.has_terms[child] {
            let tables = self.tables.extensions(child, parents, extras);
            let charged = |(&extra, table): (&usize, f64)| {
                table - charges - self.arc_charges(child, &[extra])
            };
            return extras.iter().zip(tables).map(charged).collect();
        }
        let is_filled = |extra: &usize| self.is_filled(parents.iter().chain([&child, extra]));
        let filled: Vec<usize> = extras.iter().copied().filter(is_filled).collect();
        let tables = match filled.is_empty() {
            true => Vec::new(),
            false => self.tables.extensions(child, parents, &filled),
        };
        let mut tables = filled.iter().zip(tables).peekable();
        let gains = self.additive.extensions(child, parents, extras);
        let better = |(extra, gain): (&usize, f64)| {
            let table = tables.next_if(|&(own, _)| own == extra).map(|(_, table)| table);
            self.better_of(child, charges + self.arc_charges(child, &[*extra]), gain, table)
        };
        extras.iter().zip(gains).map(better).collect()
    }

    /// What a table pays for those arcs from `parents` that have a constant end.
    fn arc_charges(&self, child: usize, parents: &[usize]) -> f64 {
        let is_idle = |&&parent: &&usize| self.is_constant[child] || self.is_constant[parent];
        CONSTANT_CHARGE * parents.iter().filter(is_idle).count() as f64
    }

    fn better_of(
        &self,
        child: usize,
        arc_charges: f64,
        gain_of_terms: f64,
        table: Option<f64>,
    ) -> f64 {
        let gain_of_table = table.map_or(f64::NEG_INFINITY, |table| {
            let gain = table - self.parentless[child] - arc_charges;
            gain.min(TABLE_SHARE * gain) - TABLE_CHARGE
        });
        self.parentless[child] + gain_of_terms.max(gain_of_table)
    }
}

/// The rows of a two-way table, and their mutual information in all.
fn information(tally: Tally<'_>) -> (f64, f64) {
    let x_ln_x = XLnX::new(0);
    let rows: u32 = tally.cells().flatten().sum();
    let cells: f64 = tally.cells().flatten().map(|&count| x_ln_x.of(count)).sum();
    let row_totals = tally.cells().map(|counts| counts.iter().sum());
    let column_totals = tally.strata().flat_map(|stratum| stratum.state_totals());
    let margins: f64 = row_totals.chain(column_totals).map(|count| x_ln_x.of(count)).sum();
    (f64::from(rows), cells - margins + x_ln_x.of(rows))
}
