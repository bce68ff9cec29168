//! Carries a source map over to edited files and to another run's numbering of them.

use std::collections::BTreeMap;

use super::text::Edit;

/// Start, length, file, kind of jump and modifier depth.
type Entry = [String; 5];

/// What solc compares the first entry with.
const BEFORE_FIRST: [&str; 5] = ["-1", "-1", "-1", "", "-1"];

/// For each old index of a file, its new index and how it was edited.
pub(super) type Files<'a> = BTreeMap<u32, (u32, &'a Edit)>;

/// Returns `None` if the map points into a changed body or at an unknown file.
pub(super) fn translate(map: &str, files: &Files<'_>) -> Option<String> {
    let mut translated = String::with_capacity(map.len());
    let (mut old, mut written) = (BEFORE_FIRST, BEFORE_FIRST.map(String::from));
    for (at, given) in map.split(';').enumerate() {
        if at > 0 {
            translated.push(';');
        }
        if given.is_empty() {
            continue;
        }
        for (field, value) in old.iter_mut().zip(given.split(':')).filter(|(_, value)| !value.is_empty()) {
            *field = value;
        }
        let entry = moved(old, files)?;
        // As solc does, leave out each field that repeats, and the colons after the last that does not.
        let fields = entry.iter().zip(&written).map(|(new, last)| if new == last { "" } else { new });
        translated.push_str(fields.collect::<Vec<_>>().join(":").trim_end_matches(':'));
        written = entry;
    }
    Some(translated)
}

fn moved(old: [&str; 5], files: &Files<'_>) -> Option<Entry> {
    let mut entry = old.map(String::from);
    let Ok(file) = old[2].parse() else { return Some(entry) };
    let (file, edit) = files.get(&file)?;
    entry[2] = file.to_string();
    if let (Ok(start), Ok(length)) = (old[0].parse::<usize>(), old[1].parse::<usize>()) {
        let (start, end) = (edit.follow(start)?, edit.follow(start.checked_add(length)?)?);
        (entry[0], entry[1]) = (start.to_string(), (end - start).to_string());
    }
    Some(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_map_is_refused_or_keeps_its_entries() {
        let unedited = Edit::default();
        let files = Files::from([(0, (0, &unedited)), (1, (1, &unedited))]);
        mangle::check(&["10:20:0:-:0;;12:3;:5:1:i;-1:-1:-1:o:1;7::0"], 3000, |map| {
            let Some(translated) = translate(map, &files) else { return false };
            assert_eq!(translated.matches(';').count(), map.matches(';').count());
            true
        });
    }
}
