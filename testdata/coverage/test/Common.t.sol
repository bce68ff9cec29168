// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity >=0.6.0;

import {Assembly, Callee, Flow, Numbers} from "../src/Common.sol";

contract CommonTest {
    Flow private flow = new Flow();
    Callee private callee = new Callee();
    Assembly private yul = new Assembly();

    function testLibrary() public pure {
        require(Numbers.max(1, 2) == 2 && Numbers.twice(4) == 8);
    }

    function testBranches() public view {
        require(flow.start() == 2);
        require(flow.dangling(true, true) == 11 && flow.dangling(true, false) == 2);
        require(flow.dangling(false, true) == 0);
        require(flow.chain(1) == 10 && flow.chain(4) == 40);
        require(flow.logic(true, false));
        require(flow.attempt(callee, false) == 1 && flow.attempt(callee, true) == 7);
    }

    function testLoops() public view {
        require(flow.loops(4, 0) == 9);
    }

    function testRevertHalfway() public view {
        try flow.stopsHalfway(callee) {
            revert("it went on");
        } catch {}
    }

    function testStipend() public {
        flow.empty();
        payable(address(flow)).transfer(1);
    }

    function testAssembly() public view {
        require(yul.branches(2) == 203 && yul.branches(8) == 9);
        require(yul.keepsScratchSpace() == keccak256(abi.encode(1, 2)));
    }
}
