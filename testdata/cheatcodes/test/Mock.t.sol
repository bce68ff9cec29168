// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";

contract Oracle {
    uint256 public asked;

    function price(uint256 asset) external payable virtual returns (uint256) {
        return asset;
    }
}

contract CountingOracle is Oracle {
    function price(uint256) external payable override returns (uint256) {
        return ++asked;
    }
}

contract MockTest is Test {
    Oracle oracle = new Oracle();

    // expect-gas: 13589
    function test_LongestPrefixWins() public {
        vm.mockCall(address(oracle), Oracle.price.selector, abi.encode(10));
        vm.mockCall(address(oracle), abi.encodeCall(Oracle.price, (2)), abi.encode(20));
        assertEq(oracle.price(1), 10);
        assertEq(oracle.price(2), 20);
        vm.clearMockedCalls();
        assertEq(oracle.price(2), 2);
    }

    function test_ValueSelectsAndMoves() public {
        vm.mockCall(address(oracle), Oracle.price.selector, abi.encode(10));
        vm.mockCall(address(oracle), 5, Oracle.price.selector, abi.encode(50));
        assertEq(oracle.price{value: 4}(1), 10);
        assertEq(oracle.price{value: 5}(1), 50);
        assertEq(address(oracle).balance, 9);
    }

    function test_ListRepeatsItsLastAnswer() public {
        bytes[] memory answers = new bytes[](2);
        (answers[0], answers[1]) = (abi.encode(10), abi.encode(20));
        vm.mockCalls(address(oracle), abi.encodePacked(Oracle.price.selector), answers);
        assertEq(abi.encode(oracle.price(1), oracle.price(1), oracle.price(1)), abi.encode(10, 20, 20));
    }

    function test_AddressWithoutCodeGetsSome() public {
        vm.mockCall(address(0xD00D), Oracle.price.selector, abi.encode(10));
        assertEq(Oracle(address(0xD00D)).price(1), 10);
        assertEq(address(0xD00D).code, hex"00");
    }

    function test_FunctionRunsOnTheMockedStorage() public {
        vm.mockFunction(address(oracle), address(new CountingOracle()), abi.encodePacked(Oracle.price.selector));
        assertEq(oracle.price(9), 1);
        assertEq(oracle.asked(), 1);
    }

    function test_MockedRevertMovesNoValue() public {
        vm.mockCallRevert(address(oracle), Oracle.price.selector, "closed");
        vm.expectRevert("closed");
        oracle.price{value: 5}(1);
        assertEq(address(oracle).balance, 0);
    }

    // expect-fail: EvmError: Revert
    function test_MockedCallStillNeedsFunds() public {
        vm.mockCall(address(oracle), Oracle.price.selector, abi.encode(10));
        oracle.price{value: type(uint128).max}(1);
    }
}
