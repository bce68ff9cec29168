//! The loop that runs translated blocks. This file holds all of the project's `unsafe`.
//!
//! Checked indexing would cost more than most ops do. Raw pointers are sound here because:
//! - every block ends in `Goto`, `Jump` or `Leave`, and a guard skips to ops of its own block;
//! - a block's stack places lie within the bounds in its `Enter`, which are checked before it runs,
//!   the stack's capacity is its limit, and an exit has written every slot below the new top;
//! - arena places were in the arena when the block was made, and it only grows;
//! - neither the ops nor the arena move while this loop runs, and the pointer to memory is taken
//!   anew after anything that could move it.
#![allow(unsafe_code)]

use super::{
    Tier,
    arithmetic::{evaluate, from_small, is_less, is_signed_less, is_zero, small},
    memory::{FREE_POINTER, HEAP},
    op::{Kind, Op, Place, WORD},
    services, shortcuts,
};
use crate::stepping::Stepper;
use alloy_primitives::U256;
use revm::interpreter::{InstructionResult, Interpreter, STACK_LIMIT, interpreter_types::Jumps};

/// Why the loop returned to the interpreter, whose pc and stack are then up to date.
#[derive(PartialEq, Eq)]
pub(super) enum Pause {
    /// No block starts here yet.
    Untranslated,
    /// The instruction here is the interpreter's.
    MustStep,
}

/// The two bases that a [`Place`] is relative to.
#[derive(Clone, Copy)]
struct Registers {
    stack: *mut u8,
    arena: *mut u8,
}

impl Registers {
    #[inline(always)]
    fn at(self, place: Place) -> *mut U256 {
        std::hint::select_unpredictable(place.0 < 0, self.stack, self.arena)
            .wrapping_offset(place.0 as isize)
            .cast()
    }

    #[inline(always)]
    unsafe fn get(self, place: Place) -> U256 {
        by_limbs(unsafe { &*self.at(place) })
    }

    #[inline(always)]
    unsafe fn set(self, place: Place, word: U256) {
        unsafe { self.at(place).write(word) }
    }
}

/// Copies a word limb by limb. Left alone the compiler would use wide loads, which stall on a word
/// that has just been written in narrow stores.
#[inline(always)]
fn by_limbs(word: &U256) -> U256 {
    // SAFETY: each pointer comes from a reference.
    U256::from_limbs(word.as_limbs().each_ref().map(|limb| unsafe { std::ptr::read_volatile(limb) }))
}

#[inline(always)]
unsafe fn read_word(start: *const u8) -> U256 {
    let limb = |index: usize| u64::from_be(unsafe { start.cast::<u64>().add(3 - index).read_unaligned() });
    U256::from_limbs(std::array::from_fn(limb))
}

/// The running frame's memory.
#[derive(Clone, Copy)]
struct Memory {
    start: *mut u8,
    size: u64,
}

impl Memory {
    #[inline]
    fn of(interpreter: &mut Interpreter) -> Self {
        let mut bytes = interpreter.memory.context_memory_mut();
        Self { start: bytes.as_mut_ptr(), size: bytes.len() as u64 }
    }

    /// A pointer to the `size` bytes that `op` addresses, after paying for any growth.
    #[inline(always)]
    fn reach(
        &mut self,
        base: U256,
        op: &Op,
        size: u64,
        stepper: &mut Stepper<'_>,
        interpreter: &mut Interpreter,
    ) -> Result<*mut u8, InstructionResult> {
        let offset = u64::from(op.n as u32);
        let address = match small(base) {
            Some(base) if base < self.size && base + offset + size <= self.size => (base + offset) as usize,
            _ => {
                let address = small(base.wrapping_add(U256::from(offset)));
                let address = services::grow_memory(stepper, interpreter, op.spent, address, size as usize)?;
                *self = Self::of(interpreter);
                address
            }
        };
        Ok(self.start.wrapping_add(address))
    }
}

