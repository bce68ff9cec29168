//! What is deployed for a harness, and where.

use super::{HarnessError, contract_named};
use crate::{Plan, PlannedSuite};
use alloy_dyn_abi::{DynSolType, DynSolValue, Specifier};
use alloy_json_abi::Param;
use alloy_primitives::{Address, Bytes, U256};
use serde_json::Value;
use skribe_build::{Build, Contract};
use skribe_config::{Config, Deployed, DeployedCode, HarnessConfig};
use std::ptr;

/// Starts an argument that stands for the address of a contract which was deployed earlier.
const DEPLOYED: &str = "DeployedContract:";

/// One deployment by a harness's deployer.
pub struct Placement<'a> {
    pub address: Address,
    /// Unset for plain bytecode.
    pub contract: Option<&'a Contract>,
    /// What follows the contract's creation code: its arguments. Without a contract, it is the code.
    pub data: Bytes,
    pub balance: U256,
    pub is_harness: bool,
    pub(crate) is_target: bool,
}

impl Placement<'_> {
    pub(crate) fn creation_code(&self) -> Bytes {
        [self.contract.map_or(&[][..], |contract| contract.creation_code()), &self.data].concat().into()
    }
}

impl Plan {
    /// What is deployed for `suite`, in order. Nothing, unless it is a harness.
    pub fn placements(&self, suite: &PlannedSuite) -> Result<Vec<Placement<'_>>, HarnessError> {
        let Some(harness) = &self.config.harness else { return Ok(Vec::new()) };
        placements(harness, &self.config, &self.build, self.contract(suite))
    }
}

pub(crate) fn placements<'a>(
    harness: &HarnessConfig,
    config: &Config,
    build: &'a Build,
    main: &'a Contract,
) -> Result<Vec<Placement<'a>>, HarnessError> {
    let own = Deployed {
        code: DeployedCode::Contract(main.id().to_string()),
        address: harness.address,
        balance: harness.balance,
        arguments: Default::default(),
        is_target: true,
    };
    let mut placed: Vec<Placement<'a>> = Vec::new();
    for deployed in harness.deployments.iter().chain([&own]) {
        let has_harness = placed.iter().any(|it| it.is_harness);
        let (contract, data) = match &deployed.code {
            _ if ptr::eq(deployed, &own) && has_harness => break,
            DeployedCode::Creation(code) => (None, code.clone()),
            DeployedCode::Contract(name) => {
                let contract = contract_named(config, build, name)?;
                (Some(contract), arguments(contract, deployed, &placed)?)
            }
        };
        placed.push(Placement {
            address: deployed.address.unwrap_or_else(|| harness.deployer.create(placed.len() as u64)),
            contract,
            data,
            balance: deployed.balance,
            is_harness: deployed.is_target && !has_harness && contract.is_some_and(|it| ptr::eq(it, main)),
            is_target: deployed.is_target,
        });
    }
    Ok(placed)
}

fn arguments(
    contract: &Contract,
    deployed: &Deployed,
    earlier: &[Placement<'_>],
) -> Result<Bytes, HarnessError> {
    let name = &contract.id().name;
    let argument = |parameter: &Param| {
        let (contract, key) = (name.clone(), parameter.name.clone());
        let Some(given) = deployed.arguments.get(&key) else {
            return Err(HarnessError::MissingArgument { contract, parameter: key });
        };
        let value = parameter.resolve().ok().and_then(|ty| coerce(given, &ty, earlier));
        value.ok_or_else(|| HarnessError::InvalidArgument {
            contract,
            parameter: key,
            ty: parameter.ty.clone(),
        })
    };
    let parameters = contract.abi().constructor.iter().flat_map(|constructor| &constructor.inputs);
    Ok(DynSolValue::Tuple(parameters.map(argument).collect::<Result<_, _>>()?).abi_encode_params().into())
}

fn coerce(given: &Value, ty: &DynSolType, earlier: &[Placement<'_>]) -> Option<DynSolValue> {
    let list =
        |items: &[Value], ty| items.iter().map(|item| coerce(item, ty, earlier)).collect::<Option<_>>();
    match (ty, given) {
        (DynSolType::Array(ty), Value::Array(items)) => list(items, ty).map(DynSolValue::Array),
        (DynSolType::FixedArray(ty, len), Value::Array(items)) if items.len() == *len => {
            list(items, ty).map(DynSolValue::FixedArray)
        }
        (DynSolType::CustomStruct { prop_names, tuple, .. }, Value::Object(fields)) => {
            let values =
                prop_names.iter().zip(tuple).map(|(name, ty)| coerce(fields.get(name)?, ty, earlier));
            values.collect::<Option<_>>().map(DynSolValue::Tuple)
        }
        (DynSolType::String, Value::String(text)) => Some(text.clone().into()),
        (DynSolType::Address, Value::String(text)) => match text.strip_prefix(DEPLOYED) {
            Some(name) => {
                let is_named = |it: &&Placement<'_>| it.contract.is_some_and(|it| it.id().name == name);
                Some(earlier.iter().find(is_named)?.address.into())
            }
            None => Some(Address::from(text.parse::<alloy_primitives::U160>().ok()?).into()),
        },
        (_, Value::String(text)) => ty.coerce_str(text).ok(),
        (_, Value::Number(_) | Value::Bool(_)) => ty.coerce_str(&given.to_string()).ok(),
        _ => None,
    }
}
