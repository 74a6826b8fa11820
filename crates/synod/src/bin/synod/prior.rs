//! The commands under `synod prior`.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use synod::{Interview, Monitor, PoolOptions, Question, ReviewOptions, Scope};

use crate::args::PriorCommand;
use crate::console::Console;
use crate::output::{names_a_folder, one_file};
use crate::target::BELIEFS_FILE;

pub(crate) fn run(command: PriorCommand, console: &Console, monitor: Monitor<'_>) -> Result<()> {
    let (PriorCommand::Elicit(scope)
    | PriorCommand::Review { scope, .. }
    | PriorCommand::Pool { scope, .. }) = &command;
    let (table, study) = console.scope(scope)?;
    let scope = Scope::new(table.as_ref(), &study);
    let out = console.common.out.as_deref();
    let seed = console.common.seed;
    match command {
        PriorCommand::Elicit(_) => elicit(scope, out.unwrap_or(Path::new(BELIEFS_FILE)), console),
        PriorCommand::Review { beliefs, temper, reference, samples, .. } => {
            let mut options = ReviewOptions::default();
            options.temper = temper;
            options.reference = reference;
            options.samples = samples;
            options.seed = seed;
            let result = synod::review_prior(&console.source(&beliefs)?, scope, &options, monitor)?;
            match out {
                Some(path) if names_a_folder(path) => console.save_and_print(result, out, monitor),
                _ => console.deliver(result),
            }
        }
        PriorCommand::Pool { beliefs, pool, weights, .. } => {
            let mut options = PoolOptions::default();
            options.pool = pool;
            options.weights = weights;
            options.seed = seed;
            let result = synod::pool_priors(&console.sources(beliefs)?, scope, &options, monitor)?;
            match out {
                Some(path) => console.save(&one_file(path, &*result.beliefs), path)?,
                None => console.notes(["the pool was not saved; add -o pooled.toml to keep it"]),
            }
            console.print(result)
        }
    }
}

/// Every answer is on disk before the next question appears.
fn elicit(scope: Scope<'_>, out: &Path, console: &Console) -> Result<()> {
    let journal = out.with_added_extension("answers");
    let mut saved = None;
    if journal.exists() {
        let answers = std::fs::read_to_string(&journal);
        saved = Some(answers.with_context(|| format!("cannot read {}", journal.display()))?);
    }
    let mut interview =
        Interview::new(scope, console.common.seed, saved.as_deref().unwrap_or_default())?;
    let mut question = interview.question();
    ensure!(
        !holds_other_work(out, &question, saved.is_some()),
        "{} holds something that this interview did not write; give -o another name, or remove it",
        out.display()
    );

    let opening = if saved.is_some() {
        "Going on from your saved answers."
    } else {
        "Each answer is saved, so you can stop at any time and go on later."
    };
    writeln!(io::stderr(), "{opening} Type back to change your last answer.")?;
    while !question.text.is_empty() {
        ask(&question, &mut interview)?;
        one_file(&journal, interview.transcript()).write()?;
        question = interview.question();
        if let Some(beliefs) = &question.beliefs {
            one_file(out, beliefs.as_str()).write()?;
        }
    }
    let out = out.display();
    console.notes([format!("saved in {out}; next, try: synod learn TABLE --prior {out}")]);
    Ok(())
}

/// Reads lines until the interview takes one as the answer to `question`.
fn ask(question: &Question, interview: &mut Interview) -> Result<()> {
    write!(io::stderr(), "\n{}\n> ", question.text)?;
    for line in io::stdin().lock().split(b'\n') {
        match interview.answer(&String::from_utf8_lossy(&line?)) {
            Ok(()) => return Ok(()),
            Err(reason) => write!(io::stderr(), "Not taken: {reason}\n> ")?,
        }
    }
    bail!(
        "the interview is not finished; your answers are saved, and the same command goes on from here"
    )
}

/// Whether `out` is a file that the interview, now at `question`, must not replace.
fn holds_other_work(out: &Path, question: &Question, is_resumed: bool) -> bool {
    let Some(beliefs) = &question.beliefs else { return out.exists() && !is_resumed };
    // Version 0.1.0 wrote the same beliefs without a reference.
    let without_reference = beliefs.replacen("\nreference = \"sparse\"\n", "\n", 1);
    std::fs::read_to_string(out).is_ok_and(|text| text != *beliefs && text != without_reference)
}
