//! Shares the cores among the targets. All get turns, and those that still gain coverage get longer at them.

use super::{
    CampaignEvent, CampaignStatus, Limits,
    quarry::{Quarry, Row},
};
use crate::{Status, schedule::Run, suite::Rows};
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// A target that has long gained nothing gets this much less time than one that just has.
const MAX_HANDICAP: u32 = 16;
/// How much of a corpus a killed process can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// Collects results as they come.
pub(super) struct Board<'a> {
    run: &'a Run<'a>,
    /// For each suite of the plan.
    rows: &'a mut [Rows],
    emit: &'a (dyn Fn(CampaignEvent) + Sync),
    status: CampaignStatus,
}

impl<'a> Board<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        rows: &'a mut [Rows],
        emit: &'a (dyn Fn(CampaignEvent) + Sync),
    ) -> Self {
        Self { run, rows, emit, status: CampaignStatus::default() }
    }

    pub(super) fn enter<'r>(&mut self, rows: impl IntoIterator<Item = Row<'r>>) {
        for Row { suite, test, mut result } in rows {
            self.run.tracing.present(&mut result);
            if result.status == Status::Failure {
                self.run.note_failure();
                self.status.failures += 1;
                (self.emit)(CampaignEvent::Status(self.status));
                let (suite, signature) = (self.run.plan.suites[suite].id.clone(), test.signature.clone());
                (self.emit)(CampaignEvent::Falsified { suite, signature });
            }
            self.rows[suite].insert(test.signature.clone(), result);
        }
    }

    fn update(&mut self, players: &[Player<'_>], now: Duration) {
        let progress = players.iter().map(|player| player.quarry.progress());
        let coverage = progress.clone().map(|it| it.edges).sum();
        self.status = CampaignStatus {
            calls: progress.clone().map(|it| it.calls).sum(),
            corpus: progress.map(|it| it.corpus).sum(),
            gained_at: if coverage > self.status.coverage { now } else { self.status.gained_at },
            coverage,
            ..self.status
        };
        (self.emit)(CampaignEvent::Status(self.status));
    }
}

/// A target's share of the time so far.
#[derive(Default)]
struct Share {
    /// Its time, each turn's multiplied by the handicap that it had then. The least goes next.
    charged: Duration,
    /// The turns since it last gained coverage.
    barren: u32,
}

impl Share {
    fn charge(&mut self, time: Duration, has_gained: bool) {
        self.barren = if has_gained { 0 } else { self.barren.saturating_add(1) };
        self.charged += time * self.barren.clamp(1, MAX_HANDICAP);
    }
}

struct Player<'a> {
    quarry: Quarry<'a>,
    share: Share,
}

impl<'a> Player<'a> {
    fn runs_left(&self, limits: &Limits) -> u64 {
        let left = limits.runs.unwrap_or(u64::MAX).saturating_sub(self.quarry.progress().runs);
        if self.quarry.is_open() { left } else { 0 }
    }

    fn take_turn(&mut self, limits: &Limits) -> Vec<Row<'a>> {
        let (start, before) = (Instant::now(), self.quarry.progress().corpus);
        self.quarry.advance(self.runs_left(limits));
        self.share.charge(start.elapsed(), self.quarry.progress().corpus > before);
        self.quarry.take_failures()
    }
}

/// Runs the campaign, and enters every result on `board`.
pub(super) fn take(quarries: Vec<Quarry<'_>>, board: &mut Board<'_>, limits: &Limits, start: Instant) {
    let mut players: Vec<_> =
        quarries.into_iter().map(|quarry| Player { quarry, share: Share::default() }).collect();
    // The corpus may already have broken something.
    board.enter(
        players.par_iter_mut().flat_map_iter(|player| player.quarry.take_failures()).collect::<Vec<_>>(),
    );
    board.update(&players, start.elapsed());
    let mut saved_at = Instant::now();
    while !board.run.is_stopped() && limits.calls.is_none_or(|calls| board.status.calls < calls) {
        let mut due: Vec<_> = players.iter_mut().filter(|player| player.runs_left(limits) > 0).collect();
        if due.is_empty() {
            break;
        }
        due.sort_by_key(|player| player.share.charged);
        due.truncate(rayon::current_num_threads().div_ceil(2));
        let failures: Vec<_> = due.into_par_iter().flat_map_iter(|player| player.take_turn(limits)).collect();
        board.enter(failures);
        board.update(&players, start.elapsed());
        if saved_at.elapsed() > SAVE_INTERVAL {
            players.par_iter_mut().for_each(|player| player.quarry.save());
            saved_at = Instant::now();
        }
    }
    let rest: Vec<_> = players.par_iter_mut().flat_map_iter(|player| player.quarry.conclude()).collect();
    board.enter(rest);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_that_gains_gets_most_turns_and_the_other_still_gets_some() {
        let (mut shares, mut turns) = ([Share::default(), Share::default()], [0, 0]);
        for _ in 0..1700 {
            let next = usize::from(shares[1].charged < shares[0].charged);
            shares[next].charge(Duration::from_millis(1), next == 0);
            turns[next] += 1;
        }
        assert!((100..120).contains(&turns[1]), "{turns:?}");
    }
}
