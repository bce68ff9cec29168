use clap::Args;
use skribe_config::{Glob, Overrides, Pattern};

#[derive(Args)]
#[command(next_help_heading = "Test filtering")]
pub(crate) struct FilterFlags {
    /// Short for --match-path
    #[arg(conflicts_with = "match_path", help_heading = None)]
    path: Option<Glob>,

    #[command(flatten)]
    patterns: PatternFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Test filtering")]
pub(crate) struct PatternFlags {
    /// Only tests whose signature matches
    #[arg(long, visible_alias = "mt", value_name = "REGEX")]
    match_test: Option<Pattern>,

    /// Only tests whose signature does not match
    #[arg(long, visible_alias = "nmt", value_name = "REGEX")]
    no_match_test: Option<Pattern>,

    /// Only contracts whose name matches
    #[arg(long, visible_alias = "mc", value_name = "REGEX")]
    match_contract: Option<Pattern>,

    /// Only contracts whose name does not match
    #[arg(long, visible_alias = "nmc", value_name = "REGEX")]
    no_match_contract: Option<Pattern>,

    /// Only files whose path matches
    #[arg(long, visible_alias = "mp", value_name = "GLOB")]
    match_path: Option<Glob>,

    /// Only files whose path does not match
    #[arg(long, visible_alias = "nmp", value_name = "GLOB")]
    no_match_path: Option<Glob>,

    /// Do not cover or mutate the files whose path matches
    #[arg(long, visible_alias = "nmco", value_name = "REGEX")]
    no_match_coverage: Option<Pattern>,
}

impl FilterFlags {
    /// The path that was given without a flag.
    pub(crate) fn path(&self) -> Option<&str> {
        self.path.as_ref().map(Glob::as_str)
    }

    pub(crate) fn apply(&self, overrides: &mut Overrides) {
        self.patterns.apply(overrides.set_text("match_path", self.path.as_ref()));
    }
}

impl PatternFlags {
    pub(crate) fn apply(&self, overrides: &mut Overrides) {
        overrides
            .set_text("match_test", self.match_test.as_ref())
            .set_text("no_match_test", self.no_match_test.as_ref())
            .set_text("match_contract", self.match_contract.as_ref())
            .set_text("no_match_contract", self.no_match_contract.as_ref())
            .set_text("match_path", self.match_path.as_ref())
            .set_text("no_match_coverage", self.no_match_coverage.as_ref())
            .set_text("no_match_path", self.no_match_path.as_ref());
    }
}
