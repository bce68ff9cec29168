// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm, console} from "skribe/Test.sol";

contract Cells {
    uint256[4] public cell;

    function set(uint256 index, uint256 value) external {
        cell[index] = value;
    }
}

contract ArbitraryStorageTest is Test {
    Cells source = new Cells();
    Cells twin = new Cells();

    function setUp() public {
        source.set(0, 5);
    }

    // expect-log: read 29480312090979359300638539394764755734340632773484518567700184148285833887813
    // expect-log: loaded 44965075401677128672174502994252196597936238863057871914030756551273958400699
    // expect-gas: 15995
    function test_unsetSlotsGetALastingValue() public {
        vm.setSeed(1);
        vm.setArbitraryStorage(address(source));
        assertEq(source.cell(0), 5);
        console.log("read", source.cell(1));
        console.log("loaded", uint256(vm.load(address(source), bytes32(uint256(2)))));
        assertEq(uint256(vm.load(address(source), bytes32(uint256(1)))), source.cell(1));
        source.set(1, 0);
        assertEq(source.cell(1), 0);
    }

    function test_overwriting() public {
        vm.setArbitraryStorage(address(source), true);
        assertTrue(source.cell(0) != 5);
        assertEq(source.cell(0), source.cell(0));
    }

    // expect-gas: 16170
    function test_aCopySharesValuesDrawnLater() public {
        vm.setArbitraryStorage(address(source));
        vm.copyStorage(address(source), address(twin));
        assertEq(twin.cell(1), source.cell(1));
        assertEq(source.cell(2), twin.cell(2));
        assertTrue(twin.cell(1) != 0);
    }

    /// forge-config: default.isolate = true
    // expect-gas: 26150
    function test_anIsolatedReadWarmsTheCopy() public {
        test_aCopySharesValuesDrawnLater();
    }

    function test_aCopyReplacesWhatWasWritten() public {
        source.set(1, 6);
        twin.set(2, 7);
        vm.copyStorage(address(source), address(twin));
        assertEq(twin.cell(1), 6);
        assertEq(twin.cell(2), 0);
    }

    // expect-fail: vm.copyStorage: target address cannot have arbitrary storage
    function test_copyingOntoArbitraryStorage() public {
        vm.setArbitraryStorage(address(twin));
        vm.copyStorage(address(source), address(twin));
    }

    /// forge-config: default.isolate = true
    // expect-gas: 35520
    function test_aZeroSurvivesIsolatedReads() public {
        vm.setArbitraryStorage(address(source));
        assertTrue(source.cell(1) != 0);
        source.set(1, 0);
        assertEq(source.cell(1), 0);
    }
}
