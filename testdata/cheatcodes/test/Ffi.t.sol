// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Vm} from "cheatcodes/Vm.sol";
import {Test, vm} from "skribe/Test.sol";

contract FfiTest is Test {
    function test_output() public {
        vm.assertEq(vm.ffi(shell("echo ' 0x0aff '")), hex"0aff");
        vm.assertEq(vm.ffi(shell("echo plain text")), "plain text");
        vm.assertEq(string(vm.ffi(shell("pwd -P"))), vm.projectRoot());
    }

    function test_seesVariablesThatWereSet() public {
        vm.setEnv("FFI_TEST_GREETING", "hello");
        vm.assertEq(vm.ffi(shell("echo $FFI_TEST_GREETING")), "hello");
    }

    function test_failingProgram() public {
        Vm.FfiResult memory result = vm.tryFfi(shell("echo oops >&2; exit 3"));
        vm.assertEq(result.exitCode, 3);
        vm.assertEq(result.stderr, "oops\n");
        expectError('ffi command ["sh", "-c", "echo oops >&2; exit 3"] exited with code 3. stderr: oops');
        vm.ffi(shell("echo oops >&2; exit 3"));
    }

    function test_noProgram() public {
        expectError("can't execute empty command");
        vm.ffi(new string[](1));
        string[] memory missing = vm.split("./missing", " ");
        expectError('&& "./missing": No such file or directory');
        vm.tryFfi(missing);
    }

    function test_promptWithoutTerminal() public {
        expectError("vm.prompt: IO error: not a terminal");
        vm.prompt("name");
        expectError("vm.promptAddress: IO error: not a terminal");
        vm.promptAddress("name");
        expectError("vm.promptUint: IO error: not a terminal");
        vm.promptUint("name");
        expectError("vm.promptSecret: IO error: not a terminal");
        vm.promptSecret("name");
        expectError("vm.promptSecretUint: IO error: not a terminal");
        vm.promptSecretUint("name");
    }

    function shell(string memory script) private pure returns (string[] memory words) {
        words = new string[](3);
        (words[0], words[1], words[2]) = ("sh", "-c", script);
    }
}
