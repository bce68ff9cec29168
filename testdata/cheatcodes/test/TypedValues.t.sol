// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm, console} from "skribe/Test.sol";

/// The cheatcodes that come in one variant per type.
contract TypedValuesTest is Test {
    function test_address() public pure {
        (string memory json, string memory toml) = documents('"0x0000000000000000000000000000000000000007"');
        bytes memory expected = abi.encode(address(7));
        assertEq(abi.encode(vm.parseJsonAddress(json, ".one")), expected);
        assertEq(abi.encode(vm.parseJsonAddressArray(json, ".many")[1]), expected);
        assertEq(abi.encode(vm.parseTomlAddress(toml, ".one")), expected);
        assertEq(abi.encode(vm.parseTomlAddressArray(toml, ".many")[1]), expected);
    }

    function test_bool() public pure {
        (string memory json, string memory toml) = documents('true');
        bytes memory expected = abi.encode(true);
        assertEq(abi.encode(vm.parseJsonBool(json, ".one")), expected);
        assertEq(abi.encode(vm.parseJsonBoolArray(json, ".many")[1]), expected);
        assertEq(abi.encode(vm.parseTomlBool(toml, ".one")), expected);
        assertEq(abi.encode(vm.parseTomlBoolArray(toml, ".many")[1]), expected);
    }

    function test_bytes() public pure {
        (string memory json, string memory toml) = documents('"0x07"');
        bytes memory expected = abi.encode(bytes(hex"07"));
        assertEq(abi.encode(vm.parseJsonBytes(json, ".one")), expected);
        assertEq(abi.encode(vm.parseJsonBytesArray(json, ".many")[1]), expected);
        assertEq(abi.encode(vm.parseTomlBytes(toml, ".one")), expected);
        assertEq(abi.encode(vm.parseTomlBytesArray(toml, ".many")[1]), expected);
    }

    function test_bytes32() public pure {
        (string memory json, string memory toml) = documents('"0x0000000000000000000000000000000000000000000000000000000000000007"');
        bytes memory expected = abi.encode(bytes32(uint256(7)));
        assertEq(abi.encode(vm.parseJsonBytes32(json, ".one")), expected);
        assertEq(abi.encode(vm.parseJsonBytes32Array(json, ".many")[1]), expected);
        assertEq(abi.encode(vm.parseTomlBytes32(toml, ".one")), expected);
        assertEq(abi.encode(vm.parseTomlBytes32Array(toml, ".many")[1]), expected);
    }

    function test_int() public pure {
        (string memory json, string memory toml) = documents('-7');
        bytes memory expected = abi.encode(int256(-7));
        assertEq(abi.encode(vm.parseJsonInt(json, ".one")), expected);
        assertEq(abi.encode(vm.parseJsonIntArray(json, ".many")[1]), expected);
        assertEq(abi.encode(vm.parseTomlInt(toml, ".one")), expected);
        assertEq(abi.encode(vm.parseTomlIntArray(toml, ".many")[1]), expected);
    }

    function test_string() public pure {
        (string memory json, string memory toml) = documents('"seven"');
        bytes memory expected = abi.encode(string("seven"));
        assertEq(abi.encode(vm.parseJsonString(json, ".one")), expected);
        assertEq(abi.encode(vm.parseJsonStringArray(json, ".many")[1]), expected);
        assertEq(abi.encode(vm.parseTomlString(toml, ".one")), expected);
        assertEq(abi.encode(vm.parseTomlStringArray(toml, ".many")[1]), expected);
    }

    function test_describedType() public pure {
        (, string memory toml) = documents("7");
        assertEq(abi.decode(vm.parseTomlTypeArray(toml, ".many", "uint8"), (uint8[]))[1], uint256(7));
    }

    function test_negativeZero() public pure {
        (string memory json,) = documents("-0");
        assertEq(vm.parseJsonUint(json, ".one"), 0);
    }

    // expect-log: {"address":"0x0000000000000000000000000000000000000007","word":"0x0000000000000000000000000000000000000000000000000000000000000007"}
    function test_serializing() public {
        vm.serializeAddress("object", "address", address(7));
        console.log(vm.serializeBytes32("object", "word", bytes32(uint256(7))));
    }

    function test_variable() public {
        vm.setEnv("TYPED_WORD", vm.toString(bytes32("word")));
        assertEq(vm.envBytes32("TYPED_WORD"), bytes32("word"));
    }

    // expect-fail: assertion failed: 1.4 < 1.5
    function test_decimalsTooSmall() public pure {
        vm.assertLeDecimal(uint256(15), 15, 1);
        vm.assertGeDecimal(uint256(14), 15, 1);
    }

    // expect-fail: assertion failed: -1.4 > -1.5
    function test_decimalsTooLarge() public pure {
        vm.assertGeDecimal(int256(-15), -15, 1);
        vm.assertLeDecimal(int256(-14), -15, 1);
    }

    /// Two documents that have `value` as `one`, and twice in `many`.
    function documents(string memory value) private pure returns (string memory json, string memory toml) {
        json = vm.replace('{"one": V, "many": [V, V]}', "V", value);
        toml = vm.replace("one = V\nmany = [V, V]", "V", value);
    }
}
