// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.30;

import {Test} from "skribe/Test.sol";

/// The getters through which a suite shapes its campaign, over lists that `setUp` fills.
abstract contract Targeting is Test {
    struct Selectors {
        address account;
        bytes4[] selectors;
    }

    struct ArtifactSelectors {
        string artifact;
        bytes4[] selectors;
    }

    struct Interfaces {
        address account;
        string[] artifacts;
    }

    address[] contracts;
    address[] notContracts;
    address[] senders;
    address[] notSenders;
    string[] artifacts;
    string[] notArtifacts;
    Selectors[] selectors;
    Selectors[] notSelectors;
    ArtifactSelectors[] artifactSelectors;
    Interfaces[] interfaces;

    function add(Selectors[] storage list, address account, bytes4 selector) internal {
        Selectors storage entry = list.push();
        entry.account = account;
        entry.selectors.push(selector);
    }

    function targetContracts() external view returns (address[] memory) { return contracts; }
    function excludeContracts() external view returns (address[] memory) { return notContracts; }
    function targetSenders() external view returns (address[] memory) { return senders; }
    function excludeSenders() external view returns (address[] memory) { return notSenders; }
    function targetArtifacts() external view returns (string[] memory) { return artifacts; }
    function excludeArtifacts() external view returns (string[] memory) { return notArtifacts; }
    function targetSelectors() external view returns (Selectors[] memory) { return selectors; }
    function excludeSelectors() external view returns (Selectors[] memory) { return notSelectors; }
    function targetArtifactSelectors() external view returns (ArtifactSelectors[] memory) { return artifactSelectors; }
    function targetInterfaces() external view returns (Interfaces[] memory) { return interfaces; }
}
