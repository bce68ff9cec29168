//! Sending transactions from a saved state, and keeping or dropping what they did.

use crate::{environment, trace::Capture};
use alloy_primitives::{Address, U256};
use alloy_sol_types::SolCall;
use skribe_cheatcodes::{Cheats, State, Suite, Tape};
use skribe_config::{Config, DEFAULT_SENDER, Engine};
use skribe_evm::{Env, Evm, EvmError, Limits, Message, Receipt, World, trace::Tracer};
use std::{cell::RefCell, sync::Arc};

pub(crate) const VERBOSITY_OF_LOGS: u8 = 2;

thread_local! {
    /// A worker that waits inside one test may run another, so it can need several.
    #[expect(clippy::vec_box, reason = "a machine is large, and moves in and out for every batch")]
    static IDLE_MACHINES: RefCell<Vec<Box<Evm>>> = const { RefCell::new(Vec::new()) };
}

/// Everything that a transaction starts from. Clones share nearly all of it.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub suite: Suite,
    pub world: World,
    pub env: Env,
    pub cheats: State,
    /// See [`Cheats::explains_reverts`].
    pub explains_reverts: bool,
}

impl Checkpoint {
    pub(crate) fn config(&self) -> &Config {
        &self.suite.config
    }

    /// Puts a function's inline settings in force.
    pub(crate) fn reconfigure(&mut self, config: Config) {
        self.env.spec = environment::spec(&config);
        self.suite.config = Arc::new(config);
    }
}

/// This worker's machine, at a state of its own.
pub(crate) struct Executor {
    machine: Machine,
    pub cheats: Cheats,
    pub capture: Capture,
    /// The surroundings and cheatcode state as of the last commit.
    env: Env,
    committed: State,
}

impl Executor {
    pub(crate) fn new(start: &Checkpoint) -> Self {
        let config = start.config();
        let mut machine = Machine::borrow();
        machine.set_limits(environment::limits(config));
        machine.set_probes(start.suite.probes.clone());
        (machine.edges.is_on, machine.shadow) = (false, None);
        machine.isolate = config.evm.isolate;
        machine.translates = config.skribe.engine != Engine::Interpreted;
        *machine.world_mut() = start.world.clone();
        let mut cheats = Cheats::new(start.suite.clone(), start.cheats.clone());
        cheats.collects_logs = config.reports.verbosity >= VERBOSITY_OF_LOGS;
        cheats.explains_reverts = start.explains_reverts;
        Self {
            machine,
            cheats,
            capture: Capture::default(),
            env: start.env.clone(),
            committed: start.cheats.clone(),
        }
    }

