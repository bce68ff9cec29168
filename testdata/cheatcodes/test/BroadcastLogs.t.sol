// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Vm} from "cheatcodes/Vm.sol";
import {Test, vm} from "skribe/Test.sol";

contract BroadcastLogsTest is Test {
    function test_deployments() public view {
        vm.assertEq(vm.getDeployment("Vault"), address(0xb));
        vm.assertEq(abi.encodePacked(vm.getDeployments("Vault", 31337)), abi.encode(0xb, 0xa));
    }

    function test_transactions() public view {
        Vm.BroadcastTxSummary memory call = vm.getBroadcast("Vault", 31337, Vm.BroadcastTxType.Call);
        vm.assertEq(abi.encode(call), abi.encode(2, Vm.BroadcastTxType.Call, 0xa, 2, false));
        Vm.BroadcastTxSummary[] memory all = vm.getBroadcasts("Vault", 31337);
        vm.assertEq(all.length, 3);
        vm.assertEq(abi.encode(all[0].blockNumber, all[1].blockNumber, all[2].blockNumber), abi.encode(3, 2, 1));
        vm.assertEq(vm.getBroadcasts("Vault", 31337, Vm.BroadcastTxType.Create).length, 1);
    }

    function test_otherChain() public {
        vm.assertEq(vm.getDeployments("Vault", 1).length, 0);
        expectError("vm.getDeployment: No broadcasts found");
        vm.getDeployment("Vault", 1);
    }
}
