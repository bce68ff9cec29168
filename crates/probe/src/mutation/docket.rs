//! Deciding the fate of every mutant, the most severe first.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use itertools::Itertools;
use parking_lot::Mutex;
use skribe_build::{Build, Edits, Scope};
use skribe_runner::{Bench, Failure, Plan};

use super::{
    Fate, Mutant, Outcome, Request, Severity, Step,
    baseline::{self, Unit},
    journal::Journal,
    judge::{Court, Ruling},
    schema::Schema,
};
use crate::{Disturbed, ProbeError, Project, passes::Pass};

/// Some mutants that were compiled together, and the tests' run without any of them.
struct Venue<'a> {
    /// Sorted.
    numbers: &'a [usize],
    bench: Bench<'a>,
    units: Vec<Unit>,
}

/// A mutant that needs a build of its own.
struct Referral<'u> {
    number: usize,
    doubts: Vec<(&'u Unit, Failure)>,
    units: Vec<&'u Unit>,
}

struct Docket<'a> {
    project: Project<'a>,
    request: &'a Request,
    schema: &'a Schema,
    observe: &'a (dyn Fn(Step<'_>) + Sync),
    journal: Journal,
    fates: Mutex<BTreeMap<usize, Fate>>,
    /// Of the build without probes, which is made if it is needed.
    plain: OnceLock<Plan>,
}

