// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract JsonTest is Test {
    struct Parcel {
        uint256 weight;
        address addressee;
    }

    string constant DOCUMENT = '{"b":true,"n":-3,"list":[1,"0x02","3 gwei"],"nested":{"z":"last","a":"first"},'
        '"parcel":{"addressee":"0x0000000000000000000000000000000000000005","weight":9}}';
    string constant PARCEL = "Parcel(address addressee,uint256 weight)";

    function test_typedValues() public pure {
        vm.assertTrue(vm.parseJsonBool(DOCUMENT, ".b"));
        vm.assertEq(vm.parseJsonInt(DOCUMENT, "$.n"), -3);
        vm.assertEq(vm.parseJsonString(DOCUMENT, ".nested['z']"), "last");
        vm.assertEq(vm.parseJsonBytes(DOCUMENT, ".list[1]"), hex"02");
        vm.assertEq(vm.parseJsonUintArray(DOCUMENT, ".list")[2], 3 gwei);
        vm.assertEq(vm.parseJsonUint('{"n":123456789012345678901234567890}', ".n"), 123456789012345678901234567890);
        vm.assertEq(vm.parseJsonString("[1e3]", "[0]"), "1e+3");
    }

    function test_keys() public view {
        vm.assertTrue(vm.keyExistsJson(DOCUMENT, ".nested.a"));
        vm.assertFalse(vm.keyExists(DOCUMENT, ".nested.b"));
        vm.assertEq(vm.parseJsonKeys(DOCUMENT, ".nested"), vm.split("z,a", ","));
    }

    function test_inferredTypes() public pure {
        vm.assertEq(vm.parseJson("null"), abi.encode(0));
        vm.assertEq(vm.parseJson("1e18"), abi.encode(1e18));
        vm.assertEq(vm.parseJson("-7"), abi.encode(-7));
        vm.assertEq(vm.parseJson('"0x123"'), abi.encode(hex"0123"));
        vm.assertEq(vm.parseJson('"12"'), abi.encode("12"));
        vm.assertEq(vm.parseJson('"100000000000000000000"'), abi.encode(1e20));
        vm.assertEq(vm.parseJson(DOCUMENT, ".missing"), "");
        vm.assertEq(abi.decode(vm.parseJson('[{"x":1},{"x":2}]', "[*].x"), (uint256[]))[1], 2);
    }

    function test_fieldsFollowTheStructOrElseTheAlphabet() public pure {
        vm.assertEq(vm.parseJson(DOCUMENT, ".parcel"), abi.encode(Parcel(9, address(5))));
        vm.assertEq(vm.parseJson('{"second":2,"first":1}'), abi.encode(1, 2));
    }

    function test_describedTypes() public pure {
        vm.assertEq(vm.parseJsonType(DOCUMENT, ".parcel", PARCEL), abi.encode(Parcel(9, address(5))));
        vm.assertEq(vm.parseJsonType("[1,[true,false]]", "(uint8,bool[2])"), abi.encode(1, true, false));
        vm.assertEq(vm.parseJsonTypeArray("[0,0]", ".", "int8"), abi.encode(new int8[](2)));
    }

    function test_badDocuments() public {
        expectError("vm.parseJson: failed parsing JSON: EOF while parsing an object at line 1 column 1");
        vm.parseJson("{");
        expectError("unsupported JSON number: 1.5");
        vm.parseJson("1.5");
        expectError("as an address. If you want to specify address, prepend zero to the value.");
        vm.parseJson('"0x000000000000000000000000000000000000001"');
    }

    function test_badSelections() public {
        expectError('path ".missing" must return exactly one JSON value');
        vm.parseJsonUint(DOCUMENT, ".missing");
        expectError("expected uint256, found array");
        vm.parseJsonUint(DOCUMENT, ".list");
        expectError("expected string, found JSON object");
        vm.parseJsonString(DOCUMENT, ".nested");
        expectError('JSON value at ".b" is not an object');
        vm.parseJsonKeys(DOCUMENT, ".b");
        expectError("failed selecting from JSON");
        vm.parseJson(DOCUMENT, "b");
    }

    function test_badTypes() public {
        expectError("array length mismatch");
        vm.parseJsonType("[1]", "uint8[2]");
        expectError('field "weight" not found in JSON object');
        vm.parseJsonType("{}", PARCEL);
        expectError("field 'addressee' not found in provided type for struct 'Parcel'");
        vm.parseJsonType("{}", "Parcel(uint256 weight)");
    }

    function test_serializing() public {
        vm.serializeUint("o", "small", 1);
        vm.serializeUint("o", "large", 1 << 64);
        vm.serializeUintToHex("o", "hex", 255);
        vm.serializeInt("o", "list", new int256[](2));
        vm.serializeBytes("o", "bytes", hex"0a");
        string memory json = vm.serializeString("o", "inner", vm.serializeBool("other", "ok", true));
        vm.assertEq(
            json, '{"bytes":"0x0a","hex":"0xff","inner":{"ok":true},"large":"18446744073709551616","list":[0,0],"small":1}'
        );
        vm.serializeJson("o", '{"kept":1}');
        vm.assertEq(vm.serializeString("o", "text", "[1]"), '{"kept":1,"text":"[1]"}');
        expectError("invalid type: sequence, expected a map");
        vm.serializeJson("o", "[]");
    }

    function test_serializingStructs() public {
        bytes memory parcel = abi.encode(Parcel(9, address(5)));
        string memory json = '{"weight":9,"addressee":"0x0000000000000000000000000000000000000005"}';
        vm.assertEq(vm.serializeJsonType(PARCEL, parcel), json);
        vm.assertEq(vm.serializeJsonType("o", "p", PARCEL, parcel), string.concat('{"p":', json, "}"));
    }
}
