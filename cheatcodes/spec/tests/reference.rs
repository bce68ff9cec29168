//! Keeps `docs/cheatcodes.md` equal to what `Vm.sol` says.

use std::{env, fs};

const DECLARATION: &str = include_str!("../Vm.sol");
const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cheatcodes.md");
const UPDATE: &str = "SKRIBE_UPDATE_DOCS";

const INTRODUCTION: &str = "\
# Cheatcodes

Tests call these on `vm`, the contract at `0x7109709ECfa91a80626fF3989D68f67F5b1DD12D`. They are the cheatcodes of
Forge 1.7.1; [differences.md](differences.md) lists where they behave otherwise. Those that Forge 1.8 adds fail by name.

This page is generated from [`Vm.sol`](../cheatcodes/spec/Vm.sol). After editing that file, run
`SKRIBE_UPDATE_DOCS=1 cargo test --workspace --test reference`.
";

/// The interface's paragraphs: each is a section's title, or a doc comment and what it describes.
fn paragraphs() -> impl Iterator<Item = &'static str> {
    let (_, body) = DECLARATION.split_once("interface Vm {\n").unwrap();
    body.trim_end().strip_suffix('}').unwrap().split("\n\n")
}

fn title(paragraph: &str) -> Option<&str> {
    paragraph.trim().strip_prefix("// ---- ")?.strip_suffix(" ----")
}

fn entry(paragraph: &str) -> String {
    let lines = paragraph.lines().map(|line| line.strip_prefix("    ").unwrap());
    let (comment, code): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("/// "));
    let name = code[0].split([' ', '(']).nth(1).unwrap();
    assert!(!comment.is_empty(), "`{name}` has no doc comment");
    format!(
        "\n### `{name}`\n\n{}\n\n```solidity\n{}\n```\n",
        comment.join("\n").replace("/// ", ""),
        code.join("\n")
    )
}

fn page() -> String {
    let anchor = |title: &str| title.to_lowercase().replace(',', "").replace(' ', "-");
    let contents = paragraphs().filter_map(title).map(|title| format!("- [{title}](#{})\n", anchor(title)));
    let body =
        paragraphs().map(|text| title(text).map_or_else(|| entry(text), |title| format!("\n## {title}\n")));
    [INTRODUCTION, "\n"].into_iter().map(String::from).chain(contents).chain(body).collect()
}

#[test]
fn the_reference_page_is_current() {
    if env::var_os(UPDATE).is_some() {
        fs::write(PAGE, page()).unwrap();
    }
    assert!(
        fs::read_to_string(PAGE).unwrap() == page(),
        "docs/cheatcodes.md is stale: run this test with {UPDATE}=1"
    );
}
