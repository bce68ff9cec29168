//! Answers one of foundry-compilers' requests with as many solc processes as is quickest.
//!
//! Every process gets all the sources and differs only in its `outputSelection`. Syntax nodes and
//! files are then numbered as in a single run, and so the output is the same.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering},
};

use foundry_compilers::{
    artifacts::output_selection::{FileOutputSelection, OutputSelection},
    error::Result,
    solc::{SolcLanguage, SolcVersionedInput},
};
use rayon::{ThreadPool, prelude::*};

use crate::{
    parts::Parts,
    reach::{Program, UnitId},
    settings::BuildSettings,
    shards,
    solc::{Executable, SolcOutput},
    splice::{CODE_OUTPUTS, History, Splicer},
};

/// In an output selection, every file or every contract.
const EVERY: &str = "*";

/// In an output selection, the file itself in place of a contract.
const WHOLE_FILE: &str = "";

/// No contract can bear this name. Selecting it has solc check a file without generating code.
const NO_CONTRACT: &str = "-";

pub(crate) struct Request<'a> {
    pub solc: &'a Executable,
    pub input: &'a SolcVersionedInput,
    pub settings: &'a BuildSettings<'a>,
    pub history: &'a History,
    pub parts: Option<&'a Parts<'a>>,
    /// Has a thread for each process that may run at once.
    pub pool: &'a ThreadPool,
}

impl Request<'_> {
    pub(crate) fn answer(&self) -> Result<SolcOutput> {
        let settings = &self.input.input.settings;
        let is_divisible = self.input.input.language == SolcLanguage::Solidity
            && settings.model_checker.is_none()
            && self.outputs().any(|output| output.starts_with("evm.bytecode"));
        let run_whole = || self.run(vec![settings.output_selection.clone()]);
        let Some(program) = is_divisible.then(|| Program::parse(&self.input.input.sources)).flatten() else {
            return run_whole();
        };
        let contracts = self.contracts(&program);
        let output = match Splicer::new(&program, self.input, self.settings, self.history, &contracts) {
            Some(splicer) => self.update(&program, contracts, splicer),
            None => self.compile(&program, &contracts),
        }?;
        // solc overlooks some embedded contracts, such as one behind a public constant's getter.
        // It then crashes, unless it happens to be asked for that contract too.
        let has_crashed = output.errors.iter().any(|error| error.r#type == "InternalCompilerError");
        if has_crashed { run_whole() } else { Ok(output) }
    }

    fn compile(&self, program: &Program<'_>, contracts: &[UnitId]) -> Result<SolcOutput> {
        let mut selections = self.shards(program, contracts);
        let selection = &self.input.input.settings.output_selection;
        if selections.is_empty() || (selections.len() == 1 && selection.contains_ast()) {
            return self.run(vec![selection.clone()]);
        }
        selections.iter_mut().for_each(check_everything);
        if selection.contains_ast() {
            // Asking for a file's tree beside any code would have solc compile all its contracts.
            selections.push(self.narrowed(|contract, _| contract == WHOLE_FILE));
        }
        self.run(selections)
    }

    /// Has solc check everything, but generate only the code that cannot be spliced.
    fn update(
        &self,
        program: &Program<'_>,
        mut contracts: Vec<UnitId>,
        splicer: Splicer<'_>,
    ) -> Result<SolcOutput> {
        contracts.retain(|&contract| !splicer.covers(contract));
        let mut selections = self.shards(program, &contracts);
        if selections.len() > 1 {
            selections.iter_mut().for_each(check_everything);
        }
        selections.insert(0, self.narrowed(|_, output| !CODE_OUTPUTS.contains(&output)));
        let mut output = self.run(selections)?;
        if has_errors(&output) {
            return Ok(output);
        }
        let refused = splicer.complete(&mut output);
        if refused.is_empty() {
            return Ok(output);
        }
        Ok(join(output, self.run(self.shards(program, &refused))?))
    }

    /// The contracts that are asked for.
    fn contracts(&self, program: &Program<'_>) -> Vec<UnitId> {
        let all = (0..program.files.len()).flat_map(|file| program.contracts(file));
        all.filter(|&contract| self.outputs_of(program, contract).is_some()).collect()
    }

    fn outputs(&self) -> impl Iterator<Item = &String> {
        self.input.input.settings.output_selection.0.values().flat_map(BTreeMap::values).flatten()
    }

    fn outputs_of(&self, program: &Program<'_>, contract: UnitId) -> Option<&Vec<String>> {
        let files = &self.input.input.settings.output_selection.0;
        let file = files.get(&*program.path(contract).to_string_lossy()).or_else(|| files.get(EVERY))?;
        file.get(EVERY).filter(|outputs| !outputs.is_empty())
    }

    /// The request's own selection, with only the outputs that `keep` accepts for a contract name.
    fn narrowed(&self, keep: impl Fn(&str, &str) -> bool) -> OutputSelection {
        let mut selection = self.input.input.settings.output_selection.clone();
        for (contract, outputs) in selection.0.values_mut().flatten() {
            outputs.retain(|output| keep(contract, output));
        }
        selection
    }

    fn shards(&self, program: &Program<'_>, contracts: &[UnitId]) -> Vec<OutputSelection> {
        let via_ir = self.input.input.settings.via_ir == Some(true);
        let select = |shard: Vec<UnitId>| {
            let mut files = BTreeMap::<_, FileOutputSelection>::new();
            for contract in shard {
                let file = files.entry(program.path(contract).to_string_lossy().into_owned()).or_default();
                let outputs = self.outputs_of(program, contract).cloned().unwrap_or_default();
                file.insert(program.unit(contract).name.clone(), outputs);
            }
            OutputSelection(files)
        };
        let shards = shards::split(program, contracts, self.pool.current_num_threads(), via_ir);
        shards.into_iter().map(select).collect()
    }

    /// Runs a process for each selection, and joins their outputs.
    fn run(&self, selections: Vec<OutputSelection>) -> Result<SolcOutput> {
        let unfinished = AtomicUsize::new(selections.len());
        let compile = |selection| {
            let mut input = self.input.clone();
            input.input.settings.output_selection = selection;
            let output = self.solc.compile(&input)?;
            if unfinished.fetch_sub(1, Ordering::Relaxed) > 1 && !has_errors(&output) {
                self.parts.inspect(|parts| parts.add(self.settings, &input, &output));
            }
            Ok(output)
        };
        let outputs: Result<Vec<_>> =
            self.pool.install(|| selections.into_par_iter().with_max_len(1).map(compile).collect());
        Ok(outputs?.into_iter().fold(SolcOutput::default(), join))
    }
}

/// Left alone, solc checks only what the selected files import. Then one process could go on for
/// minutes after another has found an error, and warnings would change their order.
fn check_everything(selection: &mut OutputSelection) {
    selection.0.insert(EVERY.into(), [(NO_CONTRACT.into(), Vec::new())].into());
}

fn has_errors(output: &SolcOutput) -> bool {
    output.errors.iter().any(|diagnostic| diagnostic.severity.is_error())
}

fn join(mut whole: SolcOutput, mut part: SolcOutput) -> SolcOutput {
    part.errors.retain(|diagnostic| !whole.errors.contains(diagnostic));
    whole.errors.extend(part.errors);
    for (file, contracts) in part.contracts {
        whole.contracts.entry(file).or_default().extend(contracts);
    }
    for (file, source) in part.sources {
        if source.ast.is_some() || !whole.sources.contains_key(&file) {
            whole.sources.insert(file, source);
        }
    }
    whole
}
