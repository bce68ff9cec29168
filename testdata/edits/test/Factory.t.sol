// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

import "../src/Factory.sol";

contract FactoryTest {
    event Made(Vault vault);

    Factory factory = new Factory("first");

    function test_make() public {
        emit Made(factory.make(3));
        emit Made(Maker.make());
    }

    function test_second() public {
        require(address(new Factory("second").left()).codehash == keccak256(type(Left).runtimeCode));
    }
}
