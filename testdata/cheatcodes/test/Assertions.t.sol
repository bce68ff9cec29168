// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract AssertionsTest is Test {
    uint256 constant ONE = 1;
    uint256 constant TWO = 2;
    int256 constant MINUS_ONE = -1;

    function test_booleans() public {
        vm.assertTrue(true);
        vm.assertFalse(false, "unused");
        expectError("assertion failed");
        vm.assertTrue(false);
        expectError("door is open");
        vm.assertFalse(true, "door is open");
    }

    function test_equalValues() public {
        vm.assertEq(ONE, ONE);
        vm.assertEq(string("a"), "a", "unused");
        expectError("assertion failed: 1 != 2");
        vm.assertEq(ONE, TWO);
        expectError("sign: -1 != 1");
        vm.assertEq(MINUS_ONE, 1, "sign");
        expectError("assertion failed: true != false");
        vm.assertEq(true, false);
        expectError("name: a != b");
        vm.assertEq(string("a"), "b", "name");
        expectError("assertion failed: 0x01 != 0x0100");
        vm.assertEq(bytes(hex"01"), hex"0100");
        expectError(": 0x7109709ECfa91a80626fF3989D68f67F5b1DD12D != 0x0000000000000000000000000000000000000000");
        vm.assertEq(address(vm), address(0));
    }

    function test_differentValues() public {
        vm.assertNotEq(ONE, TWO);
        expectError("same: 0x0000000000000000000000000000000000000000000000000000000000000001 == 0x00");
        vm.assertNotEq(bytes32(ONE), bytes32(ONE), "same");
    }

    function test_lists() public {
        vm.assertEq(new uint256[](2), new uint256[](2));
        vm.assertNotEq(new string[](1), new string[](2));
        expectError("assertion failed: [0, 0] != [0]");
        vm.assertEq(new uint256[](2), new uint256[](1));
        expectError("flags: [false] == [false]");
        vm.assertNotEq(new bool[](1), new bool[](1), "flags");
        expectError("assertion failed: [] != [0x]");
        vm.assertEq(new bytes[](0), new bytes[](1));
    }

    function test_orderings() public {
        expectError("assertion failed: 1 <= 1");
        vm.assertGt(ONE, ONE);
        expectError("assertion failed: -1 < 0");
        vm.assertGe(MINUS_ONE, 0);
        expectError("assertion failed: 1 >= 1");
        vm.assertLt(ONE, ONE);
        expectError("cap: 2 > 1");
        vm.assertLe(TWO, ONE, "cap");
    }

    function test_decimals() public {
        expectError("assertion failed: 0.01 != 1.50");
        vm.assertEqDecimal(ONE, 150, 2);
        expectError("debt: -0.001 <= 0.000");
        vm.assertGtDecimal(MINUS_ONE, 0, 3, "debt");
        expectError("assertion failed: 1.0 == 1.0");
        vm.assertNotEqDecimal(ONE, ONE, 0);
        expectError("assertion failed: 2 >= 1");
        vm.assertLtDecimal(TWO, ONE, type(uint256).max);
    }

    function test_absoluteTolerance() public {
        vm.assertApproxEqAbs(MINUS_ONE, 1, 2);
        vm.assertApproxEqAbs(type(int256).min, type(int256).max, type(uint256).max);
        expectError("assertion failed: -1 !~= 1 (max delta: 1, real delta: 2)");
        vm.assertApproxEqAbs(MINUS_ONE, 1, 1);
        expectError("fee: 0.1 !~= 0.5 (max delta: 0.3, real delta: 0.4)");
        vm.assertApproxEqAbsDecimal(ONE, 5, 3, 1, "fee");
    }

    function test_relativeTolerance() public {
        vm.assertApproxEqRel(ONE, TWO, 0.5e18);
        vm.assertApproxEqRel(uint256(0), 0, 0);
        vm.assertApproxEqRel(type(uint256).max, type(uint256).max / 2, 1e18);
        expectError("2 !~= 1 (max delta: 50.0000000000000000%, real delta: 100.0000000000000000%)");
        vm.assertApproxEqRel(TWO, ONE, 0.5e18);
        expectError("-0.1 !~= 0.0 (max delta: 100.0000000000000000%, real delta: undefined)");
        vm.assertApproxEqRelDecimal(MINUS_ONE, 0, 1e18, 1);
        expectError("assertion failed: overflow in delta calculation");
        vm.assertApproxEqRel(type(uint256).max, ONE, type(uint256).max);
    }

    // expect-fail: shares: 1 != 2
    function test_aFailureEndsTheTest() public pure {
        vm.assertEq(ONE, TWO, "shares");
        revert("not reached");
    }

    function testFuzz_agreesWithSolidity(int8 left, int8 right) public view {
        require(passes("assertEq", left, right) == (left == right));
        require(passes("assertNotEq", left, right) == (left != right));
        require(passes("assertGt", left, right) == (left > right));
        require(passes("assertGe", left, right) == (left >= right));
        require(passes("assertLt", left, right) == (left < right));
        require(passes("assertLe", left, right) == (left <= right));
    }

    /// Whether the assertion passes, on which its four overloads for `int256` must agree.
    function passes(string memory name, int256 left, int256 right) private view returns (bool plain) {
        plain = succeeds(name, "(int256,int256)", abi.encode(left, right));
        require(plain == succeeds(name, "(int256,int256,string)", abi.encode(left, right, "why")));
        require(plain == succeeds(name, "Decimal(int256,int256,uint256)", abi.encode(left, right, 2)));
        require(plain == succeeds(name, "Decimal(int256,int256,uint256,string)", abi.encode(left, right, 2, "why")));
    }

    function succeeds(string memory name, string memory rest, bytes memory arguments) private view returns (bool ok) {
        (ok,) = address(vm).staticcall(bytes.concat(bytes4(keccak256(abi.encodePacked(name, rest))), arguments));
    }
}
