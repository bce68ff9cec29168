// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Test, Vm, vm, console} from "skribe/Test.sol";
import "./Chains.sol";

contract AccessTest is Test {
    Cheater constant STRANGER = Cheater(address(0x5747));
    Cheater own;

    function setUp() public {
        own = new Cheater().spawn();
        vm.makePersistent(address(own));
        vm.createSelectFork("first", 1);
        vm.etch(address(STRANGER), address(own).code);
    }

    function test_ownContractsAndTheirs() public {
        own.warp();
        own.spawn().warp();
    }

    // expect-fail: cheatcodes are not enabled for 0x0000000000000000000000000000000000005747; see `vm.allowCheatcodes(address)`
    function test_stranger() public {
        STRANGER.warp();
    }

    /// forge-config: default.isolate = true
    // expect-fail: cheatcodes are not enabled for 0x0000000000000000000000000000000000005747; see `vm.allowCheatcodes(address)`
    function test_isolatedStranger() public {
        STRANGER.warp();
    }

    // expect-fail: cheatcodes are not enabled for 0xa8907b53c99ebF4A1908E9F8C1cf58a86235A1E7; see `vm.allowCheatcodes(address)`
    function test_strangersContract() public {
        STRANGER.spawn().warp();
    }

    function test_allowed() public {
        vm.allowCheatcodes(address(STRANGER));
        STRANGER.warp();
        STRANGER.spawn().warp();
    }
}

/// forge-config: default.always_use_create_2_factory = true
contract FactoryAccessTest is Test {
    function test_theFactoryHandsAccessOn() public {
        vm.createSelectFork("first", 1);
        new Cheater{salt: 0}().warp();
    }
}
