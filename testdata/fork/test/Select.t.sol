// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Test, Vm, vm, console} from "skribe/Test.sol";
import "./Chains.sol";

contract CreateTest is Test {
    // expect-gas: 14865
    function test_latest() public {
        assertEq(vm.createSelectFork("first"), 0);
        assertEq(block.number, 4);
        assertEq(block.timestamp, 1700000400);
        assertEq(block.chainid, FIRST_ID);
        assertEq(TICKER.count(), 4);
        assertEq(RICH.balance, 10000 ether);
    }

    // expect-log: base fee 875496984
    // expect-log: gas limit 30000000
    // expect-log: gas price 0
    // expect-log: blob base fee 1
    // expect-log: sender's balance 79228162514264337593543950335
    function test_blockIsTheChains() public {
        vm.createSelectFork("first", 2);
        console.log("base fee", block.basefee);
        console.log("gas limit", block.gaslimit);
        console.log("gas price", tx.gasprice);
        console.log("blob base fee", block.blobbasefee);
        console.log("sender's balance", msg.sender.balance);
        assertTrue(block.prevrandao != 0);
    }

    function test_blockHashes() public {
        vm.createSelectFork("first", 3);
        assertEq(blockhash(2), keccak256(vm.getRawBlockHeader(2)));
        vm.setBlockhash(1, "mine");
        assertEq(blockhash(1), "mine");
        vm.roll(100);
        assertEq(blockhash(4), keccak256(vm.getRawBlockHeader(4)));
        assertEq(blockhash(99), keccak256(""));
    }

    function test_byUrl() public {
        vm.createSelectFork(vm.rpcUrl("first"), 2);
        assertEq(TICKER.count(), 1);
    }

    function test_creatingDoesNotSelect() public {
        assertEq(vm.createFork("first"), 0);
        assertEq(vm.createFork("first"), 1);
        assertEq(block.chainid, 31337);
        expectError("no active fork");
        vm.activeFork();
    }

    // expect-gas: 121560
    function test_contractCreatedBeforeIsOnEveryFork() public {
        Box box = new Box();
        box.set(1);
        uint256 second = vm.createFork("optimism");
        vm.createSelectFork("first");
        box.set(2);
        vm.selectFork(second);
        assertEq(box.value(), 1);
    }

    // expect-gas: 4885
    function test_accountLoadedBeforeIsReadAgain() public {
        vm.deal(RICH, 1);
        vm.createSelectFork("first");
        assertEq(RICH.balance, 10000 ether);
    }

    function testFuzz_eachCaseStartsAfresh(uint8 ticks) public {
        assertEq(vm.createSelectFork("first", 2), 0);
        for (uint256 i; i < ticks % 4; i++) {
            tick();
        }
        assertEq(TICKER.count(), 1 + ticks % 4);
    }

    // expect-fail: vm.selectFork: No matching fork found for 3
    function test_unknownFork() public {
        vm.selectFork(3);
    }

    // expect-fail: vm.createFork: invalid rpc url: nowhere
    function test_unknownAlias() public {
        vm.createFork("nowhere");
    }

    // expect-fail: vm.createFork: failed to get block number: 100; latest block number: 4
    function test_futureBlock() public {
        vm.createFork("first", 100);
    }

    // expect-fail: vm.createSelectFork: cannot select forks during a broadcast
    function test_duringBroadcast() public {
        vm.startBroadcast();
        vm.createSelectFork("first");
    }
}

