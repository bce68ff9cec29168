// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Test, Vm, vm, console} from "skribe/Test.sol";
import "./Chains.sol";

contract EndpointTest is Test {
    function test_aliases() public view {
        assertEq(vm.rpcUrl("first"), vm.envString("FIRST_NODE"));
        assertEq(vm.rpcUrls().length, 3);
        assertEq(vm.rpcUrls()[1][0], "optimism");
        assertEq(vm.rpcUrlStructs()[1].url, vm.envString("SECOND_NODE"));
    }

    // expect-fail: invalid rpc url: nowhere
    function test_unknownAlias() public view {
        vm.rpcUrl("nowhere");
    }

    function test_chainWithEndpoint() public view {
        Vm.Chain memory chain = vm.getChain(10);
        assertEq(chain.name, "optimism");
        assertEq(chain.chainAlias, "optimism");
        assertEq(chain.rpcUrl, vm.envString("SECOND_NODE"));
    }

    function test_chainWithoutEndpoint() public view {
        assertEq(vm.getChain("mainnet").chainId, 1);
        assertEq(vm.getChain(1).chainAlias, "1");
        assertEq(vm.getChain(1).rpcUrl, "");
    }

    // expect-fail: vm.getChain: invalid chain alias: 987654321012
    function test_unknownChain() public view {
        vm.getChain(987654321012);
    }
}

contract QueryTest is Test {
    // expect-log: 0x03e9
    // expect-log: 0x04
    // expect-log: 0x0000000000000000000000000000000000000000
    // expect-log: 0x0000000000000000000000000000000000000000000000000000000000000000
    // expect-log: 0x000000000000000000000000000000000000000000000000000000000000002000000000000000000000000000000000000000000000000000000000000000043130303100000000000000000000000000000000000000000000000000000000
    // expect-log: 0x0000000000000000000000000000000000000000000000000000000000000000
    // expect-log: 0x2506e92a5d58d868af3ed444f470748ee06024ba2300a088f8325a6978754ef3
    function test_results() public {
        vm.createSelectFork("first", 1);
        console.log(vm.toString(vm.rpc("eth_chainId", "[]")));
        console.log(vm.toString(vm.rpc("eth_blockNumber", "[]")));
        console.log(vm.toString(vm.rpc("eth_coinbase", "[]")));
        console.log(vm.toString(vm.rpc("eth_syncing", "[]")));
        console.log(vm.toString(vm.rpc("net_version", "[]")));
        console.log(vm.toString(vm.rpc("eth_getBlockByNumber", '["0x99", false]')));
        console.log(vm.toString(keccak256(vm.rpc("eth_accounts", "[]"))));
    }

    function test_refusalCanBeExpected() public {
        expectError('"eth_nothing": server returned an error response: error code -32601: Method not found');
        vm.rpc("first", "eth_nothing", "[]");
    }

    function test_changeShowsOnNextFork() public {
        vm.createSelectFork("scratch");
        uint256 before = vm.getBlockNumber();
        vm.rpc("anvil_mine", "[]");
        vm.createSelectFork("scratch");
        assertEq(vm.getBlockNumber(), before + 1);
    }

    function test_logs() public {
        vm.createSelectFork("first", 1);
        bytes32[] memory topics = new bytes32[](1);
        topics[0] = TICK_TOPIC;
        Vm.EthGetLogs[] memory logs = vm.eth_getLogs(3, 4, address(TICKER), topics);
        assertEq(logs.length, 3);
        assertEq(logs[1].emitter, address(TICKER));
        assertEq(logs[1].data, abi.encode(3));
        assertEq(logs[1].transactionHash, THIRD_TICK);
        assertEq(logs[1].transactionIndex, 2);
        assertEq(logs[1].logIndex, 1);
        assertEq(vm.eth_getLogs(0, 4, address(TICKER), new bytes32[](0)).length, 4);
    }

    function test_badArguments() public {
        expectError("no active fork URL found");
        vm.rpc("eth_chainId", "[]");
        expectError("no active fork");
        vm.getRawBlockHeader(1);
        vm.createSelectFork("first", 1);
        expectError("block 99 not found");
        vm.getRawBlockHeader(99);
        expectError("blocks in block range must be less than 2^64");
        vm.eth_getLogs(0, 1 << 64, PAYEE, new bytes32[](0));
        expectError("topics array must contain at most 4 elements");
        vm.eth_getLogs(0, 1, PAYEE, new bytes32[](5));
    }
}
