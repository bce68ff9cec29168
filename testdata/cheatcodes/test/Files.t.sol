// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Vm} from "cheatcodes/Vm.sol";
import {Test, vm} from "skribe/Test.sol";

contract FilesTest is Test {
    function test_wholeFiles() public {
        string memory file = fresh("whole");
        vm.assertFalse(vm.exists(file));
        vm.writeFile(file, "a longer text");
        vm.writeFileBinary(file, hex"ff00");
        vm.assertEq(vm.readFileBinary(file), hex"ff00");
        vm.assertTrue(vm.isFile(file) && !vm.isDir(file));
        vm.assertEq(vm.fsMetadata(file).length, 2);
        expectError("invalid utf-8 sequence of 1 bytes from index 0");
        vm.readFile(file);
        vm.assertEq(vm.copyFile(file, "scratch/whole/copy"), 2);
        vm.removeFile(file);
        expectError("vm.readFile: failed to open file");
        vm.readFile(file);
    }

    function test_lines() public {
        string memory file = fresh("lines");
        vm.writeLine(file, "one\r");
        vm.writeLine(file, "two");
        vm.assertEq(vm.readLine(file), "one");
        vm.assertEq(vm.readLine(file), "two");
        vm.assertEq(vm.readLine(file), "");
        vm.closeFile(file);
        vm.assertEq(vm.readLine(file), "one");
    }

    function test_directories() public {
        vm.writeFile(fresh("tree"), "");
        vm.createDir("scratch/tree/a/b", true);
        vm.assertEq(vm.readDir("scratch/tree").length, 2);
        Vm.DirEntry[] memory entries = vm.readDir("scratch/tree", 2);
        vm.assertEq(entries[1].path, string.concat(vm.projectRoot(), "/scratch/tree/a/b"));
        vm.assertTrue(entries[1].isDir && entries[1].depth == 2 && !entries[2].isDir);
        expectError("failed to create dir");
        vm.createDir("scratch/tree/x/y", false);
        expectError("failed to remove dir");
        vm.removeDir("scratch/tree/a", false);
        vm.removeDir("scratch/tree/a", true);
        vm.assertFalse(vm.exists("scratch/tree/a"));
    }

    function test_json() public {
        string memory file = fresh("json");
        vm.writeJson('{"z":1}', file);
        vm.writeJson("text", file, ".a.b");
        vm.assertEq(vm.readFile(file), '{\n  "z": 1,\n  "a": {\n    "b": "text"\n  }\n}');
        expectError("final destination is not an object, cannot insert key.");
        vm.writeJson("1", file, ".z.y");
        expectError("'valueKey' cannot be empty or just '$'");
        vm.writeJson("1", "scratch/json/new", ".");
        vm.assertFalse(vm.exists("scratch/json/new"));
    }

    function test_toml() public {
        string memory file = fresh("toml");
        vm.writeToml('{"z":null,"list":[1,2]}', file);
        vm.writeToml("true", file, ".a.b");
        vm.assertEq(vm.readFile(file), 'z = "null"\nlist = [\n    1,\n    2,\n]\n\n[a]\nb = true\n');
    }

    function test_tomlKeepsDates() public {
        string memory file = fresh("dates");
        vm.writeFile(file, "day = 2024-02-29");
        vm.writeToml("1", file, ".a");
        vm.assertEq(vm.readFile(file), "day = 2024-02-29\na = 1\n");
    }

    function test_permissions() public {
        expectError("vm.readFile: the path foundry.toml is not allowed to be accessed for read operations");
        vm.readFile("scratch/../foundry.toml");
        expectError("the path fixtures/new is not allowed to be accessed for write operations");
        vm.writeFile("fixtures/new", "");
        expectError("the path ../new is not allowed to be accessed for write operations");
        vm.copyFile("fixtures/bindings.txt", "../new");
    }

    /// The path of a file in a directory that is empty.
    function fresh(string memory name) private returns (string memory) {
        string memory directory = string.concat("scratch/", name);
        if (vm.exists(directory)) vm.removeDir(directory, true);
        vm.createDir(directory, true);
        return string.concat(directory, "/file");
    }
}
