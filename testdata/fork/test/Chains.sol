// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {vm} from "skribe/Test.sol";

// The node `first` has the blocks of history.json. The node `optimism` has only its genesis.
uint256 constant FIRST_ID = 1001;
uint256 constant SECOND_ID = 1002;

/// Deployed in block 1. A call without data counts and emits the count; any other returns it.
interface Ticker {
    function count() external view returns (uint256);
}

Ticker constant TICKER = Ticker(0x5FbDB2315678afecb367f032d93F642f64180aa3);
bytes32 constant TICK_TOPIC = bytes32(uint256(7));

address constant RICH = 0x70997970C51812dc3A010C7d01b50e0d17dc79C8;
address constant PAYEE = address(0xBEEF);

// The transactions of block 3, in order. Block 2 has the first tick.
bytes32 constant SECOND_TICK = 0x2be98c754d90633bc6ea92947f2263249b83de1541e21ed9bc0a9666bb0e33bd;
bytes32 constant PAYMENT = 0x3c46d7dd40a7719d755e3d88e64fda8992d1daf277f82540bbc6b2d530fcc05e;
bytes32 constant THIRD_TICK = 0x41a87b2782061fa5da1ed7d630e76f9ee9e908e48889a554761b56904d2120ca;
bytes32 constant FOURTH_TICK = 0xe45f7dd4a02542d0a5191f245585ed1374fbdf51ff4a687d9f95764e5351f76f;

function tick() {
    (bool ticked,) = address(TICKER).call("");
    require(ticked);
}

contract Box {
    uint256 public value;

    function set(uint256 next) external {
        value = next;
    }
}

contract Cheater {
    function warp() external {
        vm.warp(5);
    }

    function spawn() external returns (Cheater) {
        return Cheater(deploy(address(this).code));
    }
}

function deploy(bytes memory code) returns (address created) {
    bytes memory creation = abi.encodePacked(hex"61", uint16(code.length), hex"80600a5f395ff3", code);
    assembly {
        created := create(0, add(creation, 32), mload(creation))
    }
}
