//! The default learner with this crate alone: typed columns in, a graph and a network out.

use synod_learn::{
    Background, Column, Knowledge, LearnError, LearnerOptions, Monitor, Note, Table, learn_with,
};

fn main() -> Result<(), LearnError> {
    let table = invented_patients()?;

    // Nothing that is measured later can cause age.
    let mut knowledge = Knowledge::default();
    let later = vec![table.position("pressure")?, table.position("treated")?];
    knowledge.tiers = vec![vec![table.position("age")?], later];
    let background = Background::new(&table, &knowledge)?;

    let learned = learn_with(&table, &LearnerOptions::default(), &background, Monitor::default())?;
    for edge in &learned.edges {
        let arrow = if edge.directed { "->" } else { "--" };
        println!("{} {arrow} {} ({:.2})", edge.from, edge.to, edge.confidence.unwrap_or(f64::NAN));
    }
    for note in &learned.notes {
        match note {
            Note::Gaps { count, .. } => println!("{count} values were missing."),
            other => println!("note: {other}"),
        }
    }
    let model = learned.network.fit(Monitor::default())?;
    println!("The network has {} free parameters.", model.networks()[0].parameter_count());
    Ok(())
}

/// Blood pressure rises with age, and a high one is treated. Every twentieth was not measured.
fn invented_patients() -> Result<Table, LearnError> {
    let (mut ages, mut pressures, mut treated) = (Vec::new(), Vec::new(), Vec::new());
    for patient in 0..300 {
        let age = f64::from(30 + patient % 50);
        let pressure = 90.0 + 0.6 * age + f64::from(patient * 17 % 31);
        let doctors_limit = f64::from(125 + patient * 13 % 29);
        ages.push(age);
        pressures.push(if patient % 20 == 0 { f64::NAN } else { pressure });
        treated.push(if pressure > doctors_limit { "yes" } else { "no" });
    }
    Ok(Table::new(vec![
        Column::numeric("age", ages)?,
        Column::numeric("pressure", pressures)?,
        Column::of_labels("treated", treated)?,
    ])?)
}
