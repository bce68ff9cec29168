// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.24;

import {Test, vm, console} from "skribe/Test.sol";
import {Vm} from "cheatcodes/Vm.sol";

contract Tally {
    uint256 public count;

    constructor() payable {}

    function add() public payable {
        count++;
    }

    function addAround(Tally inner) external {
        add();
        inner.add();
        add();
    }

    function addAndFail() external {
        add();
        revert("no");
    }

    function close(address payable heir) external {
        selfdestruct(heir);
    }
}

contract Ledger {
    struct Packed {
        uint64 low;
        bool flag;
        int8 sign;
        bytes4 tag;
    }

    struct Wide {
        uint256 first;
        Packed packed;
        address last;
    }

    enum Phase {
        Open,
        Closed
    }

    uint256 total;
    uint128 left;
    uint128 right;
    uint256[2][3] grid;
    Wide wide;
    string name;
    bytes blob;
    mapping(address => uint256) balances;
    mapping(uint256 => mapping(bool => address)) nested;
    mapping(uint256 => Wide) records;
    uint256[] list;
    Phase phase;

    function fillValues() external {
        (total, right, grid[0][0], grid[2][1], phase) = (1, 2, 3, 4, Phase.Closed);
        wide = Wide(5, Packed(6, true, -7, "tag"), address(8));
        list.push(9);
    }

    function fillMappings() external {
        balances[address(1)] = 2;
        nested[3][true] = address(4);
        records[5].first = 6;
    }

    function rename(string calldata text) external {
        name = text;
        blob = hex"c0ffee";
    }
}

contract AccessLogTest is Test {
    Tally outer = new Tally();
    Tally inner = new Tally();

    function show() private {
        Vm.AccountAccess[] memory all = vm.stopAndReturnStateDiff();
        for (uint256 i; i < all.length; i++) {
            console.log(
                string.concat(
                    "kind ",
                    vm.toString(uint256(all[i].kind)),
                    " depth ",
                    vm.toString(all[i].depth),
                    " slots ",
                    vm.toString(all[i].storageAccesses.length),
                    all[i].reverted ? " reverted " : " kept ",
                    vm.toString(bytes4Of(all[i]))
                )
            );
        }
    }

    /// Stands for all the other fields.
    function bytes4Of(Vm.AccountAccess memory access) private pure returns (bytes memory) {
        // Code ends in a hash of the compiler's settings.
        access.data = abi.encode(access.data.length);
        access.deployedCode = abi.encode(access.deployedCode.length);
        return abi.encodePacked(bytes4(keccak256(abi.encode(access))));
    }

    // expect-log: kind 8 depth 1 slots 0 kept 0x2b3f806d
    // expect-log: kind 0 depth 1 slots 2 kept 0x64d26b7e
    // expect-log: kind 8 depth 2 slots 0 kept 0x5c76ee13
    // expect-log: kind 0 depth 2 slots 2 kept 0xa54d3ecd
    // expect-log: kind 6 depth 1 slots 2 kept 0x7b276bff
    // expect-gas: 155362
    function test_aFrameResumesAfterItsCall() public {
        vm.startStateDiffRecording();
        outer.addAround(inner);
        show();
    }

    // expect-log: kind 8 depth 1 slots 0 kept 0x2b3f806d
    // expect-log: kind 0 depth 1 slots 2 reverted 0x6f808796
    // expect-log: kind 8 depth 1 slots 0 kept 0x63f3b1ad
    // expect-log: kind 0 depth 1 slots 2 kept 0xa1018f1d
    function test_revertedFramesAreMarked() public {
        vm.startStateDiffRecording();
        try outer.addAndFail() {} catch {}
        inner.add{value: 3}();
        show();
    }

    // expect-log: kind 8 depth 1 slots 0 kept 0x77ae8044
    // expect-log: kind 8 depth 1 slots 0 kept 0x2b3f806d
    // expect-log: kind 0 depth 1 slots 2 kept 0xcca00805
    // expect-log: kind 8 depth 1 slots 0 kept 0x2b3f806d
    // expect-log: kind 0 depth 1 slots 2 kept 0x4acafdc3
    // expect-log: kind 8 depth 2 slots 0 kept 0x5c76ee13
    // expect-log: kind 6 depth 1 slots 2 kept 0x7b276bff
    function test_expectedRevertsAndMocks() public {
        vm.mockCall(address(inner), abi.encodeCall(inner.add, ()), "");
        vm.startStateDiffRecording();
        vm.expectRevert(bytes("no"));
        outer.addAndFail();
        outer.addAround(inner);
        show();
    }

    // expect-log: kind 4
    // expect-log: kind 4
    // expect-log: kind 7
    // expect-log: kind 9
    // expect-log: kind 8
    // expect-log: kind 8
    // expect-log: kind 8
    // expect-log: kind 0
    // expect-log: kind 5
    // expect-gas: 568068
    function test_createsQueriesAndSelfDestruct() public {
        vm.startStateDiffRecording();
        Tally funded = new Tally{value: 5, salt: 0}();
        Tally plain = new Tally();
        assertTrue(address(9).balance == 0 && address(plain).codehash != 0 && address(plain).code.length > 0);
        funded.close(payable(address(plain)));
        // Where a salt leads depends on the code's hash.
        Vm.AccountAccess[] memory all = vm.stopAndReturnStateDiff();
        assertEq(all[0].account, address(funded));
        assertEq(all[0].newBalance, 5);
        assertEq(all[1].deployedCode, address(plain).code);
        assertEq(all[all.length - 1].value, 5);
        for (uint256 i; i < all.length; i++) {
            console.log("kind", uint256(all[i].kind));
        }
    }

    /// forge-config: default.isolate = true
    // expect-gas: 54573
    function test_recordingWarmsWhatIsolationCooled() public {
        vm.startStateDiffRecording();
        assertEq(outer.count(), inner.count());
        outer.add();
    }

    function test_storageAccessesLeaveTheLogInPlace() public {
        assertEq(vm.getStorageAccesses().length, 0);
        vm.startStateDiffRecording();
        outer.add();
        assertEq(vm.getStorageAccesses().length, 2);
        Vm.StorageAccess memory write = vm.getStorageAccesses()[1];
        assertTrue(write.isWrite);
        assertEq(write.newValue, bytes32(uint256(1)));
    }
}

