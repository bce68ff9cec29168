//! Whether the tests kill one mutant. A failure counts only once it is known to be the mutant's doing.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use parking_lot::Mutex;
use skribe_evm::{Probes, Switch};
use skribe_runner::{Bench, Failure, MOST_GAS_IN_TRIAL, Stage};

use super::{Fate, baseline::Unit};

/// Far more than any switch costs. A test that can afford it at every probe does not depend on their gas.
const TOLL: u64 = 5000;
/// Ten times what a hit costs at most.
const GAS_PER_HIT: u64 = 1000;
/// A test may use this many times its usual gas, and besides run out of gas this often.
const SLOWDOWN: u64 = 20;
const EXHAUSTIONS: u64 = 4;

/// Held by a test that can change the world outside, as it would meet itself there under another mutant.
static OUTSIDE: Mutex<()> = Mutex::new(());

/// Runs tests on one build.
#[derive(Clone, Copy)]
pub(super) struct Court<'a> {
    pub bench: &'a Bench<'a>,
    pub probe_count: usize,
}

pub(super) enum Ruling<'u> {
    Final(Fate),
    /// Probes may have a share in these failures, or the mutant may not compile. Only its own build can tell.
    Doubtful(Vec<(&'u Unit, Failure)>),
}

/// What one unit's run came to.
struct Hearing {
    failure: Option<Failure>,
    probes: Arc<Probes>,
}

type Stages<'a> = HashMap<String, Stage<'a>>;

impl<'a> Court<'a> {
    /// Tries `units` in order under `switch`, up to the first that kills.
    pub(super) fn try_switched<'u>(&self, switch: Switch, units: &[&'u Unit]) -> Ruling<'u> {
        let (mut stages, mut doubts, mut overran) = (Stages::new(), Vec::new(), false);
        for &unit in units {
            let hearing = self.hear(unit, Some(switch), &mut stages);
            overran |= hearing.probes.has_overrun();
            let may_be_invalid = hearing.probes.creation_failed() && self.has_immutables();
            let Some((failure, hits)) = self.reproduce(unit, Some(switch), hearing) else { continue };
            // No further test could settle either of these, and each would wait out an endless loop.
            let needs_build = may_be_invalid || self.is_heavy(hits);
            if !needs_build && self.ignores_probes(unit, &failure, switch) {
                return Ruling::Final(Fate::Killed(failure));
            }
            doubts.push((unit, failure));
            if needs_build {
                break;
            }
        }
        if doubts.is_empty() { Ruling::Final(Fate::Survived { overran }) } else { Ruling::Doubtful(doubts) }
    }

    /// On the build of one mutant, tries the inputs of `doubts` and then `units`. The original is on `plain`.
    pub(super) fn try_alone(&self, plain: Court<'_>, doubts: &[(&Unit, Failure)], units: &[&Unit]) -> Fate {
        let (mut stages, mut overran) = (Stages::new(), false);
        let replays = doubts.iter().map(|(unit, failure)| (*unit, self.replay(unit, failure, None, 0)));
        for (unit, hearing) in
            replays.chain(units.iter().map(|&unit| (unit, self.hear(unit, None, &mut stages))))
        {
            overran |= hearing.probes.has_overrun();
            if let Some((failure, _)) = self.reproduce(unit, None, hearing)
                && plain.replay(unit, &failure, None, 0).failure.is_none()
            {
                return Fate::Killed(failure);
            }
        }
        Fate::Survived { overran }
    }

    /// Whether a test that failed under probes fails here too, on that input or on its own.
    pub(super) fn confirm(&self, unit: &Unit, failure: &Failure) -> Option<Failure> {
        let afresh = || self.replay(unit, &Failure { input: None, ..failure.clone() }, None, 0).failure;
        self.replay(unit, failure, None, 0).failure.or_else(|| failure.input.as_ref().and_then(|_| afresh()))
    }

    /// Whether the original passes on that input with a toll at every probe, and with one at the mutant's alone.
    /// A test that compares the gas of two calls may notice only the second.
    fn ignores_probes(&self, unit: &Unit, failure: &Failure, switch: Switch) -> bool {
        let tolled = [None, Some(Switch { position: 0, ..switch })];
        tolled.into_iter().all(|only| self.replay(unit, failure, only, TOLL).failure.is_none())
    }

    /// solc refuses a contract with immutables if it can tell that the constructor always reverts. Behind a
    /// switch it never can.
    fn has_immutables(&self) -> bool {
        self.bench.plan().build().contracts().iter().any(|it| !it.immutable_references().is_empty())
    }

    /// Whether so many hits may be why a transaction ran out of gas.
    fn is_heavy(&self, hits: u64) -> bool {
        hits >= self.gas_limit() / GAS_PER_HIT
    }

    fn gas_limit(&self) -> u64 {
        let evm = &self.bench.plan().config().evm;
        evm.block_gas_limit.unwrap_or(evm.gas_limit).min(MOST_GAS_IN_TRIAL)
    }

    /// The failure, unless it proves a fluke, and the hits of the run that ends in it.
    fn reproduce(&self, unit: &Unit, switch: Option<Switch>, hearing: Hearing) -> Option<(Failure, u64)> {
        let (failure, hits) = (hearing.failure?, hearing.probes.hits().into_iter().sum());
        let may_be_fluke = hearing.probes.went_outside() || unit.is_impure || hearing.probes.has_overrun();
        if !may_be_fluke && (!self.is_heavy(hits) || failure.input.is_none()) {
            return Some((failure, hits));
        }
        let again = self.replay(unit, &failure, switch, 0);
        again
            .failure
            .filter(|_| !again.probes.has_overrun())
            .map(|_| (failure, again.probes.hits().into_iter().sum()))
    }

    /// Runs a unit on its usual inputs. A suite is set up once, unless that leaves traces outside.
    fn hear(&self, unit: &Unit, switch: Option<Switch>, stages: &mut Stages<'a>) -> Hearing {
        let (probes, guard) = (self.probes(unit, switch, 0), self.enter(unit));
        stages.retain(|suite, _| guard.is_none() || *suite != unit.suite);
        let stage = match stages.entry(unit.suite.clone()) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => self.set_up(unit, &probes).map(|it| entry.insert(it)),
        };
        let failure = match stage {
            Ok(stage) => {
                stage.run(&unit.tests, probes.clone(), None).into_iter().find(|it| unit.is_trusted(&it.test))
            }
            Err(failure) => failure.map(|failure| *failure),
        };
        Hearing { failure, probes }
    }

    /// Sets up the suite, and runs the test of `failure` on its input.
    fn replay(&self, unit: &Unit, failure: &Failure, switch: Option<Switch>, toll: u64) -> Hearing {
        let (probes, _guard) = (self.probes(unit, switch, toll), self.enter(unit));
        let tests: Vec<_> =
            unit.tests.iter().filter(|test| test.signature == failure.test).cloned().collect();
        let failure = match self.set_up(unit, &probes) {
            Ok(mut stage) => stage.run(&tests, probes.clone(), failure.input.clone()).pop(),
            Err(failure) => failure.map(|failure| *failure),
        };
        Hearing { failure, probes }
    }

    fn set_up(&self, unit: &Unit, probes: &Arc<Probes>) -> Result<Stage<'a>, Option<Box<Failure>>> {
        let suite = self.bench.plan().suites.iter().find(|suite| suite.id == unit.suite);
        self.bench.set_up(suite.ok_or(None)?, probes.clone())
    }

    fn probes(&self, unit: &Unit, switch: Option<Switch>, toll: u64) -> Arc<Probes> {
        let mut probes = Probes::new(self.probe_count);
        (probes.switch, probes.toll) = (switch, toll);
        probes.gas_budget = unit.gas.saturating_mul(SLOWDOWN).saturating_add(self.gas_limit() * EXHAUSTIONS);
        Arc::new(probes)
    }

    fn enter(&self, unit: &Unit) -> Option<impl Sized + use<>> {
        let cheatcodes = &self.bench.plan().config().cheatcodes;
        let can_write = cheatcodes.ffi || cheatcodes.fs_permissions.iter().any(|it| it.access.write);
        (unit.is_impure && can_write).then(|| OUTSIDE.lock())
    }
}
