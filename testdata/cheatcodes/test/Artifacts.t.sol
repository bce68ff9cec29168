// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract ArtifactsTest is Test {
    function test_names() public view {
        bytes memory code = type(Beacon).creationCode;
        vm.assertEq(vm.getCode("Beacon"), code);
        vm.assertEq(vm.getCode("Beacon:0.8.30"), code);
        vm.assertEq(vm.getCode("Artifacts.t.sol:Beacon"), code);
        vm.assertEq(vm.getCode("test/Artifacts.t.sol:Beacon:0.8.30"), code);
        vm.assertEq(vm.getDeployedCode("Beacon"), type(Beacon).runtimeCode);
        vm.assertEq(vm.currentFilePath(), "test/Artifacts.t.sol");
    }

    function test_paths() public view {
        string memory path = vm.getArtifactPathByCode(type(Beacon).creationCode);
        vm.assertEq(path, string.concat(vm.projectRoot(), "/out/Artifacts.t.sol/Beacon.json"));
        vm.assertEq(vm.getArtifactPathByDeployedCode(type(Beacon).runtimeCode), path);
        vm.assertEq(vm.getCode(path), type(Beacon).creationCode);
    }

    function test_badNames() public {
        expectError("vm.getCode: no matching artifact found");
        vm.getCode("Missing");
        expectError("no matching artifact found");
        vm.getCode("Beacon:0.7.0");
        expectError("multiple matching artifacts found");
        vm.getCode("Artifacts.t.sol");
        expectError("no bytecode for contract; is it abstract or unlinked?");
        vm.getCode("Vm");
        expectError("failed parsing version");
        vm.getCode("Beacon:newest");
        expectError("is not allowed to be accessed for read operations");
        vm.getCode("../elsewhere.json");
        expectError("no matching artifact found");
        vm.getArtifactPathByCode(hex"00");
    }
}

contract Beacon {
    string public signal = "on";
}

contract SimilarCodeTest is Test {
    function test_appendedDataIsTolerated() public view {
        string memory path = vm.getArtifactPathByDeployedCode(bytes.concat(address(this).code, "data"));
        assertTrue(vm.contains(path, "SimilarCodeTest.json"));
    }
}
