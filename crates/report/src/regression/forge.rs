//! The counterexample of a fuzz test or an invariant. Its test inherits from the suite, which is then set up
//! at the same addresses.

use alloy_json_abi::StateMutability;
use regex::Regex;
use skribe_config::DEFAULT_SENDER;
use skribe_runner::{ReportedCall, TestKind};

use super::{Parts, Subject, calldata, preamble};

pub(super) fn of_case<'a>(subject: &Subject<'a>, call: &ReportedCall) -> Parts<'a> {
    let (name, signature) = (subject.test.name(), &subject.test.signature);
    let call =
        &ReportedCall { func_name: Some(name.into()), signature: Some(signature.clone()), ..call.clone() };
    match calldata::literals(call).filter(|_| takes_literals(subject)) {
        Some(literals) => {
            let statements = vec![format!("{name}({});", literals.join(", "))];
            let mut overloads = subject.contract.abi().function(name).into_iter().flatten();
            let mutability =
                match overloads.find(|it| it.signature() == *signature).map(|it| it.state_mutability) {
                    Some(StateMutability::Pure) => " pure",
                    Some(StateMutability::View) => " view",
                    _ => "",
                };
            Parts { mutability, helpers: String::new(), ..parts(subject, statements) }
        }
        None => {
            let (sender, data) = (subject.config.evm.sender, calldata::expression(call));
            let statement = format!("_mustPass({sender}, address(this), {data});");
            parts(subject, preamble(call).into_iter().chain([statement]).collect())
        }
    }
}

pub(super) fn of_sequence<'a>(subject: &Subject<'a>, calls: &[ReportedCall]) -> Parts<'a> {
    let fails_in_call = matches!(&subject.result.kind, TestKind::Invariant(figures) if figures.fails_in_call);
    let mut statements = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let helper = if fails_in_call && index + 1 == calls.len() { "_mustPass" } else { "_mayRevert" };
        let (sender, target) = (call.sender.unwrap_or_default(), call.addr.unwrap_or_default());
        statements.extend(preamble(call));
        statements.push(format!("{helper}({sender}, {target}, {});", calldata::expression(call)));
    }
    let after = subject.contract.signatures().iter().find(|signature| *signature == "afterInvariant()");
    for check in [&subject.test.signature].into_iter().chain(after) {
        statements.push(format!(
            "_mustPass({DEFAULT_SENDER}, address(this), abi.encodeWithSignature(\"{check}\"));"
        ));
    }
    parts(subject, statements)
}

/// Whether the test is known to be callable from within, with literals for arguments. The ABI tells neither
/// its visibility nor where its parameters lie.
fn takes_literals(subject: &Subject<'_>) -> bool {
    let (name, file) = (subject.test.name(), subject.config.root.join(&subject.contract.id().source));
    let mut overloads = subject.contract.abi().function(name).into_iter().flatten();
    let is_plain = overloads.all(|function| {
        function.inputs.iter().all(|it| it.internal_type.as_ref().is_none_or(|ty| ty.to_string() == it.ty))
    });
    let (Ok(source), Ok(header)) = (
        skribe_config::read_text(&file),
        Regex::new(&format!(r"function\s+{}\s*\([^{{;]*", regex::escape(name))),
    ) else {
        return false;
    };
    let headers: Vec<_> = header.find_iter(&source).map(|found| found.as_str()).collect();
    is_plain && matches!(headers[..], [only] if !only.contains("external") && !only.contains("calldata"))
}

fn parts<'a>(subject: &Subject<'a>, statements: Vec<String>) -> Parts<'a> {
    let dialect = if subject.has_solc(8, 13) { "(\"memory-safe\") " } else { "" };
    let helpers = format!(
        "
    function _mayRevert(address sender_, address target_, bytes memory data_) private returns (bool, bytes memory) {{
        CHEATS.stopPrank();
        CHEATS.prank(sender_, sender_);
        return target_.call(data_);
    }}

    function _mustPass(address sender_, address target_, bytes memory data_) private {{
        (bool passed_, bytes memory output_) = _mayRevert(sender_, target_, data_);
        if (passed_) return;
        assembly {dialect}{{
            revert(add(output_, 32), mload(output_))
        }}
    }}"
    );
    Parts {
        imports: vec![subject.contract],
        cheatcodes: "    function stopPrank() external;\n".into(),
        inheritance: format!(" is {}", subject.contract.id().name),
        mutability: "",
        statements,
        helpers,
    }
}
