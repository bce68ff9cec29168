// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

/// Inputs that would exhaust the stack, the memory or the user's patience end in an error.
contract LimitsTest is Test {
    function test_hugeResults() public {
        expectError("the result would be longer than");
        vm.randomBytes(1 << 40);
        string memory text = repeat("a", 16);
        expectError("the result would be longer than");
        vm.replace(text, "a", text);
        vm.setEnv("LIMITS_TEST_TEXT", text);
        string memory placeholders = repeat("${LIMITS_TEST_TEXT}", 13);
        expectError("the result would be longer than");
        vm.resolveEnv(placeholders);
    }

    function test_hugeLists() public {
        bytes memory list = bytes.concat(hex"fa300000", new bytes(3 << 20));
        expectError("the result would be longer than");
        vm.split(string(list), "");
        expectError("the result would be longer than");
        vm.fromRlp(list);
    }

    function test_argumentsThatRepeatOneValue() public {
        bytes memory offsets = bytes(repeat(string(abi.encode(32 << 12)), 12));
        bytes memory list = bytes.concat(abi.encode(32, 1 << 12), offsets, abi.encode(1 << 16), new bytes(1 << 16));
        (bool passed, bytes memory failure) = address(vm).call(bytes.concat(vm.toRlp.selector, list));
        assertFalse(passed);
        assertTrue(vm.contains(string(failure), "memory limit"));
    }

    function test_longPaths() public {
        string memory path = repeat("a/", 16);
        expectError("the path is longer than 32767 bytes");
        vm.exists(path);
    }

    function test_pathsThatMultiply() public {
        string memory nested = string.concat(repeat("[", 6), repeat("]", 6));
        expectError("the path could select too many values");
        vm.parseJson(nested, repeat("..*", 4));
        expectError("the path could select too many values");
        vm.parseJson(nested, repeat("[0,0]", 5));
        assertTrue(vm.keyExistsJson(nested, "..*..[0,0]"));
    }

    function test_endlessWork() public {
        expectError("the excess blob gas must be at most 400000000");
        vm.blobBaseFee(type(uint256).max);
        expectError("cannot sleep for more than 3600000 milliseconds");
        vm.sleep(type(uint256).max);
        expectError("cannot derive more than 100000 keys at once");
        vm.rememberKeys("test test test test test test test test test test test junk", "m", type(uint32).max);
    }

    function test_deepDocuments() public {
        string memory brackets = repeat("[", 16);
        expectError("recursion limit exceeded");
        vm.parseJson(brackets);
        expectError("failed parsing TOML");
        vm.parseToml(string.concat("a = ", brackets));
        string memory dotted = repeat(".a", 16);
        expectError("failed parsing TOML");
        vm.parseToml(string.concat("a", dotted, " = 1"));
        expectError("the path has too many parts");
        vm.parseJson("{}", dotted);
        expectError("the path has too many parts");
        vm.writeJson("1", "deep.json", dotted);
    }

    function test_deepTypes() public {
        string memory arrays = repeat("[]", 16);
        expectError("type description should be a valid Solidity type");
        vm.parseJsonType("[]", string.concat("bool", arrays));
        string memory tuples = string.concat(repeat("(", 16), "bool", repeat(")", 16));
        expectError("vm.parseJsonType: ");
        vm.parseJsonType("[]", tuples);
        expectError("vm.eip712HashType: ");
        vm.eip712HashType(string.concat("A(", tuples, " a)"));
        expectError("vm.eip712HashTypedData: ");
        vm.eip712HashTypedData(
            string.concat(
                '{"primaryType":"A","domain":{},"types":{"A":[{"name":"a","type":"', tuples, '"}]},"message":{"a":1}}'
            )
        );
        expectError("the type is nested more than 128 deep");
        vm.eip712HashStruct(string.concat("A(bool", arrays, " a)"), "");
    }

    function test_hugeTypes() public {
        string memory doubling = "T40(bool a)";
        for (uint256 i = 40; i > 0; i--) {
            string memory next = string.concat("T", vm.toString(i));
            doubling = string.concat("T", vm.toString(i - 1), "(", next, " a,", next, " b)", doubling);
        }
        expectError("the type expands to more than 100000 fields");
        vm.parseJsonType("{}", doubling);
        expectError("vm.serializeJsonType: ");
        vm.serializeJsonType("uint256[4294967296][4294967296][4294967296]", abi.encode(1));
        expectError("vm.serializeJsonType: ");
        vm.serializeJsonType("string[4294967296]", abi.encode(32, 1));
        expectError("the type expands to more than 100000 fields");
        vm.serializeJsonType("()[4294967295][4294967295]", abi.encode(1));
        expectError("the type expands to more than 100000 fields");
        vm.eip712HashStruct("A(bool[4294967295][] a)", abi.encode(32, 32, 1));
        expectError("nested arrays could expand to too many values");
        vm.serializeJsonType("bool[99999][][]", abi.encode(new uint256[](400)));
        expectError("the type expands to more than 100000 fields");
        vm.serializeJsonType("bool[4294967295][]", abi.encode(32, 1));
    }

    function test_malformedTypes() public {
        expectError("vm.eip712HashType: ");
        vm.eip712HashType("not a name(bool a)");
        expectError("missing type in type resolution: (bool,bool)");
        vm.eip712HashStruct("A((bool,bool) pair)", abi.encode(1, 1));
        expectError("vm.eip712HashTypedData: ");
        vm.eip712HashTypedData(
            '{"primaryType":"A","domain":{},"types":{"A":[{"name":"a","type":"(bool,bool)"}]},"message":{"a":[true,true]}}'
        );
        expectError("circular dependency");
        vm.parseJsonType("{}", "A(A[] a)");
        expectError("circular dependency");
        vm.parseJsonType("{}", "A((A,bool) a)");
    }

    function test_pathsThatCannotBeEvaluated() public {
        expectError("unsupported path");
        vm.parseJson("[[1]]", "[?(@[0:1] == 1)]");
    }

    function repeat(string memory text, uint256 doublings) private pure returns (string memory) {
        return doublings == 0 ? text : repeat(string.concat(text, text), doublings - 1);
    }
}
