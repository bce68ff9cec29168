//! One invariant function: what is settled before its campaign, and its result afterwards.

use super::{
    chain::{Chain, Outcome},
    explorer::Call,
    fault::{Cause, Fault},
    ledger::{Account, Finding},
    property::Property,
    saved::{SavedCall, SavedSequence, Settings},
    shrink::{Goal, Shrunk, shrink},
    step::Step,
    targets::Targets,
};
use crate::{
    Counterexample, InvariantFigures, Status, TestKind, TestResult,
    executor::{Executor, VERBOSITY_OF_LOGS},
    failure_file::FailureFile,
    test::Test,
    verdict::Verdict,
};
use alloy_primitives::I256;
use skribe_config::InvariantConfig;
use std::ops::ControlFlow;

/// An invariant that takes part in a campaign.
pub(super) struct Case<'a> {
    test: &'a Test<'a>,
    targets: &'a Targets<'a>,
    pub property: Property,
    file: FailureFile,
    fails_in_call: bool,
    result: TestResult,
}

/// The result of an invariant that skips itself.
pub(super) fn skipped(test: &Test<'_>) -> Option<TestResult> {
    if test.planned.property.is_some() {
        return None;
    }
    let mut executor = Executor::new(&test.start);
    let receipt = executor.send(test.call(test.selector())).ok()?;
    let verdict =
        executor.judge(test.address(), &receipt).ok().filter(|&verdict| verdict == Verdict::Skipped)?;
    let (status, reason) = executor.conclude(verdict, &receipt);
    Some(TestResult {
        status,
        reason,
        kind: TestKind::Invariant(InvariantFigures::single()),
        ..test.report.clone()
    })
}

pub(super) fn cannot_start(test: &Test<'_>, why: impl std::fmt::Display) -> TestResult {
    let reason = format!("failed to set up invariant testing environment: {why}");
    TestResult { kind: TestKind::Invariant(InvariantFigures::default()), ..test.failed(reason) }
}

fn property_of(test: &Test<'_>) -> Property {
    match &test.function().outputs[..] {
        [only] if only.ty == "int256" => Property::Maximise(test.selector()),
        _ => Property::Holds(test.selector()),
    }
}

impl<'a> Case<'a> {
    /// Breaks with the result if a saved failure still fails, or the invariant does before any call.
    pub(super) fn open(test: &'a Test<'a>, targets: &'a Targets<'a>) -> ControlFlow<Box<TestResult>, Self> {
        if test.planned.property.is_none() && !test.function().inputs.is_empty() {
            return ControlFlow::Break(
                cannot_start(test, "Invariant test function should have no inputs").into(),
            );
        }
        let file = FailureFile::of(test, &test.config().invariant.failure_persist_dir);
        let property = test.planned.property.unwrap_or_else(|| property_of(test));
        let mut case =
            Self { test, targets, property, file, fails_in_call: false, result: test.report.clone() };
        match case.replay_saved() {
            Ok(true) => return ControlFlow::Break(case.result.into()),
            Ok(false) => {}
            Err(warning) => case.result.warnings.push(warning),
        }
        if test.planned.property.is_some() {
            return case.check_start();
        }
        match case.chain().ask(test.selector()) {
            Ok(_) => ControlFlow::Continue(case),
            Err(fault) => ControlFlow::Break(cannot_start(test, fault.reason).into()),
        }
    }

    /// A harness's property that is broken from the start has a sequence without calls.
    fn check_start(mut self) -> ControlFlow<Box<TestResult>, Self> {
        let Retelling { fault: Some(fault), report, .. } = self.retell([], Status::Failure) else {
            return ControlFlow::Continue(self);
        };
        self.result.absorb(report);
        self.result.counterexample = Some(Counterexample::Sequence(0, Vec::new()));
        self.fail(fault);
        self.set_figures(InvariantFigures::default());
        ControlFlow::Break(self.result.into())
    }

    /// Returns whether there is a saved sequence that still fails.
    fn replay_saved(&mut self) -> Result<bool, String> {
        let Some(saved) = self.file.read::<SavedSequence>()? else { return Ok(false) };
        let steps = saved.steps(self.targets, self.settings()).map_err(|why| self.file.skipped(why))?;
        let Retelling { fault: Some(fault), steps: made, report, .. } = self.retell(&steps, Status::Failure)
        else {
            return Ok(false);
        };
        let calls: Vec<_> = saved.call_sequence.into_iter().take(made).map(|saved| saved.call).collect();
        self.result.absorb(report);
        self.result.warnings.push(self.file.replayed());
        self.result.counterexample = Some(Counterexample::Sequence(calls.len(), calls));
        self.fail(fault);
        self.set_figures(InvariantFigures::single());
        Ok(true)
    }

