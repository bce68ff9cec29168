// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm, console} from "skribe/Test.sol";

contract Ledger {
    uint256 public total = 1;

    function add(uint256 amount) external returns (address origin, uint256 earlier) {
        total += amount;
        assembly {
            earlier := tload(0)
            tstore(0, 1)
        }
        return (tx.origin, earlier);
    }

    function clear() external {
        total = 0;
    }

    function addAndRevert() external {
        total += 1;
        revert("undone");
    }
}

/// forge-config: default.isolate = true
contract IsolationTest is Test {
    Ledger ledger;

    function setUp() public {
        ledger = new Ledger();
    }

    // expect-gas: 74197
    function test_EachCallIsATransaction() public {
        uint64 nonce = vm.getNonce(address(this));
        ledger.add(1);
        (address origin, uint256 earlier) = ledger.add(1);
        assertEq(abi.encode(origin, earlier, ledger.total()), abi.encode(tx.origin, 0, 3));
        assertEq(vm.getNonce(address(this)), nonce + 2);
    }

    // expect-gas: 29655
    // expect-log: charged 21463
    function test_Refund() public {
        ledger.clear();
        console.log("charged", vm.lastCallGas().gasTotalUsed);
    }

    // expect-gas: 41140
    function test_Revert() public {
        vm.expectRevert("undone");
        ledger.addAndRevert();
        assertEq(ledger.total(), 1);
    }

    // expect-gas: 498215
    function test_Creates() public {
        vm.prank(address(0xB0B));
        assertEq(address(new Ledger()), vm.computeCreateAddress(address(0xB0B), 0));
        assertEq(new Ledger{salt: 0}().total(), 1);
    }
}

/// forge-config: default.isolate = true
contract IsolatedViewTest is Test {
    Ledger ledger = new Ledger();
    uint256 own;

    // expect-gas: 34805
    function test_OwnSlotIsPricedAsUnchangedAfterIt() public {
        own = 1;
        ledger.total();
        own = 2;
    }
}

/// forge-config: default.isolate = true
contract IsolatedHardForkTest is Test {
    // expect-gas: 26625
    function test_ACallHasThePricesOfTheNewOne() public {
        // Reads a slot.
        vm.etch(address(0xC0DE), hex"600054");
        vm.setEvmVersion("istanbul");
        (bool ran,) = address(0xC0DE).call("");
        assertTrue(ran);
    }
}
