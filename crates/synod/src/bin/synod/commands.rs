//! Each command: read the inputs, call the library, deliver the result.

use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use synod::{
    ConvertOptions, Dialect, FitOptions, ImputeOptions, Monitor, NumberSampler, PredictOptions,
};

use crate::args::{Cli, Command, GraphAndTable, LearnArgs, PanelArgs};
use crate::console::Console;
use crate::output::{is_standard_output, one_file};
use crate::target::{self, DEMO_FOLDER, model_path};

pub(crate) fn run(command: Command, console: &Console) -> Result<()> {
    target::check(&command, console)?;
    let callback = |progress| console.advance(progress);
    let monitor = Monitor::new(&callback);
    let out = console.common.out.as_deref();
    let seed = console.common.seed;
    match command {
        Command::Demo => demo(console, monitor),
        Command::Panel(args) => panel(&args, console, monitor),
        Command::Place(args) => {
            let model = console.model(&args.model)?;
            let study = console.study(&args.reading)?;
            let options = args.options();
            let column = options.expert.as_deref().unwrap_or("expert");
            let sheet = console.ratings(&args.table, &args.reading.dialect(), column)?;
            console.deliver(synod::place_with(&model, &sheet, &study, &options)?)
        }
        Command::Learn(args) => learn(&args, console, monitor),
        Command::Merge { shards, threshold } => {
            let shards = console.sources(synod::shard_files(&shards)?)?;
            console.save_and_print(synod::merge(&shards, threshold, monitor)?, out, monitor)
        }
        Command::Prior(command) => crate::prior::run(command, console, monitor),
        Command::Posterior(args) => {
            let (sheet, study) = console.table(&args.table)?;
            let mut options = args.options(seed);
            options.beliefs = console.prior(&args.prior)?;
            let result = synod::posterior(&sheet, &study, &options, monitor)?;
            console.save_and_print(result, out, monitor)
        }
        Command::Inspect(args) => {
            let (sheet, study) = console.table(&args.table)?;
            let result = synod::inspect(&sheet, &study)?;
            if let Some(path) = &args.write_study {
                console.guard_inputs(&one_file(path, ""))?;
                console.save(&result.study_file(path)?, path)?;
                console.notes(sheet.note_on_given_options());
            }
            console.deliver(result)
        }
        Command::Neighbors(args) => {
            let (sheet, study) = console.table(&args.table)?;
            console.deliver(synod::neighbors(&sheet, &study, &args.options(), monitor)?)
        }
        Command::Test(args) => {
            let (sheet, study) = console.table(&args.table)?;
            console.deliver(synod::test(&sheet, &study, &args.options())?)
        }
        Command::Effect(args) => {
            let graph = args.graph.as_ref().map(|path| console.graph(path)).transpose()?;
            let (sheet, study) = console.table(&args.table)?;
            let result =
                synod::effect(&sheet, &study, graph.as_ref(), &args.options(seed), monitor)?;
            console.save_and_print(result, out, monitor)
        }
        Command::Check(args) => {
            let graph = console.graph(&args.inputs.graph)?;
            let (sheet, study) = console.table(&args.inputs.table)?;
            let result = synod::check(&graph, &sheet, &study, &args.options(), monitor)?;
            console.save_and_print(result, out, monitor)
        }
        Command::Adjust(args) => {
            let graph = console.graph(&args.graph)?;
            let study = console.knowledge(&args.knowledge)?;
            console.deliver(synod::adjust(&graph, &study, &args.options())?)
        }
        Command::Compare { graph, reference } => {
            console.deliver(synod::compare(&console.graph(&graph)?, &console.graph(&reference)?)?)
        }
        Command::Predict { model, table, target, keep, binned } => {
            let model = console.model(&model)?;
            let (sheet, study) = console.table(&table)?;
            let mut options = PredictOptions::new(target);
            options.keep = keep;
            options.binned = binned;
            options.seed = seed;
            console.deliver_as("csv", synod::predict(&model, &sheet, &study, &options, monitor)?)
        }
        Command::Impute { table, model, copies } => {
            let model = model.map(|path| console.model(&path)).transpose()?;
            let (sheet, study) = console.table(&table)?;
            let mut options = ImputeOptions::default();
            options.copies = copies;
            options.seed = seed;
            console.deliver_as(
                "csv",
                synod::impute(&sheet, &study, model.as_ref(), &options, monitor)?,
            )
        }
        Command::Query(args) => {
            let model = console.model(&args.model)?;
            monitor.report("inferring", 0, None)?;
            console.deliver(synod::query(&model, &args.options(&model, seed)?)?)
        }
        Command::Score { inputs, scoring } => {
            let graph = console.graph(&inputs.graph)?;
            let (sheet, study) = console.table(&inputs.table)?;
            console.deliver(synod::score(&graph, &sheet, &study, &scoring.options())?)
        }
        Command::Fit { inputs, ess, bins } => {
            let mut options = FitOptions::default();
            options.ess = ess;
            options.bins = bins;
            fit(&inputs, &options, console, monitor)
        }
        Command::Sample { model, rows, numbers } => {
            let model = console.model(&model)?;
            monitor.report("sampling", 0, None)?;
            if numbers {
                let sampler = NumberSampler::new(&model)?;
                return console.stream(&["csv"], |sink| sampler.write(rows, seed, sink));
            }
            console.stream(&["csv"], |sink| synod::sample(&model, rows, seed, sink))
        }
        Command::Convert { input, output, per_cluster, format } => {
            let mut options = ConvertOptions::default();
            options.per_cluster = per_cluster;
            options.format = format;
            convert(&input, &output, &options, console)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "synod", &mut script);
            console.stream(&[], |sink| sink.write_all(&script))
        }
        Command::Show { model, .. } if console.out_ends_in("svg") => {
            let svg = synod::draw(&console.model(&model)?)?;
            console.stream(&["svg"], |sink| sink.write_all(svg.as_bytes()))
        }
        Command::Show { model, tables } => {
            console.deliver(synod::show(&console.model(&model)?, tables))
        }
    }
}

