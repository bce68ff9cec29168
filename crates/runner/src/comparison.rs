//! Holding the translated tier to the interpreter's results, transaction by transaction.

use crate::executor::Executor;
use skribe_evm::{EvmError, Message, Receipt, is_same_state};
use std::mem;

impl Executor {
    /// Runs `message` interpreted and then translated. Cheatcodes reach the outside world only once.
    #[cold]
    pub(crate) fn send_both_ways(&mut self, message: Message) -> Result<Receipt, EvmError> {
        let wants_logs = mem::replace(&mut self.cheats.collects_logs, true);

        let (evm, cheats) = self.begin();
        evm.translates = false;
        let expected = evm.send(cheats, message.clone())?;
        let (state, logs) = (mem::take(&mut evm.journal_mut().state), mem::take(&mut cheats.record.logs));
        let tape = cheats.record.tape.rewound();

        let (evm, cheats) = self.begin();
        (evm.translates, cheats.record.tape) = (true, tape);
        let receipt = evm.send(cheats, message.clone())?;
        let agreements = [
            ("status, output or gas", receipt == expected),
            ("state", is_same_state(&evm.journal().state, &state)),
            ("logs", cheats.record.logs == logs),
        ];

        cheats.collects_logs = wants_logs;
        cheats.record.logs.retain(|_| wants_logs);
        match agreements.into_iter().find(|(_, agrees)| !agrees) {
            None => Ok(receipt),
            Some((what, _)) => Err(EvmError::Custom(format!(
                "the translated and the interpreted run differ in {what}, for the calldata {}",
                message.data
            ))),
        }
    }
}
