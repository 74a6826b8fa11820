//! The interneuron panel (DeFelipe et al. 2013), and what López-Cruz et al. (2014) print of it.

use std::path::Path;

use anyhow::Result;
use synod::{
    Dialect, Monitor, PanelMethod, PanelOptions, PanelResult, QueryOptions, Sheet, Source, Study,
};
use synod_experts::Ratings;
use synod_io::{RatingColumns, read_ratings};

use crate::summary::mean;

const NEURONS: usize = 320;
/// The question that asks for the type of the neuron.
pub(super) const TYPE: &str = "F5";

/// The answers in the order of the paper's Table 1.
const ANSWERS: [(&str, &str); 10] = [
    ("F1", "intralaminar"),
    ("F1", "translaminar"),
    ("F2", "intracolumnar"),
    ("F2", "transcolumnar"),
    ("F3", "centered"),
    ("F3", "displaced"),
    ("F4", "ascending"),
    ("F4", "descending"),
    ("F4", "both"),
    ("F4", "None"),
];
/// Table 1: for each type of neuron, the probability of each answer in ten-thousandths.
const TABLE_1: [(&str, [u16; 10]); 10] = [
    ("common type", [2847, 7136, 6190, 3802, 4293, 5696, 1623, 2169, 1296, 4912]),
    ("horse-tail", [720, 9254, 8639, 1346, 1088, 8893, 1244, 6439, 1119, 1198]),
    ("chandelier", [4270, 5671, 7903, 2065, 5292, 4668, 950, 1961, 754, 6335]),
    ("Martinotti", [632, 9350, 4001, 5990, 1151, 8837, 6479, 1103, 1187, 1231]),
    ("common basket", [4477, 5511, 6862, 3132, 6075, 3917, 1008, 1270, 790, 6932]),
    ("arcade", [2863, 7057, 6365, 3579, 4078, 5856, 1290, 2606, 1311, 4793]),
    ("large basket", [2642, 7342, 1874, 8117, 5126, 4862, 1630, 1762, 1096, 5512]),
    ("Cajal-Retzius", [2947, 6817, 4687, 5165, 3833, 5997, 1852, 2259, 1553, 4336]),
    ("neurogliaform", [6806, 3170, 8589, 1398, 7524, 2459, 400, 369, 302, 8929]),
    ("other", [2423, 7491, 7242, 2716, 3410, 6540, 1859, 2106, 2252, 3783]),
];

/// One cell of Table 1.
pub(super) struct Cell {
    pub(super) neuron_type: &'static str,
    pub(super) variable: &'static str,
    pub(super) state: &'static str,
    pub(super) printed: f64,
}

pub(super) fn table_1() -> impl Iterator<Item = Cell> {
    TABLE_1.into_iter().flat_map(|(neuron_type, row)| {
        ANSWERS.into_iter().zip(row).map(move |((variable, state), printed)| Cell {
            neuron_type,
            variable,
            state,
            printed: f64::from(printed) / 1e4,
        })
    })
}

/// The mean absolute difference between a panel's model and `expected` over the cells of Table 1.
pub(super) fn table_1_error(panel: &PanelResult, expected: impl Fn(&Cell) -> f64) -> Result<f64> {
    let mut errors = Vec::new();
    for cell in table_1() {
        let mut question = QueryOptions::default();
        question.given = vec![(TYPE.to_owned(), cell.neuron_type.to_owned())];
        let posterior = synod::query(panel.model(), &question)?.posterior.unwrap_or_default();
        errors.push((posterior[cell.variable][cell.state] - expected(&cell)).abs());
    }
    Ok(mean(errors.into_iter()))
}

pub(super) struct Interneurons {
    pub(super) sheet: Sheet,
    pub(super) study: Study,
}

impl Interneurons {
    pub(super) fn read(path: &Path) -> Result<Self> {
        // Nothing is asked of a neuron that cannot be characterized, and F4 needs two more answers.
        let mut study =
            "ignore = ['other']\nstructure = { roots = ['F6'], max_parents = 3 }\n".to_owned();
        for feature in 1..=5 {
            let gates = if feature == 4 {
                "F1 = 'translaminar', F3 = 'displaced'"
            } else {
                "F6 = 'characterized'"
            };
            let rules = format!("applies_when = {{ {gates} }}, not_applicable = 'None'");
            study += &format!("variables.F{feature} = {{ {rules} }}\n");
        }
        Ok(Self {
            sheet: Sheet::parse(&Source::open(path)?, &Dialect::default())?,
            study: Study::parse(&Source::new("the interneuron form", study)?)?,
        })
    }

    /// The ratings of the experts who finished.
    pub(super) fn ratings(&self) -> Result<Ratings> {
        let columns = RatingColumns::new("annotator", Some("neuron".to_owned()));
        let (ratings, _notes) = read_ratings(&self.sheet, &self.study, &columns, NEURONS)?;
        Ok(ratings)
    }

    /// Six schools among the experts who finished, as in the paper.
    pub(super) fn analyse(&self, method: PanelMethod, seed: u64) -> Result<PanelResult> {
        let mut options = PanelOptions::new("annotator");
        options.item = Some("neuron".to_owned());
        options.target = Some(TYPE.to_owned());
        options.method = method;
        options.clusters = Some(6);
        options.min_ratings = NEURONS;
        options.seed = seed;
        Ok(synod::panel(&self.sheet, &self.study, None, &options, Monitor::default())?)
    }
}
