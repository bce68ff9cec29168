// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity >=0.6.0;

// Größe, 大きさ and 📏 come first, so that bytes and characters differ from here on.

library Numbers {
    function max(uint256 a, uint256 b) internal pure returns (uint256) {
        return a > b ? a : b; // never true
    }

    function max(uint256 a) internal pure returns (uint256) { // never called
        return a; // never run
    }

    function twice(uint256 a) public pure returns (uint256) {
        return a * 2;
    }
}

contract Callee {
    function refuse(bool refuses) external pure returns (uint256) {
        require(!refuses, "refused");
        return 1;
    }
}

contract Flow {
    uint256 private constant FIXED = true ? 1 : 2;
    uint256 public start = block.number > 1000 ? 1 : 2; // never true

    modifier above(uint256 value, uint256 least) {
        if (value >= least) _; // never false
    }

    function dangling(bool a, bool b) external pure returns (uint256 result) {
        if (a) if (b) result = 1; else result = 2 /* ; */ // ;
            ;
        if (a)
            if (b) result += 10;
    }

    function chain(uint256 a) external pure above(a, a > 100 ? 100 : 0) returns (uint256) { // never true
        if (a == 1) return 10;
        else if (a == 2) return 20; // never true, never run
        else if (a == 3) {} // never true
        else {return 40;}
        return 50; // never run
    }

    function loops(uint256 times, uint256 skipped) external pure returns (uint256 sum) {
        for (uint256 i = 0; i < times; i++) sum += i;
        for (uint256 i = 0; i < skipped; i++) {
            sum += FIXED; // never run
        }
        while (sum > 1000) sum--; // never run
        do sum++; while (sum < 3);
        for (;;) {
            if (++sum % 2 == 0) continue;
            break;
        }
    }

    function logic(bool a, bool b) external pure returns (bool) {
        require(a || b); // never continued, never violated
        return a // never cut short
            && (b || // never cut short
                !b);
    }

    function attempt(Callee callee, bool refuses) external pure returns (uint256 result) {
        try callee.refuse(refuses) returns (uint256 value) { // never caught
            result = value;
        } catch Error(string memory) {
            result = 7;
        } catch {}
    }

    function stopsHalfway(Callee callee) external pure returns (uint256) {
        callee.refuse(true);
        return 1; // never run
    }

    function empty() external {}

    receive() external payable {}
}

contract Assembly {
    function branches(uint256 a) external pure returns (uint256 result) {
        assembly {
            function half(value) -> halved {
                if iszero(value) { leave } // never true, never run
                halved := div(value, 2)
            }
            function unused() {} // never called
            if a {if gt(a, 5) {result := 1}} // never false
            switch a // never case 1
            case 1 { result := 100 } // never run
            case 2 { result := 200 }
            for { let i := 0 } lt(i, 2) { i := add(i, 1) } {
                result := add(result, half(a))
            }
            switch lt(a, 100) // never case 0
            case 0 {}
            case 1 {}
        }
        if (a == 2) assembly { result := add(result, 1) }
    }

    function keepsScratchSpace() external pure returns (bytes32 hash) {
        assembly { mstore(0, 1) mstore(32, 2) }
        if (hash == 0) hash = bytes32(uint256(1)); // never false
        assembly { hash := keccak256(0, 64) }
    }
}
