//! The loop over call frames, with the hooks and the tracer at its boundaries.
//!
//! A frame's result is large, and copying it costs as much as a short call does. So it is handed onwards
//! from where it is made, and never returned.

use crate::{
    Evm, EvmError, FrameSummary, Hooks, Root,
    code::{WithheldInitCode, WithheldRuntimeCode},
    stack::{just_runs_code, prepare_call},
    stepping::Stepper,
};
use revm::{
    context_interface::local::OutFrame,
    handler::{EthFrame, FrameData, FrameResult, ItemOrResult, return_create},
    interpreter::{
        CallOutcome, CreateOutcome, FrameInput, InstructionResult, InterpreterAction, InterpreterResult,
        SharedMemory, interpreter_action::FrameInit,
    },
};

/// A frame and all that it calls.
struct Execution<'a> {
    evm: &'a mut Evm,
    hooks: &'a mut dyn Hooks,
    root: Root,
    /// That of the first frame.
    depth: usize,
    outcome: Option<FrameResult>,
}

impl Evm {
    /// Runs `first` and all that it calls.
    #[inline]
    pub(crate) fn run_frames(
        &mut self,
        hooks: &mut dyn Hooks,
        first: FrameInput,
        depth: usize,
        root: Root,
    ) -> Result<FrameResult, EvmError> {
        let mut execution = Execution { evm: self, hooks, root, depth, outcome: None };
        execution.evm.frames.clear();
        execution.start_frame(first)?;
        loop {
            match execution.outcome {
                Some(result) => return Ok(result),
                None => execution.resume_frame()?,
            }
        }
    }
}

