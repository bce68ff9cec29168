use serde::Deserialize;

/// The `[external.skribe]` table: settings that Forge does not have.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct SkribeConfig {
    pub solc_source: SolcSource,
    pub engine: Engine,
    /// Whether feedback from the engine steers fuzz and invariant tests.
    pub guided: bool,
}

impl Default for SkribeConfig {
    fn default() -> Self {
        Self { solc_source: SolcSource::default(), engine: Engine::default(), guided: true }
    }
}

/// How bytecode is run. Every choice gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Code that runs often is translated into a faster form.
    #[default]
    Translated,
    /// revm's interpreter alone.
    Interpreted,
    /// Each transaction runs both ways, and any difference fails its test.
    Compared,
}

/// Where solc comes from, unless `solc` names an executable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SolcSource {
    /// What is installed, then svm's download, then npm.
    #[default]
    Auto,
    /// svm's folder and `PATH` only.
    Installed,
    /// svm's folder and svm's download.
    Svm,
    /// The `solc` npm package, run by Node.
    Npm,
}
