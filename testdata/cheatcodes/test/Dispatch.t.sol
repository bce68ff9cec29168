// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm} from "skribe/Test.sol";

/// Calls to the cheatcode address that are no cheatcode of Forge 1.7.1.
contract DispatchTest is Test {
    // expect-fail: vm.ecAddAffine: ecAddAffine(uint256,uint256,uint256,uint256) is a cheatcode of Forge 1.8; skribe has those of Forge 1.7.1
    function test_aNewerCheatcode() public {
        send(abi.encodeWithSignature("ecAddAffine(uint256,uint256,uint256,uint256)"));
    }

    // expect-fail: unknown cheatcode with selector 0x12345678; you may have a mismatch between the `Vm` interface (likely in `forge-std`) and the `forge` version
    function test_anUnknownSelector() public {
        send(hex"12345678");
    }

    // expect-fail: type check failed for "VmCalls" with data: 
    function test_noSelector() public {
        send("");
    }

    // expect-fail: ABI decoding failed: buffer overrun while deserializing
    function test_missingArguments() public {
        send(abi.encodePacked(vm.warp.selector));
    }

    function send(bytes memory call) private {
        (bool succeeded, bytes memory error) = address(vm).call(call);
        if (succeeded) return;
        assembly {
            revert(add(error, 32), mload(error))
        }
    }
}
