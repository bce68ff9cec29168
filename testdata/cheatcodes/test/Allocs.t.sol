// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm, console} from "skribe/Test.sol";

contract AllocsTest is Test {
    address constant RICH = address(0xaaaa);
    address constant STORE = address(0xbbbb);
    bytes32 constant SLOT = bytes32(uint256(1));

    // expect-gas: 10480
    function test_loadingAGenesisFile() public {
        vm.store(STORE, 0, SLOT);
        vm.loadAllocs("fixtures/genesis.json");
        assertEq(RICH.balance, 1000);
        assertEq(vm.getNonce(RICH), 3);
        assertEq(STORE.code, hex"00");
        assertEq(uint256(vm.load(STORE, SLOT)), 42);
        assertEq(vm.load(STORE, 0), SLOT);
    }

    // expect-log: {"0x000000000000000000000000000000000000aaaa":{"nonce":"0x3","balance":"0x3e8","code":"0x","storage":{}},"0x000000000000000000000000000000000000bbbb":{"nonce":"0x0","balance":"0x0","code":"0x00","storage":{"0x0000000000000000000000000000000000000000000000000000000000000001":"0x000000000000000000000000000000000000000000000000000000000000002a"}}}
    function test_aDumpLoadsAgain() public {
        vm.loadAllocs("fixtures/genesis.json");
        vm.createDir("scratch/allocs", true);
        vm.dumpState("scratch/allocs/dump.json");
        console.log(vm.readFile("scratch/allocs/dump.json"));
        vm.deal(RICH, 1);
        vm.loadAllocs("scratch/allocs/dump.json");
        assertEq(RICH.balance, 1000);
    }

    // expect-gas: 7476
    function test_cloning() public {
        vm.loadAllocs("fixtures/genesis.json");
        vm.cloneAccount(STORE, RICH);
        assertEq(RICH.balance, 0);
        assertEq(RICH.code, hex"00");
        assertEq(uint256(vm.load(RICH, SLOT)), 42);
    }

    // expect-fail: vm.loadAllocs: allocs file does not exist: fixtures/nothing.json
    function test_aMissingFile() public {
        vm.loadAllocs("fixtures/nothing.json");
    }
}
