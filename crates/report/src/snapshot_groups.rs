//! `snapshots/<group>.json`: the values that tests record with the snapshot cheatcodes.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Component, Path, PathBuf},
};

use yansi::Paint;

use crate::{ReportError, Results, files, text::OneLine};

type Values = BTreeMap<String, String>;

/// The values that a run recorded, by group.
pub struct SnapshotGroups<'a> {
    folder: &'a Path,
    groups: BTreeMap<&'a str, Values>,
}

/// The values of one group that differ from those in its file, each as name, old value and new value.
pub struct GroupChanges<'a> {
    group: &'a str,
    changes: Vec<(&'a str, String, &'a str)>,
}

impl<'a> SnapshotGroups<'a> {
    pub fn of(results: &'a Results, folder: &'a Path) -> Self {
        let mut groups = BTreeMap::<_, Values>::new();
        for (group, values) in results.tests().flat_map(|(_, _, test)| &test.gas_snapshots) {
            groups.entry(group.as_str()).or_default().extend(values.clone());
        }
        Self { folder, groups }
    }

    /// Compares the names that both this run and the files have.
    pub fn changes(&self) -> Result<Vec<GroupChanges<'_>>, ReportError> {
        let mut changed = Vec::new();
        for (&group, values) in &self.groups {
            let path = self.path(group)?;
            let Some(text) = files::read_if_present(&path)? else { continue };
            let mut recorded: Values = serde_json::from_str(&text).map_err(|error| {
                ReportError::Malformed { place: path.display().to_string(), cause: error.to_string() }
            })?;
            let both = values
                .iter()
                .filter_map(|(name, new)| Some((name.as_str(), recorded.remove(name)?, new.as_str())));
            let changes: Vec<_> = both.filter(|(_, old, new)| old != new).collect();
            if !changes.is_empty() {
                changed.push(GroupChanges { group, changes });
            }
        }
        Ok(changed)
    }

    /// Replaces each group's file.
    pub fn write(&self) -> Result<(), ReportError> {
        self.groups.iter().try_for_each(|(group, values)| {
            files::write(&self.path(group)?, &format!("{:#}", serde_json::json!(values)))
        })
    }

    /// A test chooses the group's name, and must not reach other files with it.
    fn path(&self, group: &str) -> Result<PathBuf, ReportError> {
        let file = PathBuf::from(format!("{group}.json"));
        let stays_inside = file.components().all(|part| matches!(part, Component::Normal(_)));
        if stays_inside { Ok(self.folder.join(file)) } else { Err(ReportError::GroupName(group.to_owned())) }
    }
}

impl fmt::Display for GroupChanges<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{}", format!("[{}] Failed to match snapshots:", OneLine(self.group)).red().bold())?;
        self.changes.iter().try_for_each(|(name, old, new)| {
            writeln!(f, "{}", format!("- [{}] {} → {new}", OneLine(name), OneLine(old)).red())
        })
    }
}
