// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, console} from "skribe/Test.sol";

contract ConsoleTest is Test {
    event log_named_decimal_uint(string key, uint256 value, uint256 decimals);

    // expect-log: 1.5 ether is 100% of it
    // expect-log: first
    // expect-log: second 2
    // expect-log: price: 1.50
    function test_output() public {
        console.log("%18e ether is 100%% of it", 1.5 ether);
        console.log("");
        console.log("first\nsecond", 2);
        emit log_named_decimal_uint("price", 150, 2);
    }

    // expect-fail: the console refused a call
    function test_unknownSelector() public view {
        console.send(abi.encodeWithSignature("log(uint)", 1));
    }
}
