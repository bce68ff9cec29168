// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {vm} from "skribe/Test.sol";
import {Targeting} from "./Targeting.sol";

contract Panel {
    bool public left;
    bool public right;

    function pushLeft() external { left = true; }
    function pushRight() external { right = true; }
}

contract Lamp {
    bool public lit;

    function light() external { lit = true; }
}

interface RightButton {
    function pushRight() external;
}

/// Each suite's failures show which of the three functions its campaign calls.
abstract contract Switchboard is Targeting {
    Panel panel = new Panel();
    Lamp lamp = new Lamp();
}

contract EverythingByDefault is Switchboard {
    // expect-fail: left
    function invariant_Left() public view { require(!panel.left(), "left"); }

    // expect-fail: right
    function invariant_Right() public view { require(!panel.right(), "right"); }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract TargetContracts is Switchboard {
    function setUp() public {
        contracts.push(address(lamp));
    }

    function invariant_Left() public view { require(!panel.left(), "left"); }

    function invariant_Right() public view { require(!panel.right(), "right"); }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract ExcludeContracts is Switchboard {
    function setUp() public {
        notContracts.push(address(lamp));
    }

    // expect-fail: left
    function invariant_Left() public view { require(!panel.left(), "left"); }

    // expect-fail: right
    function invariant_Right() public view { require(!panel.right(), "right"); }

    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract TargetSelectors is Switchboard {
    function setUp() public {
        add(selectors, address(panel), Panel.pushLeft.selector);
    }

    // expect-fail: left
    function invariant_Left() public view { require(!panel.left(), "left"); }

    function invariant_Right() public view { require(!panel.right(), "right"); }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract ExcludeSelectors is Switchboard {
    function setUp() public {
        add(notSelectors, address(panel), Panel.pushLeft.selector);
    }

    function invariant_Left() public view { require(!panel.left(), "left"); }

    // expect-fail: right
    function invariant_Right() public view { require(!panel.right(), "right"); }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract TargetArtifacts is Switchboard {
    function setUp() public {
        artifacts.push("test/Targets.t.sol:Panel");
    }

    // expect-fail: left
    function invariant_Left() public view { require(!panel.left(), "left"); }

    // expect-fail: right
    function invariant_Right() public view { require(!panel.right(), "right"); }

    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract ExcludeArtifacts is Switchboard {
    function setUp() public {
        notArtifacts.push("Panel");
    }

    function invariant_Left() public view { require(!panel.left(), "left"); }

    function invariant_Right() public view { require(!panel.right(), "right"); }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract TargetArtifactSelectors is Switchboard {
    function setUp() public {
        artifactSelectors.push().artifact = "Panel";
        artifactSelectors[0].selectors.push(Panel.pushLeft.selector);
    }

    // expect-fail: left
    function invariant_Left() public view { require(!panel.left(), "left"); }

    function invariant_Right() public view { require(!panel.right(), "right"); }

    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract TargetInterfaces is Switchboard {
    function setUp() public {
        interfaces.push().account = address(panel);
        interfaces[0].artifacts.push("RightButton");
    }

    function invariant_Left() public view { require(!panel.left(), "left"); }

    // expect-fail: right
    function invariant_Right() public view { require(!panel.right(), "right"); }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract EtchedCodeIsNoTarget is Switchboard {
    function setUp() public {
        notContracts.push(address(lamp));
        senders.push(address(0xA11CE));
        vm.etch(address(0x1a), address(lamp).code);
        lamp = Lamp(address(0x1a));
    }

    // expect-fail: left
    function invariant_Left() public view { require(!panel.left(), "left"); }

    // expect-fail: right
    function invariant_Right() public view { require(!panel.right(), "right"); }

    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}

contract TheTestContractAsTarget is Targeting {
    bool poked;
    uint256 setUps;

    function setUp() public {
        contracts.push(address(this));
        setUps++;
    }

    function poke() external { poked = true; }

    // expect-fail: poked
    function invariant_ItsFunctionsAreCalled() public view { require(!poked, "poked"); }

    function invariant_ItsHooksAreNot() public view { assertEq(setUps, 1); }
}

contract Workshop {
    Lamp public lamp;

    function build() external {
        if (address(lamp) == address(0)) lamp = new Lamp();
    }

    function isLit() external view returns (bool) { return address(lamp) != address(0) && lamp.lit(); }
}

contract CreatedContractsJoin is Targeting {
    Workshop workshop = new Workshop();

    // expect-fail: lit
    function invariant_Dark() public view { require(!workshop.isLit(), "lit"); }
}

contract CreatedContractsStayOutOfNamedTargets is Targeting {
    Workshop workshop = new Workshop();

    function setUp() public { contracts.push(address(workshop)); }

    function invariant_Dark() public view { require(!workshop.isLit(), "lit"); }
}

contract Door {
    address public visitor;

    function knock() external { visitor = msg.sender; }
}

contract Senders is Targeting {
    Door door = new Door();

    function setUp() public {
        senders = [address(0xA), address(0xA11CE), address(0xB0B)];
        notSenders.push(address(0xB0B));
    }

    // expect-fail: alice
    function invariant_TargetedOnesCall() public view { require(door.visitor() != address(0xA11CE), "alice"); }

    function invariant_ExcludedOnesAndPrecompilesDoNot() public view {
        require(door.visitor() == address(0) || door.visitor() == address(0xA11CE));
    }
}

contract NothingToCall is Targeting {
    // expect-fail: failed to set up invariant testing environment: No contracts to fuzz.
    function invariant_Any() public {}
}

contract UnknownArtifact is Switchboard {
    function setUp() public { artifacts.push("Nowhere"); }

    // expect-fail-containing: environment: Nowhere not found in the project.
    function invariant_Any() public {}
}

contract UnknownSelector is Switchboard {
    function setUp() public { add(selectors, address(lamp), 0x12345678); }

    // expect-fail-containing: environment: test/Targets.t.sol:Lamp does not have the selector 0x12345678
    function invariant_Any() public {}
}

contract UnknownAddress is Switchboard {
    function setUp() public { add(selectors, address(0x99), 0x12345678); }

    // expect-fail-containing: environment: [targetSelectors] address does not have an associated contract: 0x0
    function invariant_Any() public {}
}

/// Leaves a lamp with data after its code, as a contract with immutable arguments does.
contract EngravedLamp {
    constructor() {
        bytes memory code = bytes.concat(type(Lamp).runtimeCode, "engraving");
        assembly {
            return(add(code, 32), mload(code))
        }
    }
}

contract SimilarCodeInSetUp is Switchboard {
    Lamp engraved = Lamp(address(new EngravedLamp()));

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!engraved.lit(), "lamp"); }
}

contract Engraver {
    Lamp public lamp;

    function engrave() external {
        if (address(lamp) == address(0)) lamp = Lamp(address(new EngravedLamp()));
    }
}

contract SimilarCodeInARun {
    Engraver engraver = new Engraver();

    // expect-fail: lamp
    function invariant_Lamp() public view {
        require(address(engraver.lamp()) == address(0) || !engraver.lamp().lit(), "lamp");
    }
}

contract CodeReplacedAfterCreation is Switchboard {
    function setUp() public {
        vm.etch(address(lamp), bytes.concat(address(lamp).code, new bytes(1000)));
    }

    // expect-fail: lamp
    function invariant_Lamp() public view { require(!lamp.lit(), "lamp"); }
}
