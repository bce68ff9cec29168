//! The cases that a fuzz test gets besides its random ones: solved from those that reached something
//! new, or varied from them.

use super::{
    Fuzzer,
    case::{Case, Ending},
};
use crate::{
    executor::Executor,
    guidance::{self, Variables},
    verdict::Verdict,
};
use alloy_primitives::map::HashSet;
use skribe_evm::EvmError;
use skribe_fuzz::{Rng, Seed};
use skribe_guide::{Domain, Effort, Feature, Guidance, Origin, Problem, Promise, SolutionKind};
use xxhash_rust::xxh3::xxh3_64;

/// How many variations a case gets that guidance brought to new code.
const VARIATIONS: usize = 16;
/// A study is followed for at least this long, even if the budget does not cover it.
const LEAST_STUDY: Effort = Effort::micros(1000);
/// A campaign forgets the inputs that it has tried when there are this many.
const MAX_REMEMBERED: usize = 1 << 14;

pub(super) enum Lead {
    Study(Case),
    Vary(Case),
}

/// A case, and what it reached that was not known.
pub(super) struct Gain {
    pub case: Case,
    pub features: Vec<Feature>,
}

pub(super) struct Guide {
    pub guidance: Guidance<Lead>,
    /// Each reached something that none before it did.
    pub corpus: Vec<Case>,
    /// The gas of each case of its own making that passed.
    pub passed: Vec<u64>,
    /// Hashes of calldata, which can be long.
    tried: HashSet<u64>,
    last_study: Effort,
    rng: Rng,
}

/// Why guidance ended before its budget did.
pub(super) enum Interruption {
    Failed(Box<Ending>),
    Broken(EvmError),
}

/// What a case came to that did not fail.
struct Trial {
    gas: u64,
    promise: Option<Promise>,
    /// The gas that it reports, if it passed.
    passed: Option<u64>,
}

impl Guide {
    pub(super) fn new(seed: Seed) -> Self {
        let (guidance, corpus, passed, tried, last_study) = Default::default();
        Self { guidance, corpus, passed, tried, last_study, rng: Rng::for_case(seed, u64::MAX) }
    }

    /// Takes in what other cases have reached, in order.
    pub(super) fn admit(&mut self, mut gains: Vec<Gain>) {
        gains.retain_mut(|gain| self.guidance.admit(&mut gain.features, Origin::Random).is_some());
        for Gain { case, features } in gains {
            let frontier = self.guidance.coverage.frontier(&features);
            let promise = if frontier > 0 { Promise::Frontier } else { Promise::Slight };
            self.guidance.agenda.add(promise, frontier as i64, Lead::Study(case.clone()));
            self.corpus.push(case);
        }
    }

    /// Gives an idle guide something to do: a variation of a case that it has studied already.
    pub(super) fn revisit(&mut self, fuzzer: &Fuzzer<'_>) {
        if let Some(case) = self.rng.pick(&self.corpus) {
            let case = fuzzer.vary(case, &mut self.rng);
            self.guidance.agenda.add(Promise::Slight, 0, Lead::Study(case));
        }
        if self.tried.len() > MAX_REMEMBERED {
            self.tried.clear();
        }
    }

