//! Finding compiled contracts by name or by code.

use std::path::{Path, PathBuf};

use alloy_json_abi::ContractObject;
use alloy_primitives::Bytes;
use itertools::Itertools;
use semver::Version;
use skribe_build::{Contract, ContractId, Likeness};
use skribe_cheatcodes_spec::Vm::*;

use crate::{Cx, Error, Result, Table, files};

pub(crate) fn register(table: &mut Table) {
    table.add(|cx, _: currentFilePathCall| Ok(cx.suite().source.display().to_string()));
    table.add(|cx, call: getCodeCall| creation_code(cx, &call.artifactPath));
    table.add(|cx, call: getDeployedCodeCall| present(find(cx, &call.artifactPath)?.runtime));
    table.add(|cx, call: getArtifactPathByCodeCall| {
        artifact_path(cx.build().find_by_creation_code(&call.code))
    });
    table.add(|cx, call: getArtifactPathByDeployedCodeCall| {
        artifact_path(cx.build().find_by_similar_code(&call.deployedCode, Likeness::Close))
    });
}

/// The creation code of the contract that `name` stands for, as `getCode` reads names.
pub(crate) fn creation_code(cx: &Cx, name: &str) -> Result<Bytes> {
    present(find(cx, name)?.creation)
}

fn present(code: Option<Bytes>) -> Result<Bytes> {
    code.ok_or_else(|| error!("no bytecode for contract; is it abstract or unlinked?"))
}

fn artifact_path(contract: Option<&Contract>) -> Result<String> {
    Ok(contract.ok_or_else(not_found)?.id().artifact.display().to_string())
}

fn not_found() -> Error {
    error!("no matching artifact found")
}

struct Code {
    creation: Option<Bytes>,
    runtime: Option<Bytes>,
}

impl Code {
    fn of(contract: &Contract) -> Self {
        let linked = |code: &Bytes| Some(code.clone()).filter(|code| !code.is_empty());
        Self { creation: linked(contract.creation_code()), runtime: linked(contract.runtime_code()) }
    }
}

/// Under probes, what stands in for an artifact in the output directory, which holds the plain build.
fn instrumented<'a>(cx: &'a Cx, path: &Path) -> Option<&'a Contract> {
    let path = cx.cheats.suite.probes.as_ref().map(|_| cx.config().root.join(path))?;
    let inside = path.strip_prefix(&cx.config().paths.out).ok()?;
    cx.build()
        .contracts()
        .iter()
        .filter(|it| it.id().artifact.ends_with(inside))
        .min_by_key(|it| it.id().artifact.iter().count())
}

/// Looks in this run's build first, then among the files in the output directory.
fn find(cx: &Cx, name: &str) -> Result<Code> {
    if name.ends_with(".json") {
        return instrumented(cx, name.as_ref())
            .map_or_else(|| read(cx, name.as_ref()), |it| Ok(Code::of(it)));
    }
    let query = Query::parse(name)?;
    if !cx.config().cheatcodes.unchecked_cheatcode_artifacts
        && let Some(contract) = query.best(cx.build().contracts(), cx.suite())?
    {
        return Ok(Code::of(contract));
    }
    read(cx, &cx.config().paths.out.join(query.conventional_path()))
}

fn read(cx: &Cx, path: &Path) -> Result<Code> {
    // Until then, the output directory may be out of date.
    cx.build().whole();
    let is_there = files::readable(cx.config(), path)?.is_file();
    if !is_there && !cx.config().cheatcodes.unchecked_cheatcode_artifacts {
        return Err(not_found());
    }
    let artifact: ContractObject =
        serde_json::from_str(files::without_bom(&files::read_text(cx.config(), path)?))?;
    Ok(Code { creation: artifact.bytecode, runtime: artifact.deployed_bytecode })
}

/// `File.sol`, `Name` or `File.sol:Name`, each with an optional `:0.8.30`.
struct Query<'a> {
    file: Option<&'a str>,
    name: Option<&'a str>,
    version: Option<Version>,
}

impl<'a> Query<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let mut parts = text.split(':').peekable();
        let file = parts.next_if(|part| part.contains('.'));
        let name = parts.next_if(|part| !part.contains('.'));
        let version = parts.next().map(Version::parse).transpose();
        Ok(Self { file, name, version: version.map_err(|cause| error!("failed parsing version: {cause}"))? })
    }

    fn matches(&self, id: &ContractId) -> bool {
        let release = |version: &Version| (version.major, version.minor, version.patch);
        self.name.is_none_or(|name| id.name == name)
            && self.file.is_none_or(|file| id.source.ends_with(file))
            && self.version.as_ref().is_none_or(|version| release(version) == release(&id.version))
    }

    /// Among several matches, takes the one that was compiled like the running suite.
    fn best<'c>(&self, contracts: &'c [Contract], suite: &ContractId) -> Result<Option<&'c Contract>> {
        let mut found = contracts.iter().filter(|contract| self.matches(contract.id())).collect_vec();
        if found.is_empty() {
            return Ok(None);
        }
        if found.len() > 1 {
            found.retain(|contract| contract.id().version == suite.version);
        }
        if found.len() > 1 {
            found.retain(|contract| contract.id().profile == suite.profile);
        }
        ensure!(found.len() == 1, "multiple matching artifacts found");
        Ok(found.pop())
    }

    /// Where the artifact is written when no other file has its source's name.
    fn conventional_path(&self) -> PathBuf {
        let name = self.name.or(self.file).unwrap_or_default().trim_end_matches(".sol");
        let file = self.file.map_or_else(|| format!("{name}.sol"), String::from);
        Path::new(&file).join(format!("{name}.json"))
    }
}
