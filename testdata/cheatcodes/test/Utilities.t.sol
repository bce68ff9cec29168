// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Vm} from "cheatcodes/Vm.sol";
import {Test, vm} from "skribe/Test.sol";

contract UtilitiesTest is Test {
    function test_sort() public {
        uint256[] memory numbers = new uint256[](3);
        (numbers[0], numbers[2]) = (type(uint256).max, 1);
        vm.assertEq(abi.encodePacked(vm.sort(numbers)), abi.encode(0, 1, type(uint256).max));
    }

    function test_context() public view {
        vm.assertTrue(vm.isContext(Vm.ForgeContext.TestGroup));
        vm.assertTrue(vm.isContext(Vm.ForgeContext.Test));
        vm.assertFalse(vm.isContext(Vm.ForgeContext.Coverage));
        vm.assertFalse(vm.isContext(Vm.ForgeContext.ScriptGroup));
    }

    function test_version() public {
        vm.assertEq(vm.getFoundryVersion(), "1.7.1+4072e48705.1778226655.dist");
        vm.assertEq(vm.foundryVersionCmp("1.10.0"), -1);
        vm.assertEq(vm.foundryVersionCmp("1.7.1"), 0);
        vm.assertTrue(vm.foundryVersionAtLeast("1.7.0"));
        expectError("invalid version `1.0.0-rc`: pre-release versions are not supported");
        vm.foundryVersionAtLeast("1.0.0-rc");
    }

    function test_clock() public {
        uint256 start = vm.unixTime();
        vm.sleep(20);
        vm.assertGe(vm.unixTime(), start + 20);
    }
}
