//! The machine itself: one per worker, reused for every transaction.

use crate::{
    Context, Edges, Journal, Tier, World, nested::Workspace, probes, shadow::Shadow, signers, stack,
    trace::Tracer, warmth::warm_before_berlin,
};
use alloy_primitives::{Address, U256};
use revm::{
    bytecode::opcode::{BALANCE, EXTCODECOPY, EXTCODEHASH, EXTCODESIZE, RETURNDATACOPY},
    context::{BlockEnv, CfgEnv, FrameStack},
    handler::{
        EthFrame, EthPrecompiles, EvmTr, FrameInitOrResult, FrameResult,
        evm::{ContextDbError, FrameInitResult},
        instructions::EthInstructions,
    },
    interpreter::{
        Instruction, instructions::host, interpreter::EthInterpreter, interpreter_action::FrameInit,
    },
    primitives::hardfork::SpecId,
    state::TransactionId,
};

pub(crate) type Instructions = EthInstructions<EthInterpreter, Context>;
type Revm = revm::context::Evm<Context, (), Instructions, EthPrecompiles, EthFrame>;

/// The surroundings of a transaction, which cheatcodes may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Env {
    pub block: BlockEnv,
    pub chain_id: u64,
    pub spec: SpecId,
    pub gas_price: u128,
}

/// The bounds on a transaction.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub gas: u64,
    pub memory: u64,
    pub code_size: Option<usize>,
    pub enforce_block_gas_limit: bool,
    /// Whether the hard fork's own cap on a transaction's gas applies.
    pub enforce_tx_gas_cap: bool,
}

pub struct Evm {
    pub(crate) revm: Revm,
    /// In place of revm's own, onto which only revm can push.
    pub(crate) frames: stack::FrameStack,
    pub(crate) gas_limit: u64,
    /// Runs each call of the top frame as a transaction of its own.
    pub isolate: bool,
    /// Records every frame while it is set.
    pub tracer: Option<Box<Tracer>>,
    /// Whether code that runs often goes through `tier`. Results are the same either way.
    pub translates: bool,
    pub tier: Tier,
    pub edges: Edges,
    /// Follows the inputs of transactions while it is set.
    pub shadow: Option<Box<Shadow>>,
    pub(crate) in_isolated_transaction: bool,
    pub(crate) spare_workspaces: Vec<Workspace>,
}

fn instructions(spec: SpecId) -> Instructions {
    let mut instructions = Instructions::new_mainnet_with_spec(spec);
    let table = instructions.instruction_table_mut();
    table[usize::from(RETURNDATACOPY)] = Instruction::new(probes::copy_or_probe);
    table[usize::from(BALANCE)] = Instruction::new(|it| host::balance(warm_before_berlin(it)));
    table[usize::from(EXTCODESIZE)] = Instruction::new(|it| host::extcodesize(warm_before_berlin(it)));
    table[usize::from(EXTCODECOPY)] = Instruction::new(|it| host::extcodecopy(warm_before_berlin(it)));
    table[usize::from(EXTCODEHASH)] = Instruction::new(|it| host::extcodehash(warm_before_berlin(it)));
    instructions
}

impl Default for Evm {
    fn default() -> Self {
        signers::install();
        let spec = SpecId::default();
        let mut ctx = Context::new(World::default(), spec);
        ctx.cfg.disable_nonce_check = true;
        ctx.cfg.disable_eip3607 = true;
        Self {
            revm: Revm {
                ctx,
                inspector: (),
                instruction: instructions(spec),
                precompiles: EthPrecompiles::new(spec),
                frame_stack: FrameStack::new(),
            },
            frames: Default::default(),
            gas_limit: 0,
            isolate: false,
            tracer: None,
            translates: true,
            tier: Tier::default(),
            edges: Edges::default(),
            shadow: None,
            in_isolated_transaction: false,
            spare_workspaces: Vec::new(),
        }
    }
}

impl Evm {
    #[inline]
    pub fn ctx(&self) -> &Context {
        &self.revm.ctx
    }

    #[inline]
    pub fn ctx_mut(&mut self) -> &mut Context {
        &mut self.revm.ctx
    }

