//! What pandas and Arrow note in a file about the data frame that it came from.

use foldhash::HashMap;
use parquet::file::metadata::FileMetaData;
use serde_json::Value as Json;

use super::arrow_schema;

#[derive(Clone, Copy)]
pub(super) struct Category {
    pub(super) is_ordered: bool,
}

#[derive(Default)]
pub(super) struct Frame {
    pub(super) categories: HashMap<String, Category>,
    /// Parquet itself stores a duration as a bare number.
    pub(super) duration_units: HashMap<String, &'static str>,
}

impl Frame {
    /// Notes that cannot be understood are passed over, as the values do not depend on them.
    pub(super) fn of(metadata: &FileMetaData) -> Self {
        let note = |key: &str| {
            let entry = metadata.key_value_metadata()?.iter().find(|entry| entry.key == key)?;
            entry.value.as_deref()
        };
        let (from_arrow, duration_units) = match note("ARROW:schema").and_then(arrow_schema::frame)
        {
            Some(frame) => (Some(frame.categories), frame.duration_units),
            None => (None, HashMap::default()),
        };
        // Other writers build dictionaries anew, in the order of the rows.
        let writer = metadata.created_by().unwrap_or_default();
        let categories = if writer.starts_with("parquet-cpp") {
            from_arrow.or_else(|| pandas_categories(note("pandas")?))
        } else if writer.starts_with("fastparquet") {
            note("pandas").and_then(pandas_categories)
        } else {
            None
        };
        Self { categories: categories.unwrap_or_default(), duration_units }
    }

    pub(super) fn category(&self, column: &str) -> Option<Category> {
        self.categories.get(column).copied()
    }
}

/// pandas saves the numbers of the rows under such a name once some rows were dropped.
pub(super) fn is_unnamed_index(column: &str) -> bool {
    column.starts_with("__index_level_") && column.ends_with("__")
}

fn pandas_categories(note: &str) -> Option<HashMap<String, Category>> {
    let note: Json = serde_json::from_str(note).ok()?;
    let mut categories = HashMap::default();
    for column in note["columns"].as_array()? {
        if column["pandas_type"] == "categorical" {
            let is_ordered = column["metadata"]["ordered"] == true;
            categories.insert(column["field_name"].as_str()?.to_owned(), Category { is_ordered });
        }
    }
    Some(categories)
}
