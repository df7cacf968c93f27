//! Reads an unfinished command line, which clap would reject, by clap's definitions.

use clap::{Arg, Args, Command, FromArgMatches};

use crate::cli::ClusterArgs;

pub struct Line<'a> {
    /// The subcommand or, before one is named, the program.
    pub command: &'a Command,
    pub positionals: Vec<&'a str>,
    /// The flag whose value comes next.
    pub open_flag: Option<&'a Arg>,
    pub flags_ended: bool,
    flags: Vec<(&'a Arg, Option<&'a str>)>,
}

impl<'a> Line<'a> {
    pub fn read(root: &'a Command, words: &'a [String]) -> Self {
        let mut line =
            Self { command: root, positionals: Vec::new(), open_flag: None, flags_ended: false, flags: Vec::new() };
        words.iter().for_each(|word| line.take(word));
        line
    }

    pub fn long_flag(&self, name: &str) -> Option<&'a Arg> {
        self.command.get_arguments().find(|arg| arg.get_long() == Some(name))
    }

    pub fn has(&self, long: &str) -> bool {
        self.flags.iter().any(|(flag, _)| flag.get_long() == Some(long))
    }

    /// The flags that choose the cluster, as they will be read when the line is run.
    pub fn cluster_args(&self) -> Result<ClusterArgs, clap::Error> {
        let parser = ClusterArgs::augment_args(Command::new("line").no_binary_name(true).args_override_self(true));
        let mut words = Vec::new();
        for (flag, value) in &self.flags {
            if parser.get_arguments().any(|known| known.get_id() == flag.get_id()) {
                let long = flag.get_long().unwrap_or_default();
                words.push(value.map_or(format!("--{long}"), |value| format!("--{long}={value}")));
            }
        }
        ClusterArgs::from_arg_matches(&parser.try_get_matches_from(words)?)
    }

    fn take(&mut self, word: &'a str) {
        if let Some(flag) = self.open_flag.take() {
            self.flags.push((flag, Some(word)));
        } else if self.flags_ended || word == "-" || !word.starts_with('-') {
            match self.command.find_subcommand(word) {
                Some(subcommand) => self.command = subcommand,
                None => self.positionals.push(word),
            }
        } else if word == "--" {
            self.flags_ended = true;
        } else if let Some(long) = word.strip_prefix("--") {
            let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
            if let Some(flag) = self.long_flag(name) {
                self.take_flag(flag, value);
            }
        } else {
            self.take_short_flags(&word[1..]);
        }
    }

    /// `-A`, `-n ml`, `-nml`, `-n=ml` or `-yn ml`.
    fn take_short_flags(&mut self, letters: &'a str) {
        for (at, letter) in letters.char_indices() {
            let Some(flag) = self.command.get_arguments().find(|arg| arg.get_short() == Some(letter)) else { return };
            if flag.get_action().takes_values() {
                let rest = &letters[at + letter.len_utf8()..];
                return self.take_flag(flag, (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest)));
            }
            self.take_flag(flag, None);
        }
    }

    fn take_flag(&mut self, flag: &'a Arg, value: Option<&'a str>) {
        if value.is_none() && flag.get_action().takes_values() && !flag.is_require_equals_set() {
            self.open_flag = Some(flag);
        } else {
            self.flags.push((flag, value));
        }
    }
}
