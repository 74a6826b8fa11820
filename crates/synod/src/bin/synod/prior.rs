//! The commands under `synod prior`.

use std::io::{self, BufRead, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use synod::{
    Files, Interview, Monitor, PoolOptions, PriorOptions, ReviewOptions, Scope, Sheet, Study,
};

use crate::args::{PriorArgs, PriorCommand, ScopeArgs};
use crate::console::Console;

const BELIEFS_FILE: &str = "beliefs.toml";

pub(crate) fn run(command: PriorCommand, console: &Console, monitor: Monitor<'_>) -> Result<()> {
    let (PriorCommand::Elicit(scope)
    | PriorCommand::Review { scope, .. }
    | PriorCommand::Pool { scope, .. }) = &command;
    let (table, study) = console.scope(scope)?;
    let (scope, out, seed) =
        (Scope::new(table.as_ref(), &study), console.common.out.as_deref(), console.common.seed);
    match command {
        PriorCommand::Elicit(_) => elicit(scope, out.unwrap_or(Path::new(BELIEFS_FILE)), console),
        PriorCommand::Review { beliefs, temper, reference, samples, .. } => {
            let mut options = ReviewOptions::default();
            (options.temper, options.samples, options.seed) = (temper, samples, seed);
            options.reference = reference;
            let result = synod::review_prior(&console.source(&beliefs)?, scope, &options, monitor)?;
            let Some(folder) = out.filter(|path| path.is_dir() || path.extension().is_none())
            else {
                return console.deliver(&result, &result.notes);
            };
            console.save(&result.files(folder), folder)?;
            console.print(&result, &result.notes)
        }
        PriorCommand::Pool { beliefs, pool, weights, .. } => {
            let mut options = PoolOptions::default();
            (options.pool, options.weights, options.seed) = (pool, weights, seed);
            let result = synod::pool_priors(&console.sources(beliefs)?, scope, &options, monitor)?;
            match out {
                Some(path) => console.save(&one_file(path, &result.beliefs), path)?,
                None => console.notes(["the pool was not saved; add -o pooled.toml to keep it"]),
            }
            console.print(&result, &result.notes)
        }
    }
}

fn one_file(path: &Path, text: &str) -> Files {
    let mut files = Files::default();
    files.add(path, text);
    files
}

/// Whether `text` is the interview's `own` belief file. Version 0.1.0 wrote it without a reference.
fn is_written_as(text: &str, own: &str) -> bool {
    text == own || text == own.replacen("\nreference = \"sparse\"\n", "\n", 1)
}

/// Every answer is on disk before the next question appears.
fn elicit(scope: Scope<'_>, out: &Path, console: &Console) -> Result<()> {
    let journal = out.with_added_extension("answers");
    let saved = journal
        .exists()
        .then(|| std::fs::read_to_string(&journal))
        .transpose()
        .with_context(|| format!("cannot read {}", journal.display()))?;
    let mut interview =
        Interview::new(scope, console.common.seed, saved.as_deref().unwrap_or_default())?;
    let mut question = interview.question();
    let is_foreign = out.exists()
        && question.beliefs.as_ref().map_or(saved.is_none(), |own| {
            std::fs::read_to_string(out).is_ok_and(|text| !is_written_as(&text, own))
        });
    ensure!(
        !is_foreign,
        "{} holds something that this interview did not write; give -o another name, or remove it",
        out.display()
    );

    let (mut screen, mut lines) = (io::stderr(), io::stdin().lock().split(b'\n'));
    let opening = if saved.is_some() {
        "Going on from your saved answers."
    } else {
        "Each answer is saved, so you can stop at any time and go on later."
    };
    writeln!(screen, "{opening} Type back to change your last answer.")?;
    while !question.text.is_empty() {
        write!(screen, "\n{}\n> ", question.text)?;
        loop {
            let Some(line) = lines.next() else {
                bail!(
                    "the interview is not finished; your answers are saved, and the same command goes on from here"
                )
            };
            match interview.answer(&String::from_utf8_lossy(&line?)) {
                Ok(()) => break,
                Err(reason) => write!(screen, "Not taken: {reason}\n> ")?,
            }
        }
        one_file(&journal, &interview.transcript()).write()?;
        question = interview.question();
        question.beliefs.iter().try_for_each(|beliefs| one_file(out, beliefs).write())?;
    }
    console
        .notes([format!("saved in {0}; next, try: synod learn TABLE --prior {0}", out.display())]);
    Ok(())
}

impl Console {
    fn scope(&self, args: &ScopeArgs) -> Result<(Option<Sheet>, Study)> {
        Ok((
            args.table
                .as_ref()
                .map(|path| self.sheet(path, &args.reading.dialect()))
                .transpose()?,
            self.study(&args.reading)?,
        ))
    }

    pub(crate) fn prior(&self, args: &PriorArgs) -> Result<PriorOptions> {
        let mut options = PriorOptions::default();
        (options.prior, options.temper) =
            (args.prior.as_ref().map(|path| self.source(path)).transpose()?, args.temper);
        options.reference = args.reference;
        Ok(options)
    }
}
