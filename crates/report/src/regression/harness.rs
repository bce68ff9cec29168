//! The counterexample of a harness. Its test builds the chain that the campaign started from.
//!
//! Harnesses are often older than Forge, so this Solidity is valid from 0.4.24 on.

use alloy_primitives::Address;
use itertools::Itertools;
use skribe_config::HarnessConfig;
use skribe_runner::{Placement, Property, ReportedCall, Watch, assertion_events};

use super::{Parts, RegressionError, Subject, calldata, preamble};

const OVERFLOW_PANIC: u8 = 0x11;

pub(super) fn of_sequence<'a>(
    subject: &Subject<'a>,
    rules: &HarnessConfig,
    calls: &[ReportedCall],
) -> Result<Parts<'a>, RegressionError> {
    let placed = subject.plan.placements(subject.suite)?;
    let harness = placed.iter().find(|it| it.is_harness).map_or(Address::ZERO, |it| it.address);
    let (verdict, judge) = verdict(subject, rules, harness)?;
    let mut statements = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        statements.extend(preamble(call));
        if index + 1 == calls.len() && judge == EVENT_JUDGE {
            statements.push("CHEATS.recordLogs();".into());
        }
        let (sender, target) = (call.sender.unwrap_or_default(), call.addr.unwrap_or_default());
        let (value, data) = (call.value.unwrap_or_default(), calldata::expression(call));
        statements.push(format!("_send({sender}, {target}, {value}, CALL_GAS, {data});"));
    }
    statements.push(String::new());
    statements.extend(verdict);

    let location = if subject.has_solc(5, 0) { " calldata" } else { "" };
    let set_up = set_up(subject, rules, &placed, harness).join("\n        ");
    Ok(Parts {
        imports: placed.iter().filter_map(|it| it.contract).collect(),
        cheatcodes: CHEATCODES.replace(" calldata", location),
        inheritance: String::new(),
        mutability: "",
        statements,
        helpers: format!(
            "\n    function setUp() public {{\n        {set_up}\n    }}\n\n    \
             uint256 private constant CALL_GAS = {};\n{HELPERS}{judge}",
            rules.call_gas
        ),
    })
}

