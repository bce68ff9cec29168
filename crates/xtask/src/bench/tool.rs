//! Starts Forge or skribe in a project: offline, and with a build of its own.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Forge,
    Skribe,
}

impl Tool {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Forge => "forge",
            Self::Skribe => "skribe",
        }
    }
}

pub(super) struct Project {
    pub name: String,
    pub root: PathBuf,
    /// Holds a folder for each tool, so that neither runs what the other compiled.
    pub builds: PathBuf,
    /// Replaces the user's home folder and variables, so that their settings and compilers play no part.
    pub home: Option<PathBuf>,
}

pub(super) struct Executables {
    pub forge: PathBuf,
    pub skribe: PathBuf,
}

impl Executables {
    pub(super) fn command(&self, tool: Tool, project: &Project) -> Command {
        let mut command = Command::new(match tool {
            Tool::Forge => &self.forge,
            Tool::Skribe => &self.skribe,
        });
        if let Some(home) = &project.home {
            command.env_clear().env("HOME", home).envs(env::var_os("PATH").map(|path| ("PATH", path)));
        }
        let build = project.builds.join(tool.name());
        command
            .current_dir(&project.root)
            .stdin(Stdio::null())
            .envs([("FOUNDRY_OFFLINE", "true"), ("FOUNDRY_LINT_LINT_ON_BUILD", "false"), ("NO_COLOR", "1")])
            .env("FOUNDRY_OUT", build.join("out"))
            .env("FOUNDRY_CACHE_PATH", build.join("cache"));
        command
    }
}

/// Builds skribe in release, and returns its executable.
pub(super) fn build_skribe(workspace: &Path) -> Result<PathBuf> {
    eprintln!("Building skribe");
    let output = Command::new(env!("CARGO"))
        .args(["build", "--release", "--bin", "skribe", "--message-format=json-render-diagnostics"])
        .current_dir(workspace)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "cannot build skribe");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let executables =
        messages.flatten().filter_map(|message| message["executable"].as_str().map(PathBuf::from));
    executables.last().context("cargo built no executable")
}
