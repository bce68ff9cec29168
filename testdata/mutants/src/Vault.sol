// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

contract Vault {
    bytes32 public constant ADMIN = "admin";
    bytes32 public constant PAUSER = "pauser";

    address public immutable owner;
    mapping(bytes32 => mapping(address => bool)) public holds;
    mapping(address => uint256) public balanceOf;
    uint256 public total;
    bool public paused = false;

    event Deposited(address who, uint256 amount);

    constructor() {
        owner = msg.sender;
    }

    modifier onlyRole(bytes32 role) {
        require(holds[role][msg.sender], "no role"); // missed: SS
        _;
    }

    modifier running() {
        require(!paused, "paused");
        _;
    }

    function grant(bytes32 role, address who) external {
        if (msg.sender != owner) revert("not the owner"); // missed: COS
        holds[role][who] = true;
    }

    function pause(uint256) external onlyRole(PAUSER) { // missed: MD
        paused = true;
    }

    function reset() external onlyRole(ADMIN) running returns (uint256 before) { // missed: MD
        before = total;
        delete total; // missed: SWD
    }

    function deposit(uint256 amount) external running {
        balanceOf[msg.sender] += amount;
        total += amount;
        emit Deposited(msg.sender, amount); // missed: ED SS SS
    }

    function fee(uint256 amount, bool exempt) external pure returns (uint256) {
        uint256 share = amount >> 4;
        return exempt ? share - share : share; // missed: ?AOS ?AOS ?AOS ?AOS
    }

    function firstOdd(uint256[] calldata numbers) external pure returns (uint256 found) {
        for (uint256 i; i < numbers.length; i++) { // missed: COS COS
            if (numbers[i] & 1 == 0) continue; // missed: COS
            found = larger(numbers[i], found); // missed: AS
            break;
        }
    }

    function larger(uint256 a, uint256 b) private pure returns (uint256) {
        return a > b || b == 0 ? a : b; // missed: COS COS COS COS COS LOS ?COS ?COS ?COS ?COS ?COS
    }

    function untested() external view returns (bytes32) {
        return ADMIN ^ bytes32(total); // missed: ?ER ?CR ?RS ?RDV ?BOS ?BOS
    }
}
