//! The `assert*` cheatcodes.

mod checks;

use alloy_sol_types::SolCall;
use skribe_cheatcodes_spec::Vm::*;

pub(crate) use self::checks::Number;
use self::checks::{
    Failure,
    Relation::{Eq, Ge, Gt, Le, Lt, Ne},
    holds, within, within_ratio,
};
use crate::{Error, Table, table::decode};

/// Registers one check for pairs of overloads: the plain one, and the one that takes a message as well.
macro_rules! assertions {
    ($table:ident, $($plain:ident $explained:ident),+ => |$call:ident| $check:expr) => {
        $(pair($table, |$call: $plain| $check, |call: $explained| call.err);)+
    };
}

/// Both overloads start with the same arguments, so the message is not even decoded unless the check fails.
fn pair<Plain: SolCall + 'static, Explained: SolCall + 'static>(
    table: &mut Table,
    check: impl Fn(Plain) -> Result<(), Failure> + Copy + Send + Sync + 'static,
    message: fn(Explained) -> String,
) {
    table.check::<Plain>(move |arguments| match check(decode(arguments)?) {
        Ok(()) => Ok(()),
        Err(failure) => Err(Error::Assertion(failure.after("assertion failed"))),
    });
    table.check::<Explained>(move |arguments| match check(decode(arguments)?) {
        Ok(()) => Ok(()),
        Err(failure) => Err(Error::Assertion(failure.after(&message(decode(arguments)?)))),
    });
}

pub(crate) fn register(table: &mut Table) {
    assertions!(table, assertTrue_0Call assertTrue_1Call => |call| holds(call.condition));
    assertions!(table, assertFalse_0Call assertFalse_1Call => |call| holds(!call.condition));
    register_equalities(table);
    register_orderings(table);
    register_approximations(table);
}

fn register_equalities(table: &mut Table) {
    assertions!(table,
        assertEq_0Call assertEq_1Call, assertEq_2Call assertEq_3Call,
        assertEq_4Call assertEq_5Call, assertEq_6Call assertEq_7Call,
        assertEq_8Call assertEq_9Call, assertEq_10Call assertEq_11Call,
        assertEq_12Call assertEq_13Call
        => |call| Eq.values(call.left, call.right));
    assertions!(table,
        assertEq_14Call assertEq_15Call, assertEq_16Call assertEq_17Call,
        assertEq_18Call assertEq_19Call, assertEq_20Call assertEq_21Call,
        assertEq_22Call assertEq_23Call, assertEq_24Call assertEq_25Call,
        assertEq_26Call assertEq_27Call
        => |call| Eq.lists(&call.left, &call.right));
    assertions!(table,
        assertEqDecimal_0Call assertEqDecimal_1Call, assertEqDecimal_2Call assertEqDecimal_3Call
        => |call| Eq.decimals(call.left, call.right, call.decimals));
    assertions!(table,
        assertNotEq_0Call assertNotEq_1Call, assertNotEq_2Call assertNotEq_3Call,
        assertNotEq_4Call assertNotEq_5Call, assertNotEq_6Call assertNotEq_7Call,
        assertNotEq_8Call assertNotEq_9Call, assertNotEq_10Call assertNotEq_11Call,
        assertNotEq_12Call assertNotEq_13Call
        => |call| Ne.values(call.left, call.right));
    assertions!(table,
        assertNotEq_14Call assertNotEq_15Call, assertNotEq_16Call assertNotEq_17Call,
        assertNotEq_18Call assertNotEq_19Call, assertNotEq_20Call assertNotEq_21Call,
        assertNotEq_22Call assertNotEq_23Call, assertNotEq_24Call assertNotEq_25Call,
        assertNotEq_26Call assertNotEq_27Call
        => |call| Ne.lists(&call.left, &call.right));
    assertions!(table,
        assertNotEqDecimal_0Call assertNotEqDecimal_1Call, assertNotEqDecimal_2Call assertNotEqDecimal_3Call
        => |call| Ne.decimals(call.left, call.right, call.decimals));
}

fn register_orderings(table: &mut Table) {
    assertions!(table,
        assertGt_0Call assertGt_1Call, assertGt_2Call assertGt_3Call
        => |call| Gt.values(call.left, call.right));
    assertions!(table,
        assertGtDecimal_0Call assertGtDecimal_1Call, assertGtDecimal_2Call assertGtDecimal_3Call
        => |call| Gt.decimals(call.left, call.right, call.decimals));
    assertions!(table,
        assertGe_0Call assertGe_1Call, assertGe_2Call assertGe_3Call
        => |call| Ge.values(call.left, call.right));
    assertions!(table,
        assertGeDecimal_0Call assertGeDecimal_1Call, assertGeDecimal_2Call assertGeDecimal_3Call
        => |call| Ge.decimals(call.left, call.right, call.decimals));
    assertions!(table,
        assertLt_0Call assertLt_1Call, assertLt_2Call assertLt_3Call
        => |call| Lt.values(call.left, call.right));
    assertions!(table,
        assertLtDecimal_0Call assertLtDecimal_1Call, assertLtDecimal_2Call assertLtDecimal_3Call
        => |call| Lt.decimals(call.left, call.right, call.decimals));
    assertions!(table,
        assertLe_0Call assertLe_1Call, assertLe_2Call assertLe_3Call
        => |call| Le.values(call.left, call.right));
    assertions!(table,
        assertLeDecimal_0Call assertLeDecimal_1Call, assertLeDecimal_2Call assertLeDecimal_3Call
        => |call| Le.decimals(call.left, call.right, call.decimals));
}

fn register_approximations(table: &mut Table) {
    assertions!(table,
        assertApproxEqAbs_0Call assertApproxEqAbs_1Call, assertApproxEqAbs_2Call assertApproxEqAbs_3Call
        => |call| within(call.left, call.right, call.maxDelta, None));
    assertions!(table,
        assertApproxEqAbsDecimal_0Call assertApproxEqAbsDecimal_1Call, assertApproxEqAbsDecimal_2Call assertApproxEqAbsDecimal_3Call
        => |call| within(call.left, call.right, call.maxDelta, Some(call.decimals)));
    assertions!(table,
        assertApproxEqRel_0Call assertApproxEqRel_1Call, assertApproxEqRel_2Call assertApproxEqRel_3Call
        => |call| within_ratio(call.left, call.right, call.maxPercentDelta, None));
    assertions!(table,
        assertApproxEqRelDecimal_0Call assertApproxEqRelDecimal_1Call, assertApproxEqRelDecimal_2Call assertApproxEqRelDecimal_3Call
        => |call| within_ratio(call.left, call.right, call.maxPercentDelta, Some(call.decimals)));
}
