//! Shares out the contracts of one compiler run among several processes.

use std::{cmp::Reverse, collections::BTreeMap};

use alloy_primitives::map::HashSet;
use rayon::prelude::*;

use crate::{
    reach::{Program, UnitId},
    units::{Member, Part, UnitKind},
};

/// Work is counted in words of source. With the optimizer on, this much takes solc about as long
/// as starting and reading a small project does, so that less is not worth a process.
const LEAST_WORK: usize = 10_000;

/// Of the library functions that a contract seems to reach, most are namesakes of its external
/// calls or overloads that it does not use.
const LIBRARY_DISCOUNT: usize = 8;

/// How many times more work the same source is through the IR pipeline.
const VIA_IR_FACTOR: usize = 5;

/// solc keeps the IR of all that it has compiled. This much work stays well within 2 GiB.
const MOST_WORK_VIA_IR: usize = 700_000;

/// What compiling a contract takes.
struct Job {
    work: usize,
    /// The contracts whose code it holds, which solc compiles first.
    embeds: Vec<UnitId>,
}

#[derive(Default)]
struct Shard {
    asked: Vec<UnitId>,
    /// `asked` and what they embed.
    compiled: HashSet<UnitId>,
    work: usize,
}

/// Splits `contracts` into groups of about equal work: as many as are worth their process, up to
/// `processes`, and more only where memory calls for it. No group is empty.
pub(crate) fn split(
    program: &Program<'_>,
    contracts: &[UnitId],
    processes: usize,
    via_ir: bool,
) -> Vec<Vec<UnitId>> {
    let jobs = estimate(program, via_ir);
    let work = |units: &mut dyn Iterator<Item = &UnitId>| units.map(|unit| jobs[unit].work).sum::<usize>();
    let mut needs: Vec<_> =
        contracts.iter().map(|&contract| (contract, with_embedded(&jobs, contract))).collect();
    needs.sort_by_cached_key(|(_, needed)| Reverse(work(&mut needed.iter())));

    let everything: HashSet<_> = needs.iter().flat_map(|(_, needed)| needed).collect();
    let total = work(&mut everything.into_iter());
    let mut count = (total / LEAST_WORK).clamp(1, processes);
    if via_ir && total > count * MOST_WORK_VIA_IR {
        count = total.div_ceil(MOST_WORK_VIA_IR).next_multiple_of(processes);
    }

    let mut shards: Vec<Shard> = (0..count).map(|_| Shard::default()).collect();
    for (contract, needed) in needs {
        let options = shards.iter_mut().map(|shard| {
            let added = work(&mut needed.difference(&shard.compiled));
            (shard.work + added, added, shard)
        });
        // A shard that compiles the contract anyway has it for free.
        if let Some((work, _, shard)) = options.min_by_key(|&(work, added, _)| (added > 0, work)) {
            shard.work = work;
            shard.asked.push(contract);
            shard.compiled.extend(needed);
        }
    }
    shards.sort_by_key(|shard| Reverse(shard.work));
    shards.into_iter().map(|shard| shard.asked).filter(|asked| !asked.is_empty()).collect()
}

fn estimate(program: &Program<'_>, via_ir: bool) -> BTreeMap<UnitId, Job> {
    let everywhere = vec![true; program.files.len()];
    let contracts = (0..program.files.len()).into_par_iter().flat_map_iter(|file| program.contracts(file));
    let jobs = contracts.map(|contract| {
        if program.unit(contract).kind == UnitKind::Abstract {
            return (contract, Job { work: 0, embeds: Vec::new() });
        }
        let reach = program.reach(contract, Part::Runtime, &everywhere);
        let weigh = |&(unit, member): &(UnitId, &Member)| {
            let is_borrowed = unit != contract && program.unit(unit).kind == UnitKind::Library;
            if is_borrowed { member.size / LIBRARY_DISCOUNT } else { member.size }
        };
        let work = reach.members.iter().map(weigh).sum();
        (contract, Job { work, embeds: reach.embeds.iter().map(|&(unit, _)| unit).collect() })
    });
    let jobs: BTreeMap<_, _> = jobs.collect();
    if !via_ir {
        return jobs;
    }
    // The IR of a contract includes that of all that it embeds, and is optimised as a whole.
    let whole = |(&contract, job): (&UnitId, &Job)| {
        let work: usize = with_embedded(&jobs, contract).iter().map(|unit| jobs[unit].work).sum();
        (contract, Job { work: work * VIA_IR_FACTOR, embeds: job.embeds.clone() })
    };
    jobs.iter().map(whole).collect()
}

fn with_embedded(jobs: &BTreeMap<UnitId, Job>, contract: UnitId) -> HashSet<UnitId> {
    let (mut found, mut pending) = (HashSet::default(), vec![contract]);
    while let Some(unit) = pending.pop() {
        if found.insert(unit) {
            pending.extend(&jobs[&unit].embeds);
        }
    }
    found
}
