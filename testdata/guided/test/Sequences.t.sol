// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract Stages {
    uint256 public stage;

    function turn(uint256 key, address holder) external {
        stage = key == stage * 7919 + 104_729 && holder == address(this) ? stage + 1 : 0;
    }

    function reset() external { stage = 0; }
}

contract NeedleInEachStage is Test {
    Stages stages = new Stages();

    // expect-fail: found
    function invariant_Shut() public view { require(stages.stage() < 4, "found"); }
}

contract Pair {
    uint128 public a;
    uint128 public b;

    function setA(uint128 x) external { a = x; }
    function setB(uint128 x) external { b = x / 2; }
}

contract NeedleAcrossCalls is Test {
    Pair pair = new Pair();

    // expect-fail: found
    function invariant_NoCoincidence() public view {
        if (pair.a() > 1000 && pair.b() > 1000) require(uint256(pair.a()) * 3 + pair.b() != 999_888_777_666, "found");
    }
}

contract Stack {
    uint256 public height;

    function push() external { height++; }
    function halve() external { height /= 2; }
    function clear() external { height = 0; }
}

contract NeedleInARow is Test {
    Stack stack = new Stack();

    // expect-fail: found
    function invariant_Low() public view { require(stack.height() < 80, "found"); }
}

contract Guarded {
    bool public open;

    function enter() external { if (uint160(msg.sender) == uint160(address(this)) + 0x5555) open = true; }
}

contract NeedleInTheSender is Test {
    Guarded guarded = new Guarded();

    // expect-fail: found
    function invariant_Shut() public view { require(!guarded.open(), "found"); }
}

contract ExcludedSender is Test {
    Guarded guarded = new Guarded();

    function excludeSenders() external view returns (address[] memory senders) {
        senders = new address[](1);
        senders[0] = address(uint160(address(guarded)) + 0x5555);
    }

    function invariant_Shut() public view { require(!guarded.open()); }
}

contract ListedSenders is Test {
    Guarded guarded = new Guarded();

    function targetSenders() external pure returns (address[] memory senders) {
        senders = new address[](1);
        senders[0] = address(0xbeef);
    }

    function invariant_Shut() public view { require(!guarded.open()); }
}

contract Tallies {
    uint256 public left;
    uint256 public right;

    function goLeft() external { left++; }
    function goRight() external { right++; }
}

contract EveryFunctionIsCalled is Test {
    Tallies tallies = new Tallies();

    function invariant_Nothing() public pure {}

    function afterInvariant() public view { require(tallies.left() > 0 && tallies.right() > 0); }
}

contract Lottery {
    bool public won;

    function guess(uint256 x) external { if (x == vm.randomUint()) won = true; }
}

contract NoForesight is Test {
    Lottery lottery = new Lottery();

    function invariant_NeverWon() public view { require(!lottery.won()); }
}
