// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";

event Rang(address indexed by, uint256 times);

event Silenced();

event Whispered(uint256 indexed secret) anonymous;

event Breathed() anonymous;

contract Bell {
    function ring(uint256 times) public {
        emit Rang(msg.sender, times);
    }

    function peal(uint256 count) external {
        for (uint256 i; i < count; i++) {
            emit Rang(msg.sender, 1);
        }
        emit Silenced();
    }

    function whisper(uint256 secret) external {
        emit Whispered(secret);
    }

    function look() external pure {}

    function crack() external pure {
        revert("cracked");
    }
}

contract ExpectEmitTest is Test {
    Bell bell = new Bell();

    // expect-gas: 18482
    function test_InOrderWithGaps() public {
        vm.expectEmit(address(bell));
        emit Rang(address(this), 1);
        vm.expectEmit();
        emit Silenced();
        bell.look();
        bell.peal(3);
    }

    function test_UncheckedPartsMayDiffer() public {
        vm.expectEmit(false, false, false, false);
        emit Rang(address(0), 0);
        bell.ring(9);
    }

    function test_Count() public {
        vm.expectEmit(uint64(2));
        emit Rang(address(this), 1);
        bell.peal(3);
    }

    function test_CountZero() public {
        vm.expectEmit(uint64(0));
        emit Silenced();
        bell.ring(1);
    }

    function test_Anonymous() public {
        vm.expectEmitAnonymous();
        emit Whispered(7);
        bell.whisper(7);
    }

    // expect-fail: log != expected log
    function test_OutOfOrder() public {
        vm.expectEmit();
        emit Silenced();
        vm.expectEmit();
        emit Rang(address(this), 1);
        bell.peal(1);
    }

    // expect-fail: log mismatch at param 0: expected=0x0000000000000000000000000000000000000000000000000000000000000001, got=0x0000000000000000000000007fa9385be102ac3eac297483dd6233d62b3e1496, param 1: expected=0x0000000000000000000000000000000000000000000000000000000000000002, got=0x0000000000000000000000000000000000000000000000000000000000000003
    function test_OtherTopicAndData() public {
        vm.expectEmit();
        emit Rang(address(1), 2);
        bell.ring(3);
    }

    // expect-fail: anonymous log mismatch at param 0: expected=0x0000000000000000000000000000000000000000000000000000000000000007, got=0x0000000000000000000000000000000000000000000000000000000000000008
    function test_OtherAnonymousTopic() public {
        vm.expectEmitAnonymous();
        emit Whispered(7);
        bell.whisper(8);
    }

    // expect-fail: log emitter mismatch: expected=0x0000000000000000000000000000000000000001, got=0x5615deb798bb3e4dfa0139dfa1b3d433cc23b72f
    function test_OtherEmitter() public {
        vm.expectEmit(address(1));
        emit Rang(address(this), 1);
        bell.ring(1);
    }

    // expect-fail: log != expected log
    function test_TooFew() public {
        vm.expectEmit(uint64(3));
        emit Rang(address(this), 1);
        bell.peal(2);
    }

    // expect-fail: log emitted but expected 0 times
    // expect-gas: 12322
    function test_ForbiddenEventEndsItsFrameAtOnce() public {
        vm.expectEmit(uint64(0));
        emit Rang(address(this), 1);
        bell.peal(50);
    }

    // expect-fail: use vm.expectEmitAnonymous to match anonymous events
    function test_TemplateWithoutTopics() public {
        vm.expectEmit();
        emit Breathed();
    }

    // expect-fail: expected an emit, but no logs were emitted afterwards. you might have mismatched events or not enough events were emitted
    function test_NoCallFollows() public {
        vm.expectEmit();
        emit Silenced();
    }

    // expect-fail: cracked
    function test_RevertComesFirst() public {
        vm.expectEmit();
        emit Silenced();
        bell.crack();
    }
}
