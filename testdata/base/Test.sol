// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity >=0.8.4;

import {Vm} from "cheatcodes/Vm.sol";

Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);

library console {
    address private constant CONSOLE = 0x000000000000000000636F6e736F6c652e6c6f67;

    function log(string memory text) internal view {
        send(abi.encodeWithSignature("log(string)", text));
    }

    function log(string memory text, uint256 value) internal view {
        send(abi.encodeWithSignature("log(string,uint256)", text, value));
    }

    function send(bytes memory call) internal view {
        (bool understood,) = CONSOLE.staticcall(call);
        require(understood, "the console refused a call");
    }
}

/// A small base for test contracts. Everything else is on `vm`.
abstract contract Test {
    function assertTrue(bool condition) internal pure {
        vm.assertTrue(condition);
    }

    function assertFalse(bool condition) internal pure {
        vm.assertFalse(condition);
    }

    function assertEq(uint256 left, uint256 right) internal pure {
        vm.assertEq(left, right);
    }

    function assertEq(int256 left, int256 right) internal pure {
        vm.assertEq(left, right);
    }

    function assertEq(address left, address right) internal pure {
        vm.assertEq(left, right);
    }

    function assertEq(bytes32 left, bytes32 right) internal pure {
        vm.assertEq(left, right);
    }

    function assertEq(string memory left, string memory right) internal pure {
        vm.assertEq(left, right);
    }

    function assertEq(bytes memory left, bytes memory right) internal pure {
        vm.assertEq(left, right);
    }

    /// Demands that the next cheatcode fails with an error that contains `text`.
    function expectError(string memory text) internal {
        vm._expectCheatcodeRevert(bytes(text));
    }

    /// Wraps `value` into `min..=max`.
    function bound(uint256 value, uint256 min, uint256 max) internal pure returns (uint256) {
        return max - min == type(uint256).max ? value : min + value % (max - min + 1);
    }
}
