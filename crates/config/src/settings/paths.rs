use std::path::PathBuf;

use foundry_compilers::artifacts::Remapping;
use serde::Deserialize;

/// Where the project's files are.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct PathsConfig {
    pub src: PathBuf,
    pub test: PathBuf,
    pub script: PathBuf,
    pub out: PathBuf,
    pub libs: Vec<PathBuf>,
    pub cache_path: PathBuf,
    pub broadcast: PathBuf,
    pub build_info_path: Option<PathBuf>,
    pub allow_paths: Vec<PathBuf>,
    pub include_paths: Vec<PathBuf>,
    /// Given and detected remappings, in Forge's order and ready for `ProjectPathsConfig`.
    pub remappings: Vec<Remapping>,
    pub auto_detect_remappings: bool,
}

impl Default for PathsConfig {
    fn default() -> Self {
        Self {
            src: "src".into(),
            test: "test".into(),
            script: "script".into(),
            out: "out".into(),
            libs: vec!["lib".into()],
            cache_path: "cache".into(),
            broadcast: "broadcast".into(),
            build_info_path: None,
            allow_paths: Vec::new(),
            include_paths: Vec::new(),
            remappings: Vec::new(),
            auto_detect_remappings: true,
        }
    }
}
