//! The loop over call frames, with the hooks and the tracer at its boundaries.

use crate::{
    Evm, EvmError, FrameSummary, Hooks, Root,
    code::{WithheldInitCode, WithheldRuntimeCode},
    stepping::Stepper,
};
use revm::{
    handler::{EvmTr, FrameResult, ItemOrResult},
    interpreter::{
        CallOutcome, CreateOutcome, FrameInput, InstructionResult, InterpreterAction, InterpreterResult,
        interpreter_action::FrameInit,
    },
};

impl Evm {
    /// Runs `first` and all that it calls. The frame stack must be empty.
    pub(crate) fn run_frames(
        &mut self,
        hooks: &mut dyn Hooks,
        first: FrameInit,
        root: Root,
    ) -> Result<FrameResult, EvmError> {
        let ended = match root {
            Root::Hooked => self.start_frame(hooks, first)?,
            Root::Unhooked { origin } => {
                self.revm.ctx.tx.caller = origin;
                self.enter_frame(first)?
            }
        };
        if let Some(result) = ended {
            return Ok(result);
        }
        loop {
            let result = match self.resume_frame(hooks)? {
                ItemOrResult::Item(child) => match self.start_frame(hooks, child)? {
                    Some(result) => result,
                    None => continue,
                },
                ItemOrResult::Result(mut result) => {
                    if matches!(root, Root::Hooked) || self.revm.frame_stack.index() != Some(0) {
                        let input = &self.revm.frame_stack.get().input;
                        let (summary, traced) =
                            (FrameSummary::of(input), self.tracer.is_some().then(|| input.clone()));
                        self.end_frame(hooks, &summary, traced.as_ref(), &mut result);
                    }
                    result
                }
            };
            if let Some(result) = self.revm.frame_return_result(result)? {
                return Ok(result);
            }
        }
    }

    /// Offers a frame to the hooks and enters it. Returns its result if it has no code to run.
    fn start_frame(
        &mut self,
        hooks: &mut dyn Hooks,
        mut init: FrameInit,
    ) -> Result<Option<FrameResult>, EvmError> {
        if let FrameInput::Create(create) = &init.frame_input
            && let Some(outcome) = hooks.replace_create(self, create)?
        {
            return Ok(Some(FrameResult::Create(outcome)));
        }
        let traced = self.tracer.as_deref_mut().map(|tracer| {
            tracer.start_frame(&mut self.revm.ctx, &mut init.frame_input);
            init.frame_input.clone()
        });
        let stand_in = match &mut init.frame_input {
            FrameInput::Call(call) => hooks.call(self, call),
            FrameInput::Create(create) => hooks.create(self, create),
            FrameInput::Empty => None,
        };
        let summary = FrameSummary::of(&init.frame_input);
        let mut result = match stand_in {
            Some(result) => Some(frame_result(&init.frame_input, result, None)),
            None => self.isolated(hooks, &init.frame_input)?,
        };
        if result.is_none() {
            result = self.enter_frame(init)?;
        }
        if let Some(result) = &mut result {
            self.end_frame(hooks, &summary, traced.as_ref(), result);
        }
        Ok(result)
    }

    #[inline]
    fn enter_frame(&mut self, mut init: FrameInit) -> Result<Option<FrameResult>, EvmError> {
        let init_code = match &mut init.frame_input {
            FrameInput::Create(create) => WithheldInitCode::take(create),
            _ => None,
        };
        if let ItemOrResult::Result(result) = self.revm.frame_init(init)? {
            return Ok(Some(result));
        }
        if let Some(code) = init_code {
            code.hand_to(self.revm.frame_stack.get());
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.start_code(&self.revm.frame_stack.get().interpreter);
        }
        if let Some(shadow) = &mut self.shadow {
            let frame = self.revm.frame_stack.get();
            shadow.start_frame(&frame.interpreter, frame.data.created_address().is_some());
        }
        Ok(None)
    }

    /// Runs the innermost frame until it calls, creates or ends.
    #[inline]
    fn resume_frame(
        &mut self,
        hooks: &mut dyn Hooks,
    ) -> Result<ItemOrResult<FrameInit, FrameResult>, EvmError> {
        let frame = self.revm.frame_stack.get();
        let ctx = &mut self.revm.ctx;
        let held =
            hooks.held_gas(ctx.journaled_state.depth, &frame.interpreter.gas).map(|gas| *gas.tracker());
        let edges = (self.edges.is_on && frame.data.created_address().is_none()).then_some(&mut self.edges);
        let instructions = &self.revm.instruction;
        let mut stepper = Stepper { watched: hooks.watched(), held, hooks, ctx, instructions, edges };
        let tier = self.translates.then_some(&mut self.tier);
        let mut action =
            stepper.run(&mut frame.interpreter, tier, self.tracer.as_deref_mut(), self.shadow.as_deref_mut());
        if let (Some(shadow), InterpreterAction::Return(_)) = (&mut self.shadow, &action) {
            shadow.end_frame();
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.pause(&frame.interpreter);
        }
        if let InterpreterAction::Return(result) = &mut action
            && result.result == InstructionResult::Revert
            && result.output.is_empty()
        {
            result.output = hooks.explain_empty_revert(ctx).unwrap_or_default();
        }
        let runtime_code = match (&mut action, frame.data.created_address()) {
            (InterpreterAction::Return(result), Some(address)) => {
                WithheldRuntimeCode::take(ctx, result).zip(Some(address))
            }
            _ => None,
        };
        let mut next = frame.process_next_action::<_, EvmError>(ctx, action)?;
        if let (Some((code, address)), ItemOrResult::Result(result)) = (runtime_code, &mut next) {
            code.install(ctx, address, result.interpreter_result_mut());
        }
        frame.set_finished(next.is_result());
        Ok(next)
    }

    fn end_frame(
        &mut self,
        hooks: &mut dyn Hooks,
        summary: &FrameSummary,
        traced: Option<&FrameInput>,
        result: &mut FrameResult,
    ) {
        if let (Some(tracer), Some(input)) = (self.tracer.as_deref_mut(), traced) {
            tracer.end_frame(&mut self.revm.ctx, input, result);
        }
        hooks.frame_end(self, summary, result);
    }
}

/// Addresses `result` to the frame that asked for `input`.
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
