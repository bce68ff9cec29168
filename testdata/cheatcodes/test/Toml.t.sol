// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract TomlTest is Test {
    string constant DOCUMENT =
        'none = "null"\nday = 2024-02-29\nlimit = inf\n[pool]\nfees = [5, 30]\nopen = true\nname = "main"\n';

    function test_values() public view {
        vm.assertEq(vm.parseTomlUintArray(DOCUMENT, ".pool.fees")[1], 30);
        vm.assertTrue(vm.parseTomlBool(DOCUMENT, ".pool.open"));
        vm.assertEq(vm.parseTomlString(DOCUMENT, ".day"), "2024-02-29");
        vm.assertEq(vm.parseTomlString(DOCUMENT, ".limit"), "inf");
        vm.assertEq(vm.parseToml(DOCUMENT, ".none"), abi.encode(0));
        vm.assertEq(vm.parseTomlType(DOCUMENT, ".pool.fees", "uint8[2]"), abi.encode(5, 30));
        vm.assertEq(vm.parseTomlKeys(DOCUMENT, ".pool"), vm.split("fees,open,name", ","));
        vm.assertFalse(vm.keyExistsToml(DOCUMENT, ".pool.owner"));
    }

    function test_newerSyntax() public pure {
        vm.assertEq(vm.parseTomlUint("a = {\n b = 1,\n}", ".a.b"), 1);
    }

    function test_theSameTextIsNotJson() public {
        vm.assertEq(vm.parseTomlUint("a = 1", ".a"), 1);
        expectError("failed parsing JSON");
        vm.parseJsonUint("a = 1", ".a");
    }

    function test_badDocuments() public {
        expectError("vm.parseToml: failed parsing TOML: TOML parse error at line 1");
        vm.parseToml("a =");
        expectError("unsupported JSON number: 0.5");
        vm.parseToml("a = 0.5");
    }
}
