// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

import "../src/Vault.sol" as Source;
import {percent as share} from "../src/Math.sol";

contract SidesTest {
    function test_sides() public {
        require(new Source.Left().side() == new Source.Right().side());
    }
}

contract PercentTest {
    function test_percent() public pure {
        require(share(1000, 5) > 0);
    }
}
