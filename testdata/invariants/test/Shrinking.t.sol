// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract Safe {
    bool armed;
    uint256 noise;
    bool public open;

    function arm(uint256 amount, bytes calldata) external { armed = armed || amount > 1000; }
    function fiddle(uint256 amount) external { noise ^= amount; }
    function jam() external { revert("jammed"); }
    function force(int8 twist) external { open = open || (armed && twist < -20); }
}

contract CallsAndArguments is Test {
    Safe safe = new Safe();

    // expect-fail: open
    function invariant_Shut() public view { require(!safe.open(), "open"); }
}

contract Timelock {
    bool public released;

    function idle() external {}
    function release() external { released = block.timestamp > 1000; }
}

/// No single delay is long enough.
/// forge-config: default.invariant.max_time_delay = 100
/// forge-config: default.invariant.max_block_delay = 5
contract Delays is Test {
    Timelock lock = new Timelock();

    // expect-fail: released
    function invariant_Locked() public view { require(!lock.released(), "released"); }
}

contract Dawdler is Timelock {
    function dawdle() external {
        vm.warp(block.timestamp + 300);
        revert();
    }
}

contract TimeThatRevertedCallsLetPass is Test {
    Dawdler lock = new Dawdler();

    // expect-fail: released
    function invariant_Locked() public view { require(!lock.released(), "released"); }
}

contract Dice {
    bool public lucky;

    function roll() external { lucky = vm.randomUint(1, 12) == 12; }
}

contract RandomValues is Test {
    Dice dice = new Dice();

    // expect-fail: lucky
    function invariant_Unlucky() public view { require(!dice.lucky(), "lucky"); }
}

contract Riddle {
    uint256 asked;
    bool public solved;

    function ask() external returns (uint256) { return answerTo(++asked); }
    function answer(uint256 guess) external { solved = solved || (asked > 0 && guess == answerTo(1)); }
    function answerTo(uint256 question) private pure returns (uint256) { return uint256(keccak256(abi.encode(question))); }
}

/// forge-config: default.invariant.runs = 200
contract ReturnedValuesAreReused is Test {
    Riddle riddle = new Riddle();

    // expect-fail: solved
    function invariant_Unsolved() public view { require(!riddle.solved(), "solved"); }
}
