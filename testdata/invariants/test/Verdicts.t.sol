// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Test, console, vm} from "skribe/Test.sol";
import {Targeting} from "./Targeting.sol";

contract Counter {
    uint256 public count;

    function increment() external { count++; }
}

contract Counting is Test {
    Counter counter = new Counter();

    // expect-fail: too high
    function invariant_Broken() public view { require(counter.count() < 7, "too high"); }

    // expect-log: count 40
    function invariant_GoesOnAfterAnotherBreaks() public view { console.log("count", counter.count()); }

    function invariant_ItsWritesAreDropped() public {
        counter.increment();
        require(counter.count() <= 41);
    }

    function invariant_FalseIsIgnored() public pure returns (bool) { return false; }

    // expect-fail: failed to set up invariant testing environment: at once
    function invariant_BrokenFromTheStart() public pure { revert("at once"); }

    // expect-fail: failed to set up invariant testing environment: Invariant test function should have no inputs
    function invariant_WithParameter(uint256) public {}

    // expect-skip: later
    function invariant_Skipped() public { vm.skip(true, "later"); }

    /// forge-config: default.invariant.check_interval = 10
    function invariant_EveryTenthCall() public view { require(counter.count() % 10 == 0); }

    /// forge-config: default.invariant.check_interval = 0
    // expect-fail: last
    function invariant_OnlyTheLastCall() public view {
        require(counter.count() != 40, "last");
        require(counter.count() == 0, "earlier");
    }

    /// forge-config: default.assertions_revert = false
    // expect-fail: assertion failed
    function invariant_FailsQuietly() public view { assertTrue(counter.count() < 3); }

    function invariant_Optimised() public view returns (int256) {
        int256 count = int256(counter.count());
        return -1 - (count - 4) ** 2;
    }
}

contract AfterInvariant is Test {
    Counter counter = new Counter();

    function afterInvariant() public view { require(counter.count() < 40, "at the end"); }

    // expect-fail: at the end
    function invariant_Holds() public {}

    // expect-fail: on the way
    function invariant_BreaksFirst() public view { require(counter.count() < 5, "on the way"); }
}

contract Refuser {
    error Refused(uint256 code);

    function refuse() external { revert Refused(7); }
}

contract Reverts is Test {
    Refuser refuser = new Refuser();

    function invariant_Tolerated() public {}

    /// forge-config: default.invariant.fail_on_revert = true
    // expect-fail: Refused(7)
    function invariant_NotTolerated() public {}

    /// forge-config: default.invariant.fail_on_revert = true
    // expect-fail: Refused(7)
    function invariant_NotToleratedWhileOptimising() public pure returns (int256) { return 1; }
}

contract Asserter {
    uint256 calls;

    function byPanic() external { assert(calls++ < 2); }
    function byCheatcode() external { vm.assertLt(calls++, 2); }
    function withMessage() external { vm.assertLt(calls++, 2, "mine"); }
    function byOverflow() external { calls -= 1; }
    function rejected() external { vm.assume(calls++ > 9); }

    function thenRevert() external {
        vm.assertLt(calls++, 2);
        require(calls < 3, "afterwards");
    }
}

abstract contract Asserting is Targeting {
    constructor(bytes4 selector) { add(selectors, address(new Asserter()), selector); }
}

contract PanicInHandler is Asserting(Asserter.byPanic.selector) {
    // expect-fail: panic: assertion failed (0x01)
    function invariant_Any() public {}

    // expect-fail: panic: assertion failed (0x01)
    function invariant_Optimised() public pure returns (int256) { return 1; }
}

contract AssertionInHandler is Asserting(Asserter.byCheatcode.selector) {
    // expect-fail: assertion failed: 2 >= 2
    function invariant_Reverting() public {}

    /// forge-config: default.assertions_revert = false
    // expect-fail: assertion failed
    function invariant_Quiet() public {}
}

/// forge-config: default.assertions_revert = false
contract QuietAssertionBeforeARevert is Asserting(Asserter.thenRevert.selector) {
    // expect-fail: afterwards
    function invariant_Any() public {}
}

contract AssertionWithMessageIsARevert is Asserting(Asserter.withMessage.selector) {
    function invariant_Any() public {}
}

contract OverflowIsARevert is Asserting(Asserter.byOverflow.selector) {
    function invariant_Any() public {}
}

contract EverythingRejected is Asserting(Asserter.rejected.selector) {
    /// forge-config: default.invariant.max_assume_rejects = 20
    // expect-fail: `vm.assume` rejected too many inputs (20 allowed)
    function invariant_Any() public {}
}

contract Market {
    enum Side { Buy, Sell }

    function trade(Side side) external {}
}

/// forge-config: default.invariant.fail_on_revert = true
contract Enums is Test {
    Market market = new Market();

    function invariant_StayInRange() public {}
}

contract Bank {
    mapping(address => uint256) balances;

    constructor(address customer) payable { balances[customer] = 1 ether; }

    function withdraw() external {
        (bool paid,) = msg.sender.call{value: balances[msg.sender]}("");
        require(paid);
        balances[msg.sender] = 0;
    }
}

contract Reentrancy is Targeting {
    address constant CUSTOMER = address(0xC0FFEE);
    Bank bank = new Bank{value: 5 ether}(CUSTOMER);

    function setUp() public { senders.push(CUSTOMER); }

    function invariant_HonestCustomer() public view { require(CUSTOMER.balance <= 1 ether); }

    /// forge-config: default.invariant.call_override = true
    // expect-fail: robbed
    function invariant_HostileCustomer() public view { require(CUSTOMER.balance <= 1 ether, "robbed"); }
}

contract Purse {
    function accept() external {}

    function refuse() external { revert("no"); }
}

contract DealInSetUp {
    address[] senders = [address(0xA11CE)];
    Purse purse = new Purse();

    function setUp() public {
        vm.deal(senders[0], 5);
    }

    function targetSenders() external view returns (address[] memory) { return senders; }

    function invariant_OutlivesRevertedCalls() public view { require(senders[0].balance == 5, "undone"); }
}
