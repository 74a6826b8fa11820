//! Ratings in other shapes than one row for each expert and item.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use synod_words::Setting;

use super::{Sheet, TextColumn};
use crate::ReadError;
use crate::labels::folded;
use crate::numbers::DecimalMark;

fn column<'t>(name: &str, texts: impl IntoIterator<Item = &'t str>) -> TextColumn {
    let mut column = TextColumn::new(name.to_owned());
    for text in texts {
        let text = column.intern(text);
        column.push(text);
    }
    column
}

impl Sheet {
    /// The header that is `name`, or else the one that differs from it only in case or spacing.
    pub fn header_like(&self, name: &str) -> Option<&str> {
        let mut alike = self.headers().filter(|header| folded(header) == folded(name));
        self.headers()
            .find(|header| *header == name)
            .or(alike.next().filter(|_| alike.next().is_none()))
    }

    /// The rows of all `parts`, which must have the same columns, in any order. Unless they have the
    /// column `key`, it is added, with the name of each row's part.
    pub fn stack(parts: &[(String, Sheet)], key: &str) -> Result<Self, ReadError> {
        let (_, first) = parts.first().ok_or_else(|| {
            ReadError::new("the ratings", None, "there is no table; name at least one")
        })?;
        for (one, other) in parts.iter().flat_map(|(_, sheet)| [(sheet, first), (first, sheet)]) {
            if let Some(absent) = other.headers().find(|header| one.header_like(header).is_none()) {
                return Err(one.error(None, format!("it lacks the column `{absent}`, which {} has; give every expert's table the same columns", other.name)));
            }
        }
        let texts = |header| {
            parts.iter().flat_map(move |(_, sheet)| {
                sheet
                    .header_like(header)
                    .and_then(|own| sheet.position(own).ok())
                    .into_iter()
                    .flat_map(|own| sheet.texts(own))
            })
        };
        let mut columns: Vec<_> =
            first.headers().map(|header| column(header, texts(header))).collect();
        if first.header_like(key).is_none() {
            if let Some((_, (name, sheet))) = parts
                .iter()
                .enumerate()
                .find(|(place, part)| parts[..*place].iter().any(|earlier| earlier.0 == part.0))
            {
                return Err(sheet.error(
                    None,
                    format!("two tables would be those of expert `{name}`; rename one"),
                ));
            }
            columns.push(column(
                key,
                parts.iter().flat_map(|(name, sheet)| {
                    std::iter::repeat_n(name.as_str(), sheet.row_count())
                }),
            ));
        }
        Ok(Self {
            name: first.name.clone(),
            origins: parts
                .iter()
                .enumerate()
                .flat_map(|(part, (_, sheet))| std::iter::repeat_n(part as u32, sheet.row_count()))
                .collect(),
            parts: parts.iter().map(|(_, sheet)| sheet.name.clone()).collect(),
            lines: parts.iter().flat_map(|(_, sheet)| &sheet.lines).copied().collect(),
            decimal: if parts.iter().all(|(_, sheet)| sheet.decimal == first.decimal) {
                first.decimal
            } else {
                DecimalMark::Seen(None)
            },
            notes: Vec::new(),
            columns,
        })
    }

    /// One row for each combination of the `keys`, with a column for each text under `attribute`.
    pub(crate) fn widened(
        &self,
        keys: [&str; 2],
        attribute: &str,
        value: &str,
    ) -> Result<Self, ReadError> {
        let [experts, items, attributes, values] = [keys[0], keys[1], attribute, value]
            .map(|header| self.position(header).map(|own| self.texts(own).collect::<Vec<_>>()));
        let (experts, items, attributes, values) = (experts?, items?, attributes?, values?);
        let (mut firsts, mut names, mut cells) =
            (IndexMap::new(), IndexSet::new(), HashMap::default());
        for (row, attribute) in attributes.into_iter().enumerate() {
            if attribute.is_empty() || keys.contains(&attribute) {
                return Err(self.error(
                    Some(row),
                    format!("`{attribute}` cannot name an attribute; give it another name"),
                ));
            }
            let first = *firsts.entry((experts[row], items[row])).or_insert(row);
            if let Some(earlier) = cells.insert((first, names.insert_full(attribute).0), row) {
                return Err(self.error(Some(row), format!("expert `{}` already gave `{attribute}` for item `{}` on line {}; keep one of the two rows", experts[row], items[row], self.line(earlier))));
            }
        }
        if names.len() > super::delimited::MOST_COLUMNS
            || names.len() * firsts.len() > 100 * values.len().max(10_000)
        {
            return Err(self.error(None, format!("column `{attribute}` names {} attributes, and few were rated twice; check {} and {}", names.len(), Setting::Attribute, Setting::Value)));
        }
        let mut wide = self.select(&firsts.values().copied().collect::<Vec<_>>());
        wide.columns.retain(|column| keys.contains(&column.name.as_str()));
        wide.columns.extend(names.iter().enumerate().map(|(number, name)| {
            column(
                synod_files::unescape_cell(name),
                firsts
                    .values()
                    .map(|&first| cells.get(&(first, number)).map_or("", |&row| values[row])),
            )
        }));
        Ok(wide)
    }
}
