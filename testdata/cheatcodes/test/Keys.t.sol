// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity 0.8.30;

import {Vm} from "cheatcodes/Vm.sol";
import {Test, vm} from "skribe/Test.sol";

contract KeysTest is Test {
    string constant PHRASE = "test test test test test test test test test test test junk";
    bytes32 constant DIGEST = keccak256("digest");

    function test_walletOfTheGenerator() public {
        Vm.Wallet memory wallet = vm.createWallet(1, "first");
        vm.assertEq(wallet.addr, 0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf);
        vm.assertEq(wallet.publicKeyX, 0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798);
        vm.assertEq(vm.getLabel(wallet.addr), "first");
        vm.assertEq(vm.createWallet("alice").privateKey, uint256(keccak256("alice")));
    }

    function testFuzz_signaturesRecover(uint248 seed, bytes32 digest) public pure {
        uint256 key = uint256(seed) + 1;
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(key, digest);
        vm.assertEq(ecrecover(digest, v, r, s), vm.addr(key));
        (bytes32 compactR, bytes32 vs) = vm.signCompact(key, digest);
        vm.assertEq(compactR, r);
        vm.assertEq(vs, s | bytes32(uint256(v - 27) << 255));
    }

    function test_signaturesAreDeterministic() public pure {
        (, bytes32 r,) = vm.sign(1, DIGEST);
        vm.assertEq(r, 0xcaf5bdd66fa5dacbe09e86a1d3d2660e03196c0eede86e398ce302c59ddca6dc);
        (, r,) = vm.sign(1, bytes32(type(uint256).max));
        vm.assertEq(r, 0x3f8fe493cf305a7f02b2d2c060ba66a8f7bd13a7a64d5200c0655ad069bd85b5);
    }

    function test_chosenNonce() public {
        for (uint256 nonce = 1; nonce < 9; nonce++) {
            (uint8 v, bytes32 r, bytes32 s) = vm.signWithNonceUnsafe(5, DIGEST, nonce);
            vm.assertEq(uint256(r), vm.createWallet(nonce).publicKeyX);
            vm.assertLt(uint256(s), 1 << 255);
            vm.assertEq(ecrecover(DIGEST, v, r, s), vm.addr(5));
        }
        expectError("nonce cannot be 0");
        vm.signWithNonceUnsafe(5, DIGEST, 0);
    }

    function test_badKeys() public {
        expectError("vm.addr: private key cannot be 0");
        vm.addr(0);
        expectError("private key must be less than the Secp256k1 curve order (1157920892373161954235709850086879078528");
        vm.sign(type(uint256).max, DIGEST);
        expectError("private key must be less than the NistP256 curve order");
        vm.signP256(type(uint256).max, DIGEST);
    }

    function test_derivation() public {
        vm.assertEq(vm.addr(vm.deriveKey(PHRASE, 0)), 0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266);
        vm.assertEq(vm.deriveKey(PHRASE, "m/44'/60'/0'/0", 1), vm.deriveKey(PHRASE, 1, "english"));
        vm.assertEq(vm.addr(vm.deriveKey(PHRASE, "m", 1 << 31)), 0x7a5cA0143EFA6dEafa06595E47b1a17B81791a44);
        expectError('unsupported mnemonic language: "latin"');
        vm.deriveKey(PHRASE, 0, "latin");
        expectError("the word `test` is invalid");
        vm.deriveKey(PHRASE, 0, "japanese");
    }

    function test_rememberedKeys() public {
        expectError("no wallets available");
        vm.sign(DIGEST);
        address only = vm.rememberKey(9);
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(DIGEST);
        vm.assertEq(ecrecover(DIGEST, v, r, s), only);

        address[] memory derived = vm.rememberKeys(PHRASE, "m/44'/60'/0'/0/", 2);
        vm.assertEq(vm.getWallets().length, 3);
        (v, r, s) = vm.sign(derived[1], DIGEST);
        vm.assertEq(ecrecover(DIGEST, v, r, s), vm.addr(vm.deriveKey(PHRASE, 1)));
        expectError("could not determine signer");
        vm.sign(DIGEST);
        expectError("signer with address 0x0000000000000000000000000000000000000001 is not available");
        vm.signCompact(address(1), DIGEST);
    }

    function test_p256() public view {
        (uint256 x, uint256 y) = vm.publicKeyP256(77);
        (bytes32 r, bytes32 s) = vm.signP256(77, DIGEST);
        (, bytes memory verdict) = address(0x100).staticcall(abi.encode(DIGEST, r, s, x, y));
        vm.assertEq(verdict, abi.encode(true));
    }

    function test_ed25519() public pure {
        // The first vector of RFC 8032.
        bytes32 secret = 0x9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60;
        (bytes32 key,) = vm.createEd25519Key(secret);
        vm.assertEq(key, 0xd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a);
        vm.assertEq(vm.publicKeyEd25519(secret), key);
        bytes memory signature = vm.signEd25519("app", "hello", secret);
        vm.assertTrue(vm.verifyEd25519(signature, "app", "hello", key));
        vm.assertFalse(vm.verifyEd25519(signature, "other", "hello", key));
        vm.assertFalse(vm.verifyEd25519("short", "app", "hello", key));
    }
}
