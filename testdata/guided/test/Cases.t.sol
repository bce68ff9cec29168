// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract Store {
    uint256 public total;

    function add(uint256 amount) external { total += amount / 4; }
}

/// Each of these fails for inputs that chance would not find.
contract Needles is Test {
    enum Side { Buy, Sell }

    struct Order {
        Side side;
        int24 tick;
        bytes4 tag;
    }

    Store store = new Store();

    function wrap(uint256 x, uint256 least, uint256 most) internal pure returns (uint256) {
        return x >= least && x <= most ? x : least + x % (most - least + 1);
    }

    // expect-fail: found
    // expect-args: 9090909091
    function testScaled(uint64 x) public pure { require(uint256(x) * 11 != 1e11 + 1, "found"); }

    // expect-fail-containing: assertion failed
    // expect-args: -7000000001
    function testSignedInAnAssertion(int96 x) public pure { vm.assertNotEq(int256(x) * -3 + 4, 21_000_000_007); }

    // expect-fail: found
    // expect-args: 3141592653
    function testSquare(uint64 x) public pure { require(uint256(x) * x != 9_869_604_397_383_578_409, "found"); }

    // expect-fail: found
    function testRemainders(uint64 x) public pure { require(x % 997 != 3 || x % 99_991 != 4 || x % 7919 != 5, "found"); }

    // expect-fail: found
    function testBoundedTogether(uint256 a, uint256 b) public pure {
        require(wrap(a, 1e9, 1e18) + wrap(b, 1e9, 1e18) != 19e17 + 12, "found");
    }

    // expect-fail: found
    // expect-args: 4660, 43981, 195948557
    function testPacked(uint16 a, uint16 b, uint32 c) public pure {
        require((uint256(a) << 48 | uint256(b) << 32 | c) != 0x1234_abcd_0bad_f00d, "found");
    }

    // expect-fail: found
    function testStruct(Order memory order) public pure {
        if (order.side == Side.Sell && order.tick / 10 == -80_000) {
            require(order.tag != bytes4(uint32(uint24(order.tick))), "found");
        }
    }

    // expect-fail: found
    function testNestedLists(uint16[][] calldata rows) public pure {
        if (rows.length == 2 && rows[1].length == 3) require(uint256(rows[1][2]) * 3 != 12_003, "found");
    }

    // expect-fail: found
    function testTextLetterByLetter(string calldata text) public pure {
        bytes memory shifted = "tlsjcf";
        if (bytes(text).length != shifted.length) return;
        for (uint256 i; i < shifted.length; i++) if (uint8(bytes(text)[i]) != uint8(shifted[i]) - 1) return;
        revert("found");
    }

    // expect-fail: found
    function testTextByItsHash(string memory text) public view {
        require(keccak256(bytes(text)) != keccak256(abi.encodePacked("key", uint8(48 + block.number))), "found");
    }

    // expect-fail: found
    function testThroughStorage(uint128 amount) public {
        store.add(amount);
        store.add(400);
        require(store.total() != 123_456_789_012, "found");
    }

    // expect-fail: found
    function testThroughTheClock(uint32 wait) public {
        vm.warp(1e9 + uint256(wait));
        require(block.timestamp % 365 days != 54_321, "found");
    }

    // expect-fail: found
    function testTurningPoint(uint96 debt, uint96 collateral) public pure {
        vm.assume(debt > 1e18);
        if (uint256(collateral) < uint256(debt) + 1e9 + 7) return;
        require(uint256(collateral) > uint256(debt) + 1e9 + 7, "found");
    }
}

/// Each of these fails only for inputs that no test may be given.
contract OutOfBounds is Test {
    enum Side { Buy, Sell }

    function testEnum(Side side) public pure { require(uint256(side) * 5 != 10); }

    function testAssumed(uint256 x) public pure {
        vm.assume(x % 2 == 0);
        require(x != 1_234_567);
    }

    function testForesight(uint256 x) public { require(x != vm.randomUint()); }

    function testText(string calldata text) public pure {
        if (bytes(text).length == 1) require(bytes(text)[0] != 0xff && uint8(bytes(text)[0]) != 32);
    }
}
