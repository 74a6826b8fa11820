//! The `synod` program: flags in, one library call, results out.

mod args;
mod commands;
mod console;
mod flags;
mod inputs;
mod output;
mod prior;
mod target;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;
use crate::console::Console;
use crate::flags::with_flags;

/// A short run spends a quarter of its time on fresh pages of memory, which this gets in larger blocks.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let console = Console::new(common);
    let outcome = console.start_threads().and_then(|()| commands::run(command, &console));
    console.finish();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", with_flags(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

/// A reader such as `head` may stop early, which is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
