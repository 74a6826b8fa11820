//! Learns a graph from a table that is built in memory.

use synod::{LearnOptions, Monitor, Sheet, Study};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Invented days. The street is wet after rain, and on the days that it is cleaned.
    let days = (0..210).map(|day| {
        let rain = day % 3 == 0;
        let cleaned = day % 7 < 2;
        [rain, cleaned, rain || cleaned]
    });
    let sheet = Sheet::from_rows(["rain", "cleaned", "wet"], days)?;

    // Options can be set field by field, or read from an object that has only some of them.
    let mut options: LearnOptions = serde_json::from_str(r#"{"target": "wet"}"#)?;
    options.seed = 7;
    let learned = synod::learn(&sheet, &Study::default(), &options, Monitor::default())?;

    for edge in &learned.edges {
        let arrow = if edge.directed { "->" } else { "--" };
        println!("{} {arrow} {} ({:.2})", edge.from, edge.to, edge.confidence.unwrap_or(f64::NAN));
    }
    for note in &learned.notes {
        println!("note: {note}");
    }
    println!("The report has {} bytes of HTML.", learned.report().html().len());
    Ok(())
}
