// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Test, vm} from "skribe/Test.sol";
import {Targeting} from "./Targeting.sol";

address constant PLACE = address(0xBEEF);

contract Box {
    uint256 public value;

    function set(uint256 next) external { value = next; }
    function tellByReverting() external view { require(value == 0); }
}

/// Changes one thing at a time and changes it back with the next call. Between changes it rests, so that
/// a check which was wrongly taken to be unaffected would never see the change.
contract Flicker {
    uint256 calls;
    Box public box = new Box();

    function step() external {
        (uint256 what, uint256 phase) = (calls / 4, calls % 4);
        calls++;
        if (phase < 2) return;
        uint256 on = phase == 2 ? 1 : 0;
        if (what == 0) box.set(on);
        if (what == 1) vm.deal(PLACE, on);
        if (what == 2) vm.etch(PLACE, new bytes(on));
        if (what == 3) vm.warp(1 + on);
        if (what == 4) vm.coinbase(address(uint160(on)));
        if (what == 5) vm.setBlockhash(0, bytes32(on));
        if (what == 6) vm.mockCall(address(box), abi.encodeCall(box.value, ()), abi.encode(2 * on));
        if (what == 7) vm.setEnv("SKRIBE_FLICKER", on == 1 ? "true" : "false");
        if (what == 8) vm.store(PLACE, 0, bytes32(on));
    }
}

/// One run, since the variable is shared by all that run at a time.
/// forge-config: default.invariant.runs = 1
contract EveryChangeIsSeen is Targeting {
    Flicker flicker = new Flicker();
    Box box = flicker.box();

    function setUp() public { contracts.push(address(flicker)); }

    // expect-fail: storage
    function invariant_Storage() public view { require(box.value() != 1, "storage"); }

    // expect-fail: reverted frame
    function invariant_StorageReadInARevertedFrame() public view {
        try box.tellByReverting() {} catch { revert("reverted frame"); }
    }

    // expect-fail: balance
    function invariant_Balance() public view { require(PLACE.balance == 0, "balance"); }

    // expect-fail: code
    function invariant_Code() public view { require(PLACE.code.length == 0, "code"); }

    // expect-fail: time
    function invariant_Time() public view { require(block.timestamp == 1, "time"); }

    // expect-fail: coinbase
    function invariant_Coinbase() public view { require(block.coinbase == address(0), "coinbase"); }

    function invariant_BlockHashesLastOneCall() public view { require(blockhash(0) != bytes32(uint256(1)), "block hash"); }

    // expect-fail: mock
    function invariant_Mock() public view { require(box.value() != 2, "mock"); }

    // expect-fail: variable
    function invariant_Variable() public view { require(!vm.envOr("SKRIBE_FLICKER", false), "variable"); }

    // expect-fail: load
    function invariant_Load() public view { require(vm.load(PLACE, 0) == 0, "load"); }
}
