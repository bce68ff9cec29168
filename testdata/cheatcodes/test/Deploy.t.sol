// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm, console} from "skribe/Test.sol";

contract Seed {
    address public immutable creator = msg.sender;
    address public immutable origin = tx.origin;
    uint256 public immutable size;

    constructor(uint256 initialSize) payable {
        require(initialSize < 100, "too large");
        size = initialSize;
    }
}

contract Husk {
    constructor() payable {}
}

contract DeployCodeTest is Test {
    // expect-gas: 15787
    function test_argumentsValueAndSalt() public {
        assertEq(Seed(vm.deployCode("Seed", abi.encode(1))).creator(), address(this));
        assertEq(vm.deployCode("Seed", abi.encode(2), 7).balance, 7);
        bytes32 salt = "salt";
        address salted = vm.deployCode("Seed", abi.encode(3), 8, salt);
        bytes32 codeHash = keccak256(abi.encodePacked(type(Seed).creationCode, uint256(3)));
        assertEq(salted, vm.computeCreate2Address(salt, codeHash, address(this)));
        assertEq(Seed(vm.deployCode("Seed", abi.encode(4), salt)).size(), 4);
    }

    function test_withoutArguments() public {
        assertEq(vm.deployCode("Husk").code, type(Husk).runtimeCode);
        assertEq(vm.deployCode("Husk", uint256(2)).balance, 2);
        assertEq(vm.deployCode("Husk", bytes32(0)).balance, 0);
        assertEq(vm.deployCode("Husk", 3, "salt").balance, 3);
    }

    function test_aPrankAppliesAndStays() public {
        vm.prank(address(0xa));
        Seed first = Seed(vm.deployCode("Seed", abi.encode(1)));
        Seed second = new Seed(1);
        assertEq(first.creator(), address(0xa));
        assertEq(second.creator(), address(0xa));
    }

    function test_underABroadcast() public {
        vm.startBroadcast(address(0xa));
        Seed seed = Seed(vm.deployCode("Seed", abi.encode(1), bytes32(0)));
        assertEq(seed.creator(), address(0xa));
        assertEq(seed.origin(), address(0xa));
    }

    // expect-fail: too large
    // expect-gas: 3838
    function test_aConstructorThatReverts() public {
        vm.deployCode("Seed", abi.encode(100));
    }

    function test_anExpectedRevert() public {
        vm.expectRevert(bytes("too large"));
        vm.deployCode("Seed", abi.encode(100));
    }

    // expect-fail: EvmError: Revert
    function test_aTakenAddress() public {
        vm.deployCode("Husk", bytes32(0));
        vm.deployCode("Husk", bytes32(0));
    }

    // expect-fail: vm.deployCode: no matching artifact found
    function test_anUnknownName() public {
        vm.deployCode("Nothing");
    }
}

contract InterceptInitcodeTest is Test {
    // expect-gas: 164020
    function test_onlyTheNextCreate() public {
        vm.interceptInitcode();
        try new Seed(1) {
            revert("deployed");
        } catch (bytes memory initCode) {
            assertEq(initCode, abi.encodePacked(type(Seed).creationCode, uint256(1)));
        }
        assertEq(new Seed(2).size(), 2);
    }

    // expect-fail: vm.interceptInitcode: vm.interceptInitcode() has already been called
    function test_twice() public {
        vm.interceptInitcode();
        vm.interceptInitcode();
    }
}

contract FactoryTest is Test {
    address constant FACTORY = 0x4e59b44847b379578588920cA78FbF26c0B4956C;

    // expect-gas: 290929
    function test_underABroadcast() public {
        vm.broadcast(address(0xa));
        Seed seed = new Seed{salt: 0}(1);
        assertEq(seed.creator(), FACTORY);
        assertEq(seed.origin(), address(0xa));
        assertEq(vm.getNonce(address(0xa)), 1);
        assertEq(new Seed{salt: 0}(1).creator(), address(this));
    }

    /// forge-config: default.always_use_create_2_factory = true
    // expect-gas: 162085
    function test_always() public {
        Seed seed = new Seed{salt: 0, value: 4}(1);
        assertEq(seed.creator(), FACTORY);
        assertEq(address(seed).balance, 4);
    }

    // expect-fail: EvmError: Revert
    // expect-gas: 69063
    function test_aConstructorThatReverts() public {
        vm.broadcast();
        new Seed{salt: 0}(100);
    }

    // expect-fail: missing CREATE2 deployer: 0x4e59b44847b379578588920cA78FbF26c0B4956C
    function test_noFactory() public {
        vm.etch(FACTORY, "");
        vm.broadcast();
        new Husk{salt: 0}();
    }

    // expect-fail: invalid CREATE2 deployer bytecode
    function test_anotherFactory() public {
        vm.etch(FACTORY, hex"00");
        vm.broadcast();
        new Husk{salt: 0}();
    }
}

contract HardForkTest is Test {
    /// Runs `CLZ`, which came with Osaka.
    function hasClz() private returns (bool works) {
        vm.etch(address(0xc12), hex"60011e");
        (works,) = address(0xc12).call{gas: 1000}("");
    }

    // expect-log: homestead
    // expect-log: tangerine
    // expect-log: merge
    // expect-gas: 18962
    function test_laterFramesFollowIt() public {
        vm.setEvmVersion("osaka");
        assertTrue(hasClz());
        vm.setEvmVersion("cancun");
        assertFalse(hasClz());
        string[3] memory names = ["homestead", "tangerineWhistle", "paris"];
        for (uint256 i; i < names.length; i++) {
            vm.setEvmVersion(names[i]);
            string memory name = vm.getEvmVersion();
            vm.setEvmVersion("prague");
            console.log(name);
        }
    }

    // expect-fail: vm.setEvmVersion: invalid evm version atlantis
    function test_anUnknownName() public {
        vm.setEvmVersion("atlantis");
    }

    function test_constantinopleKeepsItsName() public {
        vm.setEvmVersion("constantinople");
        assertEq(vm.getEvmVersion(), "constantinople");
        vm.setEvmVersion("petersburg");
        assertEq(vm.getEvmVersion(), "petersburg");
    }
}

contract DeployCodeOriginTest is Test {
    function test_theConstructorHasNone() public {
        assertEq(Seed(vm.deployCode("Seed", abi.encode(1))).origin(), address(0));
        assertEq(new Seed(1).origin(), msg.sender);
    }

    function test_aBroadcastLendsItsSignerToTheConstructorAlone() public {
        vm.broadcast(address(0xa));
        vm.deployCode("Husk");
        assertEq(tx.origin, msg.sender);
    }
}
