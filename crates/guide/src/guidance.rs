//! What guidance knows of one test, and how it rates what its inputs reach.

use crate::{Agenda, Budget, Coverage, Effort, Feature, Goals, Problem, Promise, Solutions};
use std::sync::Arc;

/// What a breakthrough earns, besides the cost of studying it several times.
const REWARD: Effort = Effort::micros(200);

/// How an input came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Random,
    Guided,
}

/// `T` is a lead: something to do with an input.
pub struct Guidance<T> {
    /// Workers read the one of the last round while this one grows.
    pub coverage: Arc<Coverage>,
    pub agenda: Agenda<T>,
    pub budget: Budget,
    /// The transactions that it has sent.
    pub executions: u64,
    goals: Goals,
}

impl<T> Default for Guidance<T> {
    fn default() -> Self {
        let (coverage, agenda, budget, executions, goals) = Default::default();
        Self { coverage, agenda, budget, executions, goals }
    }
}

impl<T> Guidance<T> {
    /// Adds `features` to the coverage and keeps the new ones. If there are any, it rates their input.
    pub fn admit(&mut self, features: &mut Vec<Feature>, origin: Origin) -> Option<Promise> {
        features.retain(|feature| {
            !self.coverage.has(*feature) && Arc::make_mut(&mut self.coverage).add(*feature)
        });
        features.sort_unstable();
        let best = features.first()?;
        Arc::make_mut(&mut self.coverage).trim();
        Some(match origin {
            Origin::Guided if best.is_edge() => Promise::Breakthrough,
            _ if best.is_edge() => Promise::Frontier,
            _ if best.is_mode() => Promise::NewState,
            _ => Promise::Slight,
        })
    }

    /// Pays for a closer look at an input that guidance found, where studying it costs about `study`.
    pub fn reward(&mut self, promise: Promise, study: Effort) {
        match promise {
            Promise::Breakthrough => self.budget.reward(REWARD + study.percent(300)),
            Promise::Progress | Promise::NewState => self.budget.reward(study),
            Promise::Slight | Promise::Frontier => {}
        }
    }

    /// The next lead, while there is budget for it.
    pub fn next_lead(&mut self) -> Option<(Promise, T)> {
        if self.budget.is_spent() { None } else { self.agenda.take() }
    }

    pub fn solve(&mut self, problem: Problem<'_>) -> Solutions {
        self.goals.pursue(problem, &self.coverage, &mut self.budget)
    }
}
