//! Figures as SVG, and reports as one HTML file that needs no network and reads without JavaScript.
//!
//! A [`Graph`], a [`HeatMap`], a [`Scatter`] or a [`RowChart`] is drawn as a [`Figure`]. A
//! [`Report`] gathers figures, tables and text into a [`Page`]. Every label is escaped. The page's
//! behaviour is in `scripts/`, and its look in `report.css`.
//!
//! ```
//! use synod_report::{Graph, Link, Node, Report};
//!
//! let nodes = vec![Node::new("rain"), Node::new("wet & cold")];
//! let graph = Graph { nodes, links: vec![Link::new(0, 1, true)] };
//! let mut report = Report::new("Weather", &["Rain makes it wet.".to_owned()]);
//! report.figure("graph", "The network.", graph.draw());
//! let page = report.finish(&[], "Drawn by hand.", &[]);
//! assert!(page.html().contains("wet &amp; cold"));
//! assert_eq!(page.figures()[0].0, "graph");
//! ```

mod axis;
mod figure;
mod graph;
mod heat_map;
mod key;
mod link;
mod markup;
mod node;
mod page_figure;
mod placement;
mod point_labels;
mod report;
mod route;
mod row_chart;
mod scatter;
mod style;
mod table;
mod text;
mod threshold;
mod what_if;

pub use figure::Figure;
pub use graph::Graph;
pub use heat_map::HeatMap;
pub use link::Link;
pub use node::{Node, Role};
pub use report::{Page, Report};
pub use row_chart::{Mark, RowChart};
pub use scatter::{Point, Scatter};

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    threshold::Candidate,
    what_if::{WhatIf, WhatIfNetwork, WhatIfVariable},
};
