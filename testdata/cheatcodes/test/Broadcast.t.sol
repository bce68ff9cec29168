// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm} from "skribe/Test.sol";
import {Vm} from "cheatcodes/Vm.sol";

contract Witness {
    function note() external view returns (address, address) {
        return (msg.sender, tx.origin);
    }

    function self() external returns (address sender) {
        emit Seen(sender = msg.sender);
    }

    event Seen(address sender);
}

contract BroadcastTest is Test {
    address constant SIGNER = address(0xa);
    Witness witness = new Witness();

    // expect-gas: 15711
    function test_oneCall() public {
        address origin = tx.origin;
        vm.broadcast(SIGNER);
        assertEq(witness.self(), SIGNER);
        assertEq(witness.self(), address(this));
        assertEq(tx.origin, origin);
        assertEq(vm.getNonce(SIGNER), 1);
    }

    // expect-gas: 121990
    function test_callsAndCreatesTakeNoncesButReadsDoNot() public {
        vm.startBroadcast(SIGNER);
        witness.self();
        (address sender, address origin) = witness.note();
        assertTrue(sender == SIGNER && origin == SIGNER);
        assertEq(address(new Witness()), vm.computeCreateAddress(SIGNER, 1));
        vm.stopBroadcast();
        assertEq(vm.getNonce(SIGNER), 2);
    }

    /// forge-config: default.isolate = true
    function test_anIsolatedCallTakesOneNonce() public {
        vm.broadcast(SIGNER);
        witness.self();
        assertEq(vm.getNonce(SIGNER), 1);
    }

    function test_theOnlyKeyIsTheDefaultSigner() public {
        vm.broadcast();
        assertEq(witness.self(), tx.origin);
        vm.broadcast(uint256(1));
        witness.self();
        assertEq(vm.getWallets()[0], vm.addr(1));
        vm.startBroadcast();
        assertEq(witness.self(), vm.addr(1));
    }

    function test_readCallers() public {
        vm.broadcast(SIGNER);
        (Vm.CallerMode mode, address sender, address origin) = vm.readCallers();
        assertTrue(mode == Vm.CallerMode.Broadcast && sender == SIGNER && origin == SIGNER);
        vm.stopBroadcast();
        vm.startBroadcast(uint256(1));
        (mode,,) = vm.readCallers();
        assertTrue(mode == Vm.CallerMode.RecurrentBroadcast);
    }

    // expect-fail: `staticcall`s are not allowed after `broadcast`; use `startBroadcast` instead
    function test_aStaticCallAfterBroadcast() public {
        vm.broadcast();
        witness.note();
    }

    // expect-fail: vm.broadcast: you have an active prank; broadcasting and pranks are not compatible
    function test_duringAPrank() public {
        vm.prank(SIGNER);
        vm.broadcast();
    }

    // expect-fail: vm.prank: cannot `prank` for a broadcasted transaction; pass the desired `tx.origin` into the `broadcast` cheatcode call
    function test_aPrankDuringIt() public {
        vm.broadcast();
        vm.prank(SIGNER);
    }

    // expect-fail: vm.broadcast: a broadcast is active already
    function test_twice() public {
        vm.startBroadcast();
        vm.broadcast();
    }

    // expect-fail: vm.stopBroadcast: no broadcast in progress to stop
    function test_stoppingNothing() public {
        vm.stopBroadcast();
    }

    // expect-fail: vm.broadcast: private key cannot be 0
    function test_aBadKey() public {
        vm.broadcast(uint256(0));
    }
}

contract DelegationTest is Test {
    uint256 constant KEY = 1;
    address owner = vm.addr(KEY);
    address code = address(new Witness());

    // expect-gas: 20825
    function test_theAccountRunsTheCode() public {
        vm.attachDelegation(vm.signDelegation(code, KEY));
        assertEq(owner.code, abi.encodePacked(hex"ef0100", code));
        assertEq(Witness(owner).self(), address(this));
        assertEq(vm.signAndAttachDelegation(address(0), KEY).nonce, 1);
        assertEq(owner.code.length, 0);
    }

    function test_theSendersOwnDelegationTakesANonce() public {
        vm.startBroadcast(KEY);
        assertEq(vm.signAndAttachDelegation(code, KEY).nonce, 1);
        Witness(owner).self();
        assertEq(vm.getNonce(owner), 2);
    }

    function test_acrossChains() public {
        Vm.SignedDelegation memory signed = vm.signDelegation(code, KEY, true);
        vm.chainId(5);
        vm.attachDelegation(signed, true);
        assertEq(owner.code.length, 23);
    }

    // expect-fail: vm.signAndAttachDelegation: invalid nonce for 0x7e5f4552091a69125d5dfcb7b8c2659029395bdf: expected 0, got 4
    function test_aWrongNonce() public {
        vm.signAndAttachDelegation(code, KEY, uint64(4));
    }

    // expect-fail: vm.attachDelegation: signature error
    function test_aBadSignature() public {
        vm.attachDelegation(Vm.SignedDelegation(0, 0, 0, 0, code));
    }

    // expect-fail: vm.attachDelegation: invalid parity: 27
    function test_aBadParity() public {
        Vm.SignedDelegation memory signed = vm.signDelegation(code, KEY);
        signed.v += 27;
        vm.attachDelegation(signed);
    }

    // expect-fail: vm.signDelegation: signature error
    function test_aBadKey() public {
        vm.signDelegation(code, 0);
    }

    // expect-fail: both delegation and blob are active; `attachBlob` and `attachDelegation` are not compatible
    function test_withABlob() public {
        vm.signAndAttachDelegation(code, KEY);
        vm.attachBlob("data");
        vm.broadcast();
        Witness(code).self();
    }

    // expect-fail: vm.attachBlob: `attachBlob` is not supported before the Cancun hard fork; see EIP-4844: https://eips.ethereum.org/EIPS/eip-4844
    function test_aBlobBeforeCancun() public {
        vm.setEvmVersion("shanghai");
        vm.attachBlob("data");
    }
}
