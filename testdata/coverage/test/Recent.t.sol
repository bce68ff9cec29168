// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.13;

import "../src/Common.sol";
import "../src/Recent.sol";

contract RecentTest {
    function testConstructors() public {
        require(new Listed().first() == 6 && new Recent(true).first() == 100);
    }

    function testUnchecked() public {
        require(new Recent(true).wraps(0) == 1);
    }
}
