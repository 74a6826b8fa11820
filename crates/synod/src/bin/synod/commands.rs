//! Each command: read the inputs, call the library, deliver the result.

use std::path::Path;

use anyhow::Result;
use synod::{Dialect, Files, FitOptions, Monitor};

use crate::args::{Command, GraphAndTable};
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
            console.save(&result.files(folder)?, folder)?;
            console.print(&result.panel, &result.panel.notes)?;
            console.notes([format!(
                "next, try: synod query {} ware --given rim=flared --given cluster=2",
                folder.join("model.synod").display()
            )]);
            Ok(())
        }
        Command::Panel(args) => {
            let (sheet, study) = (
                console.sheet(&args.ratings, &args.reading.dialect())?,
                console.study(&args.reading)?,
            );
            let covariates = args
                .covariates
                .as_ref()
                .map(|path| console.sheet(path, &Dialect::default()))
                .transpose()?;
            let result =
                synod::panel(&sheet, &study, covariates.as_ref(), &args.options(seed), monitor)?;
            out.map_or(Ok(()), |folder| console.save(&result.files(folder)?, folder))?;
            console.print(&result, &result.notes)
        }
        Command::Learn(args) => {
            let (sheet, study) = console.table(&args.table)?;
            let result = synod::learn(&sheet, &study, &args.options(), monitor)?;
            out.map_or(Ok(()), |folder| console.save(&result.files(folder, monitor)?, folder))?;
            console.print(&result, &result.notes)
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
        Command::Fit { inputs: GraphAndTable { graph, table }, ess } => {
            // Refitting a model in place is meant, so its file is no input to be guarded.
            let graph = console.graph(&graph)?;
            console.forget_inputs();
            let (sheet, study) = console.table(&table)?;
            let mut options = FitOptions::default();
            options.ess = ess.unwrap_or(options.ess);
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
            console.stream(|sink| synod::sample(&model, rows, seed, sink))
        }
        Command::Show { model, tables } => {
            console.deliver(&synod::show(&console.model(&model)?, tables), &[])
        }
    }
}

impl Console {
    fn save_model(&self, model: &synod::Model, path: &Path) -> Result<()> {
        let (bytes, notes) = synod::encode_model(model, path)?;
        let mut files = Files::default();
        files.add(path, bytes);
        self.notes(notes);
        self.save(&files, path)
    }
}
