//! Each command: read the inputs, call the library, deliver the result.

use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use synod::{ConvertOptions, Dialect, Files, FitOptions, LearnResult, Monitor, PredictOptions};

use crate::args::{Cli, Command, GraphAndTable};
use crate::console::Console;

const DEMO_FOLDER: &str = "synod-demo";

pub(crate) fn run(command: Command, console: &Console) -> Result<()> {
    let callback = |progress| console.advance(progress);
    let monitor = Monitor::new(&callback);
    let (out, seed) = (console.common.out.as_deref(), console.common.seed);
    match command {
        Command::Demo => {
            let folder = out.unwrap_or(Path::new(DEMO_FOLDER));
            let result = synod::demo(seed, monitor)?;
            console.save(&result.files(folder, monitor)?, folder)?;
            console.print(&result.panel, &result.panel.notes)?;
            console.notes([format!(
                "next, try: synod query {} ware --given rim=flared --given cluster=2",
                folder.join("model.synod").display()
            )]);
            Ok(())
        }
        Command::Panel(args) => {
            let (study, options) = (console.study(&args.reading)?, args.options(seed));
            let covariates = args
                .covariates
                .as_ref()
                .map(|path| console.sheet(path, &Dialect::default()))
                .transpose()?;
            let result = match &args.ratings[..] {
                [] => synod::panel_of_networks(
                    &synod::named_models(&console.sources(synod::model_files(&args.networks)?)?)?,
                    &study,
                    covariates.as_ref(),
                    &options,
                    monitor,
                )?,
                paths => synod::panel(
                    &console.ratings(paths, &args.reading.dialect(), &options.expert)?,
                    &study,
                    covariates.as_ref(),
                    &options,
                    monitor,
                )?,
            };
            out.map_or(Ok(()), |folder| console.save(&result.files(folder, monitor)?, folder))?;
            console.print(&result, &result.notes)
        }
        Command::Place { model, table, expert } => {
            let (model, study) = (console.model(&model)?, console.study(&table.reading)?);
            let sheet = console.ratings(
                &[table.table],
                &table.reading.dialect(),
                expert.as_deref().unwrap_or("expert"),
            )?;
            let result = synod::place(&model, &sheet, &study, expert.as_deref())?;
            console.deliver(&result, &result.notes)
        }
        Command::Learn(args) => {
            let (sheet, study) = console.table(&args.table)?;
            let mut options = args.options(seed);
            options.beliefs = console.prior(&args.prior)?;
            let Some(part) = args.shard else {
                return console.learned(synod::learn(&sheet, &study, &options, monitor)?, monitor);
            };
            let folder = out.context("a shard has to be saved; add -o and a folder")?;
            let result = synod::learn_shard(&sheet, &study, &options, part, monitor)?;
            console.save(&result.files(folder), folder)?;
            console.print(&result, &[])
        }
        Command::Merge { shards, threshold } => console.learned(
            synod::merge(&console.sources(synod::shard_files(&shards)?)?, threshold, monitor)?,
            monitor,
        ),
        Command::Prior(command) => crate::prior::run(command, console, monitor),
        Command::Posterior(args) => {
            let ((sheet, study), mut options) = (console.table(&args.table)?, args.options(seed));
            options.beliefs = console.prior(&args.prior)?;
            let mut result = synod::posterior(&sheet, &study, &options, monitor)?;
            if let Some(folder) = out {
                let files = result.files(folder, monitor)?;
                console.model_changes(&result.model_changes);
                console.save(&files, folder)?;
                result.notes.extend_from_slice(files.notes());
            }
            console.print(&result, &result.notes)
        }
        Command::Inspect(table) => {
            let (sheet, study) = console.table(&table)?;
            let result = synod::inspect(&sheet, &study)?;
            console.deliver(&result, &result.notes)
        }
        Command::Neighbors(args) => {
            let (sheet, study) = console.table(&args.table)?;
            let result = synod::neighbors(&sheet, &study, &args.options(), monitor)?;
            console.deliver(&result, &result.notes)
        }
        Command::Test(args) => {
            let (sheet, study) = console.table(&args.table)?;
            let result = synod::test(&sheet, &study, &args.options())?;
            console.deliver(&result, &result.notes)
        }
        Command::Compare { graph, reference } => {
            let result = synod::compare(&console.graph(&graph)?, &console.graph(&reference)?)?;
            console.deliver(&result, &result.notes)
        }
        Command::Predict { model, table, target, keep } => {
            let (model, (sheet, study)) = (console.model(&model)?, console.table(&table)?);
            let mut options = PredictOptions::new(target);
            options.keep = keep;
            let result = synod::predict(&model, &sheet, &study, &options, monitor)?;
            console.deliver_as("csv", &result, &result.notes)
        }
        Command::Query(args) => {
            let model = console.model(&args.model)?;
            monitor.report("inferring", 0, None)?;
            console.deliver(&synod::query(&model, &args.options(&model))?, &[])
        }
        Command::Score { inputs: GraphAndTable { graph, table }, scoring } => {
            let (graph, (sheet, study)) = (console.graph(&graph)?, console.table(&table)?);
            let result = synod::score(&graph, &sheet, &study, &scoring.options())?;
            console.deliver(&result, &result.notes)
        }
        Command::Fit { inputs: GraphAndTable { graph, table }, ess, bins } => {
            // Refitting a model in place is meant, so its file is no input to be guarded.
            let graph = console.graph(&graph)?;
            console.forget_inputs();
            let (sheet, study) = console.table(&table)?;
            let mut options = FitOptions::default();
            (options.ess, options.bins) = (ess, bins);
            let result = synod::fit(&graph, &sheet, &study, &options, monitor)?;
            match out {
                Some(path) if path.is_dir() || path.extension().is_none() => {
                    console.save_model(&result.model, &path.join("model.synod"))?
                }
                Some(path) => console.save_model(&result.model, path)?,
                None => console.notes(["the model was not saved; add -o model.synod to keep it"]),
            }
            console.print(&result, &result.notes)
        }
        Command::Sample { model, rows } => {
            let model = console.model(&model)?;
            monitor.report("sampling", 0, None)?;
            console.stream(&["csv"], |sink| synod::sample(&model, rows, seed, sink))
        }
        Command::Convert { input, output, per_cluster } => {
            let mut options = ConvertOptions::default();
            options.per_cluster = per_cluster;
            let result = synod::convert(&console.graph_source(&input)?, &output, &options)?;
            console.write(&result.files)?;
            console.print(&result, &result.notes)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "synod", &mut script);
            console.stream(&[], |sink| sink.write_all(&script))
        }
        Command::Show { model, .. } if console.out_extension().is_some_and(|own| own == "svg") => {
            let svg = synod::draw(&console.model(&model)?)?;
            console.stream(&["svg"], |sink| sink.write_all(svg.as_bytes()))
        }
        Command::Show { model, tables } => {
            console.deliver(&synod::show(&console.model(&model)?, tables), &[])
        }
    }
}

impl Console {
    fn learned(&self, mut result: LearnResult, monitor: Monitor<'_>) -> Result<()> {
        if let Some(folder) = &self.common.out {
            let files = result.files(folder, monitor)?;
            self.model_changes(&result.model_changes);
            self.save(&files, folder)?;
            result.notes.extend_from_slice(files.notes());
        }
        self.print(&result, &result.notes)
    }

    fn model_changes(&self, changes: &[String]) {
        match changes.len() {
            0..=3 => self.notes(changes),
            many => self.notes([format!("no DAG matches the graph, so the model differs in {many} edges; `model_changes` in result.json lists them")]),
        }
    }

    fn save_model(&self, model: &synod::Model, path: &Path) -> Result<()> {
        let (bytes, notes) = synod::encode_model(model, path)?;
        let mut files = Files::default();
        files.add(path, bytes);
        self.notes(notes);
        self.save(&files, path)
    }
}
