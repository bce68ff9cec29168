//! Each thread's own analysed copies of the code that it runs.
//!
//! Fuzz cases deploy the same code again and again, and analysing and hashing it is most of what a
//! deployment costs. And revm counts references to code at every call: on a copy that several cores
//! share, they would fight over that count.

use crate::Context;
use alloy_primitives::{
    Address, B256, Bytes,
    map::{B256Map, HashMap},
};
use revm::{
    bytecode::BytecodeDecodeError,
    context::Cfg,
    handler::EthFrame,
    interpreter::{CreateInputs, CreateScheme, FrameInput, InterpreterResult, interpreter::ExtBytecode},
    state::Bytecode,
};
use std::cell::RefCell;

/// Shorter code is quicker to analyse and hash than to look up.
const MIN_LENGTH: usize = 128;
/// A thread starts afresh when its copies take up this much.
const MAX_BYTES: usize = 4 << 20;

thread_local! {
    static COPIES: RefCell<Copies> = RefCell::default();
}

#[derive(Default)]
struct Copies {
    by_hash: B256Map<Bytecode>,
    by_content: HashMap<Bytes, Bytecode>,
    bytes: usize,
}

impl Copies {
    fn make_room(&mut self, bytes: usize) -> &mut Self {
        if self.bytes > MAX_BYTES {
            *self = Self::default();
        }
        self.bytes += bytes + MIN_LENGTH;
        self
    }
}

/// This thread's copy of an account's code.
#[inline]
pub(crate) fn local_copy(hash: &B256, code: &Bytecode) -> Bytecode {
    COPIES.with_borrow_mut(|copies| match copies.by_hash.get(hash) {
        Some(copy) => copy.clone(),
        None if code.is_eip7702() => code.clone(),
        None => {
            let bytes = code.original_byte_slice();
            let known = copies.by_content.get(bytes).cloned();
            let copy = known.unwrap_or_else(|| Bytecode::new_legacy(Bytes::copy_from_slice(bytes)));
            copies.make_room(code.len()).by_hash.entry(*hash).or_insert(copy).clone()
        }
    })
}

/// `bytes` as code, which remembers its hash once asked, and whether this thread has met it before.
fn analysed(bytes: &Bytes) -> (Bytecode, bool) {
    COPIES.with_borrow_mut(|copies| match copies.by_content.get(bytes) {
        Some(code) => (code.clone(), true),
        None => {
            let code = Bytecode::new_legacy(bytes.clone());
            copies.make_room(2 * bytes.len()).by_content.insert(bytes.clone(), code.clone());
            (code, false)
        }
    })
}

/// `bytes` as an account's code, which may be a delegation.
pub fn account_code(bytes: Bytes) -> Result<Bytecode, BytecodeDecodeError> {
    if bytes.len() < MIN_LENGTH || bytes.starts_with(&[0xef]) {
        return Bytecode::new_raw_checked(bytes);
    }
    Ok(analysed(&bytes).0)
}

/// The address that a create gives its contract, if its caller has `nonce`.
pub fn created_address(create: &CreateInputs, nonce: u64) -> Address {
    match create.scheme() {
        CreateScheme::Create => create.caller().create(nonce),
        CreateScheme::Create2 { salt } => {
            create.caller().create2(salt.to_be_bytes(), analysed(create.init_code()).0.hash_slow())
        }
        CreateScheme::Custom { address } => address,
    }
}

/// Creation code that is kept from revm while it opens the frame, so that it does not analyse it.
pub(crate) struct WithheldInitCode {
    bytes: Bytes,
    scheme: CreateScheme,
}

impl WithheldInitCode {
    pub(crate) fn take(create: &mut CreateInputs) -> Option<Self> {
        if create.init_code().len() < MIN_LENGTH {
            return None;
        }
        let withheld = Self { bytes: create.init_code().clone(), scheme: create.scheme() };
        if let CreateScheme::Create2 { .. } = withheld.scheme {
            create.set_scheme(CreateScheme::Custom { address: created_address(create, 0) });
        }
        create.set_init_code(Bytes::new());
        Some(withheld)
    }

    pub(crate) fn hand_to(self, frame: &mut EthFrame) {
        let (code, is_familiar) = analysed(&self.bytes);
        // Only code with a hash is translated.
        let hash = is_familiar.then(|| code.hash_slow());
        frame.interpreter.bytecode = ExtBytecode::new_with_optional_hash(code, hash);
        if let FrameInput::Create(create) = &mut frame.input {
            create.set_scheme(self.scheme);
            create.set_init_code(self.bytes);
        }
    }
}

/// A constructor's output that is kept from revm while it closes the frame, for the same reason.
pub(crate) struct WithheldRuntimeCode(Bytes);

impl WithheldRuntimeCode {
    /// Pays for the code and takes it, unless revm would have anything to say against it.
    pub(crate) fn take(ctx: &Context, result: &mut InterpreterResult) -> Option<Self> {
        let (code, cfg) = (&result.output, &ctx.cfg);
        let is_plain = result.is_ok()
            && (MIN_LENGTH..=cfg.max_code_size()).contains(&code.len())
            && !code.starts_with(&[0xef])
            && !cfg.enable_amsterdam_eip8037;
        let is_paid =
            is_plain && result.gas.record_regular_cost(cfg.gas_params.code_deposit_cost(code.len()));
        is_paid.then(|| Self(std::mem::take(&mut result.output)))
    }

    pub(crate) fn install(self, ctx: &mut Context, address: Address, result: &mut InterpreterResult) {
        ctx.journaled_state.inner.set_code(address, analysed(&self.0).0);
        result.output = self.0;
    }
}
