//! Turns the project's settings into those of foundry-compilers.
//!
//! Forge reuses an artifact only if it was built with settings equal to its own, so each field
//! here has to come out exactly as Forge sets it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use foundry_compilers::{
    ConfigurableArtifacts, Language, ProjectBuilder, ProjectPathsConfig, RestrictionsWithVersion,
    artifacts::{
        DebuggingSettings, Libraries, ModelCheckerTarget, Optimizer, Settings, SettingsMetadata, Severity,
        Source,
        output_selection::{ContractOutputSelection, OutputSelection},
        vyper::VyperSettings,
    },
    cache::SOLIDITY_FILES_CACHE_FILENAME,
    error::SolcIoError,
    multi::{MultiCompilerLanguage, MultiCompilerRestrictions, MultiCompilerSettings},
    solc::{CliSettings, Restriction, SolcRestrictions, SolcSettings, SolcVersionedInput},
    utils::{source_files_iter, strip_prefix},
    vyper::settings::VyperRestrictions,
};
use skribe_config::{
    CompilationRestriction, CompilerConfig, CompilerProfile, Config, Deny, Glob, WarningCode,
};

use crate::{
    BuildError, Edits,
    files::{Digest, digest_of},
    graph::SourceGraph,
    toolchain::Toolchain,
    writer::ArtifactWriter,
};

pub(crate) type Paths = ProjectPathsConfig<MultiCompilerLanguage>;
pub(crate) type Project<'a> = foundry_compilers::Project<Toolchain<'a>, ArtifactWriter>;
pub(crate) type Restrictions = BTreeMap<PathBuf, RestrictionsWithVersion<MultiCompilerRestrictions>>;

pub(crate) struct BuildSettings<'a> {
    pub config: &'a Config,
    pub paths: Paths,
    pub edits: &'a Edits,
    pub main: MultiCompilerSettings,
    pub additional: BTreeMap<String, MultiCompilerSettings>,
}

impl<'a> BuildSettings<'a> {
    pub(crate) fn new(config: &'a Config) -> Result<Self, BuildError> {
        let paths = paths(config);
        let main = MultiCompilerSettings {
            solc: solc_settings(&config.compiler, &paths)?,
            vyper: vyper_settings(&config.compiler),
        };
        let profiles = config.compiler.additional_compiler_profiles.iter();
        let additional = profiles.map(|profile| (profile.name.clone(), overlay(&main, profile))).collect();
        Ok(Self { config, paths, edits: const { &Edits::new() }, main, additional })
    }

