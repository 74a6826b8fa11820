//! Asks a model file a question. Without an argument, it takes a simulated model of this repository.

use synod::{QueryOptions, Source};

const SIMULATED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/simulated_multinet_v1.synod");

fn main() -> Result<(), synod::Error> {
    let path = std::env::args().nth(1).unwrap_or(SIMULATED.to_owned());
    let model = synod::parse_model(&Source::open(path)?)?;

    // What follows for all other variables, if the first is in its first state?
    let observed = &model.variables()[0];
    let mut question = QueryOptions::default();
    question.given = vec![(observed.name().to_owned(), observed.states()[0].clone())];
    let answer = synod::query(&model, &question)?;

    for (variable, states) in answer.posterior.iter().flatten() {
        for (state, probability) in states {
            println!("P({variable} = {state}) = {probability:.3}");
        }
    }
    Ok(())
}
