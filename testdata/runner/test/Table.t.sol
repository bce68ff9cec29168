// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, console} from "skribe/Test.sol";

contract TableTest is Test {
    uint256[] public fixtureRoot = [2, 3, 4];
    uint256[] public fixtureSquare = [4, 9, 16];
    uint256[] public fixtureShort = [1];
    uint256[] public fixtureEmpty;

    // expect-log: row 2
    // expect-log: row 3
    // expect-log: row 4
    function tableSquares(uint256 root, uint256 square) public view {
        console.log("row", root);
        assertEq(root * root, square);
    }

    // expect-fail: assertion failed: 6 != 9
    // expect-args: 3, 9
    function tableStopsAtTheFirstFailure(uint256 root, uint256 square) public pure {
        assertEq(root + root, square);
    }

    // expect-fail: Table test should have at least one parameter
    function tableWithoutParameters() public {}

    // expect-fail: Table test should have fixtures defined
    function tableWithoutFixtures(uint256 unknown) public {}

    // expect-fail: Table test should have at least one fixture
    function tableWithoutRows(uint256 empty) public {}

    // expect-fail: No fixture defined for param unknown
    function tableWithAMissingColumn(uint256 root, uint256 unknown) public {}

    // expect-fail: 1 fixtures defined for short (expected 3)
    function tableWithAShortColumn(uint256 root, uint256 short) public {}
}