    #[inline]
    pub fn world(&self) -> &World {
        &self.revm.ctx.journaled_state.database
    }

    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.revm.ctx.journaled_state.database
    }

    #[inline]
    pub fn journal(&self) -> &Journal {
        &self.revm.ctx.journaled_state.inner
    }

    #[inline]
    pub fn journal_mut(&mut self) -> &mut Journal {
        &mut self.revm.ctx.journaled_state.inner
    }

    /// The number of open frames: 0 around a transaction's own call, 1 around the calls that it makes.
    #[inline]
    pub fn depth(&self) -> usize {
        self.journal().depth
    }

    /// Whether an open frame acts for `account`, which need have no code in the state that is now in place.
    pub fn is_running(&self, account: Address) -> bool {
        self.frames.open().iter().any(|frame| frame.interpreter.input.target_address == account)
    }

    /// The stack of the innermost open frame.
    #[inline]
    pub fn stack(&mut self) -> &[U256] {
        self.frames.innermost().map_or(&[], |frame| frame.interpreter.stack.data())
    }

    #[inline]
    pub fn env(&self) -> Env {
        let Context { block, tx, cfg, .. } = self.ctx();
        Env { block: block.clone(), chain_id: cfg.chain_id, spec: cfg.spec, gas_price: tx.gas_price }
    }

    #[inline]
    pub fn set_env(&mut self, env: &Env) {
        self.set_spec(env.spec);
        let ctx = self.ctx_mut();
        ctx.block.clone_from(&env.block);
        ctx.cfg.chain_id = env.chain_id;
        ctx.tx.gas_price = env.gas_price;
    }

    /// Sets the hard fork of the frames that start from now on.
    pub fn set_spec(&mut self, spec: SpecId) {
        let cfg = &mut self.revm.ctx.cfg;
        if cfg.spec != spec {
            cfg.set_spec_and_mainnet_gas_params(spec);
        }
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.gas_limit = limits.gas;
        let cfg: &mut CfgEnv = &mut self.revm.ctx.cfg;
        cfg.memory_limit = limits.memory;
        cfg.limit_contract_code_size = limits.code_size.or(Some(usize::MAX));
        cfg.disable_block_gas_limit = !limits.enforce_block_gas_limit;
        cfg.tx_gas_limit_cap = (!limits.enforce_tx_gas_cap).then_some(u64::MAX);
    }

    /// Whether [`Self::env`] would return `env`.
    #[inline]
    pub fn has_env(&self, env: &Env) -> bool {
        let Context { block, tx, cfg, .. } = self.ctx();
        *block == env.block
            && cfg.chain_id == env.chain_id
            && cfg.spec == env.spec
            && tx.gas_price == env.gas_price
    }

    /// Swaps in other loaded state under the open frames, and returns what was there.
    pub fn replace_journal(&mut self, journal: Journal) -> Journal {
        let current = self.journal_mut();
        let (depth, warm_addresses) = (current.depth, current.warm_addresses.clone());
        std::mem::replace(current, Journal { depth, warm_addresses, ..journal })
    }

    /// Writes the changes of the last transaction into the world.
    pub fn commit(&mut self) {
        let journaled = &mut self.revm.ctx.journaled_state;
        let (world, sender) = (&mut journaled.database, self.revm.ctx.tx.caller);
        for (&address, account) in &journaled.inner.state {
            // A campaign has a new sender for most calls, and storing them all would slow every look-up.
            let is_passer_by = address == sender && account.is_empty() && account.storage.is_empty();
            if !is_passer_by || world.may_know(address) {
                world.commit(address, account);
            }
        }
        self.tier.loader.clear(&mut journaled.inner.state);
    }

    /// Readies the journal and the opcode prices for a transaction under the current hard fork.
    pub(crate) fn start_afresh(&mut self) {
        let journal = &mut self.revm.ctx.journaled_state.inner;
        self.tier.loader.clear(&mut journal.state);
        journal.transaction_id = TransactionId::ZERO;
        self.update_opcode_prices();
    }

    /// Returns the old ones, if the hard fork has changed since they were set.
    #[inline]
    pub(crate) fn update_opcode_prices(&mut self) -> Option<Instructions> {
        let (spec, prices) = (self.revm.ctx.cfg.spec, &mut self.revm.instruction);
        (prices.spec != spec).then(|| std::mem::replace(prices, instructions(spec)))
    }
}

/// Lets revm's transaction handler drive this machine.
impl EvmTr for Evm {
    type Context = Context;
    type Instructions = Instructions;
    type Precompiles = EthPrecompiles;
    type Frame = EthFrame;

    fn all(&self) -> (&Context, &Instructions, &EthPrecompiles, &FrameStack<EthFrame>) {
        self.revm.all()
    }

    fn all_mut(
        &mut self,
    ) -> (&mut Context, &mut Instructions, &mut EthPrecompiles, &mut FrameStack<EthFrame>) {
        self.revm.all_mut()
    }

    fn frame_init(
        &mut self,
        init: FrameInit,
    ) -> Result<FrameInitResult<'_, EthFrame>, ContextDbError<Context>> {
        self.revm.frame_init(init)
    }

    fn frame_run(&mut self) -> Result<FrameInitOrResult<EthFrame>, ContextDbError<Context>> {
        self.revm.frame_run()
    }

    fn frame_return_result(
        &mut self,
        result: FrameResult,
    ) -> Result<Option<FrameResult>, ContextDbError<Context>> {
        self.revm.frame_return_result(result)
    }
}
