// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, vm} from "skribe/Test.sol";

contract Till {
    function pay(uint256 item) external payable returns (uint256) {
        return item;
    }

    function payThrough(Till other) external {
        other.pay(1);
    }
}

contract ExpectCallTest is Test {
    Till till = new Till();
    Till other = new Till();

    function test_AtAnyDepthByPrefix() public {
        vm.expectCall(address(other), abi.encodePacked(Till.pay.selector));
        till.payThrough(other);
    }

    function test_ValueAndGas() public {
        vm.expectCall(address(till), 5, 30_000, abi.encodeCall(Till.pay, (1)), 1);
        vm.expectCallMinGas(address(other), 0, 20_000, abi.encodeCall(Till.pay, (1)));
        till.pay{value: 5, gas: 30_000}(1);
        other.pay{gas: 30_000}(1);
    }

    // expect-fail: expected call to 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f with data 0xc290d691 to be called 2 times, but was called 1 time
    function test_RepeatingRaisesTheMinimum() public {
        vm.expectCall(address(till), abi.encodePacked(Till.pay.selector));
        vm.expectCall(address(till), abi.encodePacked(Till.pay.selector));
        till.pay(1);
    }

    // expect-fail: expected call to 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f with data 0xc290d691 to be called 0 times, but was called 1 time
    function test_CountIsExact() public {
        vm.expectCall(address(till), abi.encodePacked(Till.pay.selector), 0);
        till.pay(1);
    }

    // expect-fail: expected call to 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f with data 0xc290d691, value 1, minimum gas 52300 to be called 1 time, but was called 0 times
    function test_TooLittleGas() public {
        vm.expectCallMinGas(address(till), 1, 50_000, abi.encodePacked(Till.pay.selector));
        till.pay{value: 1, gas: 30_000}(1);
    }

    // expect-fail: vm.expectCall: counted expected calls can only bet set once
    function test_CountIsSetOnce() public {
        vm.expectCall(address(till), "", 1);
        vm.expectCall(address(till), "", 2);
    }

    // expect-fail: vm.expectCall: cannot overwrite a counted expectCall with a non-counted expectCall
    function test_CountIsNotOverwritten() public {
        vm.expectCall(address(till), "", 1);
        vm.expectCall(address(till), "");
    }

    function test_Create() public {
        vm.expectCreate(type(Till).runtimeCode, address(this));
        vm.expectCreate2(type(Till).runtimeCode, address(this));
        new Till{salt: 0}();
        new Till();
    }

    // expect-fail: expected CREATE2 call by address 0x7fa9385be102ac3eac297483dd6233d62b3e1496 for bytecode 0x00 but not found
    function test_MissingCreate() public {
        vm.expectCreate2(hex"00", address(this));
        new Till{salt: 0}();
    }
}

contract UnmetCallsTest is Test {
    // expect-fail: expected call to 0x0000000000000000000000000000000000000020 with data 0x to be called 1 time, but was called 0 times
    function test_TheFirstIsReported() public {
        vm.expectCall(address(0x20), "");
        vm.expectCall(address(0x10), "");
    }
}
