// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Test, vm} from "skribe/Test.sol";

contract EncodingsTest is Test {
    string constant MAIL = "Mail(Person to,string text)Person(address wallet)";

    struct Person {
        address wallet;
    }

    struct Mail {
        Person to;
        string text;
    }

    function test_base64() public pure {
        vm.assertEq(vm.toBase64(bytes(hex"fbff")), "+/8=");
        vm.assertEq(vm.toBase64URL(bytes(hex"fbff")), "-_8=");
        vm.assertEq(vm.toBase64(string("foo")), "Zm9v");
    }

    function test_rlp() public {
        bytes[] memory items = new bytes[](2);
        items[0] = "cat";
        vm.assertEq(vm.toRlp(items), hex"c58363617480");
        vm.assertEq(vm.fromRlp(hex"c58363617480"), items);
        expectError("Failed to decode RLP: input too short");
        vm.fromRlp(hex"c583");
    }

    function test_namehash() public pure {
        vm.assertEq(vm.ensNamehash(""), 0);
        vm.assertEq(vm.ensNamehash("foo.eth"), 0xde9b09fd7c5f901e23a3f19fecc54828e9c848539801e86591bd9801b019f84f);
    }

    function test_createAddresses() public {
        vm.assertEq(vm.computeCreateAddress(address(this), 1), address(new Blank()));
        bytes32 hash = keccak256(type(Blank).creationCode);
        vm.assertEq(vm.computeCreate2Address("salt", hash, address(this)), address(new Blank{salt: "salt"}()));
        address factory = 0x4e59b44847b379578588920cA78FbF26c0B4956C;
        vm.assertEq(vm.computeCreate2Address("salt", hash), vm.computeCreate2Address("salt", hash, factory));
        expectError("nonce must be less than 2^64");
        vm.computeCreateAddress(address(this), 1 << 64);
    }

    function test_eip712Structs() public pure {
        vm.assertEq(vm.eip712HashType("Person(address wallet) Mail(Person to, string text)"), keccak256(bytes(MAIL)));
        vm.assertEq(vm.eip712HashStruct(MAIL, abi.encode(Mail(Person(address(5)), "hi"))), mailHash());
    }

    function test_eip712RecursiveType() public pure {
        vm.assertEq(vm.eip712HashType("Tree(Tree[] children)"), keccak256("Tree(Tree[] children)"));
    }

    function test_eip712Bindings() public {
        string memory path = "fixtures/bindings.txt";
        vm.assertEq(vm.eip712HashType(path, "Mail"), keccak256(bytes(MAIL)));
        vm.assertEq(vm.eip712HashStruct(path, "Mail", abi.encode(Mail(Person(address(5)), "hi"))), mailHash());
        expectError("'Post' not found in 'fixtures/bindings.txt'.\nAvailable bindings:\n - Mail\n");
        vm.eip712HashType(path, "Post");
        expectError("the path utils/JsonBindings.sol is not allowed to be accessed for read operations");
        vm.eip712HashType("Mail");
    }

    function test_eip712TypedData() public pure {
        string memory json = '{"primaryType":"Mail","domain":{"chainId":1},'
            '"types":{"Person":[{"name":"wallet","type":"address"}],'
            '"Mail":[{"name":"to","type":"Person"},{"name":"text","type":"string"}]},'
            '"message":{"to":{"wallet":"0x0000000000000000000000000000000000000005"},"text":"hi"}}';
        bytes32 domain = keccak256(abi.encode(keccak256("EIP712Domain(uint256 chainId)"), 1));
        vm.assertEq(vm.eip712HashTypedData(json), keccak256(bytes.concat(hex"1901", domain, mailHash())));
    }

    function mailHash() private pure returns (bytes32) {
        bytes32 person = keccak256(abi.encode(keccak256("Person(address wallet)"), 5));
        return keccak256(abi.encode(keccak256(bytes(MAIL)), person, keccak256("hi")));
    }
}

contract Blank {}
