// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Test, vm, console} from "skribe/Test.sol";
import "../test/Chains.sol";

contract LaunchTest is Test {
    function test_launchedOnFork() public view {
        assertEq(vm.activeFork(), 0);
        assertEq(block.chainid, FIRST_ID);
        console.log("block", block.number);
        console.log("base fee", block.basefee);
        console.log("count", TICKER.count());
    }
}

contract ReadTest is Test {
    function setUp() public {
        vm.createSelectFork(vm.rpcUrl("first"), 3);
    }

    function test_count() public view {
        assertEq(TICKER.count(), 4);
    }

    function test_accountsAndHashes() public view {
        assertEq(PAYEE.balance, 100);
        assertTrue(blockhash(1) != 0);
        assertEq(TICKER.count(), 4);
    }

    function testFuzz_sameBlockByAlias(bool) public {
        vm.createSelectFork("first", 3);
        assertEq(TICKER.count(), 4);
    }
}

contract OtherReadTest is Test {
    function test_sameSlot() public {
        vm.createSelectFork("first", 3);
        assertEq(TICKER.count(), 4);
    }
}

/// Each of these would pass if a failed request were a revert, or read as zero.
contract CatchTest is Test {
    function setUp() public {
        vm.createSelectFork("first", 3);
        new Catcher();
    }

    function test_tryCall() public view {
        try TICKER.count() {} catch {}
    }

    function test_tryCheatcode() public view {
        try vm.load(address(TICKER), 0) {} catch {}
    }

    function test_expectRevert() public {
        vm.expectRevert();
        this.load();
    }

    function testFuzz_tryCheatcode(bool) public view {
        try this.load() {} catch {}
    }

    /// forge-config: default.isolate = true
    function test_isolated() public {
        try this.count() {} catch {}
    }

    function invariant_handlerCatches() public {}

    function load() external view {
        vm.load(address(TICKER), 0);
    }

    function count() external {
        tick();
    }
}

contract Catcher {
    uint256 calls;

    function read() external {
        calls++;
        try TICKER.count() {} catch {}
    }
}

contract SingleTest is Test {
    function test_catchesCreateFork() public {
        try vm.createSelectFork(vm.rpcUrl("first"), 3) {} catch {}
    }

    function test_catchesRpc() public {
        try vm.rpc(vm.rpcUrl("first"), "eth_blockNumber", "[]") {} catch {}
    }

    function test_balanceAtGenesis() public {
        vm.createSelectFork("first", uint256(0));
        console.log("balance", RICH.balance);
    }

    function test_changesNode() public {
        vm.createSelectFork("first", 4);
        vm.rpc("anvil_setBalance", string.concat('["', vm.toString(RICH), '", "0x5"]'));
        assertEq(RICH.balance, 5);
    }

    function test_minesAndFails() public {
        vm.createSelectFork(vm.rpcUrl("first"));
        vm.resolveEnv("${FIRST_NODE}");
        vm.getChain("mainnet");
        vm.rpc(vm.rpcUrl("first"), "anvil_mine", "[]");
        revert("after mining");
    }

    function test_secondNode() public {
        vm.createSelectFork("scratch");
    }

    function test_beforeTransaction() public {
        vm.createSelectFork("first", FOURTH_TICK);
        assertEq(TICKER.count(), 3);
    }
}
