//! A page of findings, figures and tables.

use crate::Figure;
use crate::markup::{Tag, tag};

/// A figure that is wider can be enlarged on a small screen.
const WIDEST_ON_A_PHONE: f64 = 480.0;

/// A table too wide for paper is set in parts, each with the first columns again.
const NAMING_COLUMNS: usize = 2;
const MOST_FURTHER_COLUMNS: usize = 10;

/// A report being put together, from the top down.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    parts: Vec<Tag>,
    figures: Vec<(String, String)>,
    omitted: Vec<String>,
    tables: usize,
    /// A heading that waits for something to stand under it.
    heading: Option<Tag>,
    quoted: Vec<Tag>,
}

/// A finished report.
#[derive(Clone, Debug)]
pub struct Page {
    html: String,
    figures: Vec<(String, String)>,
    omitted: Vec<String>,
}

impl Page {
    /// The text of the HTML file.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// The name of each figure, and the text of its SVG file.
    pub fn figures(&self) -> &[(String, String)] {
        &self.figures
    }

    /// The names of the figures that such a report may have and this one has not.
    pub fn omitted(&self) -> &[String] {
        &self.omitted
    }
}

impl Report {
    /// Opens a report with its findings.
    pub fn new(title: &str, findings: &[String]) -> Self {
        let parts = vec![
            tag("h1").text(title),
            tag("div")
                .set("class", "findings")
                .children(findings.iter().map(|finding| tag("p").text(finding))),
        ];
        Self {
            title: title.to_owned(),
            parts,
            figures: Vec::new(),
            omitted: Vec::new(),
            tables: 0,
            heading: None,
            quoted: Vec::new(),
        }
    }

    /// Starts a section, if anything follows before the next.
    pub fn section(&mut self, heading: &str) {
        self.heading = Some(tag("h2").text(heading));
    }

    pub(crate) fn add(&mut self, parts: impl IntoIterator<Item = Tag>) {
        for part in parts {
            self.parts.extend(self.heading.take().into_iter().chain([part]));
        }
    }

    /// Quotes a file of settings below the methods, unless it is empty.
    pub fn quote(&mut self, title: &str, text: &str) {
        let lines = text.trim().lines().map(|line| tag("div").text(line));
        self.quoted.extend((!text.trim().is_empty()).then(|| {
            tag("div").children([
                tag("p").set("class", "caption").text(title),
                tag("pre").children(lines),
            ])
        }));
    }

