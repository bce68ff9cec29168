//! How much work guidance may do.

/// An estimate of work, roughly in nanoseconds, that is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort(pub u64);

const PER_TRANSACTION: u64 = 1500;
const GAS_PER_UNIT: u64 = 10;
const PER_FOLLOWED_STEP: u64 = 14;

impl Effort {
    pub const fn micros(micros: u64) -> Self {
        Self(micros * 1000)
    }

    /// Of some transactions that used `gas` between them, besides their intrinsic gas.
    pub fn of_running(transactions: u64, gas: u64) -> Self {
        Self(transactions * PER_TRANSACTION + gas / GAS_PER_UNIT)
    }

    /// Of following that many instructions with a shadow.
    pub fn of_following(steps: u64) -> Self {
        Self(steps * PER_FOLLOWED_STEP)
    }

    pub fn steps_to_follow(self) -> u64 {
        self.0 / PER_FOLLOWED_STEP
    }

    pub fn percent(self, percent: u64) -> Self {
        Self(self.0.saturating_mul(percent) / 100)
    }
}

impl std::ops::Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// A share of what the random inputs cost, and rewards for reaching what they did not.
#[derive(Debug, Default)]
pub struct Budget {
    granted: Effort,
    rewarded: Effort,
    spent: Effort,
}

impl Budget {
    /// Rewards add up to at most this many times what was granted.
    const MAX_REWARD_RATIO: u64 = 10;

    pub fn grant(&mut self, effort: Effort) {
        self.granted += effort;
    }

    /// Grants `effort`, less what is left of earlier grants.
    pub fn top_up(&mut self, effort: Effort) {
        self.grant(Effort(effort.0.saturating_sub(self.left().0)));
    }

    pub fn reward(&mut self, effort: Effort) {
        self.rewarded = (self.rewarded + effort).min(self.granted.percent(100 * Self::MAX_REWARD_RATIO));
    }

    pub fn spend(&mut self, effort: Effort) {
        self.spent += effort;
    }

    pub fn spent(&self) -> Effort {
        self.spent
    }

    pub fn left(&self) -> Effort {
        Effort((self.granted + self.rewarded).0.saturating_sub(self.spent.0))
    }

    pub fn is_spent(&self) -> bool {
        self.left() == Effort::default()
    }
}
