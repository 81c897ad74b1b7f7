//! The options that `clean` and `audit` share, and the sanitizer that they describe.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use fumehood_core::{
    Attempt, Context, Engine, Outcome, Policy, PolicyOption, Refusal, SanitizedHtml, Sanitizer,
};
use fumehood_mail::{Message, MessageContext, RawMessage};

use crate::console::Problem;
use crate::input::EncodingArg;
use crate::policy_file::PolicyFile;
use crate::row::{Row, RowError};

#[derive(Debug, clap::Args)]
pub(crate) struct SanitizerArgs {
    /// What is kept: a preset, or a policy of your own in FILE.toml or FILE.json
    #[arg(long, value_name = "NAME|FILE", ignore_case = true, default_value = "default", value_parser = PolicyParser)]
    policy: PolicyArg,

    /// Resolve relative URLs against this one, unless a row has its own "base"
    #[arg(long, value_name = "URL")]
    base: Option<String>,

    /// Put this before every id and in-page link, and a mail's classes [default: user-content-, or a hash for a mail]
    #[arg(long, value_name = "TEXT")]
    id_prefix: Option<String>,

    /// Let images and other remote content load (mail policy, or whole messages)
    #[arg(long)]
    remote_images: bool,

    /// What does the cleaning; each gives the same bytes
    #[arg(long, value_enum, ignore_case = true, default_value_t = EngineName::Auto)]
    engine: EngineName,

    /// How many bodies are cleaned at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PolicyName {
    /// The output of ammonia's defaults
    Default,
    /// Keeps footnotes, lazy images, video and formulas; drops trackers and hidden text
    Article,
    /// Keeps nearly all of static HTML, with classes and inline styles, as a rich-text editor writes it
    Broad,
    /// Keeps a mail's design inside a box, and blocks remote content
    Mail,
}

#[derive(Debug, Clone)]
enum PolicyArg {
    Preset(PolicyName),
    File(PolicyFile),
}

impl PolicyArg {
    fn policy(&self) -> Result<Policy, Problem> {
        Ok(match self {
            Self::File(file) => file.read()?,
            Self::Preset(PolicyName::Default) => Policy::default(),
            Self::Preset(PolicyName::Article) => Policy::article(),
            Self::Preset(PolicyName::Broad) => Policy::broad(),
            Self::Preset(PolicyName::Mail) => Policy::mail(),
        })
    }
}

/// clap's own parser of the presets' names, with its help and its errors, that also takes a file.
#[derive(Clone)]
struct PolicyParser;