    /// Adds a list of sentences.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) {
        self.add([tag("ul").children(items.into_iter().map(|item| tag("li").text(item)))]);
    }

    /// Adds a figure, if there is one. Its file is to be called `name`.
    pub fn figure(&mut self, name: &str, caption: &str, figure: impl Into<Option<Figure>>) {
        match figure.into() {
            Some(figure) => {
                let framed = self.framed(name, tag("span").text(caption), &figure, None);
                self.add([framed]);
            }
            None => self.omitted.push(name.to_owned()),
        }
    }

    /// Numbers and keeps `figure`. A script may show `other` in its place.
    pub(crate) fn framed(
        &mut self,
        name: &str,
        caption: Tag,
        figure: &Figure,
        other: Option<&Figure>,
    ) -> Tag {
        self.figures.push((name.to_owned(), figure.svg()));
        let number = tag("b").text(format!("Figure {}. ", self.figures.len()));
        let enlarge = tag("label")
            .set("class", "enlarge")
            .child(tag("input").set("type", "checkbox"))
            .text(" Full size");
        let file = tag("span").set("class", "file").text(format!(" {name}.svg"));
        let canvas = tag("div")
            .set("class", "canvas")
            .child(figure.element())
            .children(other.map(|own| own.element().set("display", "none")));
        let caption = tag("figcaption")
            .children([number, caption, file])
            .children((figure.width > WIDEST_ON_A_PHONE).then_some(enlarge));
        tag("figure")
            .set("id", name)
            .set("class", if figure.width > 1100.0 { "wide" } else { "plain" })
            .children([canvas, caption])
    }

    /// Adds a table, unless it has only one column, or no rows below its header. Readers can sort it.
    pub fn table(&mut self, caption: &str, rows: &[Vec<String>]) {
        let columns = rows.first().map_or(0, Vec::len);
        for start in (NAMING_COLUMNS..columns.max(NAMING_COLUMNS + 1)).step_by(MOST_FURTHER_COLUMNS)
        {
            let part = |row: &Vec<String>| {
                row.iter()
                    .take(NAMING_COLUMNS)
                    .chain(row.iter().skip(start).take(MOST_FURTHER_COLUMNS))
                    .cloned()
                    .collect()
            };
            let caption =
                if start == NAMING_COLUMNS { caption } else { "The last table, continued." };
            let table =
                self.tabulated(caption, &rows.iter().map(part).collect::<Vec<_>>(), |_, row| row);
            self.add(table);
        }
    }

    /// `mark` may add to the element of each row, given its number below the header.
    pub(crate) fn tabulated(
        &mut self,
        caption: &str,
        rows: &[Vec<String>],
        mark: impl Fn(usize, Tag) -> Tag,
    ) -> Option<Tag> {
        let (header, body) =
            rows.split_first().filter(|(header, body)| header.len() > 1 && !body.is_empty())?;
        self.tables += 1;
        let is_number = |cell: &String| {
            cell.split([' ', '%'])
                .next()
                .is_some_and(|start| start.is_empty() || start.parse::<f64>().is_ok())
        };
        let classes: Vec<_> = (0..header.len())
            .map(|column| {
                (column > 0 && body.iter().all(|row| is_number(&row[column]))).then_some("number")
            })
            .collect();
        let row = |kind, cells: &[String]| {
            tag("tr").children(
                cells
                    .iter()
                    .zip(&classes)
                    .map(|(cell, &class)| with_interval(tag(kind).set_some("class", class), cell)),
            )
        };
        let body = body.iter().enumerate().map(|(number, cells)| mark(number, row("td", cells)));
        let table = tag("table")
            .set_some("class", (header.len() > 7).then_some("dense"))
            .children([tag("thead").child(row("th", header)), tag("tbody").children(body)]);
        let caption = tag("p")
            .set("class", "caption")
            .child(tag("b").text(format!("Table {}. ", self.tables)))
            .text(caption);
        Some(
            tag("div")
                .set("class", "table")
                .children([caption, tag("div").set("class", "scroll").child(table)]),
        )
    }

    /// Closes the report with its warnings, its methods and their references.
    pub fn finish(mut self, warnings: &[String], methods: &str, references: &[&str]) -> Page {
        self.section("Warnings and notes");
        match warnings {
            [] => self.add([tag("p").text("There are none.")]),
            _ => self.add([tag("ul").children(warnings.iter().map(|warning| with_names(warning)))]),
        }
        self.section("Methods");
        let references = tag("ul")
            .set("class", "references")
            .children(references.iter().map(|own| tag("li").text(own)));
        let quoted = std::mem::take(&mut self.quoted);
        self.add([tag("p").text(methods)].into_iter().chain(quoted).chain([references]));
        let head = tag("head").children([
            tag("meta").set("charset", "utf-8"),
            tag("meta")
                .set("name", "viewport")
                .set("content", "width=device-width, initial-scale=1"),
            tag("title").text(&self.title),
            tag("style").code(include_str!("report.css")),
        ]);
        let body = tag("body").children([
            tag("main").children(self.parts),
            tag("script").code(include_str!("report.js")),
        ]);
        Page {
            html: format!(
                "<!DOCTYPE html>\n{}\n",
                tag("html").set("lang", "en").children([head, body])
            ),
            figures: self.figures,
            omitted: self.omitted,
        }
    }
}

/// A list item that starts with a capital, and in which the names between backticks are set apart.
fn with_names(note: &str) -> Tag {
    let mut note = note.to_owned();
    note.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    if note.matches('`').count() % 2 == 1 {
        return tag("li").text(note);
    }
    note.split('`').enumerate().fold(tag("li"), |item, (place, part)| {
        if place % 2 == 0 { item.text(part) } else { item.child(tag("code").text(part)) }
    })
}

/// Keeps what follows a value in brackets on one line.
fn with_interval(cell: Tag, text: &str) -> Tag {
    match text.split_once(" (").filter(|(value, _)| value.parse::<f64>().is_ok()) {
        Some((value, rest)) => {
            cell.text(format!("{value} ")).child(tag("span").text(format!("({rest}")))
        }
        None => cell.text(text),
    }
}
