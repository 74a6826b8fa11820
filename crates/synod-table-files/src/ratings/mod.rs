//! A panel's ratings, and facts about its experts.

mod covariates;
mod layout;
mod remarks;
mod repeats;
mod rows;
mod scales;
mod wide;

use synod_experts::Ratings;
use synod_files::ReadError;

pub use self::covariates::read_covariates;
pub use self::layout::Layout;
use self::layout::refuse_other_layouts;
pub use self::repeats::Repeats;
pub(crate) use self::repeats::rounds_of;
pub use self::rows::RatingRows;
use self::wide::read_wide;
use crate::sheet::Sheet;
use crate::study::Study;

/// What the attribute is called in a table whose columns are experts or items.
const ONLY_ATTRIBUTE: &str = "rating";

/// The columns of a ratings table that are not attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatingColumns {
    /// Who gave the rating.
    pub expert: String,
    /// What was rated.
    pub item: Option<String>,
    /// In the tidy form, the columns that name the attribute and hold the answer. They are found by
    /// themselves if they are called `attribute` and `value`.
    pub tidy: Option<[String; 2]>,
    /// What the other columns stand for. Without it they are attributes, unless they look otherwise.
    #[doc(hidden)]
    pub layout: Option<Layout>,
    /// Which repeated ratings are kept. Without it they are refused.
    #[doc(hidden)]
    pub repeats: Option<Repeats>,
}

impl RatingColumns {
    /// The columns with these headers.
    pub fn new(expert: impl Into<String>, item: Option<String>) -> Self {
        Self { expert: expert.into(), item, tidy: None, layout: None, repeats: None }
    }
}

/// Reads a rating from each row, or an answer in the tidy form, keeping the experts with `min_ratings`.
/// Also returns notes for the user.
pub fn read_ratings(
    sheet: &Sheet,
    study: &Study,
    columns: &RatingColumns,
    min_ratings: usize,
) -> Result<(Ratings, Vec<String>), ReadError> {
    let read = read_panel(sheet, study, columns, min_ratings)?;
    Ok((read.ratings, read.notes))
}

/// What [`read_panel`] finds in a table.
#[derive(Clone, Debug)]
pub struct PanelRatings {
    /// The ratings to analyse.
    pub ratings: Ratings,
    /// The same with every repeated rating, if repeats are allowed.
    pub with_repeats: Option<Ratings>,
    /// Notes for the user.
    pub notes: Vec<String>,
}

/// As [`read_ratings`], but it also returns the repeated ratings that are not analysed.
pub fn read_panel(
    sheet: &Sheet,
    study: &Study,
    columns: &RatingColumns,
    min_ratings: usize,
) -> Result<PanelRatings, ReadError> {
    if columns.layout.is_none() {
        refuse_other_layouts(sheet, study, columns)?;
    }
    let RatingRows { sheet, study, expert, item, notes } =
        RatingRows::new(sheet, study, columns, ONLY_ATTRIBUTE)?;
    let mut read =
        read_wide(&sheet, &study, &expert, item.as_deref(), columns.repeats, min_ratings)?;
    read.notes.splice(..0, notes);
    Ok(read)
}

/// The header of `sheet` that is like `name`, or else `name`, for the error that will follow.
fn as_spelt_in<'a>(sheet: &'a Sheet, name: &'a str) -> &'a str {
    sheet.header_like(name).unwrap_or(name)
}
