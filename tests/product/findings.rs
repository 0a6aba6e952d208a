//! Each file in `tests/findings` has a text with a finding, and then a near miss that has none.

use std::collections::BTreeSet;

use udonasm::{Api, Checker, Report};

use crate::sandbox::check_each;

#[test]
fn each_finding_is_as_recorded_and_its_near_miss_is_silent() {
    let api = Api::parse(include_bytes!("../api.json")).unwrap();
    // Only a scene has these, and `scenes.rs` tests them.
    let mut codes = BTreeSet::from(["missing-event", "sync-none"]);
    check_each("tests/findings", |name, source| {
        let flags = source
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# flags: "))
            .unwrap_or_default();
        let source = source.replace('\n', if flags == "crlf" { "\r\n" } else { "\n" });
        let checker = Checker::new().api((flags == "api").then_some(&api)).sdk(flags == "sdk");
        let (faulty, near_miss) = source.split_once("# near miss").unwrap();
        let report = checker.text(faulty).report;
        assert!(report.codes().any(|code| name.starts_with(code)), "{name}: {report}");
        codes.extend(report.codes());
        insta::assert_snapshot!(name, report.render(&format!("{name}.uasm"), false));
        assert_eq!(checker.text(near_miss).report.to_string(), "", "{name}");
    });
    assert_eq!(codes, Report::all_codes().iter().copied().collect());
}

#[test]
fn the_manual_explains_every_code() {
    let manual = include_str!("../../docs/diagnostics.md");
    for code in Report::all_codes() {
        assert!(manual.contains(&format!("| `{code}` |")), "{code}");
    }
}

#[test]
fn the_sdk_check_reports_the_513th_slot() {
    let heap = |slots| {
        format!(
            ".data_start {} .data_end",
            (0..slots).map(|n| format!("v{n}: %SystemInt32, 0\n")).collect::<String>()
        )
    };
    let check = |slots| Checker::new().sdk(true).text(&heap(slots)).report.to_string();
    assert_eq!(check(512), "");
    assert!(check(513).contains("a 513th heap slot") && check(513).contains(":513:"));
}

#[test]
fn a_flood_of_errors_is_cut_short_and_counted() {
    let report = Checker::new()
        .text(&format!(".code_start {} .code_end", "PUSH, missing\n".repeat(250)))
        .report;
    assert_eq!((report.errors(), report.codes().count()), (250, 100));
    assert!(report.to_string().ends_with("150 more findings of the same kinds are not shown"));
}
