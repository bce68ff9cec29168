// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract RandomTest is Test {
    function test_aSeedFixesEveryValue() public {
        vm.setSeed(7);
        uint256[] memory numbers = new uint256[](5);
        for (uint256 i; i < numbers.length; i++) {
            numbers[i] = i;
        }
        bytes memory numeric = abi.encode(vm.randomUint(), vm.randomUint(3, 900), vm.randomUint(13), vm.randomInt(9));
        bytes memory other = abi.encode(vm.randomAddress(), vm.randomBool(), vm.randomBytes(5), vm.randomBytes4());
        bytes memory all = abi.encode(numeric, other, vm.randomBytes8(), vm.randomInt(), vm.shuffle(numbers));
        vm.assertEq(keccak256(all), 0xdae23be3ab71be48466cdb2c5005c1fd5a281d412b63d8dd25e7671efe6a68a4);
    }

    function testFuzz_staysInRange(uint256 a, uint256 b, uint8 bits) public view {
        (uint256 min, uint256 max) = a < b ? (a, b) : (b, a);
        uint256 value = vm.randomUint(min, max);
        vm.assertTrue(min <= value && value <= max);
        vm.assertEq(vm.randomUint(bits) >> bits, 0);
        int256 sign = vm.randomInt(uint256(bits) + 1) >> bits;
        vm.assertTrue(sign == 0 || sign == -1);
    }

    function testFuzz_boundGivesAnotherValue(int256 a, int256 b) public view {
        vm.assume(a != b);
        (int256 min, int256 max) = a < b ? (a, b) : (b, a);
        int256 value = vm.bound(a, min, max);
        vm.assertTrue(min <= value && value <= max && value != a);
        vm.assertEq(vm.bound(uint256(4), 4, 5), 5);
    }

    function test_badRanges() public {
        expectError("min must be less than or equal to max");
        vm.randomUint(2, 1);
        expectError("number of bits cannot exceed 256");
        vm.randomInt(257);
        expectError("bytes length cannot exceed 18446744073709551615");
        vm.randomBytes(type(uint256).max);
        expectError("cannot bound 9 in [1, 5] range");
        vm.bound(uint256(9), 1, 5);
    }
}
