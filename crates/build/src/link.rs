//! Gives libraries the addresses that Forge gives them.

use std::collections::{BTreeMap, BTreeSet};

use alloy_primitives::{Address, Bytes, address};

use crate::{
    BuildError,
    artifact::{Artifact, Code, LibraryName},
};

/// The account that deploys libraries, with plain `CREATE` and nonces from zero.
pub const LIBRARY_DEPLOYER: Address = address!("0x1F95D37F27EA0dEA9C252FC09D5A6eaA97647353");

#[derive(Debug, Default)]
pub(crate) struct Linker {
    addresses: BTreeMap<LibraryName, Address>,
    /// The position among the artifacts and the address of each library, in deployment order.
    pub deployments: Vec<(usize, Address)>,
}

impl Linker {
    /// Places every library that any of `artifacts` refers to, in the order of `artifacts`.
    pub(crate) fn new(artifacts: &[Artifact]) -> Result<Self, BuildError> {
        let mut needed = BTreeSet::new();
        for user in artifacts {
            for library in user.libraries() {
                let position = artifacts.iter().position(|Artifact { id, .. }| {
                    id.name == library.name && id.source == library.source && id.version == user.id.version
                });
                let position = position.ok_or_else(|| BuildError::MissingLibrary {
                    contract: user.id.to_string(),
                    library: format!("{}:{}", library.source.display(), library.name),
                })?;
                needed.insert((position, library));
            }
        }

        let mut linker = Self::default();
        for (position, library) in needed {
            // A library that several compiler versions built is deployed only once.
            if !linker.addresses.contains_key(library) {
                let address = LIBRARY_DEPLOYER.create(linker.deployments.len() as u64);
                linker.addresses.insert(library.clone(), address);
                linker.deployments.push((position, address));
            }
        }
        Ok(linker)
    }

    /// Links code of one of the artifacts that this linker was made for.
    pub(crate) fn link(&self, artifact: &Artifact, code: &Code) -> Bytes {
        let unlinked = artifact.payload.slice(code.span.clone());
        if code.links.is_empty() {
            return unlinked;
        }
        let mut linked = unlinked.to_vec();
        for (library, places) in &code.links {
            for place in places {
                linked[place.clone()].copy_from_slice(self.addresses[library].as_slice());
            }
        }
        linked.into()
    }
}
