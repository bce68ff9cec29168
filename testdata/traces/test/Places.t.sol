// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

contract Gate {
    function pass(uint256 key) external pure {
        require(key == 1, "wrong key");
    }
}

/// Links no library, so Forge's backtrace has places for it.
contract PlacesTest {
    function testWrongKey() public {
        new Gate().pass(2);
    }
}