    /// The text that stands in for a file, by its absolute or root-relative path.
    pub(crate) fn edit_of(&self, file: &Path) -> Option<&'a String> {
        self.edits.get(strip_prefix(file, &self.paths.root))
    }

    /// A file as the compiler gets it.
    pub(crate) fn read(&self, file: &Path) -> Result<Source, SolcIoError> {
        self.edit_of(file)
            .map_or_else(|| Source::read(&self.paths.root.join(file)), |text| Ok(Source::new(text)))
    }

    /// Holds what only skribe reads.
    pub(crate) fn own_folder(&self) -> PathBuf {
        self.config.paths.cache_path.join("skribe")
    }

    /// The compiler profiles, the most preferred first.
    pub(crate) fn profiles(&self) -> impl Iterator<Item = (&str, &MultiCompilerSettings)> {
        let additional = self.additional.iter().map(|(name, settings)| (name.as_str(), settings));
        [("default", &self.main)].into_iter().chain(additional)
    }

    /// The name of the profile that a compiler run is for.
    pub(crate) fn profile_of(&self, input: &SolcVersionedInput) -> Option<&str> {
        let essence = |settings: Settings| {
            (settings.optimizer, settings.via_ir, settings.evm_version, settings.metadata)
        };
        let wanted = essence(input.input.settings.clone());
        let found = self.profiles().find(|(_, profile)| {
            essence(profile.solc.settings.clone().sanitized(&input.version, input.input.language)) == wanted
        });
        found.map(|(name, _)| name)
    }

    /// Covers all that decides the artifacts of given sources, compiler and profile.
    pub(crate) fn digest(&self) -> Digest {
        let compiler = &self.config.compiler;
        let skip: Vec<_> = compiler.skip.iter().map(Glob::as_str).collect();
        let extras = (&compiler.extra_output_files, compiler.build_info, skip);
        digest_of(&format!("{:?}", (&self.paths, &self.main, &self.additional, extras)))
    }

    /// The sources at or under `paths` that are not skipped, sorted.
    pub(crate) fn source_files<'p>(&self, paths: impl Iterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
        let is_built = self.skip_filter();
        let files = paths.flat_map(|path| source_files_iter(path, MultiCompilerLanguage::FILE_EXTENSIONS));
        let mut files: Vec<_> = files.filter(|file| is_built(file)).collect();
        files.sort();
        files.dedup();
        files
    }

    /// Accepts the files that are not skipped.
    pub(crate) fn skip_filter(&self) -> impl Fn(&Path) -> bool + Clone + use<> {
        let (skip, root) = (self.config.compiler.skip.clone(), self.paths.root.clone());
        move |file| !skip.iter().any(|glob| matches_either_way(glob, file, &root))
    }

    /// What `compilation_restrictions` asks of each file.
    pub(crate) fn restrictions(&self, graph: &SourceGraph) -> Restrictions {
        let mut by_file = Restrictions::new();
        for entry in &self.config.compiler.compilation_restrictions {
            let files = graph.files().iter().map(|file| &file.path);
            for file in files.filter(|file| matches_either_way(&entry.paths, file, &self.paths.root)) {
                // Like Forge, keep the earlier of two restrictions that contradict each other.
                let merged = match by_file.get(file) {
                    Some(earlier) => earlier.clone().merge(restriction(entry)),
                    None => Some(restriction(entry)),
                };
                by_file.extend(merged.map(|merged| (file.clone(), merged)));
            }
        }
        by_file
    }

    pub(crate) fn project<'t>(
        &self,
        restrictions: Restrictions,
        toolchain: Toolchain<'t>,
    ) -> Result<Project<'t>, BuildError> {
        let compiler = &self.config.compiler;
        let codes = |codes: &[WarningCode]| codes.iter().map(|code| code.0).collect::<Vec<_>>();
        let prefix = |path: &PathBuf| path.strip_prefix(".").unwrap_or(path).to_owned();
        let codes_by_prefix = compiler.ignored_error_codes_from.iter();
        let failing = if compiler.deny == Deny::Never { Severity::Error } else { Severity::Warning };

        let builder = ProjectBuilder::new(ArtifactWriter(artifact_format(compiler)))
            .paths(self.paths.clone())
            .settings(self.main.clone())
            .additional_settings(self.additional.clone())
            .restrictions(restrictions)
            .sparse_output(self.skip_filter())
            .ignore_error_codes(codes(&compiler.ignored_error_codes))
            .ignore_error_codes_from(codes_by_prefix.map(|(at, list)| (prefix(at), codes(list))))
            .ignore_paths(compiler.ignored_warnings_from.iter().map(prefix).collect())
            .set_compiler_severity_filter(failing)
            .set_offline(!crate::solc::may_download(self.config))
            .set_cached(compiler.cache)
            .set_build_info(compiler.build_info);
        Ok(builder.build(toolchain)?)
    }
}

pub(crate) fn is_in_src_or_test(file: &Path, paths: &Paths) -> bool {
    file.starts_with(&paths.sources) || file.starts_with(&paths.tests)
}

fn matches_either_way(glob: &Glob, file: &Path, root: &Path) -> bool {
    glob.is_match(file) || file.strip_prefix(root).is_ok_and(|relative| glob.is_match(relative))
}

fn paths(config: &Config) -> Paths {
    let paths = &config.paths;
    let build_infos = paths.build_info_path.clone().unwrap_or_else(|| paths.out.join("build-info"));
    ProjectPathsConfig::builder()
        .sources(&paths.src)
        .tests(&paths.test)
        .scripts(&paths.script)
        .libs(&paths.libs)
        .remappings(paths.remappings.iter().cloned())
        .include_paths(&paths.include_paths)
        .allowed_paths(paths.libs.iter().chain(&paths.allow_paths))
        .artifacts(&paths.out)
        .build_infos(build_infos)
        .cache(paths.cache_path.join(SOLIDITY_FILES_CACHE_FILENAME))
        .build_with_root(&config.root)
}