    /// The state as of the last commit.
    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        let world = self.world_mut();
        world.share();
        Checkpoint {
            world: world.clone(),
            suite: self.cheats.suite.clone(),
            env: self.env.clone(),
            cheats: self.committed.clone(),
            explains_reverts: self.cheats.explains_reverts,
        }
    }

    /// The machine as the last transaction left it.
    pub(crate) fn evm(&self) -> &Evm {
        &self.machine
    }

    pub(crate) fn evm_mut(&mut self) -> &mut Evm {
        &mut self.machine
    }

    /// From now on, each edge is reported when a transaction first takes it.
    pub(crate) fn record_edges(&mut self) {
        self.machine.edges.forget();
        self.machine.edges.is_on = true;
    }

    /// The committed accounts.
    pub(crate) fn world_mut(&mut self) -> &mut World {
        if let Some(before) = self.cheats.record.world_before.take() {
            *self.machine.world_mut() = before;
        }
        self.machine.world_mut()
    }

    /// The surroundings of the next transaction.
    pub(crate) fn env_mut(&mut self) -> &mut Env {
        &mut self.env
    }

    /// Lets contracts of any size be created from the next transaction on.
    pub(crate) fn allow_any_code_size(&mut self) {
        self.machine.set_limits(Limits { code_size: None, ..environment::limits(&self.cheats.suite.config) });
    }

    /// Sets the gas of each transaction from the next one on.
    pub(crate) fn limit_gas(&mut self, gas: u64) {
        self.machine.set_limits(Limits { gas, ..environment::limits(&self.cheats.suite.config) });
    }

    /// Decides the values of `vm.random*` from the next transaction on.
    pub(crate) fn reseed(&mut self, seed: U256) {
        self.committed.reseed(seed);
    }

    /// Runs a transaction on the committed state. What it did can be inspected until the next one.
    pub(crate) fn send(&mut self, message: Message) -> Result<Receipt, EvmError> {
        let is_watched = self.machine.tracer.is_some() || self.machine.shadow.is_some();
        if self.cheats.suite.config.skribe.engine == Engine::Compared && !is_watched {
            return self.send_both_ways(message);
        }
        let (evm, cheats) = self.begin();
        evm.send(cheats, message)
    }

    /// Runs a transaction under `tracer`, with `tape` in place of the outside world.
    pub(crate) fn send_again(
        &mut self,
        message: Message,
        tracer: Box<Tracer>,
        tape: Tape,
    ) -> Result<Receipt, EvmError> {
        let (evm, cheats) = self.begin();
        (evm.tracer, cheats.record.tape) = (Some(tracer), tape);
        evm.send(cheats, message)
    }

    /// What was recorded of the last transaction.
    pub(crate) fn take_tracer(&mut self) -> Option<Box<Tracer>> {
        self.machine.tracer.take()
    }

    /// Goes back to the committed state, for a transaction that is sent with hooks around the cheatcodes'.
    pub(crate) fn begin(&mut self) -> (&mut Evm, &mut Cheats) {
        self.world_mut();
        self.machine.set_env(&self.env);
        self.cheats.state.restore(&self.committed);
        self.cheats.begin();
        self.machine.tracer = self.capture.tracer();
        (&mut self.machine, &mut self.cheats)
    }

    /// Whether later transactions could notice the last one by anything but accounts and their storage.
    pub(crate) fn changed_surroundings(&self) -> bool {
        self.cheats.record.world_before.is_some()
            || !self.machine.has_env(&self.env)
            || !self.cheats.state.acts_like(&self.committed)
    }

    /// Keeps what the last transaction did, except to the chain id and the hard fork.
    pub(crate) fn commit(&mut self) {
        self.cheats.record.world_before = None;
        self.machine.commit();
        if !self.machine.has_env(&self.env) {
            self.env = Env { chain_id: self.env.chain_id, spec: self.env.spec, ..self.machine.env() };
        }
        self.cheats.state.add_labels(self.cheats.record.labels.drain(..));
        self.cheats.keep_access();
        // Echidna and Medusa end a prank with its transaction.
        if self.cheats.suite.config.harness.is_some() {
            self.cheats.state.end_pranks();
        }
        self.committed.restore(&self.cheats.state);
    }

    /// Asks a contract something. Returns nothing if it reverts or its answer does not decode.
    pub(crate) fn ask<C: SolCall>(
        &mut self,
        contract: Address,
        call: &C,
    ) -> Result<Option<C::Return>, EvmError> {
        let receipt = self.send(Message::call(DEFAULT_SENDER, contract, call.abi_encode()))?;
        Ok(C::abi_decode_returns(&receipt.output).ok().filter(|_| receipt.status.is_ok()))
    }

    /// A second executor at the state that committing the last transaction would give.
    pub(crate) fn fork_off(&self) -> Self {
        let mut world = self.evm().world().clone();
        for (address, account) in &self.evm().journal().state {
            world.commit(*address, account);
        }
        let (suite, cheats) = (self.cheats.suite.clone(), self.committed.clone());
        Self::new(&Checkpoint { suite, world, env: self.env.clone(), cheats, explains_reverts: false })
    }
}

/// A machine that goes back to its worker's pool, with its buffers and caches, when dropped.
struct Machine(Option<Box<Evm>>);

impl Machine {
    fn borrow() -> Self {
        Self(Some(IDLE_MACHINES.with_borrow_mut(Vec::pop).unwrap_or_default()))
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.set_probes(None);
        // Unwinding leaves it in the middle of a transaction.
        IDLE_MACHINES
            .with_borrow_mut(|idle| idle.extend(self.0.take().filter(|_| !std::thread::panicking())));
    }
}

impl std::ops::Deref for Machine {
    type Target = Evm;

    fn deref(&self) -> &Evm {
        self.0.as_ref().expect("only dropping takes the machine")
    }
}

impl std::ops::DerefMut for Machine {
    fn deref_mut(&mut self) -> &mut Evm {
        self.0.as_mut().expect("only dropping takes the machine")
    }
}
