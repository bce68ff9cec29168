//! Calls of the precompiled contracts, whose arguments are packed instead of ABI-encoded.

use Field::{Bytes, Counts, Digest, Hash, Number};
use alloy_primitives::{Address, B256, U256, hex};
use revm::precompile::u64_to_address;
use revm_inspectors::tracing::types::{CallTrace, DecodedCallData, DecodedCallTrace};

/// One packed value, by its size in bytes.
#[derive(Clone, Copy)]
enum Field {
    Bytes(usize),
    Number(usize),
    /// Little-endian 64-bit numbers.
    Counts(usize),
    /// The first 20 bytes of a word.
    Digest,
    Hash,
    Account,
    Flag,
    /// The six coordinates of a pair of points.
    Pair,
}

#[derive(Clone, Copy)]
enum Layout {
    Raw,
    Fields(&'static [Field]),
    Repeated(Field),
    /// Three sizes, then three values of those sizes.
    Sized,
}

struct Precompile {
    number: u64,
    label: &'static str,
    name: &'static str,
    input: Layout,
    output: Layout,
}

const WORD: Field = Number(32);
const POINT: Layout = Layout::Fields(&[WORD, WORD]);
const FLAG: Layout = Layout::Fields(&[Field::Flag]);

const fn precompile(
    number: u64,
    label: &'static str,
    name: &'static str,
    input: Layout,
    output: Layout,
) -> Precompile {
    Precompile { number, label, name, input, output }
}

const PRECOMPILES: [Precompile; 18] = {
    use Layout::{Fields, Raw, Repeated, Sized};
    [
        precompile(1, "ECRecover", "ecrecover", Fields(&[Hash, WORD, WORD, WORD]), Fields(&[Field::Account])),
        precompile(2, "SHA-256", "sha256", Raw, Raw),
        precompile(3, "RIPEMD-160", "ripemd", Raw, Fields(&[Digest])),
        precompile(4, "Identity", "identity", Raw, Raw),
        precompile(5, "ModExp", "modexp", Sized, Raw),
        precompile(6, "ECAdd", "ecadd", Fields(&[WORD; 4]), POINT),
        precompile(7, "ECMul", "ecmul", Fields(&[WORD; 3]), POINT),
        precompile(8, "ECPairing", "ecpairing", Repeated(Field::Pair), FLAG),
        precompile(
            9,
            "Blake2F",
            "blake2f",
            Fields(&[Number(4), Counts(64), Counts(128), Counts(16), Number(1)]),
            Raw,
        ),
        precompile(
            10,
            "PointEvaluation",
            "pointEvaluation",
            Fields(&[Hash, Hash, Hash, Bytes(48), Bytes(48)]),
            Raw,
        ),
        precompile(11, "BLS12_G1ADD", "bls12G1Add", Repeated(Bytes(128)), Raw),
        precompile(12, "BLS12_G1MSM", "bls12G1Msm", Repeated(Bytes(160)), Raw),
        precompile(13, "BLS12_G2ADD", "bls12G2Add", Repeated(Bytes(256)), Raw),
        precompile(14, "BLS12_G2MSM", "bls12G2Msm", Repeated(Bytes(288)), Raw),
        precompile(15, "BLS12_PAIRING_CHECK", "bls12PairingCheck", Repeated(Bytes(384)), FLAG),
        precompile(16, "BLS12_MAP_FP_TO_G1", "bls12MapFpToG1", Raw, Raw),
        precompile(17, "BLS12_MAP_FP2_TO_G2", "bls12MapFp2ToG2", Raw, Raw),
        precompile(0x100, "P256VERIFY", "p256Verify", Fields(&[Hash, WORD, WORD, WORD, WORD]), FLAG),
    ]
};

/// Their names as arguments.
pub(super) fn labels() -> impl Iterator<Item = (Address, &'static str)> {
    PRECOMPILES.iter().map(|precompile| (u64_to_address(precompile.number), precompile.label))
}

pub(super) fn decode(trace: &CallTrace) -> Option<DecodedCallTrace> {
    let precompile =
        PRECOMPILES.iter().find(|precompile| u64_to_address(precompile.number) == trace.address)?;
    let unpack =
        |layout: Layout, data: &[u8]| layout.unpack(data).unwrap_or_else(|| vec![hex::encode_prefixed(data)]);
    let return_data = match &unpack(precompile.output, &trace.output)[..] {
        [only] => only.clone(),
        several => format!("({})", several.join(", ")),
    };
    Some(DecodedCallTrace {
        label: Some("PRECOMPILES".into()),
        call_data: Some(DecodedCallData {
            signature: precompile.name.into(),
            args: unpack(precompile.input, &trace.data),
        }),
        return_data: Some(return_data),
    })
}

impl Layout {
    fn unpack(self, mut data: &[u8]) -> Option<Vec<String>> {
        let fields = match self {
            Self::Raw => return None,
            Self::Fields(fields) => fields.to_vec(),
            Self::Repeated(field) => vec![field; data.len().div_ceil(field.size())],
            Self::Sized => {
                let sizes = data
                    .get(..96)?
                    .chunks(32)
                    .map(|word| U256::from_be_slice(word).try_into().ok().map(Bytes));
                [Some(WORD); 3].into_iter().chain(sizes).collect::<Option<_>>()?
            }
        };
        fields.into_iter().map(|field| Some(field.show(data.split_off(..field.size())?))).collect()
    }
}

impl Field {
    fn size(self) -> usize {
        match self {
            Bytes(size) | Number(size) | Counts(size) => size,
            Digest | Hash | Self::Account | Self::Flag => 32,
            Self::Pair => 192,
        }
    }

    fn show(self, data: &[u8]) -> String {
        let list =
            |size, read: fn(&[u8]) -> U256| format!("{:?}", data.chunks(size).map(read).collect::<Vec<_>>());
        match self {
            Bytes(_) | Hash => hex::encode_prefixed(data),
            Digest => hex::encode_prefixed(&data[..20]),
            Number(_) => U256::from_be_slice(data).to_string(),
            Counts(_) => list(8, U256::from_le_slice),
            Self::Pair => list(32, U256::from_be_slice),
            Self::Account => Address::from_word(B256::from_slice(data)).to_string(),
            Self::Flag => data.iter().any(|byte| *byte != 0).to_string(),
        }
    }
}
