//! `expectCreate` and `expectCreate2`.

use crate::{Cx, Error, Result, Table};
use alloy_primitives::{Address, Bytes};
use revm::{interpreter::CreateScheme, state::Account};
use skribe_cheatcodes_spec::Vm::*;

pub(super) fn register(table: &mut Table) {
    table.add(|cx, c: expectCreateCall| expect(cx, c.deployer, c.bytecode, false));
    table.add(|cx, c: expectCreate2Call| expect(cx, c.deployer, c.bytecode, true));
}

#[derive(Clone, Debug)]
pub(super) struct ExpectedCreate {
    creator: Address,
    runtime_code: Bytes,
    is_salted: bool,
}

fn expect(cx: &mut Cx<'_>, creator: Address, runtime_code: Bytes, is_salted: bool) -> Result<()> {
    cx.active().expectations.creates.push(ExpectedCreate { creator, runtime_code, is_salted });
    Ok(())
}

impl ExpectedCreate {
    pub(super) fn is_met(&self, creator: Address, scheme: CreateScheme, created: &Account) -> bool {
        let code = created.info.code.as_ref().map_or(&[][..], |code| code.original_byte_slice());
        self.creator == creator
            && self.is_salted == matches!(scheme, CreateScheme::Create2 { .. })
            && self.runtime_code == *code
    }

    pub(super) fn complaint(&self) -> Error {
        let opcode = if self.is_salted { "CREATE2" } else { "CREATE" };
        error!(
            "expected {opcode} call by address {:#x} for bytecode {} but not found",
            self.creator, self.runtime_code
        )
    }
}
