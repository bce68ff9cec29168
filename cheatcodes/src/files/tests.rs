use std::{fs, os::unix::fs::symlink};

use skribe_config::{Config, FsAccess, FsPermission};
use tempfile::TempDir;

use super::{copy, directories::list, read_text, removable, update, write};
use crate::{Error, Result};

/// A project beside a directory `outside`. It may change anything of its own, except under `data/private`.
fn project() -> (TempDir, Config) {
    let home = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(home.path()).unwrap().join("project");
    for file in
        ["foundry.toml", "data/file", "data/private/key", "../outside/key"].map(|name| root.join(name))
    {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "original").unwrap();
    }
    let mut config = Config::with_root(&root);
    config.cheatcodes.fs_permissions = vec![
        FsPermission { access: FsAccess::READ_WRITE, path: root.clone() },
        FsPermission { access: FsAccess::NONE, path: root.join("data/private") },
    ];
    (home, config)
}

fn link(config: &Config, name: &str, target: &str) {
    symlink(target, config.root.join(name)).unwrap();
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, reason: &str) {
    match result {
        Err(Error::Message(message)) => assert!(message.contains(reason), "{message}"),
        _ => panic!("was not refused"),
    }
}

#[test]
fn no_path_leads_outside() {
    let (_home, config) = project();
    link(&config, "out", "../outside");
    link(&config, "dangling", "../outside/new");
    link(&config, "chain", "dangling");
    for path in
        ["../outside/key", "out/key", "out/new", "dangling", "chain", "missing/../out/new", "out/../new"]
    {
        assert_refused(write(&config, path, b""), "not allowed to be accessed for write");
        assert_refused(read_text(&config, path), "not allowed to be accessed for read");
    }
}

#[test]
fn the_closest_rule_decides() {
    let (_home, config) = project();
    assert_eq!(read_text(&config, "data/file").unwrap(), "original");
    assert_refused(read_text(&config, "data/private/key"), "the path data/private/key is not allowed");
    assert_refused(removable(&config, "data"), "the path data/private is not allowed");
}

#[test]
fn listings_do_not_enter_forbidden_directories() {
    let (_home, config) = project();
    link(&config, "data/out", "../../outside");
    let entries = list(&config, "data", 9, true).unwrap();
    let names: Vec<_> = entries.iter().filter_map(|entry| entry.path.rsplit('/').next()).collect();
    assert_eq!(names, ["file", "out", "private"]);
}

#[test]
fn the_settings_cannot_change() {
    let (_home, config) = project();
    link(&config, "alias", "foundry.toml");
    for path in ["foundry.toml", "FOUNDRY.toml", "data/../foundry.toml", "alias"] {
        assert_refused(write(&config, path, b""), "access to `foundry.toml` is not allowed");
        assert_refused(
            update(&config, path, |_| Ok(String::new())),
            "access to `foundry.toml` is not allowed",
        );
    }
    assert_refused(removable(&config, "."), "access to `foundry.toml` is not allowed");
}

#[test]
fn removing_a_link_spares_its_target() {
    let (_home, config) = project();
    link(&config, "alias", "data/file");
    assert_eq!(removable(&config, "alias").unwrap(), config.root.join("alias"));
}

#[test]
fn a_loop_of_links_is_an_error() {
    let (_home, config) = project();
    link(&config, "loop", "loop");
    assert_refused(read_text(&config, "loop"), "too many levels of symbolic links");
}

#[test]
fn contents_survive_a_failed_edit_and_a_copy_onto_themselves() {
    let (_home, config) = project();
    let file = config.root.join("data/file");
    assert_refused(update(&config, "data/file", |_| bail!("bad edit")), "bad edit");
    assert_eq!(copy(&file, &file).unwrap(), 8);
    assert_eq!(fs::read_to_string(file).unwrap(), "original");
}