fn demo(console: &Console, monitor: Monitor<'_>) -> Result<()> {
    let folder = console.common.out.as_deref().unwrap_or(Path::new(DEMO_FOLDER));
    console.save_and_print(synod::demo(console.common.seed, monitor)?, Some(folder), monitor)?;
    console.notes([format!(
        "next, try: synod query {} ware --given rim=flared --given cluster=2",
        folder.join("model.synod").display()
    )]);
    Ok(())
}

fn convert(input: &Path, output: &Path, options: &ConvertOptions, console: &Console) -> Result<()> {
    let result = synod::convert(&console.graph_source(input)?, output, options)?;
    if is_standard_output(output) && !options.per_cluster {
        // A summary would become part of the file.
        console.notes(&result.notes);
        return console.print_files(&result.files);
    }
    console.write(&result.files)?;
    console.print(result)
}

fn panel(args: &PanelArgs, console: &Console, monitor: Monitor<'_>) -> Result<()> {
    let study = console.study(&args.reading)?;
    let options = args.options(console.common.seed);
    let covariates = args.covariates.as_ref().map(|path| console.sheet(path, &Dialect::default()));
    let covariates = covariates.transpose()?;
    let result = if args.ratings.is_empty() {
        let models = synod::named_models(&console.sources(synod::model_files(&args.networks)?)?)?;
        synod::panel_of_networks(&models, &study, covariates.as_ref(), &options, monitor)?
    } else {
        let ratings = console.ratings(&args.ratings, &args.reading.dialect(), &options.expert)?;
        synod::panel(&ratings, &study, covariates.as_ref(), &options, monitor)?
    };
    console.save_and_print(result, console.common.out.as_deref(), monitor)
}

fn learn(args: &LearnArgs, console: &Console, monitor: Monitor<'_>) -> Result<()> {
    let (sheet, study) = console.table(&args.table)?;
    let mut options = args.options(console.common.seed);
    options.beliefs = console.prior(&args.prior)?;
    let out = console.common.out.as_deref();
    let Some(part) = args.shard else {
        let result = synod::learn(&sheet, &study, &options, monitor)?;
        return console.save_and_print(result, out, monitor);
    };
    out.context("a shard has to be saved; add -o and a folder")?;
    let shard = synod::learn_shard(&sheet, &study, &options, part, monitor)?;
    console.save_and_print(shard, out, monitor)
}

fn fit(
    inputs: &GraphAndTable,
    options: &FitOptions,
    console: &Console,
    monitor: Monitor<'_>,
) -> Result<()> {
    let graph = console.graph(&inputs.graph)?;
    // Refitting a model in place is meant, so its file is no input to be guarded.
    console.forget_inputs();
    let (sheet, study) = console.table(&inputs.table)?;
    let result = synod::fit(&graph, &sheet, &study, options, monitor)?;
    match console.common.out.as_deref() {
        Some(path) => console.save_model(&result.model, &model_path(path))?,
        None => console.notes(["the model was not saved; add -o model.synod to keep it"]),
    }
    console.print(result)
}
