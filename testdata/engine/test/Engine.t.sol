// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";
import {Workload} from "../src/Workload.sol";

/// Each transaction runs translated and interpreted, and the two must log the same outcomes.
contract EngineTest is Test {
    event Outcome(bool succeeded, bytes output, uint256 gasLeft);

    function attempt(Workload workload, bytes memory call, uint256 gas) internal returns (bool succeeded) {
        bytes memory output;
        (succeeded, output) = address(workload).call{gas: gas}(call);
        emit Outcome(succeeded, output, gasleft());
    }

    function testFuzz_EveryGasLimit(uint256 salt, uint256 seed, int64 weight) public {
        Workload workload = new Workload(salt);
        bytes memory call = abi.encodeCall(Workload.mix, (seed, weight));
        assertTrue(attempt(workload, call, 100_000));
        uint256 gas;
        while (!attempt(workload, call, gas)) {
            gas++;
        }
        vm.assertGt(gas, 2300);
    }

    function testFuzz_EveryDepthUpToTheStackLimit(uint256 salt) public {
        Workload workload = new Workload(salt);
        uint256 levels;
        while (attempt(workload, abi.encodeCall(Workload.descend, (levels)), 1_000_000)) {
            levels++;
        }
        vm.assertGt(levels, 100);
        vm.assertLt(levels, 1024);
    }
}