contract SwitchTest is Test {
    uint256 first;
    uint256 second;
    Box kept;
    Box local;

    function setUp() public {
        kept = new Box();
        vm.makePersistent(address(kept));
        second = vm.createFork("optimism");
        first = vm.createSelectFork("first", 2);
        local = new Box();
        kept.set(1);
        tick();
    }

    // expect-gas: 12874
    function test_setUpCarriesOver() public view {
        assertEq(vm.activeFork(), first);
        assertEq(block.chainid, FIRST_ID);
        assertEq(block.number, 2);
        assertEq(TICKER.count(), 2);
    }

    // expect-gas: 31971
    function test_eachForkKeepsItsState() public {
        tick();
        vm.deal(RICH, 1);
        vm.selectFork(second);
        assertEq(block.chainid, SECOND_ID);
        assertEq(address(TICKER).code.length, 0);
        assertEq(address(local).code.length, 0);
        assertEq(RICH.balance, 10000 ether);
        vm.selectFork(first);
        assertEq(TICKER.count(), 3);
        assertEq(RICH.balance, 1);
    }

    function test_eachForkKeepsItsTimeAndNumber() public {
        vm.warp(7);
        vm.roll(8);
        vm.fee(9);
        vm.selectFork(second);
        assertEq(vm.getBlockNumber(), 0);
        vm.selectFork(first);
        assertEq(vm.getBlockTimestamp(), 7);
        assertEq(vm.getBlockNumber(), 8);
        assertTrue(block.basefee != 9);
    }

    // expect-gas: 25927
    function test_persistentAccountsComeAlong() public {
        assertEq(kept.value(), 1);
        vm.selectFork(second);
        assertEq(kept.value(), 1);
        kept.set(2);
        vm.selectFork(first);
        assertEq(kept.value(), 2);
        vm.createSelectFork("first", 1);
        assertEq(kept.value(), 2);
    }

    // expect-gas: 11710
    function test_remoteAccountMadePersistent() public {
        vm.makePersistent(address(TICKER), RICH);
        vm.selectFork(second);
        assertEq(TICKER.count(), 2);
    }

    function test_revokePersistent() public {
        assertTrue(vm.isPersistent(address(this)));
        assertTrue(vm.isPersistent(msg.sender));
        assertFalse(vm.isPersistent(address(local)));
        vm.revokePersistent(address(kept));
        assertFalse(vm.isPersistent(address(kept)));
        vm.createSelectFork("first", 1);
        kept.set(5);
        vm.selectFork(first);
        assertEq(kept.value(), 1);
    }

    function test_clonedAccountIsPersistent() public {
        vm.cloneAccount(address(TICKER), PAYEE);
        assertTrue(vm.isPersistent(PAYEE));
    }

    // expect-gas: 56388
    function test_snapshotRestoresItsFork() public {
        uint256 snapshot = vm.snapshotState();
        tick();
        vm.selectFork(second);
        kept.set(3);
        vm.revertToState(snapshot);
        assertEq(vm.activeFork(), first);
        assertEq(block.chainid, FIRST_ID);
        assertEq(TICKER.count(), 2);
        assertEq(kept.value(), 1);
    }

    function test_snapshotUndoesRoll() public {
        uint256 snapshot = vm.snapshotState();
        vm.rollFork(3);
        vm.revertToState(snapshot);
        assertEq(block.number, 2);
        assertEq(PAYEE.balance, 0);
    }

    // expect-gas: 177811
    function test_helperSelects() public {
        Switcher helper = new Switcher();
        helper.select(second);
        assertEq(block.chainid, SECOND_ID);
        assertEq(helper.switches(), 1);
    }

    // expect-gas: 11582
    function test_revertLeavesForkSelected() public {
        try this.selectAndRevert() {} catch {}
        assertEq(vm.activeFork(), second);
    }

    function selectAndRevert() external {
        vm.selectFork(second);
        revert();
    }

    function test_openFrameOutlivesItsFork() public {
        Switcher helper = new Switcher();
        new Relay().select(helper, second);
        assertEq(vm.activeFork(), second);
    }

    function test_stateDiffNamesFork() public {
        vm.startStateDiffRecording();
        tick();
        assertEq(vm.stopAndReturnStateDiff()[0].chainInfo.forkId, first);
    }

    /// forge-config: default.isolate = true
    // expect-gas: 98703
    function test_isolated() public {
        tick();
        vm.selectFork(second);
        kept.set(4);
        vm.selectFork(first);
        assertEq(TICKER.count(), 3);
        assertEq(kept.value(), 4);
    }

    // expect-fail-containing: does not exist on active fork with id `0`
    function test_contractOfOtherFork() public {
        vm.selectFork(second);
        TICKER.count();
    }

    // expect-fail: Contract payee does not exist and is not marked as persistent, see `vm.makePersistent()`
    function test_contractOfNoFork() public {
        vm.label(PAYEE, "payee");
        Ticker(PAYEE).count();
    }

    // expect-fail: Contract 0x000000000000000000000000000000000000bEEF does not exist
    function test_persistentWithoutCode() public {
        vm.makePersistent(PAYEE);
        Ticker(PAYEE).count();
    }
}

contract Switcher {
    uint256 public switches;

    function select(uint256 fork) external {
        vm.selectFork(fork);
        switches++;
    }
}

contract Relay {
    uint256 calls;

    function select(Switcher helper, uint256 fork) external {
        helper.select(fork);
        calls++;
    }
}

contract ConstructorTest is Test {
    uint256 fork = vm.createSelectFork("first", 2);

    // expect-log: block 2
    // expect-log: chain 31337
    function test_forkCarriesOver() public view {
        assertEq(TICKER.count(), 1);
        console.log("block", block.number);
        console.log("chain", block.chainid);
    }
}

contract SnapshotBeforeForksTest is Test {
    // expect-log: fork 0
    // expect-log: block 1
    // expect-log: count 1
    function test_forkStaysActive() public {
        uint256 snapshot = vm.snapshotState();
        vm.createSelectFork("first", 2);
        vm.revertToState(snapshot);
        console.log("fork", vm.activeFork());
        console.log("block", block.number);
        console.log("count", TICKER.count());
    }
}

contract InvariantOnForkTest is Test {
    Box box;

    function setUp() public {
        vm.createSelectFork("first", 2);
        box = new Box();
    }

    /// forge-config: default.invariant.runs = 2
    /// forge-config: default.invariant.depth = 5
    function invariant_remoteStateStays() public view {
        assertEq(TICKER.count(), 1);
    }
}

contract LoadedSlotTest is Test {
    function setUp() public {
        vm.createSelectFork("first", 2);
        vm.load(address(TICKER), 0);
    }

    function test_comesAlongWithAPersistentAccount() public {
        vm.makePersistent(address(TICKER));
        vm.createSelectFork("optimism");
        assertEq(TICKER.count(), 1);
    }
}

contract Hopper {
    function hop(uint256 first, uint256 second) external {
        vm.selectFork(first);
        vm.selectFork(second);
    }
}

contract LeftBehind {
    uint256 writes;

    function run(Hopper hopper, uint256 first, uint256 second) external returns (uint256) {
        hopper.hop(first, second);
        return ++writes;
    }
}

contract HopTest is Test {
    function test_aCallerThatIsOnNeitherForkGoesOn() public {
        vm.createSelectFork("first", 1);
        (uint256 first, uint256 second) = (vm.createFork("first", 2), vm.createFork("first", 3));
        Hopper hopper = new Hopper();
        vm.makePersistent(address(hopper));
        assertEq(new LeftBehind().run(hopper, first, second), 1);
    }
}