fn artifact_format(config: &CompilerConfig) -> ConfigurableArtifacts {
    let fields = config.extra_output.iter().copied().chain([ContractOutputSelection::Metadata]);
    ConfigurableArtifacts::new(fields, config.extra_output_files.iter().copied())
}

fn solc_settings(config: &CompilerConfig, paths: &Paths) -> Result<SolcSettings, BuildError> {
    let libraries = Libraries::parse(&config.libraries)
        .map_err(|error| BuildError::Setting { key: "libraries", reason: error.to_string() })?;
    let mut model_checker = config.model_checker.clone();
    if let Some(checker) = &mut model_checker {
        checker.targets.get_or_insert_with(|| vec![ModelCheckerTarget::Assert]);
    }
    let settings = Settings {
        evm_version: Some(config.evm_version),
        via_ir: Some(config.via_ir),
        optimizer: Optimizer {
            enabled: Some(config.optimizer),
            runs: Some(config.optimizer_runs as usize),
            details: config.optimizer_details.clone(),
        },
        metadata: Some(SettingsMetadata {
            use_literal_content: Some(config.use_literal_content),
            bytecode_hash: Some(config.bytecode_hash),
            cbor_metadata: Some(config.cbor_metadata),
        }),
        debug: config
            .revert_strings
            .map(|strings| DebuggingSettings { revert_strings: Some(strings), debug_info: Vec::new() }),
        libraries: paths.apply_lib_remappings(libraries),
        model_checker,
        output_selection: OutputSelection::default(),
        remappings: Vec::new(),
        stop_after: None,
    }
    .with_extra_output(artifact_format(config).output_selection());

    Ok(SolcSettings {
        settings: if config.ast || config.build_info { settings.with_ast() } else { settings },
        cli_settings: CliSettings { extra_args: config.extra_args.clone(), ..Default::default() },
    })
}

fn vyper_settings(config: &CompilerConfig) -> VyperSettings {
    let outputs = ["abi", "evm.bytecode", "evm.deployedBytecode"].map(String::from);
    VyperSettings {
        evm_version: Some(config.evm_version),
        optimize: config.vyper.optimize,
        experimental_codegen: config.vyper.experimental_codegen,
        output_selection: OutputSelection::common_output_selection(outputs),
        ..Default::default()
    }
}

fn overlay(main: &MultiCompilerSettings, profile: &CompilerProfile) -> MultiCompilerSettings {
    let mut settings = main.clone();
    let solc = &mut settings.solc.settings;
    let runs_turn_it_on = profile.optimizer_runs.is_some_and(|runs| runs > 0).then_some(true);
    solc.optimizer.enabled = profile.optimizer.or(runs_turn_it_on).or(solc.optimizer.enabled);
    solc.optimizer.runs = profile.optimizer_runs.or(solc.optimizer.runs);
    solc.via_ir = profile.via_ir.or(solc.via_ir);
    solc.evm_version = profile.evm_version.or(solc.evm_version);
    if let Some(metadata) = &mut solc.metadata {
        metadata.bytecode_hash = profile.bytecode_hash.or(metadata.bytecode_hash);
    }
    settings.vyper.evm_version = solc.evm_version;
    settings
}

fn restriction(entry: &CompilationRestriction) -> RestrictionsWithVersion<MultiCompilerRestrictions> {
    let evm_version = Restriction {
        min: entry.evm_version.or(entry.min_evm_version),
        max: entry.evm_version.or(entry.max_evm_version),
    };
    let optimizer_runs = Restriction {
        min: entry.optimizer_runs.or(entry.min_optimizer_runs),
        max: entry.optimizer_runs.or(entry.max_optimizer_runs),
    };
    let (via_ir, bytecode_hash) = (entry.via_ir, entry.bytecode_hash);
    RestrictionsWithVersion {
        version: entry.version.clone(),
        restrictions: MultiCompilerRestrictions {
            solc: SolcRestrictions { evm_version, via_ir, optimizer_runs, bytecode_hash },
            vyper: VyperRestrictions { evm_version },
        },
    }
}
