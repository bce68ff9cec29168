//! `.env` files.

use std::{env, path::Path};

use super::read_settings;
use crate::{ConfigError, Warning, root};

/// Adds the variables of the `.env` files in the project root and the working directory to those of this
/// process, which win. Call it before any thread starts.
pub fn load_dotenv() -> Vec<Warning> {
    let Ok(here) = env::current_dir() else { return Vec::new() };
    let mut files = vec![root::find(&here).join(".env"), here.join(".env")];
    files.dedup();
    let errors = files.iter().filter(|file| file.is_file()).filter_map(|file| load(file).err());
    errors.map(|error| Warning::UnreadableDotenv(error.to_string())).collect()
}

fn load(file: &Path) -> Result<(), ConfigError> {
    // The parser drops a last line that ends in a space instead of a line break.
    let text = read_settings(file)? + "\n";
    // Its error has no line number, and quotes the line, which may hold a key.
    dotenvy::from_read(text.as_bytes()).map_err(|_| ConfigError::Malformed {
        place: format!("{}:{}", file.display(), sound_lines(&text) + 1),
        cause: "this line is not NAME=value, so the lines from here on are ignored".into(),
    })
}

/// How many lines come before the first mistake.
fn sound_lines(text: &str) -> usize {
    let starts = text.match_indices('\n').map(|(end, _)| &text.as_bytes()[..=end]).collect::<Vec<_>>();
    let is_sound = |start: &&[u8]| dotenvy::from_read_iter(*start).all(|variable| variable.is_ok());
    starts.iter().rposition(is_sound).map_or(0, |last| last + 1)
}
