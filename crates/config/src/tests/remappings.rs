use super::Project;

fn remappings(project: &Project) -> Vec<String> {
    project.config().paths.remappings.iter().map(|remapping| project.shortened(remapping)).collect()
}

#[test]
fn written_ones_come_first_and_detected_ones_by_name() {
    let project = Project::new("[profile.default]\nremappings = ['toml=t', 'file/=loses/']")
        .file("remappings.txt", "file/=f/")
        .variable("FOUNDRY_REMAPPINGS", "env/=e/")
        .flag("remappings", vec!["flag/=c/"])
        .file("lib/zed/src/Z.sol", "")
        .file("lib/abe/contracts/A.sol", "")
        .file("lib/file/src/F.sol", "");
    assert_eq!(
        remappings(&project),
        ["flag/=c/", "env/=e/", "file/=f/", "toml/=t/", "abe/=lib/abe/contracts/", "zed/=lib/zed/src/"]
    );
}

#[test]
fn a_dependency_brings_its_own() {
    let project = Project::new("")
        .file(
            "lib/dep/foundry.toml",
            "[profile.default]\nsrc = 'code'\nremappings = ['@x/=vendor/x/', 'test/=t/']",
        )
        .file("lib/dep/lib/inner/src/I.sol", "");
    assert_eq!(
        remappings(&project),
        ["@x/=lib/dep/vendor/x/", "dep/=lib/dep/code/", "inner/=lib/dep/lib/inner/src/"]
    );
}

#[test]
fn a_dependency_with_an_invalid_value_brings_none() {
    let has_own = |line: &str| {
        let settings = format!("[profile.default]\nremappings = ['x/=vendor/']\n{line}");
        remappings(&Project::new("").file("lib/dep/foundry.toml", &settings))
            .contains(&"x/=lib/dep/vendor/".into())
    };
    assert!(has_own("unknown_key = 1"));
    assert!(!has_own("evm_version = 'rome'"));
    assert!(!has_own("fuzz.runs = -1"));
}

#[test]
fn ambiguous_ones_are_dropped() {
    let project =
        Project::new("[profile.default]\nremappings = ['@a/b/=x/', '@a/=y/', 'src/=z/', 'ctx:@a/=w/']");
    assert_eq!(remappings(&project), ["@a/b/=x/", "ctx:@a/=w/"]);
}

#[test]
fn detection_can_be_switched_off() {
    let project =
        Project::new("[profile.default]\nauto_detect_remappings = false").file("lib/a/src/A.sol", "");
    assert!(remappings(&project).is_empty());
}

#[test]
fn projects_that_depend_on_each_other_are_read_once() {
    let project = Project::new("[profile.default]\nlibs = ['.']")
        .file("a/foundry.toml", "[profile.default]\nlibs = ['..']");
    assert_eq!(remappings(&project), ["a/=a/src/"]);
}
