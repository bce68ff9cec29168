//! `--watch`: repeats a command whenever the files that it reads have changed.
//!
//! Each run is a process of its own. So it can be stopped at any moment, sees a new `.env`, and
//! leaves nothing to the next but the build.

use std::{
    collections::{BTreeMap, BTreeSet},
    convert::Infallible,
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use skribe_config::Config;
use walkdir::WalkDir;

use crate::{
    console::Console,
    error::Error,
    flags::{GlobalFlags, ProjectFlags},
};

const SETTINGS_FILES: [&str; 3] = ["foundry.toml", "remappings.txt", ".env"];

/// How often to look whether a run has ended.
const PATIENCE: Duration = Duration::from_millis(100);

/// How skribe was started, before `-C` and `.env` had their effect.
pub(crate) struct Launch {
    program: PathBuf,
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
}

impl Launch {
    pub(crate) fn capture() -> io::Result<Self> {
        Ok(Self {
            program: env::current_exe()?,
            folder: env::current_dir()?,
            variables: env::vars_os().collect(),
        })
    }

    fn repeat(&self, changed: &[PathBuf]) -> io::Result<Run> {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).env_clear().envs(self.variables.iter().cloned()).arg("--watched");
        for path in changed {
            command.arg("--changed").arg(path);
        }
        command.args(env::args_os().skip(1)).spawn().map(Run)
    }
}

/// A run that is stopped on drop.
struct Run(Child);

impl Drop for Run {
    fn drop(&mut self) {
        // Either call fails only if the run is over already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Goes on until skribe is interrupted.
pub(crate) fn watch(
    launch: &Launch,
    project: &ProjectFlags,
    global: &GlobalFlags,
    console: &Console,
) -> Result<Infallible, Error> {
    let flags = &project.watching;
    let locate =
        |path: &PathBuf| dunce::canonicalize(path).map_err(|cause| Error::Path { path: path.clone(), cause });
    let extra: Vec<_> = flags.watch.iter().flatten().map(locate).collect::<Result<_, _>>()?;
    let mut config = project.load_quietly(global)?;
    let mut files = Files::watch(&config, &extra, &[])?;
    let mut run = Some(launch.repeat(&[]).map_err(Error::Rerun)?);
    // What has changed since a run last came to its end.
    let mut untested = Vec::new();
    loop {
        if let Some(Run(child)) = &mut run
            && child.try_wait().map_err(Error::Rerun)?.is_some()
        {
            run = None;
            untested.clear();
            console.note("Watching for changes. Press Ctrl-C to stop.\n");
        }
        if run.is_some() && flags.no_restart {
            std::thread::sleep(PATIENCE);
            continue;
        }
        if !files.await_event(if run.is_some() { PATIENCE } else { Duration::MAX }, flags.watch_delay) {
            continue;
        }
        // The run itself will say what is wrong with the settings.
        config = project.load_quietly(global).unwrap_or(config);
        let now = Files::watch(&config, &extra, &files.known)?;
        let changed = now.changed_since(&files);
        files = now;
        if let Some(first) = changed.first() {
            drop(run.take());
            let first = first.strip_prefix(&config.root).unwrap_or(first).display();
            let others =
                if changed.len() > 1 { format!(" and {} more", changed.len() - 1) } else { String::new() };
            console.note(format_args!("\nChanged: {first}{others}\n"));
            untested.extend(changed);
            run = Some(launch.repeat(&untested).map_err(Error::Rerun)?);
        }
    }
}

/// The files that a run reads. An event only says when to look at them: editors save in many
/// ways, and tests may write files too, but a change is a change of contents.
struct Files {
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Also those that have gone, since they may come back.
    known: Vec<PathBuf>,
    events: Receiver<()>,
    _watcher: RecommendedWatcher,
}

impl Files {
    fn watch(config: &Config, extra: &[PathBuf], earlier: &[PathBuf]) -> Result<Self, Error> {
        let (wake, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = wake.send(());
            }
        })?;
        let Config { root, paths, .. } = config;
        let trees: Vec<_> = [&paths.src, &paths.test, &paths.script].into_iter().chain(extra).collect();
        for tree in trees.iter().filter(|tree| tree.is_dir()) {
            subscribe(&mut watcher, tree, RecursiveMode::Recursive)?;
        }

        // The run itself will say what is wrong with the settings.
        let mut files = BTreeSet::from_iter(skribe_build::source_files(config).unwrap_or_default());
        files.extend(earlier.iter().filter(|file| !file.exists()).cloned());
        files.extend(SETTINGS_FILES.map(|name| root.join(name)));
        let is_output = |path: &Path| path == paths.out || path == paths.cache_path;
        let entries = extra
            .iter()
            .flat_map(|tree| WalkDir::new(tree).into_iter().filter_entry(|entry| !is_output(entry.path())));
        files.extend(entries.flatten().map(walkdir::DirEntry::into_path));
        // A watch on the file itself would not survive a save that renames another over it.
        let folders: BTreeSet<_> =
            files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir())).collect();
        for folder in folders.into_iter().filter(|folder| !trees.iter().any(|tree| folder.starts_with(tree)))
        {
            subscribe(&mut watcher, folder, RecursiveMode::NonRecursive)?;
        }

        let contents = files.iter().filter_map(|file| Some((file.clone(), fs::read(file).ok()?))).collect();
        Ok(Self { contents, known: files.into_iter().collect(), events, _watcher: watcher })
    }

    /// Waits for an event, and then for `quiet` to pass without one.
    fn await_event(&self, limit: Duration, quiet: Duration) -> bool {
        let has_come = self.events.recv_timeout(limit).is_ok();
        while has_come && self.events.recv_timeout(quiet).is_ok() {}
        has_come
    }

    fn changed_since(&self, earlier: &Self) -> Vec<PathBuf> {
        let all: BTreeSet<_> = self.contents.keys().chain(earlier.contents.keys()).collect();
        all.into_iter()
            .filter(|&file| self.contents.get(file) != earlier.contents.get(file))
            .cloned()
            .collect()
    }
}

/// A folder may vanish at any moment, and then there is nothing in it to watch.
fn subscribe(watcher: &mut RecommendedWatcher, folder: &Path, mode: RecursiveMode) -> notify::Result<()> {
    watcher.watch(folder, mode).or_else(|error| match &error.kind {
        notify::ErrorKind::PathNotFound => Ok(()),
        notify::ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        _ => Err(error),
    })
}
