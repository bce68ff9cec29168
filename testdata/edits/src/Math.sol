// SPDX-License-Identifier: MIT
pragma solidity ^0.8.13;

uint256 constant SCALE = 100;

type Share is uint256;

using Shares for Share global;

function percent(uint256 amount, uint256 rate) pure returns (uint256) {
    return amount * rate / SCALE;
}

library Shares {
    function doubled(Share share) internal pure returns (Share) {
        return Share.wrap(Share.unwrap(share) * 2);
    }

    function halved(Share share) internal pure returns (Share) {
        return Share.wrap(Share.unwrap(share) / 2);
    }
}

library Fees {
    function fee(uint256 amount) public pure returns (uint256) {
        return percent(amount, 3);
    }
}
