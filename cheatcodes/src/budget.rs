//! The work and memory of one transaction that gas does not bound: cheatcodes and the console are free, and a
//! test can pause or reset the meter. Both are counted, never measured, so a limit is met alike on any machine.

use crate::Result;
use revm::{context::JournalEntry, state::EvmStorageSlot};
use skribe_config::Config;
use skribe_evm::{Journal, OpcodeSet};

/// Work is counted in simple opcodes. This many take seconds here, and minutes under Forge.
const DEFAULT_WORK_LIMIT: u64 = 1 << 32;
/// What real code spends on each opcode, with its storage.
const GAS_PER_WORK: u64 = 8;
const BYTES_PER_WORK: usize = 4;
/// What a log or another record takes up, without its data.
pub(crate) const RECORD_BYTES: usize = 128;
/// What a change takes up, with the slot that it may have added.
const CHANGE_BYTES: usize = size_of::<JournalEntry>() + size_of::<EvmStorageSlot>();

const ADVICE: &str = "is a loop endless?";

/// Whether a transaction that failed for `reason` went past a limit.
pub fn is_past_a_limit(reason: &str) -> bool {
    reason.ends_with(ADVICE)
}

#[derive(Debug, Default)]
pub struct Budget {
    /// Those that ran with the meter paused.
    opcodes: u64,
    other_work: u64,
    kept_bytes: u64,
    exceeded: Option<Limit>,
}

#[derive(Clone, Copy, Debug)]
enum Limit {
    Work(u64),
    Memory(u64),
}

impl Budget {
    pub fn is_exceeded(&self) -> bool {
        self.exceeded.is_some()
    }

    /// The opcodes that ran unmetered, or what it took to reach a limit.
    pub fn effort(&self) -> u64 {
        self.exceeded.map_or(self.opcodes, |(Limit::Work(limit) | Limit::Memory(limit))| limit)
    }

    #[inline]
    pub(crate) fn work(&mut self, work: u64) {
        self.other_work = self.other_work.saturating_add(work);
    }

    /// Counts gas that was used and not charged.
    pub(crate) fn forgive(&mut self, gas: u64) {
        self.work(gas / GAS_PER_WORK);
    }

    /// Counts bytes that were read, copied or made.
    #[inline]
    pub(crate) fn handle(&mut self, bytes: usize) {
        self.work((bytes / BYTES_PER_WORK) as u64);
    }

    /// Counts a search through a list.
    pub(crate) fn search<T>(&mut self, entries: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) {
        self.handle(entries.into_iter().len() * 4 * BYTES_PER_WORK);
    }

    #[inline]
    pub(crate) fn keep(&mut self, bytes: usize) {
        self.kept_bytes = self.kept_bytes.saturating_add(bytes as u64);
    }

    pub(crate) fn release(&mut self, bytes: usize) {
        self.kept_bytes = self.kept_bytes.saturating_sub(bytes as u64);
    }

    /// Once this has failed it fails at every opcode, so that no caller can catch it and go on.
    #[inline]
    pub(crate) fn check(&mut self, config: &Config) -> Result<()> {
        self.check_with(config, 0)
    }

    /// Like [`Self::check`], after `opcodes` that have paid no gas for what they added to `journal`.
    #[inline]
    pub(crate) fn check_unmetered(&mut self, config: &Config, opcodes: u64, journal: &Journal) -> Result<()> {
        self.opcodes = self.opcodes.saturating_add(opcodes);
        self.check_with(config, journal.journal.len() * CHANGE_BYTES)
    }

    #[inline]
    fn check_with(&mut self, config: &Config, journal_bytes: usize) -> Result<()> {
        let work = config.skribe.work_limit.unwrap_or(config.evm.gas_limit.max(DEFAULT_WORK_LIMIT));
        let memory = config.skribe.kept_memory_limit;
        if self.opcodes.saturating_add(self.other_work) > work {
            self.exceeded.get_or_insert(Limit::Work(work));
        } else if self.kept_bytes.saturating_add(journal_bytes as u64) > memory {
            self.exceeded.get_or_insert(Limit::Memory(memory));
        }
        self.verdict()
    }

    #[inline]
    pub(crate) fn verdict(&self) -> Result<()> {
        match self.exceeded {
            None => Ok(()),
            Some(Limit::Work(limit)) => {
                bail!("went past `work_limit` ({limit}) in cheatcodes or with gas metering paused; {ADVICE}")
            }
            Some(Limit::Memory(limit)) => {
                bail!("went past `kept_memory_limit` ({limit} bytes) with logs, records or state; {ADVICE}")
            }
        }
    }

    #[inline]
    pub(crate) fn watched(&self) -> OpcodeSet {
        OpcodeSet::ALL.when(self.is_exceeded())
    }
}

/// About what a copy of `journal` takes up.
pub(crate) fn bytes_of(journal: &Journal) -> usize {
    let accounts = journal.state.values().map(|it| size_of_val(it) + it.storage.len() * RECORD_BYTES);
    size_of_val(journal) + accounts.sum::<usize>() + size_of_val(&journal.journal[..])
}