fn set_up(
    subject: &Subject<'_>,
    rules: &HarnessConfig,
    placed: &[Placement<'_>],
    harness: Address,
) -> Vec<String> {
    let (evm, deployer) = (&subject.config.evm, rules.deployer);
    let mut lines = Vec::new();
    if subject.config.rpc.eth_rpc_url.is_none() {
        lines.push(format!("CHEATS.warp({});", evm.block_timestamp));
        lines.push(format!("CHEATS.roll({});", evm.block_number));
    }
    lines.extend(evm.chain_id.map(|id| format!("CHEATS.chainId({id});")));
    lines.extend(evm.gas_price.map(|price| format!("CHEATS.txGasPrice({price});")));
    let funded = rules.senders.iter().chain([&deployer]).unique();
    lines.extend(funded.map(|account| format!("CHEATS.deal({account}, {});", rules.sender_balance)));
    for Placement { address, contract, data, balance, .. } in placed {
        let named = contract.map(|it| format!("CHEATS.getCode({})", calldata::quoted(&it.id().to_string())));
        let parts = named.into_iter().chain((!data.is_empty()).then(|| calldata::bytes(data))).join(", ");
        lines.push(format!("_deploy({deployer}, {address}, {balance}, abi.encodePacked({parts}));"));
    }
    if rules.sets_up(subject.contract.signatures()) {
        lines.push(send(deployer, harness, "gasleft()", "setUp()"));
    }
    lines
}

fn send(sender: Address, target: Address, gas: &str, signature: &str) -> String {
    format!("_send({sender}, {target}, 0, {gas}, abi.encodeWithSignature(\"{signature}\"));")
}

/// The statements that judge the end of the sequence, and the helpers that they need.
fn verdict(
    subject: &Subject<'_>,
    rules: &HarnessConfig,
    harness: Address,
) -> Result<(Vec<String>, &'static str), RegressionError> {
    let signature = &subject.test.signature;
    let ask = send(rules.property_sender, harness, &rules.property_gas.to_string(), signature);
    let require = |condition: &str, why: &str| format!("require({condition}, {});", calldata::quoted(why));
    let panic = |code: &u8| require(&format!("!_panicked({code:#04x})"), &format!("panic {code:#04x}"));
    let reason = subject.result.reason.as_deref().unwrap_or_default();
    Ok(match subject.test.property {
        Some(Property::IsTrue(_)) => {
            let holds = "passed && keccak256(output) == keccak256(abi.encode(true))";
            (vec![ask, require(holds, &format!("{signature} does not hold"))], "")
        }
        Some(Property::Reverts(_)) => {
            (vec![ask, require("!passed && !halted", &format!("{signature} does not revert"))], "")
        }
        Some(Property::Avoids(Watch::Overflow)) => (vec![panic(&OVERFLOW_PANIC)], PANIC_JUDGE),
        Some(Property::Avoids(Watch::AssertionIn(_) | Watch::AssertionOutside { .. })) => {
            let events = subject.plan.build().contracts().iter().flat_map(assertion_events);
            let events =
                events.filter(|event| reason.starts_with(&event.name)).map(|event| event.signature());
            let emitted = events.unique().map(|event| format!("_emitted(\"{event}\")")).join(" || ");
            match emitted.is_empty() {
                false => (vec![require(&format!("!({emitted})"), reason)], EVENT_JUDGE),
                true if reason.starts_with("panic: ") => {
                    (rules.tests.panics.iter().map(panic).collect(), PANIC_JUDGE)
                }
                true => (vec![require("passed || !(halted || _blamesAssertion())", reason)], MESSAGE_JUDGE),
            }
        }
        _ => return Err(subject.refuse("a test cannot see a contract being destroyed")),
    })
}

const CHEATCODES: &str = "    function chainId(uint256 id) external;
    function txGasPrice(uint256 price) external;
    function deal(address account, uint256 balance) external;
    function setNonce(address account, uint64 nonce) external;
    function etch(address account, bytes calldata code) external;
    function getCode(string calldata artifact) external view returns (bytes memory);
    function recordLogs() external;
";

const HELPERS: &str = r#"
    // How the last call ended. One that halts uses up all of its gas.
    bool private passed;
    bool private halted;
    bytes private output;

    // The sender is given the value for the call.
    function _send(address sender, address target, uint256 value, uint256 limit, bytes memory data) private {
        limit -= 21000; // An isolated call is given this on top.
        if (value > 0) CHEATS.deal(sender, sender.balance + value);
        CHEATS.prank(sender, sender);
        uint256 before = gasleft();
        bytes memory returned;
        (passed, returned) = _call(target, value, limit, data);
        halted = !passed && before - gasleft() >= limit;
        output = returned;
        if (value > 0 && !passed) CHEATS.deal(sender, sender.balance - value);
    }

    function _call(address target, uint256 value, uint256 limit, bytes memory data)
        private
        returns (bool ok, bytes memory returned)
    {
        uint256 size;
        assembly {
            ok := call(limit, target, value, add(data, 32), mload(data), 0, 0)
            size := returndatasize()
        }
        returned = new bytes(size);
        assembly {
            returndatacopy(add(returned, 32), 0, size)
        }
    }

    // Runs a constructor at a chosen address.
    function _deploy(address deployer, address target, uint256 value, bytes memory creation) private {
        CHEATS.etch(target, creation);
        CHEATS.setNonce(target, 1);
        CHEATS.deal(deployer, deployer.balance + value);
        CHEATS.prank(deployer, deployer);
        (bool ok, bytes memory code) = _call(target, value, gasleft(), "");
        require(ok, "a constructor reverted");
        CHEATS.etch(target, code);
    }
"#;

const PANIC_JUDGE: &str = r#"
    function _panicked(uint256 code) private view returns (bool) {
        return !passed && keccak256(output) == keccak256(abi.encodeWithSignature("Panic(uint256)", code));
    }
"#;

const MESSAGE_JUDGE: &str = r#"
    function _blamesAssertion() private view returns (bool) {
        bytes memory text = output;
        bytes memory words = "assertion failed";
        for (uint256 start = 0; start + words.length <= text.length; start++) {
            uint256 same = 0;
            while (same < words.length && text[start + same] == words[same]) same++;
            if (same == words.length) return true;
        }
        return false;
    }
"#;

const EVENT_JUDGE: &str = r#"
    // Looks for the event's topic among the words of the recorded logs.
    function _emitted(string memory signature) private returns (bool) {
        if (logs.length == 0) (, logs) = _call(address(CHEATS), 0, gasleft(), abi.encodeWithSignature("getRecordedLogs()"));
        bytes memory words = logs;
        for (uint256 end = 32; end <= words.length; end += 32) {
            bytes32 word;
            assembly {
                word := mload(add(words, end))
            }
            if (word == keccak256(bytes(signature))) return true;
        }
        return false;
    }

    bytes private logs;
"#;
