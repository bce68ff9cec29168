// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";
import {Vm} from "cheatcodes/Vm.sol";

contract Mirror {
    address public immutable creator = msg.sender;
    address public lastSelf;

    function who() public view returns (address sender, address origin) {
        return (msg.sender, tx.origin);
    }

    function relay(Mirror next) external view returns (address sender, address origin) {
        return next.who();
    }

    function self() external payable returns (address, address) {
        lastSelf = address(this);
        return (address(this), msg.sender);
    }
}

contract PrankTest is Test {
    address constant ANN = address(0xA);
    address constant ORIGIN = address(0xB0B);

    Mirror mirror = new Mirror();
    Mirror other = new Mirror();

    function assertSeen(address sender, address origin) internal view {
        (address seenSender, address seenOrigin) = mirror.who();
        assertEq(seenSender, sender);
        assertEq(seenOrigin, origin);
    }

    // expect-gas: 13768
    function test_LastsOneCall() public {
        address origin = tx.origin;
        vm.prank(ANN, ORIGIN);
        assertSeen(ANN, ORIGIN);
        assertSeen(address(this), origin);
    }

    function test_OngoingLastsUntilStopped() public {
        vm.startPrank(ANN);
        assertSeen(ANN, tx.origin);
        assertSeen(ANN, tx.origin);
        vm.startPrank(ORIGIN);
        assertSeen(ORIGIN, tx.origin);
        vm.stopPrank();
        assertSeen(address(this), tx.origin);
    }

    function test_OnlyTheOriginReachesDeeperCalls() public {
        vm.startPrank(ANN, ORIGIN);
        (address sender, address origin) = mirror.relay(other);
        assertEq(sender, address(mirror));
        assertEq(origin, ORIGIN);
    }

    // expect-gas: 232110
    function test_CreateUsesThePrankedNonce() public {
        vm.prank(ORIGIN);
        Mirror created = new Mirror();
        assertEq(created.creator(), ORIGIN);
        assertEq(address(created), vm.computeCreateAddress(ORIGIN, 0));
    }

    function test_ValueComesFromThePrankedSender() public {
        vm.deal(ORIGIN, 5);
        vm.prank(ORIGIN);
        mirror.self{value: 2}();
        assertEq(ORIGIN.balance, 3);
    }

    function test_DelegateCallRunsInThePrankedAccount() public {
        vm.prank(address(other), true);
        (, bytes memory output) = address(mirror).delegatecall(abi.encodeCall(Mirror.self, ()));
        assertEq(output, abi.encode(other, other));
        assertEq(other.lastSelf(), address(other));
    }

    function test_ReadCallers() public {
        vm.startPrank(ANN, ORIGIN);
        (Vm.CallerMode mode, address sender, address origin) = vm.readCallers();
        assertEq(abi.encode(mode, sender, origin), abi.encode(Vm.CallerMode.RecurrentPrank, ANN, ORIGIN));
    }

    // expect-fail: vm.prank: cannot `prank` delegate call from an EOA
    function test_DelegateCallNeedsCode() public {
        vm.prank(ORIGIN, true);
    }

    // expect-fail: vm.prank: cannot overwrite a prank until it is applied at least once
    function test_UnusedPrankCannotBeReplaced() public {
        vm.prank(ANN);
        vm.prank(ORIGIN);
    }

    // expect-fail: vm.prank: cannot override an ongoing prank with a single vm.prank; use vm.startPrank to override the current prank
    function test_SinglePrankCannotReplaceAnOngoingOne() public {
        vm.startPrank(ANN);
        mirror.who();
        vm.prank(ORIGIN);
    }
}
