// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

/// Holds ether for a week.
contract Vault {
    uint256 public constant LOCK = 7 days;

    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) public unlocksAt;

    event Deposited(address indexed owner, uint256 amount);

    error Locked(uint256 until);

    function deposit() external payable {
        balanceOf[msg.sender] += msg.value;
        unlocksAt[msg.sender] = block.timestamp + LOCK;
        emit Deposited(msg.sender, msg.value);
    }

    function withdraw(uint256 amount) external {
        if (block.timestamp < unlocksAt[msg.sender]) revert Locked(unlocksAt[msg.sender]);
        balanceOf[msg.sender] -= amount;
        (bool sent,) = msg.sender.call{value: amount}("");
        require(sent, "transfer failed");
    }
}