/// Runs blocks from the one at `first` in `tier.ops`, until one leads out of translated code.
#[expect(clippy::too_many_lines, reason = "one arm per op, which must share the loop's registers")]
pub(super) fn run(
    tier: &mut Tier,
    program: usize,
    first: usize,
    stepper: &mut Stepper<'_>,
    interpreter: &mut Interpreter,
) -> Result<Pause, InstructionResult> {
    let (ops, program, operands) = (tier.ops.as_mut_ptr(), &tier.programs[program], &mut tier.operands);
    let loader = &mut tier.loader;
    operands.data_mut().clear();
    let stack = interpreter.stack.data_mut();
    assert!(stack.capacity() >= STACK_LIMIT);
    // The base of stack places while the stack is empty.
    let empty = stack.as_mut_ptr().cast::<u8>().wrapping_offset((Place::STACK_BIAS * WORD) as isize);
    let mut registers = Registers {
        stack: empty.wrapping_add(stack.len() * WORD as usize),
        arena: tier.arena.words.as_mut_ptr().cast(),
    };
    let mut memory = Memory::of(interpreter);
    let mut pc = interpreter.bytecode.pc();
    let mut next = ops.wrapping_add(first);
    let mut report_edges = |op: *const Op, stepper: &mut Stepper<'_>| {
        if let Some(edges) = &mut stepper.edges {
            tier.paths.report((op.addr() - ops.addr()) / size_of::<Op>(), program.code_len(), edges);
        }
    };

    // SAFETY: see the top of this file.
    let pause = 'blocks: loop {
        let (header, height) = (unsafe { &*next }, (registers.stack.addr() - empty.addr()) as i32);
        if height < header.a.0 || height > header.b.0 {
            break Pause::MustStep;
        }
        let last = loop {
            next = unsafe { next.add(1) };
            let op = unsafe { &*next };
            let get = |place| unsafe { registers.get(place) };
            let set = |word| unsafe { registers.set(op.to, word) };
            macro_rules! binary {
                ($kind:ident) => {
                    set(evaluate(Kind::$kind, get(op.a), get(op.b)))
                };
            }
            macro_rules! exit_if {
                ($condition:expr) => {
                    if $condition {
                        std::hint::cold_path();
                        next = unsafe { next.offset(op.n as isize - 1) };
                    }
                };
            }
            match op.kind {
                Kind::Add => binary!(Add),
                Kind::Sub => binary!(Sub),
                Kind::Mul => binary!(Mul),
                Kind::Div => binary!(Div),
                Kind::SDiv => binary!(SDiv),
                Kind::Mod => binary!(Mod),
                Kind::SMod => binary!(SMod),
                Kind::SignExtend => binary!(SignExtend),
                Kind::Lt => binary!(Lt),
                Kind::SLt => binary!(SLt),
                Kind::Eq => binary!(Eq),
                Kind::And => binary!(And),
                Kind::Or => binary!(Or),
                Kind::Xor => binary!(Xor),
                Kind::Byte => binary!(Byte),
                Kind::Shl => binary!(Shl),
                Kind::Shr => binary!(Shr),
                Kind::Sar => binary!(Sar),
                Kind::AddMod => set(get(op.a).add_mod(get(op.b), get(Place(op.n)))),
                Kind::MulMod => set(tier.modular.multiply(get(op.a), get(op.b), get(Place(op.n)))),
                Kind::Address => set(interpreter.input.target_address.into_word().into()),
                Kind::Caller => set(interpreter.input.caller_address.into_word().into()),
                Kind::CallValue => set(interpreter.input.call_value),
                Kind::CallDataSize => set(from_small(interpreter.input.input.len() as u64)),
                Kind::CallDataLoad => set(services::calldata_word(interpreter, small(get(op.a)))),
                Kind::ReturnDataSize => set(from_small(interpreter.return_data.0.len() as u64)),
                Kind::Immutable => set(services::code_word(interpreter, small(get(op.a)))),
                Kind::Load => {
                    let start = memory.reach(get(op.a), op, 32, stepper, interpreter)?;
                    set(unsafe { read_word(start) });
                }
                Kind::Store => {
                    let limbs = memory.reach(get(op.a), op, 32, stepper, interpreter)?.cast::<u64>();
                    for (index, limb) in get(op.b).into_limbs().into_iter().enumerate() {
                        unsafe { limbs.add(3 - index).write_unaligned(limb.to_be()) };
                    }
                }
                Kind::StoreByte => {
                    let byte = memory.reach(get(op.a), op, 1, stepper, interpreter)?;
                    unsafe { byte.write(get(op.b).byte(0)) };
                }
                Kind::Keccak => {
                    let range = services::pay_for_hash(
                        stepper,
                        interpreter,
                        op.spent,
                        small(get(op.a)),
                        small(get(op.b)),
                    )?;
                    set(by_limbs(tier.hashes.keccak(&interpreter.memory.slice_range(range))));
                    memory = Memory::of(interpreter);
                }
                Kind::Push => operands.data_mut().extend([get(op.b), get(op.a)]),
                Kind::Gas if let Some(gas) = shortcuts::gas(stepper, interpreter, op.spent) => {
                    set(from_small(gas))
                }
                Kind::SLoad
                    if let Some(word) =
                        shortcuts::sload(loader, stepper, interpreter, op.spent, &get(op.a)) =>
                {
                    set(by_limbs(word))
                }
                Kind::SStore
                    if shortcuts::sstore(loader, stepper, interpreter, op.spent, &[get(op.a), get(op.b)])
                        .is_some() => {}
                Kind::TLoad
                    if let Some(word) = shortcuts::tload(stepper, interpreter, op.spent, &get(op.a)) =>
                {
                    set(by_limbs(word))
                }
                Kind::CodeSizeOf
                    if let Some(size) =
                        shortcuts::code_size(loader, stepper, interpreter, op.spent, &get(op.a)) =>
                {
                    set(from_small(size as u64))
                }
                Kind::CodeCopy
                    if shortcuts::append_code(
                        stepper,
                        interpreter,
                        op.spent,
                        &get(op.a),
                        operands.data(),
                    )
                    .is_some() =>
                {
                    operands.data_mut().clear();
                    memory = Memory::of(interpreter);
                }
                Kind::Delegate
                | Kind::CodeCopy
                | Kind::Gas
                | Kind::SLoad
                | Kind::SStore
                | Kind::TLoad
                | Kind::CodeSizeOf => {
                    if op.arity == 2 {
                        operands.data_mut().push(get(op.b));
                    }
                    if op.arity > 0 {
                        operands.data_mut().push(get(op.a));
                    }
                    services::delegate(stepper, interpreter, op, operands)
                        .inspect_err(|_| report_edges(op, stepper))?;
                    if let Some(result) = operands.data().last() {
                        set(by_limbs(result));
                    }
                    operands.data_mut().clear();
                    memory = Memory::of(interpreter);
                }
                Kind::FreePointer => {
                    let is_there = memory.size >= FREE_POINTER as u64 + 32;
                    let word =
                        is_there.then(|| unsafe { read_word(memory.start.add(FREE_POINTER as usize)) });
                    match word.and_then(small).filter(|pointer| (HEAP as u64..1 << 32).contains(pointer)) {
                        Some(pointer) => set(from_small(pointer)),
                        None => exit_if!(true),
                    }
                }
                Kind::ExitIfZero => exit_if!(is_zero(get(op.a))),
                Kind::ExitUnlessZero => exit_if!(!is_zero(get(op.a))),
                Kind::ExitIfEq => exit_if!(is_zero(get(op.a) ^ get(op.b))),
                Kind::ExitUnlessEq => exit_if!(!is_zero(get(op.a) ^ get(op.b))),
                Kind::ExitIfDisjoint => exit_if!(is_zero(get(op.a) & get(op.b))),
                Kind::ExitUnlessDisjoint => exit_if!(!is_zero(get(op.a) & get(op.b))),
                Kind::ExitIfLt => exit_if!(is_less(get(op.a), get(op.b))),
                Kind::ExitUnlessLt => exit_if!(!is_less(get(op.a), get(op.b))),
                Kind::ExitIfSLt => exit_if!(is_signed_less(get(op.a), get(op.b))),
                Kind::ExitUnlessSLt => exit_if!(!is_signed_less(get(op.a), get(op.b))),
                Kind::Move => set(get(op.a)),
                Kind::MoveTwo => {
                    set(get(op.a));
                    unsafe { registers.set(Place(op.n), get(op.b)) };
                }
                Kind::Goto | Kind::Jump | Kind::Leave | Kind::Enter => break *op,
            }
        };

        if let Some(epoch) = stepper.edges.as_ref().map(|edges| Place(edges.epoch as i32))
            && epoch != last.a
        {
            unsafe { (*next).a = epoch };
            report_edges(next, stepper);
        }
        services::pay_for_block(stepper, interpreter, &last)?;
        pc = last.n as usize;
        if last.kind == Kind::Goto && last.b.0 != 0 {
            registers.stack = registers.stack.wrapping_offset(last.to.0 as isize);
            next = unsafe { ops.add(last.b.0 as usize) };
            continue;
        }
        if last.kind == Kind::Jump {
            let target = small(unsafe { registers.get(Place(last.n)) })
                .and_then(|target| usize::try_from(target).ok());
            pc = target
                .filter(|target| program.is_jump_target(*target))
                .ok_or(InstructionResult::InvalidJump)?;
        }
        registers.stack = registers.stack.wrapping_offset(last.to.0 as isize);
        next = match program.block_at(pc) {
            _ if last.kind == Kind::Leave => break 'blocks Pause::MustStep,
            Some(block) => unsafe {
                (*next).b = Place(block as i32);
                ops.add(block)
            },
            None => break 'blocks Pause::Untranslated,
        };
    };

    unsafe { interpreter.stack.data_mut().set_len((registers.stack.addr() - empty.addr()) / WORD as usize) };
    interpreter.bytecode.absolute_jump(pc);
    Ok(pause)
}
