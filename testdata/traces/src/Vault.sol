// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.20;

library Fees {
    function of_(uint256 amount) external pure returns (uint256) {
        return amount / 100;
    }
}

contract Vault {
    struct Receipt {
        address owner;
        uint256 amount;
    }

    event Deposited(address indexed owner, uint256 amount, string memo);
    event Transfer(address indexed src, address indexed dst, uint256 wad);
    event Noted(uint256 indexed value) anonymous;

    error TooMuch(uint256 asked, uint256 held);

    mapping(address => uint256) public held;
    uint256 public total;

    constructor(uint256 start) {
        require(start < 1000, "start too high");
        total = start;
    }

    receive() external payable {}

    function deposit(uint256 amount) external returns (Receipt memory) {
        return deposit(amount, "");
    }

    function deposit(uint256 amount, string memory memo) public returns (Receipt memory) {
        require(amount != 0, "nothing to deposit");
        require(amount != 13, "unlucky");
        credit(msg.sender, amount - Fees.of_(amount));
        emit Deposited(msg.sender, amount, memo);
        emit Transfer(address(0), msg.sender, amount);
        return Receipt(msg.sender, amount);
    }

    function withdraw(uint256 amount) external {
        if (amount > held[msg.sender]) {
            revert TooMuch(amount, held[msg.sender]);
        }
        held[msg.sender] -= amount;
        total -= amount;
        emit Noted(amount);
    }

    function share(uint256 parts) external view returns (uint256) {
        return total / parts;
    }

    function credit(address owner, uint256 amount) internal returns (uint256) {
        held[owner] += amount;
        return total += amount;
    }
}

contract Proxy {
    address private immutable code;

    constructor(address code_) {
        code = code_;
    }

    fallback(bytes calldata data) external returns (bytes memory) {
        (bool ok, bytes memory result) = code.delegatecall(data);
        require(ok, "the call failed");
        return result;
    }
}