impl TypedValueParser for PolicyParser {
    type Value = PolicyArg;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<PolicyArg, clap::Error> {
        if let Some(file) = PolicyFile::named(value.as_ref()) {
            return Ok(PolicyArg::File(file));
        }
        let preset = EnumValueParser::new().parse_ref(command, arg, value);
        preset.map(PolicyArg::Preset).map_err(|mut error| {
            let tip = "the name of a policy file ends in .toml or .json".into();
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = PolicyName::value_variants().iter();
        Some(Box::new(names.filter_map(ValueEnum::to_possible_value)))
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum EngineName {
    /// The linear pass, and the tree engine for what it declines
    Auto,
    /// The tree engine alone
    Tree,
    /// ammonia alone
    Reference,
}

impl SanitizerArgs {
    pub(crate) fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || thread::available_parallelism().map_or(1, NonZeroUsize::get),
            usize::from,
        )
    }

    /// A whole message has its remote content blocked under every policy.
    pub(crate) fn configure(
        &self,
        may_read_messages: bool,
    ) -> Result<ConfiguredSanitizer, Problem> {
        let policy = self.policy.policy()?;
        let blocks_remote_content = policy.has_option(PolicyOption::BlockRemoteContent);
        if self.remote_images && !blocks_remote_content && !may_read_messages {
            return Err(Problem::wrong_call(
                "--remote-images needs --policy mail: this policy blocks no images",
            ));
        }
        let mut context = Context::new().with_remote_content(self.remote_images);
        if let Some(base) = &self.base {
            context = context
                .with_base(base)
                .map_err(|error| Problem::wrong_call(format_args!("--base: {error}")))?;
        }
        if let Some(prefix) = &self.id_prefix {
            context = context
                .with_id_prefix(prefix)
                .map_err(|error| Problem::wrong_call(format_args!("--id-prefix: {error}")))?;
        }
        let sanitizer = Sanitizer::new()
            .with_policy(policy)
            .with_engine(match self.engine {
                EngineName::Auto => Engine::Auto,
                EngineName::Tree => Engine::Tree,
                EngineName::Reference => Engine::Reference,
            });
        Ok(ConfiguredSanitizer {
            sanitizer,
            context,
            blocks_remote_content,
        })
    }
}

/// The sanitizer and the context that the options describe.
#[derive(Debug)]
pub(crate) struct ConfiguredSanitizer {
    sanitizer: Sanitizer,
    context: Context,
    pub(crate) blocks_remote_content: bool,
}

/// What became of a row's `html`, and what it cost.
#[derive(Debug)]
pub(crate) struct CleanedRow {
    pub(crate) raw: String,
    pub(crate) result: Result<SanitizedHtml, Refusal>,
    pub(crate) used_reference: bool,
    pub(crate) used_tree: bool,
    pub(crate) cpu_time: Duration,
}

impl ConfiguredSanitizer {
    pub(crate) fn max_input_bytes(&self) -> usize {
        self.sanitizer.budget().input_bytes().unwrap_or(usize::MAX)
    }

    pub(crate) fn clean_page(&self, raw: &str) -> Result<SanitizedHtml, Refusal> {
        self.sanitizer.clean_with(raw, &self.context)
    }

    /// `encoding` is for the parts that name none. With no `context`, the options' applies.
    pub(crate) fn clean_message(
        &self,
        raw: RawMessage,
        context: Option<Context>,
        encoding: EncodingArg,
    ) -> Message {
        let mut context = MessageContext::from(context.unwrap_or_else(|| self.context.clone()));
        if let Some(label) = encoding.label() {
            context = context.with_charset(label);
        }
        raw.clean(&self.sanitizer, &context)
    }

    pub(crate) fn context_of(&self, row: &Row<'_>) -> Result<Context, RowError> {
        row.context(
            self.context.clone(),
            self.blocks_remote_content || row.is_message(),
        )
    }

    pub(crate) fn clean_row(&self, row: &Row<'_>) -> Result<CleanedRow, RowError> {
        let (raw, context) = (row.html()?, self.context_of(row)?);
        let report = self.sanitizer.attempt(&raw, &context, Attempt::new());
        let result = match report.outcome {
            Outcome::Html(html) => Ok(html),
            Outcome::Refused(refusal) => Err(refusal),
            Outcome::Stopped => unreachable!("only a checkpoint stops an attempt"),
        };
        Ok(CleanedRow {
            raw,
            result,
            used_reference: report.used_reference,
            used_tree: report.used_tree,
            cpu_time: report.cpu_time,
        })
    }
}

/// A result's name in the JSON that the command writes.
pub(crate) fn outcome_name(result: &Result<SanitizedHtml, Refusal>) -> &'static str {
    match result {
        Ok(_) => "html",
        Err(Refusal::TooLarge { .. }) => "too_large",
        Err(Refusal::TooSlow { .. }) => "too_slow",
        Err(_) => "bug",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bug_is_reported_as_one() {
        assert_eq!(outcome_name(&Err(Refusal::Bug)), "bug");
    }

    #[test]
    fn a_file_can_start_from_every_preset() {
        for &name in PolicyName::value_variants() {
            let from_file = Policy::from_toml(&format!("preset = '{name:?}'")).unwrap();
            let preset = PolicyArg::Preset(name).policy().unwrap();
            assert_eq!(format!("{from_file:?}"), format!("{preset:?}"));
        }
    }
}