    pub(super) fn conclude(mut self, account: Account<'a>, last_run: &[Call<'a>]) -> TestResult {
        let mut figures = account.figures(self.settings().depth, self.settings().show_metrics);
        (self.result.status, self.result.guided_executions) = (Status::Success, account.guided_executions);
        self.result.evidence.absorb(account.tally.samples);
        if let Some(finding) = &account.evidence.finding {
            self.report_failure(finding);
        } else if let Some((score, calls)) = self.best(account.evidence.best) {
            figures.best = Some(score);
            self.report_best(score, calls);
        } else {
            // Without logs to show, the invariant alone tells which deprecated cheatcodes it uses.
            let shown =
                if self.test.config().reports.verbosity >= VERBOSITY_OF_LOGS { last_run } else { &[] };
            let report = self.retell(shown.iter().map(|call| &call.step), Status::Success).report;
            self.result.absorb(report);
        }
        self.set_figures(figures);
        self.result
    }

    /// Of a harness, the state before any call counts too.
    fn best(&self, found: Option<(I256, Vec<Call<'a>>)>) -> Option<(I256, Vec<Call<'a>>)> {
        let start = self.test.planned.property.and_then(|property| property.score(&mut self.chain()).ok()?);
        found.into_iter().chain(start.map(|score| (score, Vec::new()))).max_by_key(|(score, _)| *score)
    }

    fn report_failure(&mut self, finding: &Finding<'a>) {
        if finding.fault.cause == Cause::Stuck {
            return self.fail(finding.fault.clone());
        }
        let shrunk =
            finding.shrunk.get_or_init(|| self.shrink(&finding.calls, Goal::Fail(finding.fault.clone())));
        let call_sequence = self.show(&finding.calls, &shrunk.calls);
        let fault = if let Goal::Fail(fault) = &shrunk.goal { fault } else { &finding.fault };
        self.fail(fault.clone());
        if !call_sequence.is_empty() {
            let settings = Settings::new(self.targets, self.settings());
            let saved =
                SavedSequence { call_sequence, settings, assertion_failure: fault.cause == Cause::Assertion };
            self.result.warnings.extend(self.file.write(&saved).err());
        }
    }

    fn report_best(&mut self, score: I256, calls: Vec<Call<'a>>) {
        let shrunk = self.shrink(&calls, Goal::Score(score));
        self.show(&calls, &shrunk.calls);
    }

    fn shrink(&self, calls: &[Call<'a>], goal: Goal) -> Shrunk<'a> {
        shrink(self.test, self.targets, self.property, Shrunk { calls: calls.to_vec(), goal })
    }

    /// Puts a shrunk sequence and its logs into the result, and returns it as it would be saved.
    fn show(&mut self, original: &[Call<'a>], shrunk: &[Call<'a>]) -> Vec<SavedCall> {
        let Retelling { report, drew_random_values, .. } =
            self.retell(shrunk.iter().map(|call| &call.step), Status::Failure);
        self.result.absorb(report);
        let saved: Vec<_> =
            shrunk.iter().map(|call| SavedCall::new(call, self.settings(), drew_random_values)).collect();
        // Calls that reverted along the way are not part of the original, unless the shrunk one needs them.
        let earlier = original.iter().rev().skip(1).filter(|call| call.outcome == Outcome::Succeeded).count();
        let calls = saved.iter().map(|saved| saved.call.clone()).collect();
        self.result.counterexample =
            (!saved.is_empty()).then(|| Counterexample::Sequence(saved.len().max(earlier + 1), calls));
        saved
    }

    /// Makes `steps` again, then asks the invariant and `afterInvariant`, for their logs and traces.
    fn retell<'s>(&self, steps: impl IntoIterator<Item = &'s Step>, expected: Status) -> Retelling {
        let mut chain = self.chain();
        let (tracing, passes) = (self.test.tracing(), expected == Status::Success);
        chain.executor.capture = if passes { tracing.passing() } else { tracing.failing() };
        chain.hides_reverts = passes;
        chain.report = Some(TestResult::default());
        let mut made = 0;
        let verdict = steps
            .into_iter()
            .inspect(|_| made += 1)
            .try_for_each(|step| self.property.replay(&mut chain, step));
        let fault =
            verdict.and_then(|()| self.property.judge_state(&mut chain)).and_then(|()| chain.finish()).err();
        let mut report = chain.report.unwrap_or_default();
        if self.test.config().reports.verbosity < VERBOSITY_OF_LOGS {
            report.logs.clear();
        }
        Retelling { fault, steps: made, report, drew_random_values: chain.drew_random_values }
    }

    fn fail(&mut self, fault: Fault) {
        self.result.status = Status::Failure;
        self.fails_in_call = matches!(fault.cause, Cause::Assertion | Cause::Revert);
        self.result.reason = Some(fault.reason).filter(|reason| !reason.is_empty());
    }

    fn set_figures(&mut self, figures: InvariantFigures) {
        let (show_solidity, fails_in_call) = (self.settings().show_solidity, self.fails_in_call);
        self.result.kind = TestKind::Invariant(InvariantFigures { show_solidity, fails_in_call, ..figures });
    }

    fn chain(&self) -> Chain<'a> {
        Chain::new(self.test, self.targets, &self.test.start)
    }

    fn settings(&self) -> &'a InvariantConfig {
        &self.test.config().invariant
    }
}

/// What making a sequence again has shown.
struct Retelling {
    fault: Option<Fault>,
    /// How many steps were made, a failing one included.
    steps: usize,
    report: TestResult,
    drew_random_values: bool,
}
