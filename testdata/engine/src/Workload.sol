// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

/// A little of everything that solc emits.
contract Workload {
    uint256 immutable salt;
    mapping(uint256 => int128) totals;

    event Mixed(uint256 indexed key, bytes digest);

    constructor(uint256 salt_) {
        salt = salt_;
    }

    function mix(uint256 seed, int64 weight) external returns (bytes memory digest) {
        uint256[] memory words = new uint256[](seed % 4 + 1);
        for (uint256 i; i < words.length; i++) {
            uint256 word = uint256(keccak256(abi.encode(seed, salt, i)));
            words[i] = word % 3 == 0 ? mulmod(word, seed, salt | 1) : word >> (seed % 300) ^ gasleft();
        }
        totals[seed % 2] += int128(weight) / 3;
        digest = abi.encodePacked(words, totals[seed % 2], this.descend(1));
        emit Mixed(seed, digest);
    }

    /// Uses a few stack slots for each level.
    function descend(uint256 levels) public pure returns (uint256) {
        return levels == 0 ? 1 : (descend(levels - 1) * 3 + levels) % 1009;
    }
}