impl Execution<'_> {
    /// Whether the hooks and the tracer see a frame that starts or has ended now.
    #[inline]
    fn is_hooked(&self) -> bool {
        matches!(self.root, Root::Hooked) || !self.evm.frames.is_empty()
    }

    /// Offers a frame to the hooks and enters it.
    fn start_frame(&mut self, mut input: FrameInput) -> Result<(), EvmError> {
        if let (false, Root::Unhooked { origin }) = (self.is_hooked(), self.root) {
            self.evm.revm.ctx.tx.caller = origin;
            return self.enter_frame(input, None);
        }
        let Self { evm, hooks, .. } = self;
        if let FrameInput::Create(create) = &input
            && let Some(outcome) = hooks.replace_create(evm, create)?
        {
            return self.hand_back(FrameResult::Create(outcome));
        }
        let traced = evm.tracer.as_deref_mut().map(|tracer| {
            tracer.start_frame(&mut evm.revm.ctx, &mut input);
            input.clone()
        });
        let stand_in = match &mut input {
            FrameInput::Call(call) => hooks.call(evm, call),
            FrameInput::Create(create) => hooks.create(evm, create),
            FrameInput::Empty => None,
        };
        if let Some(result) = stand_in {
            return self.end_frame(&FrameSummary::of(&input), traced, frame_result(&input, result, None));
        }
        if evm.isolate
            && let Some(result) = evm.isolated(*hooks, &input)?
        {
            return self.end_frame(&FrameSummary::of(&input), traced, result);
        }
        self.enter_frame(input, traced)
    }

    #[inline(always)]
    fn enter_frame(&mut self, input: FrameInput, traced: Option<FrameInput>) -> Result<(), EvmError> {
        let Evm { revm, frames, translates, .. } = self.evm;
        let (depth, memory) = match frames.innermost() {
            Some(parent) => (parent.depth + 1, parent.interpreter.memory.new_child_context()),
            None => {
                let mut memory = SharedMemory::new_with_buffer(revm.ctx.local.shared_memory_buffer.clone());
                memory.set_memory_limit(revm.ctx.cfg.memory_limit);
                (self.depth, memory)
            }
        };
        match input {
            FrameInput::Call(call)
                if *translates && traced.is_none() && just_runs_code(&call, depth, &revm.precompiles) =>
            {
                prepare_call(frames.next(), &mut revm.ctx, call, (depth, memory));
                self.open_frame();
                Ok(())
            }
            frame_input => self.enter_through_revm(FrameInit { depth, memory, frame_input }, traced),
        }
    }

    #[inline(never)]
    fn enter_through_revm(
        &mut self,
        mut init: FrameInit,
        traced: Option<FrameInput>,
    ) -> Result<(), EvmError> {
        let summary = FrameSummary::of(&init.frame_input);
        let init_code = match &mut init.frame_input {
            FrameInput::Create(create) => WithheldInitCode::take(create),
            _ => None,
        };
        let (frame, revm) = (self.evm.frames.next(), &mut self.evm.revm);
        if let ItemOrResult::Result(result) = EthFrame::init_with_context(
            OutFrame::new_init(frame),
            &mut revm.ctx,
            &mut revm.precompiles,
            init,
        )? {
            return self.end_frame(&summary, traced, result);
        }
        if let Some(code) = init_code {
            code.hand_to(frame);
        }
        self.open_frame();
        Ok(())
    }

    #[inline]
    fn open_frame(&mut self) {
        let frame = self.evm.frames.push();
        if let Some(tracer) = &mut self.evm.tracer {
            tracer.start_code(&frame.interpreter);
        }
        if let Some(shadow) = &mut self.evm.shadow {
            shadow.start_frame(&frame.interpreter, frame.data.created_address().is_some());
        }
    }

    /// Runs the innermost frame until it calls, creates or ends.
    fn resume_frame(&mut self) -> Result<(), EvmError> {
        let Self { evm, hooks, .. } = self;
        let frame = evm.frames.innermost().expect("an execution without an outcome has an open frame");
        let ctx = &mut evm.revm.ctx;
        let held =
            hooks.held_gas(ctx.journaled_state.depth, &frame.interpreter.gas).map(|gas| *gas.tracker());
        let mut stepper = Stepper {
            watched: hooks.watched(),
            is_traced: evm.tracer.is_some() || evm.shadow.is_some(),
            held,
            hooks: *hooks,
            ctx,
            instructions: &evm.revm.instruction,
            edges: (evm.edges.is_on && frame.data.created_address().is_none()).then_some(&mut evm.edges),
        };
        let tier = evm.translates.then_some(&mut evm.tier);
        stepper.run(&mut frame.interpreter, tier, evm.tracer.as_deref_mut(), evm.shadow.as_deref_mut());
        if let Some(tracer) = &mut evm.tracer {
            tracer.pause(&frame.interpreter);
        }
        match frame.interpreter.take_next_action() {
            InterpreterAction::NewFrame(input) => self.start_frame(input),
            InterpreterAction::Return(result) => self.close_frame(result),
        }
    }

    /// Keeps or undoes what the innermost frame did, and takes it off the stack.
    #[inline(always)]
    fn close_frame(&mut self, mut result: InterpreterResult) -> Result<(), EvmError> {
        if let Some(shadow) = &mut self.evm.shadow {
            shadow.end_frame();
        }
        self.evm.frames.pop();
        let (frame, ctx) = (self.evm.frames.next(), &mut self.evm.revm.ctx);
        if result.result == InstructionResult::Revert && result.output.is_empty() {
            result.output = self.hooks.explain_empty_revert(ctx).unwrap_or_default();
        }
        match &frame.data {
            FrameData::Call(_) if result.is_ok() => ctx.journaled_state.inner.checkpoint_commit(),
            FrameData::Call(_) => ctx.journaled_state.inner.checkpoint_revert(frame.checkpoint),
            FrameData::Create(create) => {
                if !result.is_ok() {
                    ctx.chain.note_failed_creation();
                }
                let code = WithheldRuntimeCode::take(ctx, &mut result);
                return_create(ctx, frame.checkpoint, &mut result, create.created_address);
                if let Some(code) = code {
                    code.install(ctx, create.created_address, &mut result);
                }
            }
        }
        let summary = FrameSummary::of(&frame.input);
        let traced = self.evm.tracer.is_some().then(|| frame.input.clone());
        let mut result = frame_result(&frame.input, result, frame.data.created_address());
        match (&frame.input, &mut result) {
            (FrameInput::Call(call), FrameResult::Call(outcome)) => {
                outcome.charged_new_account_state_gas = call.charged_new_account_state_gas;
            }
            (FrameInput::Create(create), FrameResult::Create(outcome)) => {
                outcome.charged_create_state_gas = create.charged_create_state_gas();
            }
            _ => {}
        }
        self.end_frame(&summary, traced, result)
    }

    #[inline(always)]
    fn end_frame(
        &mut self,
        summary: &FrameSummary,
        traced: Option<FrameInput>,
        mut result: FrameResult,
    ) -> Result<(), EvmError> {
        if self.is_hooked() {
            if let (Some(tracer), Some(input)) = (self.evm.tracer.as_deref_mut(), &traced) {
                tracer.end_frame(&mut self.evm.revm.ctx, input, &mut result);
            }
            self.hooks.frame_end(self.evm, summary, &mut result);
        }
        self.hand_back(result)
    }

    #[inline(always)]
    fn hand_back(&mut self, result: FrameResult) -> Result<(), EvmError> {
        if let Some(parent) = self.evm.frames.innermost() {
            return parent.return_result(&mut self.evm.revm.ctx, result);
        }
        self.outcome = Some(result);
        Ok(())
    }
}

/// Addresses `result` to the frame that asked for `input`.
#[inline(always)]
pub(crate) fn frame_result(
    input: &FrameInput,
    result: InterpreterResult,
    created: Option<alloy_primitives::Address>,
) -> FrameResult {
    match input {
        FrameInput::Call(call) => {
            FrameResult::Call(CallOutcome::new(result, call.return_memory_offset.clone()))
        }
        _ => FrameResult::Create(CreateOutcome::new(result, created)),
    }
}
