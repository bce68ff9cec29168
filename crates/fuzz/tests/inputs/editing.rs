//! Whatever guidance does to a call, it stays one that Forge could have passed.

use super::{Subject, function_with_enums};
use alloy_primitives::U256;
use skribe_fuzz::{FieldKind, Fixtures, Rng, Seed};

fn subjects() -> [Subject; 3] {
    [
        Subject::random("f(int24,string,bytes3,bytes,bool,address)"),
        Subject::random("f((uint8,string)[],bytes[2],uint16)"),
        Subject::new(function_with_enums(), &Fixtures::default(), 0),
    ]
}

#[test]
fn a_mutated_call_is_valid() {
    let mut rng = Rng::for_case(Seed::new(U256::ONE, "mutate"), 0);
    for subject in subjects() {
        for original in subject.calls(10) {
            let mut calldata = original.clone();
            for _ in 0..10 {
                subject.inputs.mutate(&mut calldata, &subject.dictionary, &mut rng);
                assert!(subject.inputs.is_valid(&calldata));
            }
            assert_ne!(calldata, original);
        }
    }
}

#[test]
fn any_word_can_be_written_to_any_field() {
    let (mut rng, mut fields) = (Rng::for_case(Seed::new(U256::ONE, "write"), 0), Vec::new());
    for subject in subjects() {
        for mut calldata in subject.calls(100) {
            subject.inputs.fields(&calldata, &mut fields);
            let (field, word) = (rng.pick(&fields).unwrap(), rng.word() >> rng.below(256));
            subject.inputs.write(&mut calldata, field, word, &mut rng);
            assert!(subject.inputs.is_valid(&calldata));
            match field.kind {
                FieldKind::Scalar(scalar) => assert_eq!(field.read(&calldata), scalar.fit(word)),
                FieldKind::Length { max, .. } => assert_eq!(field.read(&calldata), word.min(U256::from(max))),
                FieldKind::Text { ref whole, .. } => {
                    let text = str::from_utf8(&calldata[whole.clone()]).unwrap();
                    assert_eq!(text.trim().trim_end_matches('\0'), text);
                }
            }
        }
    }
}
