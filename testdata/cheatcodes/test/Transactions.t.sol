// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm} from "skribe/Test.sol";
import {Vm} from "cheatcodes/Vm.sol";

contract Till {
    uint256 public rings;

    function ring() external payable returns (address) {
        rings++;
        return tx.origin;
    }

    function refuse() external pure {
        revert("no");
    }

    function spin() external pure {
        while (true) {}
    }
}

contract RawTransactionTest is Test {
    uint256 constant KEY = 1;
    address sender = vm.addr(KEY);
    Till till = new Till();

    function setUp() public {
        vm.deal(sender, 1 ether);
    }

    /// A legacy transaction that pays 2 wei for each unit of gas.
    function signed(uint256 nonce, uint256 value, bytes4 selector) private view returns (bytes memory) {
        bytes[] memory fields = new bytes[](9);
        (fields[0], fields[1], fields[2]) = (number(nonce), number(2), number(100_000));
        (fields[3], fields[4], fields[5]) = (abi.encodePacked(till), number(value), abi.encodePacked(selector));
        fields[6] = number(block.chainid);
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(KEY, keccak256(vm.toRlp(fields)));
        (fields[6], fields[7], fields[8]) = (number(block.chainid * 2 + 8 + v), number(uint256(r)), number(uint256(s)));
        return vm.toRlp(fields);
    }

    function number(uint256 value) private pure returns (bytes memory digits) {
        for (; value > 0; value >>= 8) {
            digits = abi.encodePacked(uint8(value), digits);
        }
    }

    // expect-gas: 74271
    function test_executingIsFree() public {
        assertEq(vm.executeTransaction(signed(0, 5, Till.ring.selector)), abi.encode(sender));
        assertEq(till.rings(), 1);
        assertEq(sender.balance, 1 ether - 5);
        assertEq(vm.getNonce(sender), 1);
    }

    // expect-fail: vm.executeTransaction: transaction execution failed: transaction validation error: nonce 1 too high, expected 0
    function test_executingChecksTheNonce() public {
        vm.executeTransaction(signed(1, 0, Till.ring.selector));
    }

    // expect-fail: vm.executeTransaction: transaction reverted: 0x08c379a0000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000000000026e6f000000000000000000000000000000000000000000000000000000000000
    function test_executingARevert() public {
        vm.executeTransaction(signed(0, 0, Till.refuse.selector));
    }

    // expect-fail: vm.executeTransaction: transaction halted: OutOfGas(Basic)
    function test_executingAHalt() public {
        vm.executeTransaction(signed(0, 0, Till.spin.selector));
    }

    // expect-fail: vm.executeTransaction: transaction execution failed: transaction validation error: invalid chain ID
    function test_executingForAnotherChain() public {
        bytes memory transaction = signed(0, 0, Till.ring.selector);
        vm.chainId(5);
        vm.executeTransaction(transaction);
    }

    // expect-gas: 103576
    function test_broadcastingPaysFees() public {
        till.ring();
        vm.coinbase(address(0xc0));
        vm.broadcastRawTransaction(signed(9, 5, Till.ring.selector));
        assertEq(till.rings(), 2);
        assertTrue(address(0xc0).balance > 42_000);
        assertEq(sender.balance, 1 ether - 5 - address(0xc0).balance);
    }

    function testFuzz_broadcastingLeavesNothingToTheNextCase(uint8 value) public {
        vm.broadcastRawTransaction(signed(0, value, Till.ring.selector));
        assertEq(till.rings(), 1);
    }

    function test_broadcastingARevert() public {
        vm.broadcastRawTransaction(signed(0, 0, Till.refuse.selector));
        assertEq(vm.getNonce(sender), 1);
    }

    // expect-fail: vm.broadcastRawTransaction: transaction validation error: lack of funds (1000000000000000000) for max fee (1000000000000200000)
    function test_broadcastingWithoutFunds() public {
        vm.broadcastRawTransaction(signed(0, 1 ether, Till.ring.selector));
    }

    // expect-fail: vm.broadcastRawTransaction: failed to decode RLP-encoded transaction: Unexpected type flag
    function test_notATransaction() public {
        vm.broadcastRawTransaction(hex"c0");
    }
}

contract AccessListTest is Test {
    Till till = new Till();

    function listTheTill() private {
        Vm.AccessListItem[] memory list = new Vm.AccessListItem[](1);
        list[0] = Vm.AccessListItem(address(till), new bytes32[](1));
        vm.accessList(list);
    }

    // expect-gas: 28560
    function test_itCountsAsIntrinsicGas() public {
        listTheTill();
        till.ring();
    }

    /// forge-config: default.isolate = true
    // expect-gas: 87754
    function test_anIsolatedCallPaysForIt() public {
        listTheTill();
        till.ring();
        uint256 withList = vm.lastCallGas().gasTotalUsed;
        vm.noAccessList();
        till.ring();
        assertEq(withList - vm.lastCallGas().gasTotalUsed, 19_400);
    }
}