/// `fates` are those that are known already.
pub(super) fn decide(
    project: Project<'_>,
    request: &Request,
    schema: &Schema,
    passes: &[Pass],
    mut fates: BTreeMap<usize, Fate>,
    observe: &(dyn Fn(Step<'_>) + Sync),
) -> Result<Outcome, ProbeError> {
    let config = Arc::new(project.roomy_config());
    let plans = passes.iter().map(|pass| Plan::new(config.clone(), pass.build.clone())).collect_vec();
    let tests =
        plans[0].suites.iter().flat_map(|suite| suite.tests.iter().map(|test| (&suite.id, &test.signature)));
    let tests = tests.collect_vec();
    if tests.is_empty() {
        return Err(ProbeError::NoTests);
    }
    let venues = passes.iter().zip(&plans).map(|(pass, plan)| {
        let bench = Bench::new(plan, request.seed)?;
        Ok(Venue { numbers: &pass.parts, units: baseline::run(&bench, schema.probe_count)?, bench })
    });
    let venues = venues.collect::<Result<Vec<_>, ProbeError>>()?;

    let mutants = schema.candidates.iter().map(|candidate| &candidate.mutant);
    let edits = mutants.clone().map(|it| (&it.source.path, &it.range, &it.replacement)).collect_vec();
    let (journal, earlier) =
        Journal::open(project.config, (request.seed, request.comprehensive, &tests, edits))?;
    let resumed = earlier.len();
    fates.extend(earlier);
    let docket = Docket {
        project,
        request,
        schema,
        observe,
        journal,
        fates: Mutex::new(fates),
        plain: OnceLock::new(),
    };
    let disturbed = docket.excuse(venues.iter().flat_map(|venue| &venue.units))?;

    observe(Step::Started { mutants: mutants.len(), tests: tests.len(), resumed });
    docket.fates.lock().values().for_each(|fate| observe(Step::Decided(fate)));
    for severity in [Severity::High, Severity::Medium, Severity::Low] {
        docket.decide_all(severity, &venues)?;
    }
    let fates = docket.fates.into_inner();
    docket.journal.close()?;
    Ok(Outcome { mutants: mutants.cloned().zip(fates.into_values()).collect(), disturbed })
}

impl Docket<'_> {
    fn mutant(&self, number: usize) -> &Mutant {
        &self.schema.candidates[number].mutant
    }

    fn record(&self, number: usize, fate: Fate) {
        self.journal.record(number, &fate);
        (self.observe)(Step::Decided(&fate));
        self.fates.lock().insert(number, fate);
    }

    fn plan(&self, build: Arc<Build>) -> Plan {
        Plan::new(Arc::new(self.project.config.clone()), build)
    }

    fn plain_bench(&self) -> Result<Bench<'_>, ProbeError> {
        let plan = match self.plain.get() {
            Some(plan) => plan,
            None => self.project.build_plain().map(|build| self.plain.get_or_init(|| self.plan(build)))?,
        };
        Ok(Bench::new(plan, self.request.seed)?)
    }

    /// The tests that failed in the baseline, unless any of them fails without probes too.
    fn excuse<'u>(&self, units: impl Iterator<Item = &'u Unit>) -> Result<Vec<Disturbed>, ProbeError> {
        let failed = units.flat_map(|unit| unit.failures.iter().map(move |failure| (unit, failure)));
        let failed = failed.unique_by(|(_, failure)| (&failure.suite, &failure.test)).collect_vec();
        if !failed.is_empty() {
            let bench = self.plain_bench()?;
            let plain = Court { bench: &bench, probe_count: 0 };
            let real = bench
                .together(|| failed.iter().filter_map(|(unit, it)| plain.confirm(unit, it)).collect_vec())?;
            if !real.is_empty() {
                return Err(ProbeError::Baseline(real));
            }
        }
        let failures = failed.into_iter().map(|(_, failure)| failure.clone());
        Ok(failures.map(|Failure { suite, test, reason, .. }| Disturbed { suite, test, reason }).collect())
    }

    fn decide_all(&self, severity: Severity, venues: &[Venue<'_>]) -> Result<(), ProbeError> {
        let is_open = |number: &usize| {
            self.mutant(*number).operator.severity() == severity && !self.fates.lock().contains_key(number)
        };
        let mut open = (0..self.schema.candidates.len()).filter(is_open).collect_vec();
        let survivors = self.survivors_above(severity);
        let is_skipped = |number: usize| {
            let mutant = self.mutant(number);
            let covers = |it: &&Mutant| (it.line()..=it.source.line(it.range.end)).contains(&mutant.line());
            survivors.iter().filter(|it| Arc::ptr_eq(&it.source, &mutant.source)).any(covers)
        };

        let referrals = Mutex::new(Vec::new());
        for venue in venues {
            let own = open.extract_if(.., |number| venue.numbers.binary_search(number).is_ok());
            let by_site = own.into_group_map_by(|&number| self.schema.candidates[number].site);
            venue.bench.apart(&by_site.into_values().sorted().collect_vec(), |numbers| {
                for &number in numbers {
                    let referral = self.decide_switched(number, is_skipped(number), venue);
                    referrals.lock().extend(referral);
                }
            })?;
        }
        let mut referrals = referrals.into_inner();
        for number in open {
            match is_skipped(number) {
                true => self.record(number, Fate::Skipped),
                false => referrals.push(Referral {
                    number,
                    doubts: Vec::new(),
                    units: self.line_up(number, &venues[0], |_| true),
                }),
            }
        }
        referrals.sort_by_key(|referral| referral.number);
        referrals.iter().try_for_each(|it| self.decide_alone(it).map(|fate| self.record(it.number, fate)))
    }

    /// Those that spare the mutants of `severity` on their lines a trial.
    fn survivors_above(&self, severity: Severity) -> Vec<&Mutant> {
        let fates = self.fates.lock();
        let survived = fates
            .iter()
            .filter(|(_, fate)| !self.request.comprehensive && matches!(fate, Fate::Survived { .. }));
        survived
            .map(|(&number, _)| self.mutant(number))
            .filter(|it| it.operator.severity() < severity)
            .collect()
    }

    fn decide_switched<'v>(
        &self,
        number: usize,
        is_skipped: bool,
        venue: &'v Venue<'_>,
    ) -> Option<Referral<'v>> {
        let (switch, probe) = self.schema.controls(number)?;
        let fate = if !venue.units.iter().any(|unit| unit.reaches(probe)) {
            Fate::Uncovered
        } else if is_skipped {
            Fate::Skipped
        } else {
            let units = self.line_up(number, venue, |unit| unit.reaches(probe));
            match (Court { bench: &venue.bench, probe_count: self.schema.probe_count })
                .try_switched(switch, &units)
            {
                Ruling::Final(fate) => fate,
                Ruling::Doubtful(doubts) => return Some(Referral { number, doubts, units }),
            }
        };
        self.record(number, fate);
        None
    }

    /// The cheap kinds of tests first. Within a kind, those that have killed at the same site, then those that
    /// are named after the function, then the cheapest.
    fn line_up<'v>(
        &self,
        number: usize,
        venue: &'v Venue<'_>,
        reaches: impl Fn(&Unit) -> bool,
    ) -> Vec<&'v Unit> {
        let (site, fates) = (self.schema.candidates[number].site, self.fates.lock());
        let killers = fates.iter().filter_map(|(&other, fate)| match fate {
            Fate::Killed(failure) if site.is_some() && self.schema.candidates[other].site == site => {
                Some(failure.test.clone())
            }
            _ => None,
        });
        let killers = killers.collect_vec();
        drop(fates);
        let member = self.mutant(number).member.trim_start_matches('_').to_lowercase();
        let units = venue.units.iter().filter(|unit| unit.can_kill() && reaches(unit));
        let ordered = units.sorted_by_cached_key(|unit| {
            let has_killed = unit.tests.iter().any(|test| killers.contains(&test.signature));
            let is_namesake = unit.tests.iter().any(|test| test.name().to_lowercase().contains(&member));
            (unit.rank(), !has_killed, !is_namesake, unit.gas)
        });
        ordered.collect()
    }

    /// Most doubts are borne out, which a build of their suites alone shows sooner.
    fn decide_alone(&self, Referral { number, doubts, units }: &Referral<'_>) -> Result<Fate, ProbeError> {
        let mutant = self.mutant(*number);
        let paths = self.project.paths_of(doubts.iter().map(|(unit, _)| unit.suite.as_str()));
        let was_seen = |failure: &Failure| {
            doubts.iter().any(|(_, it)| (&it.test, &it.reason) == (&failure.test, &failure.reason))
        };
        if !doubts.is_empty() {
            match self.try_alone(mutant, Scope::Paths(&paths), doubts, &[])? {
                Fate::Killed(failure) if was_seen(&failure) => return Ok(Fate::Killed(failure)),
                invalid @ Fate::Invalid(_) => return Ok(invalid),
                _ => {}
            }
        }
        self.try_alone(mutant, self.project.scope, &[], units)
    }

    fn try_alone(
        &self,
        mutant: &Mutant,
        scope: Scope<'_>,
        doubts: &[(&Unit, Failure)],
        units: &[&Unit],
    ) -> Result<Fate, ProbeError> {
        let original = self.plain_bench()?;
        let edits =
            Edits::from([(mutant.source.path.clone(), mutant.applied_to(0..mutant.source.text.len()))]);
        let plan = match (Project { scope, ..self.project }).try_build("mutant", &edits)? {
            Ok(build) => self.plan(build),
            Err(refusal) => {
                return Ok(Fate::Invalid(refusal.errors.into_iter().map(|error| error.message).join("\n")));
            }
        };
        let bench = Bench::new(&plan, self.request.seed)?;
        let [alone, plain] = [&bench, &original].map(|bench| Court { bench, probe_count: 0 });
        Ok(bench.together(|| alone.try_alone(plain, doubts, units))?)
    }
}
