// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm} from "skribe/Test.sol";

contract SafeMemoryTest is Test {
    function write(uint256 offset) external pure {
        assembly {
            mstore(offset, 1)
        }
    }

    // expect-gas: 3600
    function test_writesInsideTheRanges() public {
        vm.expectSafeMemory(0x80, 0x200);
        assembly {
            mstore(0, 1)
            mstore(0x1e0, 1)
            calldatacopy(0x100, 0, 4)
        }
    }

    // expect-fail: memory write at offset 0x1E1 of size 0x20 not allowed; safe range: [0x00, 0x60) U [0x80, 0x200)
    // expect-gas: 3561
    function test_aWordThatStraddlesTheEnd() public {
        vm.expectSafeMemory(0x80, 0x200);
        assembly {
            mstore(0x1e1, 1)
        }
    }

    // expect-fail: memory write at offset 0xFF of size 0x102 not allowed; safe range: [0x00, 0x60) U [0x80, 0x100) U [0x200, 0x300)
    function test_aCopyOutside() public {
        vm.expectSafeMemory(0x80, 0x100);
        vm.expectSafeMemory(0x200, 0x300);
        assembly {
            calldatacopy(0xff, 0, 0x102)
        }
    }

    // expect-fail: memory write at offset 0x1000 of size 0x08 not allowed; safe range: [0x00, 0x60) U [0x80, 0x100)
    function test_aReadThatExpandsMemory() public {
        vm.expectSafeMemory(0x80, 0x100);
        assembly {
            log0(0x1000, 8)
        }
    }

    // expect-fail: memory write at offset 0xFFFFFFFFFFFFFFFF of size 0x20 not allowed; safe range: [0x00, 0x60) U [0x80, 0x100)
    function test_theLargestOffset() public {
        vm.expectSafeMemory(0x80, 0x100);
        assembly {
            mstore(not(0), 1)
        }
    }

    // expect-fail: memory write at offset 0xA0 of size 0x20 not allowed; safe range: [0x00, 0x60) U [0x80, 0xA0)
    function test_theNextCall() public {
        vm.expectSafeMemoryCall(0x80, 0xa0);
        this.write(0x80);
        this.write(0xa0);
    }

    function test_stopping() public {
        vm.expectSafeMemory(0, 1);
        vm.stopExpectSafeMemory();
        assembly {
            mstore(0x1000, 1)
        }
    }

    // expect-fail: vm.expectSafeMemory: memory range start (128) is greater than end (128)
    function test_anEmptyRange() public {
        vm.expectSafeMemory(0x80, 0x80);
    }
}