    /// Follows leads until none is left, or no budget.
    pub(super) fn work(&mut self, fuzzer: &Fuzzer<'_>) -> Result<(), Interruption> {
        let mut executor = Executor::new(&fuzzer.test.start);
        executor.record_edges();
        while !fuzzer.test.suite.run.is_stopped()
            && let Some((promise, lead)) = self.guidance.next_lead()
        {
            match lead {
                // Only a lead with some promise is worth going over the budget for.
                Lead::Study(_)
                    if promise == Promise::Slight && self.guidance.budget.left() < self.last_study =>
                {
                    break;
                }
                Lead::Study(case) => self.study(fuzzer, &mut executor, &case, promise)?,
                Lead::Vary(case) => {
                    for _ in 0..VARIATIONS {
                        let varied = fuzzer.vary(&case, &mut self.rng);
                        if !self.guidance.budget.is_spent() {
                            self.try_new(fuzzer, &mut executor, &varied)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Runs `case` under a shadow, and tries what the solver makes of it.
    fn study(
        &mut self,
        fuzzer: &Fuzzer<'_>,
        executor: &mut Executor,
        case: &Case,
        promise: Promise,
    ) -> Result<(), Interruption> {
        let mut shadow = fuzzer.test.shadow(self.guidance.budget.left().max(LEAST_STUDY));
        let mut variables = Variables::default();
        variables.add_arguments(&mut shadow, &fuzzer.inputs, &case.calldata, |field| field);
        executor.evm_mut().shadow = Some(shadow);
        let studied = self.try_case(fuzzer, executor, case)?;
        let Some(mut shadow) = executor.evm_mut().shadow.take() else { return Ok(()) };

        let cost_of_trying = executor.effort(studied.gas);
        let cost_of_study = cost_of_trying + Effort::of_following(shadow.steps);
        self.last_study = cost_of_study;
        let solutions = self.guidance.solve(Problem {
            formula: &mut shadow.formula,
            domains: &variables.domains,
            first_goal: 0,
            cost_of_trying,
            takes_near_misses: false,
            is_new_ground: promise == Promise::Breakthrough,
        });
        // Paid only now, so that no study ends without its solving.
        self.guidance.budget.spend(Effort::of_following(shadow.steps));
        for solution in solutions.found {
            let values =
                solution.values.iter().map(|&(number, value)| (&variables.parts[number as usize], value));
            let calldata =
                guidance::rewrite(&fuzzer.inputs, &case.calldata, &values.collect::<Vec<_>>(), &mut self.rng);
            let is_resized = solution
                .values
                .iter()
                .any(|&(number, _)| matches!(variables.domains[number as usize], Domain::Length(_)));
            // With the same seed, the solver would know the values of `vm.random*` in advance.
            let solved = Case { calldata: calldata.into(), random_seed: self.rng.word() };
            match self.try_new(fuzzer, executor, &solved)? {
                Some(Trial { promise: Some(promise), .. }) => self.guidance.reward(promise, cost_of_study),
                // One more turn of a loop that compares item by item takes no new edge.
                Some(Trial { gas, .. })
                    if solution.kind == SolutionKind::Equality && (gas > studied.gas || is_resized) =>
                {
                    self.guidance.agenda.add(Promise::Progress, 0, Lead::Study(solved));
                    self.guidance.reward(Promise::Progress, cost_of_study);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns nothing for a case that it has tried before.
    fn try_new(
        &mut self,
        fuzzer: &Fuzzer<'_>,
        executor: &mut Executor,
        case: &Case,
    ) -> Result<Option<Trial>, Interruption> {
        let is_new = self.tried.insert(xxh3_64(&case.calldata));
        let trial = is_new.then(|| self.try_case(fuzzer, executor, case)).transpose()?;
        self.passed.extend(trial.as_ref().and_then(|trial| trial.passed));
        Ok(trial)
    }

    fn try_case(
        &mut self,
        fuzzer: &Fuzzer<'_>,
        executor: &mut Executor,
        case: &Case,
    ) -> Result<Trial, Interruption> {
        self.guidance.executions += 1;
        let (verdict, receipt) = fuzzer.try_case(executor, case).map_err(Interruption::Broken)?;
        if matches!(verdict, Verdict::Reverted | Verdict::FailedQuietly) {
            return Err(Interruption::Failed(Ending::new(executor, case.clone(), verdict, &receipt).into()));
        }
        let gas = receipt.code_gas;
        self.guidance.budget.spend(executor.effort(gas));
        let mut features = fuzzer.features(executor, &receipt).collect();
        // Random variations of a case that skips the test would skip it too.
        let promise =
            self.guidance.admit(&mut features, Origin::Guided).filter(|_| verdict != Verdict::Skipped);
        if let Some(promise) = promise {
            self.corpus.push(case.clone());
            self.guidance.agenda.add(promise, gas as i64, Lead::Study(case.clone()));
            if promise == Promise::Breakthrough {
                self.guidance.agenda.add(Promise::Frontier, 0, Lead::Vary(case.clone()));
            }
        }
        Ok(Trial { gas, promise, passed: (verdict == Verdict::Passed).then(|| receipt.execution_gas()) })
    }
}
