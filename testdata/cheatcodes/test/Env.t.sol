// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract EnvTest is Test {
    function test_readsWhatWasSet() public {
        vm.assertFalse(vm.envExists("ENV_TEST_AMOUNT"));
        vm.setEnv("ENV_TEST_AMOUNT", "0x2a");
        vm.assertTrue(vm.envExists("ENV_TEST_AMOUNT"));
        vm.assertEq(vm.envUint("ENV_TEST_AMOUNT"), 42);
        vm.assertEq(vm.envInt("ENV_TEST_AMOUNT"), 42);
        vm.assertEq(vm.envBytes("ENV_TEST_AMOUNT"), hex"2a");
        vm.assertEq(vm.envString("ENV_TEST_AMOUNT"), "0x2a");
        vm.assertEq(vm.resolveEnv("a${ ENV_TEST_AMOUNT }b${"), "a0x2ab${");
    }

    function test_lists() public {
        vm.setEnv("ENV_TEST_LIST", "true ; 0");
        bool[] memory flags = vm.envBool("ENV_TEST_LIST", ";");
        vm.assertEq(flags.length, 2);
        vm.assertTrue(flags[0] && !flags[1]);
        vm.setEnv("ENV_TEST_LIST", "");
        vm.assertEq(vm.envAddress("ENV_TEST_LIST", ",").length, 0);
    }

    function test_defaults() public {
        vm.assertEq(vm.envOr("ENV_TEST_UNSET", uint256(7)), 7);
        vm.assertEq(vm.envOr("ENV_TEST_UNSET", ",", new int256[](3)).length, 3);
        vm.setEnv("ENV_TEST_WORD", "word");
        vm.assertEq(vm.envOr("ENV_TEST_WORD", string("other")), "word");
        vm.assertEq(vm.envOr("ENV_TEST_WORD", address(1)), address(1));
    }

    function test_unset() public {
        expectError('vm.envUint: environment variable "ENV_TEST_UNSET" not found');
        vm.envUint("ENV_TEST_UNSET");
        expectError("failed to resolve env var: environment variable `ENV_TEST_UNSET` not found");
        vm.resolveEnv("${ENV_TEST_UNSET}");
    }

    function test_errorsHideTheValue() public {
        vm.setEnv("ENV_TEST_KEY", "hunter2");
        expectError("failed parsing $ENV_TEST_KEY as type `uint256`: parser error:\n$ENV_TEST_KEY\n^");
        vm.envUint("ENV_TEST_KEY");
    }

    function test_badNames() public {
        expectError("environment variable key can't be empty");
        vm.setEnv("", "a");
        expectError("environment variable key can't contain equal sign `=`");
        vm.setEnv("A=B", "a");
        expectError("environment variable value can't contain NUL character `\\0`");
        vm.setEnv("A", "\x00");
    }
}
