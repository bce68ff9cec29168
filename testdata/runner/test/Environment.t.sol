// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm, console} from "skribe/Test.sol";

library Twice {
    function of_(uint256 value) external pure returns (uint256) {
        return 2 * value;
    }
}

contract EnvironmentTest is Test {
    address constant SENDER = 0x1804c8AB1F12E6bbf3894d4083f33e07309d1f38;
    address constant FACTORY = 0x4e59b44847b379578588920cA78FbF26c0B4956C;

    uint256 balanceAtBirth = address(this).balance;
    uint256 factorySizeAtBirth = FACTORY.code.length;
    uint256 counter;

    function setUp() public {
        counter = 1;
        assembly {
            tstore(0, 1)
        }
    }

    function test_Accounts() public view {
        assertEq(address(this), 0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496);
        assertEq(abi.encode(msg.sender, tx.origin, vm.getNonce(SENDER)), abi.encode(SENDER, SENDER, 2));
        assertEq(abi.encode(balanceAtBirth, SENDER.balance), abi.encode(type(uint96).max, type(uint96).max));
        assertEq(abi.encode(factorySizeAtBirth, FACTORY.code.length), abi.encode(0, 69));
        assertEq(address(vm).codehash, 0xb0450508e5a2349057c3b4c9c84524d62be4bb17e565dbe2df34725a26872291);
    }

    function test_Block() public view {
        assertEq(abi.encode(block.number, block.timestamp, block.chainid), abi.encode(1, 1, 31337));
        assertEq(abi.encode(block.gaslimit, block.basefee, block.blobbasefee), abi.encode(50_000_000, 0, 1));
    }

    function test_Library() public pure {
        assertEq(Twice.of_(2), 4);
        assertEq(address(Twice), vm.computeCreateAddress(0x1F95D37F27EA0dEA9C252FC09D5A6eaA97647353, 0));
    }

    function testFuzz_EachCaseStartsAfterSetUp(uint256 value) public {
        uint256 transient_;
        assembly {
            transient_ := tload(0)
        }
        assertEq(abi.encode(counter, transient_, block.timestamp), abi.encode(1, 0, 1));
        counter = value;
        vm.warp(value);
    }

    // expect-gas: 378
    function test_RefundIsDeducted() public {
        counter = 0;
    }
}

contract FloorTest {
    // expect-gas: 121
    function test_CalldataFloor() public {}
}

contract GasPriceInConstructorTest is Test {
    constructor() {
        vm.txGasPrice(3);
    }

    // expect-log: coinbase 1087674
    function test_TheFactoryPaysTheCoinbaseToo() public view {
        console.log("coinbase", block.coinbase.balance);
        assertEq(address(0x3fAB184622Dc19b6109349B94811493BF2a45362).balance, 0);
    }
}
