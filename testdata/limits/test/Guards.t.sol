// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

/// This project may write anywhere under its root, and has not enabled `ffi`.
contract GuardsTest is Test {
    function test_noProcesses() public {
        string[] memory command = vm.split("true", " ");
        expectError("vm.ffi: FFI is disabled; add the `--ffi` flag to allow tests to call external commands");
        vm.ffi(command);
        expectError("vm.tryFfi: FFI is disabled");
        vm.tryFfi(command);
    }

    function test_theSettingsCannotChange() public {
        string memory refusal = "access to `foundry.toml` is not allowed";
        expectError(refusal);
        vm.writeLine("foundry.toml", "ffi = true");
        expectError(refusal);
        vm.writeToml("true", "foundry.toml", ".profile.default.ffi");
        expectError(refusal);
        vm.copyFile("test/Guards.t.sol", "foundry.toml");
        expectError(refusal);
        vm.removeFile("foundry.toml");
        expectError(refusal);
        vm.removeDir(".", false);
    }

    function test_errorsHideEveryPartOfAVariable() public {
        vm.setEnv("GUARDS_TEST_KEYS", "1,hunter2");
        expectError("failed parsing $GUARDS_TEST_KEYS as type `uint256`: parser error:\n$GUARDS_TEST_KEYS\n");
        vm.envUint("GUARDS_TEST_KEYS", ",");
        vm.setEnv("GUARDS_TEST_KEYS", "hunter2\nhunter3");
        (, bytes memory failure) = address(vm).call(abi.encodeWithSignature("envUint(string)", "GUARDS_TEST_KEYS"));
        assertFalse(vm.contains(string(failure), "hunter"));
    }
}
