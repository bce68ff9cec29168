// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract StringsTest is Test {
    function test_toString() public pure {
        vm.assertEq(vm.toString(address(vm)), "0x7109709ECfa91a80626fF3989D68f67F5b1DD12D");
        vm.assertEq(vm.toString(bytes(hex"00ff")), "0x00ff");
        vm.assertEq(vm.toString(int256(-12)), "-12");
        vm.assertEq(vm.toString(true), "true");
    }

    function testFuzz_parsesWhatItPrints(uint256 number, int256 signed, address account, bytes memory data) public pure {
        vm.assertEq(vm.parseUint(vm.toString(number)), number);
        vm.assertEq(vm.parseBytes32(vm.toString(bytes32(number))), bytes32(number));
        vm.assertEq(vm.parseInt(vm.toString(signed)), signed);
        vm.assertEq(vm.parseAddress(vm.toString(account)), account);
        vm.assertEq(vm.parseBytes(vm.toString(data)), data);
    }

    function test_otherSpellings() public pure {
        vm.assertEq(vm.parseUint("0x10"), 16);
        vm.assertEq(vm.parseUint("1e3"), 1000);
        vm.assertEq(vm.parseUint("1.5 ether"), 1.5 ether);
        vm.assertTrue(vm.parseBool("TRUE"));
        vm.assertFalse(vm.parseBool("0"));
    }

    function test_badText() public {
        expectError('vm.parseUint: failed parsing "ff" as type `uint256`: missing hex prefix ("0x") for hex string');
        vm.parseUint("ff");
        expectError('vm.parseBool: failed parsing "yes" as type `bool`: parser error:\nyes\n   ^\ninvalid boolean');
        vm.parseBool("yes");
        expectError('failed parsing "0x01" as type `bytes32`');
        vm.parseBytes32("0x01");
    }

    function test_editing() public pure {
        vm.assertEq(vm.toUppercase(unicode"straße"), "STRASSE");
        vm.assertEq(vm.toLowercase("AbC"), "abc");
        vm.assertEq(vm.trim(" \t a b\r\n"), "a b");
        vm.assertEq(vm.replace("a-b-c", "-", "+="), "a+=b+=c");
    }

    function test_searching() public pure {
        string[] memory parts = vm.split("a,,b", ",");
        vm.assertEq(parts.length, 3);
        vm.assertEq(parts[1], "");
        vm.assertEq(vm.indexOf(unicode"é!", "!"), 2);
        vm.assertEq(vm.indexOf("abc", "x"), type(uint256).max);
        vm.assertTrue(vm.contains("abc", "bc"));
        vm.assertFalse(vm.contains("abc", "cb"));
    }
}
