// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

import {Test, console, vm} from "skribe/Test.sol";
import {Proxy, Vault} from "../src/Vault.sol";

contract PassingTest is Test {
    event log_named_uint(string, uint256);

    Vault private vault;
    address private alice = address(0xa11ce);

    function setUp() public {
        vault = new Vault(1);
        vm.label(alice, "alice");
        vault.deposit(500);
    }

    function testCalls() public {
        vm.prank(alice);
        vault.deposit(1_000_000, "rent");
        assertEq(vault.held(alice), 990_000);
        vault.withdraw(5);
        console.log("total", vault.total());
        emit log_named_uint("total", 7);
    }

    function testDefaultFunctions() public {
        payable(vault).transfer(3);
        payable(alice).transfer(4);
        Vault proxy = Vault(payable(address(new Proxy{salt: 0}(address(vault)))));
        proxy.deposit(200);
        (bool known,) = address(vault).call(hex"12345678");
        (bool packed,) = address(proxy).call(hex"1234567890");
        (bool empty,) = alice.call("");
        assertTrue(!known && !packed && empty);
    }

    function testExpectedReverts() public {
        vm.expectRevert();
        vault.share(0);
        vm.expectRevert("unlucky");
        vault.deposit(13);
        vm.expectPartialRevert(Vault.TooMuch.selector);
        vault.withdraw(1000);
        vm.expectRevert(abi.encodeWithSelector(Vault.TooMuch.selector, 1000, 495));
        vault.withdraw(1000);
    }

    function testKeysAndDocuments() public {
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(0xb0b, keccak256(""));
        assertEq(ecrecover(keccak256(""), v, r, s), vm.addr(0xb0b));
        vm.createWallet(0xb0b);
        vm.envOr("NO_SUCH_VARIABLE", uint256(1));
        vm.parseJsonUint('{"a": 1}', ".a");
        vm.parseJson('{"a": 1}');
        vm.parseJsonKeys('{"a": 1}', "$");
        vm.serializeUint("object", "a", 1);
        vm.serializeJson("other", "{}");
        vm.parseToml("a = 1");
        vm.recordLogs();
        vault.withdraw(1);
        vm.getRecordedLogs();
    }

    function testPause() public {
        vm.pauseTracing();
        vault.deposit(1);
        this.resume();
        vault.total();
        vm.pauseTracing();
        vault.deposit(2);
    }

    function testPrecompiles() public view {
        assertTrue(sha256("a") != ripemd160("a"));
        run(4, hex"1234");
        run(5, abi.encodePacked(uint256(1), uint256(1), uint256(1), hex"020305"));
        run(6, abi.encode(1, 2, 1, 2));
        run(7, abi.encode(1, 2, 2));
        run(8, new bytes(192));
        run(9, new bytes(213));
    }

    function resume() external {
        vault.deposit(3);
        vm.resumeTracing();
    }

    function run(uint160 precompile, bytes memory input) private view {
        (bool ok,) = address(precompile).staticcall(input);
        assertTrue(ok);
    }
}
