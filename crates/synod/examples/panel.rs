//! Finds the schools of thought in a panel. It takes a file with the columns `expert` and `item`, and one
//! for each attribute. Without an argument, it invents the ratings.

use synod::{Dialect, Monitor, PanelOptions, Sheet, Source, Study};

fn main() -> Result<(), synod::Error> {
    let ratings = match std::env::args().nth(1) {
        Some(path) => Sheet::parse(&Source::open(path)?, &Dialect::default())?,
        None => invented_ratings()?,
    };
    let mut options = PanelOptions::new("expert");
    options.item = Some("item".to_owned());
    let panel = synod::panel(&ratings, &Study::default(), None, &options, Monitor::default())?;

    for school in &panel.clusters {
        println!("School {}: {}", school.id, school.members.join(", "));
        for distinction in school.distinctions.iter().take(1) {
            println!("  {}", distinction.sentence);
        }
    }
    Ok(())
}

/// Eight experts grade the same lesions, and three of them call far smaller ones severe.
fn invented_ratings() -> Result<Sheet, synod::ReadError> {
    let mut rows = Vec::new();
    for (number, expert) in ('A'..='H').enumerate() {
        let severe_from = if number < 3 { 20 } else { 70 } + number;
        for item in 0..100 {
            let size = if item < 50 { "small" } else { "large" };
            let grade = if item < severe_from { "mild" } else { "severe" };
            rows.push([expert.to_string(), item.to_string(), size.to_owned(), grade.to_owned()]);
        }
    }
    Sheet::from_rows(["expert", "item", "size", "grade"], rows)
}
