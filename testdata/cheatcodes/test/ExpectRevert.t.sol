// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";
import {Vm} from "cheatcodes/Vm.sol";

contract Grump {
    error Refused(uint256 code);

    uint256 counter = 1;

    function agree() external pure returns (uint256) {
        return 1;
    }

    function say(string memory reason) external pure returns (uint256) {
        revert(reason);
    }

    function refuse(uint256 code) external pure {
        revert Refused(code);
    }

    function sulk() external pure {
        revert();
    }

    function clearAndHalt() external {
        counter = 0;
        assembly {
            invalid()
        }
    }

    function blame(Grump other) external pure {
        other.refuse(1);
    }
}

contract Stillborn {
    constructor() payable {
        revert("stillborn");
    }
}

contract ExpectRevertTest is Test {
    Grump grump = new Grump();
    Grump other = new Grump();

    // expect-gas: 11846
    function test_MatchesAMessageAndReturnsZeros() public {
        vm.expectRevert(bytes("no"));
        assertEq(grump.say("no"), 0);
    }

    function test_MatchesAnEncodedMessage() public {
        vm.expectRevert(abi.encodeWithSignature("Error(string)", "no"));
        grump.say("no");
    }

    function test_PartialMatchesTheSelector() public {
        vm.expectPartialRevert(Grump.Refused.selector, address(other));
        grump.blame(other);
    }

    // expect-gas: 8292
    function test_HaltGivesBackItsGasAndKeepsItsRefund() public {
        vm.expectRevert();
        grump.clearAndHalt();
    }

    // expect-gas: 106805
    function test_FailedPrecompile() public {
        vm.expectRevert();
        (bool ok,) = address(6).call{gas: 100_000}(abi.encode(1, 1, 1, 1));
        assertTrue(ok);
    }

    function test_CountsCalls() public {
        vm.expectRevert(bytes("no"), 2);
        grump.say("no");
        grump.say("no");
        assertEq(grump.agree(), 1);
    }

    function test_RevertedCreateHasAPlaceholderAddress() public {
        vm.expectRevert("stillborn");
        assertEq(address(new Stillborn()), address(1));
    }

    /// forge-config: default.allow_internal_expect_revert = true
    function test_OwnRevertCountsWhenAllowed() public {
        vm.expectRevert(bytes("own"));
        revert("own");
    }

    // expect-fail: call didn't revert at a lower depth than cheatcode call depth
    function test_OwnRevertDoesNotCount() public {
        vm.expectRevert(bytes("own"));
        revert("own");
    }

    // expect-fail: call didn't revert at a lower depth than cheatcode call depth
    function test_CreateThatNeverStartsDoesNotCount() public {
        vm.expectRevert();
        new Stillborn{value: type(uint128).max}();
    }

    // expect-fail: next call did not revert as expected
    // expect-gas: 8292
    function test_CallSucceeds() public {
        vm.expectRevert();
        grump.agree();
    }

    // expect-fail: call didn't revert at a lower depth than cheatcode call depth
    function test_NoCallFollows() public {
        vm.expectRevert();
    }

    // expect-fail: next call did not revert as expected
    function test_TooFewReverts() public {
        vm.expectRevert(bytes("no"), 2);
        grump.say("no");
    }

    // expect-fail-containing: Error != expected error: Refused(123456 [1.234e5]) !=
    function test_SelectorAloneIsNotTheWholeError() public {
        vm.expectRevert(Grump.Refused.selector);
        grump.refuse(123456);
    }

    // expect-fail: Error != expected error: no != yes
    function test_OtherMessage() public {
        vm.expectRevert(bytes("yes"));
        grump.say("no");
    }

    // expect-fail: call reverted as expected, but without data
    function test_NoData() public {
        vm.expectRevert(bytes("no"));
        grump.sulk();
    }

    // expect-fail: Reverter != expected reverter: 0x2e234DAe75C793f67A35089C9d99245E1C58470b != 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f
    function test_InnermostReverterCounts() public {
        vm.expectRevert(address(grump));
        grump.blame(other);
    }

    // expect-fail: Reverter != expected reverter: 0xF62849F9A0B5Bf2913b396098F7c7019b51A820a != 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f
    function test_OtherReverterOnCreate() public {
        vm.expectRevert(address(grump));
        new Stillborn();
    }

    /// forge-config: default.allow_internal_expect_revert = true
    // expect-fail: Error != expected error: vm.expectRevert: you must call another function prior to expecting a second revert != first
    function test_OnlyOneAtATime() public {
        vm.expectRevert(bytes("first"));
        vm.expectRevert(bytes("second"));
    }

    // expect-fail: call reverted when it was expected not to revert
    function test_CountZeroForbidsAnyRevert() public {
        vm.expectRevert(uint64(0));
        grump.sulk();
    }

    // expect-fail: expected 0 reverts with reason: no, from address: 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f, but got one
    function test_CountZeroWithTheSameMessage() public {
        vm.expectRevert(bytes("no"), address(grump), 0);
        grump.say("no");
    }

    // expect-fail: call reverted with 'no' from 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f, but expected 0 reverts with reason 'yes' from 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f
    function test_CountZeroWithAnotherMessage() public {
        vm.expectRevert(bytes("yes"), address(grump), 0);
        grump.say("no");
    }

    function testFuzz_AssumeNoRevertDiscardsTheCase(uint256 code) public view {
        vm.assumeNoRevert(Vm.PotentialRevert(address(0), true, abi.encodePacked(Grump.Refused.selector)));
        if (code % 2 == 0) grump.refuse(code);
        else grump.agree();
        assertEq(code % 2, 1);
    }

    // expect-fail: no
    function testFuzz_AssumeNoRevertKeepsOtherReverts(uint256) public view {
        vm.assumeNoRevert(Vm.PotentialRevert(address(0), true, abi.encodePacked(Grump.Refused.selector)));
        grump.say("no");
    }
}
