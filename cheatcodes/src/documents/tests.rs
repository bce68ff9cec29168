use super::{
    decode::{coerce, infer_plain},
    parse::select,
    read_toml,
    structs::Structs,
    to_json, to_toml,
};
use serde_json::Value;

const DOCUMENT: &str =
    r#"{"a": [{"b": 1e3, "c": "0x01"}, {"b": -2, "c": "0x"}], "d": {"e": [true, null], "f": "12"}}"#;

#[test]
fn a_mangled_document_gives_a_value_or_an_error() {
    let ty = Structs::NONE.resolve("R(A[2] a)A(int256 b,bytes c)").unwrap();
    mangle::check(&[&DOCUMENT.replace("1e3", "3")], 2000, |text| {
        let Ok(document) = serde_json::from_str::<Value>(text) else { return false };
        _ = infer_plain(&document).map(|value| value.abi_encode());
        coerce(&document, &ty).inspect(|value| assert!(ty.matches(value))).is_ok()
    });
}

#[test]
fn mangled_toml_keeps_its_meaning_as_json() {
    mangle::check(
        &["a = [1, 2.5, 'null']\nt = 1979-05-27\n[b.c]\nd = { e = \"0x01\" }\n[[f]]\ng = true"],
        1000,
        |text| {
            let document = read_toml(text).map(to_json);
            document.inspect(|json| assert_eq!(&to_json(to_toml(json.clone())), json)).is_ok()
        },
    );
}

#[test]
fn a_mangled_path_selects_or_is_refused() {
    let document = serde_json::from_str(DOCUMENT).unwrap();
    let paths =
        ["$.a[0].b", ".a[-1:]", "..b", ".a[0:2:1]", ".d['e','f']", "$.a[?(@.b > 1 && @.c == '0x01')].*"];
    mangle::check(&paths, 2000, |path| select(&document, path).is_ok());
}

#[test]
fn a_mangled_type_description_gives_a_type_that_can_be_used_or_an_error() {
    let words = [[0; 31].as_slice(), &[32]].concat().repeat(40);
    let document = serde_json::from_str(DOCUMENT).unwrap();
    mangle::check(
        &["(uint256,bytes4[2],(string,bool)[])[]", "R(A[2] a,D d)A(int8 b,bytes c)D(bool[] e,string f)"],
        2000,
        |text| {
            let Ok(ty) = Structs::NONE.resolve(text) else { return false };
            _ = crate::type_description::decode(&ty, &words);
            _ = coerce(&document, &ty).inspect(|value| assert!(ty.matches(value)));
            true
        },
    );
}
