//! The options that the library's messages mention, as flags.

use synod::{Hint, Setting};

/// `--max-parents 3`.
pub(crate) fn as_flag(hint: &Hint) -> String {
    let flag = match hint.setting {
        Setting::Out => "-o".to_owned(),
        // Any command that reads or writes a multinet may advise it.
        Setting::PerCluster => "`synod convert --per-cluster`".to_owned(),
        other => format!("--{}", other.key().replace('_', "-")),
    };
    match &hint.value {
        Some(value) => format!("{flag} {value}"),
        None => flag,
    }
}

/// A note or an error, with each option that it mentions as a flag.
pub(crate) fn with_flags(message: &str) -> String {
    synod::reword(message, as_flag)
}

#[cfg(test)]
mod tests {
    use clap::{Command, CommandFactory};

    use super::*;
    use crate::args::Cli;

    fn has_flag(command: &Command, long: &str) -> bool {
        command.get_arguments().any(|argument| argument.get_long() == Some(long))
            || command.get_subcommands().any(|command| has_flag(command, long))
    }

    #[test]
    fn every_setting_that_a_message_may_mention_is_a_flag() {
        for setting in Setting::ALL {
            assert!(has_flag(&Cli::command(), &setting.key().replace('_', "-")), "{setting:?}");
        }
    }
}