contract StateDiffSummaryTest is Test {
    string constant LONG = "a name that is too long for the slot that holds its length";
    Ledger ledger = new Ledger();

    function setUp() public {
        vm.label(address(ledger), "books");
        vm.startStateDiffRecording();
    }

    function show() private view {
        console.log(vm.replace(vm.replace(vm.getStateDiff(), "\n\n", "\n"), "00000000", ""));
        console.log(vm.replace(vm.getStateDiffJson(), "00000000", ""));
    }

    // expect-log: 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f
    // expect-log: label: books
    // expect-log: contract: test/StateDiff.t.sol:Ledger
    // expect-log: - state diff:
    // expect-log: @ 0x (total, uint256): 0 → 1
    // expect-log: @ 0x00000001 (left, uint128): 0 → 680564733841876926926749214863536422912
    // expect-log: @ 0x00000002 (grid[0][0], uint256[2][3]): 0 → 3
    // expect-log: @ 0x00000007 (grid[2][1], uint256[2][3]): 0 → 4
    // expect-log: @ 0x00000008 (wide.first, uint256): 0 → 5
    // expect-log: @ 0x00000009 (wide.packed, (uint64,bool,int8,bytes4)): 0x → 0x000074616700f90100000006
    // expect-log: @ 0x0000000a (wide.last, address): 0x → 0x00000008
    // expect-log: @ 0x00000010 (list, uint256[]): 0x → 0x00000001
    // expect-log: @ 0x00000011: 0x → 0x00000001
    // expect-log: @ 0x1b6847dc741a1b0cd08d278845f9d819d87b734759afb55fe2de5cb82a9ae672: 0x → 0x00000009
    // expect-log: 0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496
    // expect-log: contract: test/StateDiff.t.sol:StateDiffSummaryTest
    // expect-log: - balance diff: 79228162514264337593543950335 → 0
    // expect-log: - nonce diff: 2 → 0
    // expect-log: {"0x5615deb798bb3e4dfa0139dfa1b3d433cc23b72f":{"label":"books","contract":"test/StateDiff.t.sol:Ledger","balanceDiff":null,"nonceDiff":null,"stateDiff":{"0x":{"previousValue":"0x","newValue":"0x00000001","label":"total","type":"uint256","offset":0,"slot":"0","decoded":{"previousValue":"0","newValue":"1"}},"0x00000001":{"previousValue":"0x","newValue":"0x00000002","label":"left","type":"uint128","offset":0,"slot":"1","decoded":{"previousValue":"0","newValue":"680564733841876926926749214863536422912"}},"0x00000002":{"previousValue":"0x","newValue":"0x00000003","label":"grid[0][0]","type":"uint256[2][3]","offset":0,"slot":"2","decoded":{"previousValue":"0","newValue":"3"}},"0x00000007":{"previousValue":"0x","newValue":"0x00000004","label":"grid[2][1]","type":"uint256[2][3]","offset":0,"slot":"7","decoded":{"previousValue":"0","newValue":"4"}},"0x00000008":{"previousValue":"0x","newValue":"0x00000005","label":"wide.first","type":"uint256","offset":0,"slot":"8","decoded":{"previousValue":"0","newValue":"5"}},"0x00000009":{"previousValue":"0x","newValue":"0x000074616700f90100000006","label":"wide.packed","type":"struct Ledger.Packed","offset":0,"slot":"9","members":[{"label":"low","type":"uint64","offset":0,"slot":"9","decoded":{"previousValue":"0","newValue":"6"}},{"label":"flag","type":"bool","offset":8,"slot":"9","decoded":{"previousValue":"false","newValue":"true"}},{"label":"sign","type":"int8","offset":9,"slot":"9","decoded":{"previousValue":"0","newValue":"249"}},{"label":"tag","type":"bytes4","offset":10,"slot":"9","decoded":{"previousValue":"0x","newValue":"0x"}}]},"0x0000000a":{"previousValue":"0x","newValue":"0x00000008","label":"wide.last","type":"address","offset":0,"slot":"10","decoded":{"previousValue":"0x","newValue":"0x00000008"}},"0x00000010":{"previousValue":"0x","newValue":"0x00000001","label":"list","type":"uint256[]","offset":0,"slot":"16"},"0x00000011":{"previousValue":"0x","newValue":"0x00000001"},"0x1b6847dc741a1b0cd08d278845f9d819d87b734759afb55fe2de5cb82a9ae672":{"previousValue":"0x","newValue":"0x00000009"}}},"0x7fa9385be102ac3eac297483dd6233d62b3e1496":{"label":null,"contract":"test/StateDiff.t.sol:StateDiffSummaryTest","balanceDiff":{"previousValue":"0xffffffffffffffffffffffff","newValue":"0x0"},"nonceDiff":{"previousValue":2,"newValue":0},"stateDiff":{}}}
    function test_valuesArraysAndStructs() public {
        ledger.fillValues();
        show();
    }

    // expect-log: 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f
    // expect-log: label: books
    // expect-log: contract: test/StateDiff.t.sol:Ledger
    // expect-log: - state diff:
    // expect-log: @ 0x6bda57492eba051cb4a12a1e19df47c9755d78165341d4009b1d09b3f3616204 (records[5], bytes): 0x → 0x000000
    // expect-log: @ 0xbdf6314b96672277c46193ae908918e642e1724a98d1751df342b58472ca2c60 (nested[3][true], address): 0x → 0x00000004
    // expect-log: @ 0xfd54ff1ed53f34a900b24c5ba64f85761163b5d82d98a47b9bd80e45466993c5 (balances[0x00000001], uint256): 0 → 2
    // expect-log: 0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496
    // expect-log: contract: test/StateDiff.t.sol:StateDiffSummaryTest
    // expect-log: - balance diff: 79228162514264337593543950335 → 0
    // expect-log: - nonce diff: 2 → 0
    // expect-log: {"0x5615deb798bb3e4dfa0139dfa1b3d433cc23b72f":{"label":"books","contract":"test/StateDiff.t.sol:Ledger","balanceDiff":null,"nonceDiff":null,"stateDiff":{"0x6bda57492eba051cb4a12a1e19df47c9755d78165341d4009b1d09b3f3616204":{"previousValue":"0x","newValue":"0x00000006","label":"records[5]","type":"mapping(uint256 => struct Ledger.Wide)","offset":0,"slot":"48783249883460358414388216036939054822774019650715113628148123578013891781124","decoded":{"previousValue":"0x","newValue":"0x000000"},"key":"5"},"0xbdf6314b96672277c46193ae908918e642e1724a98d1751df342b58472ca2c60":{"previousValue":"0x","newValue":"0x00000004","label":"nested[3][true]","type":"mapping(uint256 => mapping(bool => address))","offset":0,"slot":"85922112983579093601877788765877064342852347454811008817280838584248679672928","decoded":{"previousValue":"0x","newValue":"0x00000004"},"keys":["3","true"]},"0xfd54ff1ed53f34a900b24c5ba64f85761163b5d82d98a47b9bd80e45466993c5":{"previousValue":"0x","newValue":"0x00000002","label":"balances[0x00000001]","type":"mapping(address => uint256)","offset":0,"slot":"114585326621582131594227061312413046545694058379708735113635225133433280369605","decoded":{"previousValue":"0","newValue":"2"},"key":"0x00000001"}}},"0x7fa9385be102ac3eac297483dd6233d62b3e1496":{"label":null,"contract":"test/StateDiff.t.sol:StateDiffSummaryTest","balanceDiff":{"previousValue":"0xffffffffffffffffffffffff","newValue":"0x0"},"nonceDiff":{"previousValue":2,"newValue":0},"stateDiff":{}}}
    function test_mappings() public {
        ledger.fillMappings();
        show();
    }

    // expect-log: 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f
    // expect-log: label: books
    // expect-log: contract: test/StateDiff.t.sol:Ledger
    // expect-log: - state diff:
    // expect-log: @ 0x0000000b (name, string): short → a name that is too long for the slot that holds its length
    // expect-log: @ 0x0000000c (blob, bytes): 0xc0ffee → 0xc0ffee
    // expect-log: @ 0x0175b7a638427703f0dbe7bb9bbf987a2551717b34e79f33b5b1008d1fa01db9 (name[0], bytes32): 0x → 0x61206e616d65207468617420697320746f6f206c6f6e6720666f722074686520
    // expect-log: @ 0x0175b7a638427703f0dbe7bb9bbf987a2551717b34e79f33b5b1008d1fa01dba (name[1], bytes32): 0x → 0x736c6f74207468617420686f6c647320697473206c656e6774680000
    // expect-log: 0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496
    // expect-log: contract: test/StateDiff.t.sol:StateDiffSummaryTest
    // expect-log: - balance diff: 79228162514264337593543950335 → 0
    // expect-log: - nonce diff: 2 → 0
    // expect-log: {"0x5615deb798bb3e4dfa0139dfa1b3d433cc23b72f":{"label":"books","contract":"test/StateDiff.t.sol:Ledger","balanceDiff":null,"nonceDiff":null,"stateDiff":{"0x0000000b":{"previousValue":"0x","newValue":"0x00000075","label":"name","type":"string","offset":0,"slot":"11","members":[{"label":"name[0]","type":"string","offset":0,"slot":"660301456019777184113296434797620819555017468543624515662331739614079884729"},{"label":"name[1]","type":"string","offset":0,"slot":"660301456019777184113296434797620819555017468543624515662331739614079884730"}],"decoded":{"previousValue":"short","newValue":"a name that is too long for the slot that holds its length"}},"0x0000000c":{"previousValue":"0x","newValue":"0xc0ffee06","label":"blob","type":"bytes","offset":0,"slot":"12","decoded":{"previousValue":"0xc0ffee","newValue":"0xc0ffee"}},"0x0175b7a638427703f0dbe7bb9bbf987a2551717b34e79f33b5b1008d1fa01db9":{"previousValue":"0x","newValue":"0x61206e616d65207468617420697320746f6f206c6f6e6720666f722074686520","label":"name[0]","type":"string","offset":0,"slot":"660301456019777184113296434797620819555017468543624515662331739614079884729","decoded":{"previousValue":"0x","newValue":"0x61206e616d65207468617420697320746f6f206c6f6e6720666f722074686520"}},"0x0175b7a638427703f0dbe7bb9bbf987a2551717b34e79f33b5b1008d1fa01dba":{"previousValue":"0x","newValue":"0x736c6f74207468617420686f6c647320697473206c656e6774680000","label":"name[1]","type":"string","offset":0,"slot":"660301456019777184113296434797620819555017468543624515662331739614079884730","decoded":{"previousValue":"0x","newValue":"0x736c6f74207468617420686f6c647320697473206c656e6774680000"}}}},"0x7fa9385be102ac3eac297483dd6233d62b3e1496":{"label":null,"contract":"test/StateDiff.t.sol:StateDiffSummaryTest","balanceDiff":{"previousValue":"0xffffffffffffffffffffffff","newValue":"0x0"},"nonceDiff":{"previousValue":2,"newValue":0},"stateDiff":{}}}
    function test_shortAndLongText() public {
        ledger.rename("short");
        ledger.rename(LONG);
        show();
    }

    // expect-log: 0x2e234DAe75C793f67A35089C9d99245E1C58470b
    // expect-log: contract: test/StateDiff.t.sol:Tally
    // expect-log: - balance diff: 0 → 3
    // expect-log: - nonce diff: 0 → 1
    // expect-log: - state diff:
    // expect-log: @ 0x (count, uint256): 0 → 1
    // expect-log: 0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496
    // expect-log: contract: test/StateDiff.t.sol:StateDiffSummaryTest
    // expect-log: - balance diff: 79228162514264337593543950335 → 0
    // expect-log: - nonce diff: 2 → 0
    // expect-log: 0xF62849F9A0B5Bf2913b396098F7c7019b51A820a
    // expect-log: - nonce diff: 0 → 1
    // expect-log: {"0x2e234dae75c793f67a35089c9d99245e1c58470b":{"label":null,"contract":"test/StateDiff.t.sol:Tally","balanceDiff":{"previousValue":"0x0","newValue":"0x3"},"nonceDiff":{"previousValue":0,"newValue":1},"stateDiff":{"0x":{"previousValue":"0x","newValue":"0x00000001","label":"count","type":"uint256","offset":0,"slot":"0","decoded":{"previousValue":"0","newValue":"1"}}}},"0x7fa9385be102ac3eac297483dd6233d62b3e1496":{"label":null,"contract":"test/StateDiff.t.sol:StateDiffSummaryTest","balanceDiff":{"previousValue":"0xffffffffffffffffffffffff","newValue":"0x0"},"nonceDiff":{"previousValue":2,"newValue":0},"stateDiff":{}},"0xf62849f9a0b5bf2913b396098f7c7019b51a820a":{"label":null,"contract":null,"balanceDiff":null,"nonceDiff":{"previousValue":0,"newValue":1},"stateDiff":{}}}
    function test_balancesAndNonces() public {
        new Tally{value: 2}().add{value: 1}();
        new Tally();
        show();
    }

    function test_slotsOfVariables() public {
        assertEq(vm.getStorageSlots(address(ledger), "RIGHT")[0], 1);
        assertEq(vm.getStorageSlots(address(ledger), "grid").length, 6);
        assertEq(vm.getStorageSlots(address(ledger), "name").length, 1);
        ledger.rename(LONG);
        uint256[] memory slots = vm.getStorageSlots(address(ledger), "name");
        assertEq(slots[2], uint256(keccak256(abi.encode(slots[0]))) + 1);
    }

    // expect-fail: vm.getStorageSlots: cannot get storage slots for variables with mapping or dynamic array types
    function test_slotsOfAMapping() public view {
        vm.getStorageSlots(address(ledger), "balances");
    }

    // expect-fail: vm.getStorageSlots: variable 'nothing' not found in storage layout
    function test_slotsOfAnUnknownVariable() public view {
        vm.getStorageSlots(address(ledger), "nothing");
    }

    // expect-fail: vm.getStorageSlots: Storage layout not available for contract at 0x000000000000000000000000000000000000bEEF. Try compiling contracts with `--extra-output storageLayout`
    function test_slotsWithoutALayout() public view {
        vm.getStorageSlots(address(0xbeef), "total");
    }
}

contract MappingTest is Test {
    mapping(uint256 => mapping(uint256 => uint256)) nested;

    // expect-gas: 59578
    function test_entriesComeInTheOrderOfTheirFirstWrites() public {
        vm.startMappingRecording();
        nested[7][1] = 1;
        nested[3][2] = 1;
        nested[7][4] = nested[9][9];
        assertEq(vm.getMappingLength(address(this), 0), 2);
        bytes32 first = vm.getMappingSlotAt(address(this), 0, 0);
        assertEq(vm.getMappingLength(address(this), first), 2);
        (bool found, bytes32 key, bytes32 parent) = vm.getMappingKeyAndParentOf(address(this), first);
        assertTrue(found && uint256(key) == 7 && parent == 0);
        assertEq(vm.getMappingSlotAt(address(this), 0, type(uint256).max), 0);
    }

    function test_stoppingForgets() public {
        vm.startMappingRecording();
        nested[1][1] = 1;
        vm.stopMappingRecording();
        assertEq(vm.getMappingLength(address(this), 0), 0);
        (bool found,,) = vm.getMappingKeyAndParentOf(address(this), keccak256(abi.encode(1, 0)));
        assertFalse(found);
    }
}
