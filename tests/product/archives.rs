//! Packages and zips, in the place of folders.

use std::io::{Cursor, Write};

use crate::sample_project::{LAMP, LAMP_PATH, Project, SWITCH_PATH, edited};
use crate::sandbox::{HELLO, Sandbox, asset, gzip};

/// As in Unity's own, an asset comes before its path.
fn entries(project: &Project) -> Vec<(String, String)> {
    let three = |(path, (guid, text)): (&&str, &(String, String))| {
        let files = [
            ("asset", text.clone()),
            ("asset.meta", format!("guid: {guid}\n")),
            ("pathname", format!("{path}\n00")),
        ];
        files.map(|(name, content)| (format!("{guid}/{name}"), content))
    };
    project.0.iter().flat_map(three).collect()
}

pub fn package(project: &Project) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in entries(project) {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, format!("./{name}"), content.as_bytes()).unwrap();
    }
    gzip(&tar.into_inner().unwrap())
}

pub fn zip(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The project in each form, as `NAME.unitypackage`, `NAME.zip` and the folder `NAME-unpacked`.
fn write_forms(sandbox: &Sandbox, name: &str, project: &Project) {
    sandbox.write(&format!("{name}.unitypackage"), package(project));
    let in_folder =
        project.files().into_iter().map(|(path, text)| (format!("{name}\\{path}"), text));
    sandbox.write(&format!("{name}.zip"), zip(in_folder));
    for (path, content) in entries(project) {
        sandbox.write(&format!("{name}-unpacked/{path}"), content);
    }
}

const FORMS: [&str; 3] = [".unitypackage", ".zip", "-unpacked"];

#[test]
fn an_archive_under_another_name_says_which_name_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gz", package(&Project::new())).write("b.vpm", zip(Project::new().files()));
    sandbox.run("info a.gz").exits(2).says("ends in `.unitypackage`");
    sandbox.run("info b.vpm").exits(2).says("ends in `.zip`");
}

#[test]
fn every_reading_command_takes_each_form_and_shows_project_paths() {
    let sandbox = Sandbox::new();
    write_forms(&sandbox, "v1", &Project::new());
    for form in FORMS {
        sandbox.run(&format!("verify v1{form}")).exits(0).says("2 files: 2 identical");
        sandbox.run(&format!("check v1{form} --scenes")).exits(0).says("4 files");
        let run = sandbox.run(&format!("info v1{form} --scenes --details")).exits(0);
        assert!(run.stdout.replace('\\', "/").contains(LAMP_PATH));
        run.prints("Source: Assets/Switch.asset").prints("brightness = 0.5");
        sandbox.run(&format!("disasm v1{form}")).exits(2).says("give `-o` a folder");
        sandbox
            .write("log.txt", include_str!("../project/crash.log"))
            .run(&format!("explain log.txt v1{form}"))
            .exits(0);
    }
    sandbox.run("disasm v1.unitypackage -o out").exits(0);
    assert!(
        sandbox
            .read(&format!("out/{}", LAMP_PATH.replace(".asset", ".uasm")))
            .contains("Demo.Lamp")
    );
}

#[test]
fn diff_reviews_an_update() {
    let sandbox = Sandbox::new();
    write_forms(&sandbox, "v1", &Project::new());
    write_forms(
        &sandbox,
        "v2",
        &Project::new().with(LAMP_PATH, asset(&edited(LAMP, "\"maker\"", "\"intruder\""))),
    );
    for form in FORMS {
        sandbox
            .run(&format!("diff v1{form} v2{form}"))
            .exits(1)
            .prints("intruder")
            .prints("1 program changed, 1 unchanged");
    }
    Project::new().write(&sandbox, "project");
    sandbox.run("diff project v1.unitypackage --scenes").exits(0);
    sandbox.run("diff v1.zip v1.unitypackage").exits(0);
}

#[test]
fn a_path_may_lead_into_an_archive_and_into_a_package_in_a_zip() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "shop.zip",
        zip([
            ("Lamp.unitypackage".to_owned(), package(&Project::new())),
            ("hello.asset".to_owned(), asset(HELLO).into()),
        ]),
    );
    sandbox.run("verify shop.zip").exits(0).says("3 identical");
    sandbox.run("run shop.zip/hello.asset").exits(0).prints("Hello");
    sandbox.run("info shop.zip/Lamp.unitypackage/Assets/Lamp.asset").exits(0).prints("Demo.Lamp");
    sandbox.run("info shop.zip/none.asset").exits(2).says("there is no such file");
    sandbox.run("run shop.zip").exits(2).says("name one file in it");
}

#[test]
fn a_package_of_sources_says_just_that() {
    let sandbox = Sandbox::new();
    write_forms(&sandbox, "v1", &Project::new().without(LAMP_PATH).without(SWITCH_PATH));
    let message = "holds sources and no compiled program";
    for form in FORMS {
        sandbox.run(&format!("info v1{form}")).exits(0).prints(message);
        let run = sandbox.run(&format!("verify v1{form}")).exits(2).says(message);
        assert_eq!(run.stderr.lines().count(), 1);
        sandbox.run(&format!("diff v1{form} v1{form}")).exits(0);
    }
}

#[test]
fn a_path_cant_lead_outside() {
    for path in [
        "../up.asset",
        "Assets/../../up.asset",
        "/up.asset",
        "..\\up.asset",
        "C:\\up.asset",
        "a/.. /up.asset",
    ] {
        let sandbox = Sandbox::new();
        let project = Project([(path, ("e".repeat(32), asset(HELLO)))].into());
        sandbox
            .write("bad.unitypackage", package(&project))
            .write("bad.zip", zip([(path.to_owned(), asset(HELLO))]));
        for (name, content) in entries(&project) {
            sandbox.write(&format!("bad-unpacked/{name}"), content);
        }
        for form in FORMS {
            sandbox.run(&format!("disasm bad{form} -o out/deep")).exits(2).says("leads outside");
        }
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_damaged_or_oversized_archive_is_refused() {
    let whole = package(&Project::new());
    let mut header = tar::Header::new_gnu();
    header.set_path("guid/asset").unwrap();
    header.set_size(5000 << 20);
    header.set_cksum();
    let mut empty = tar::Header::new_gnu();
    empty.set_size(0);
    empty.set_cksum();
    let cases = [
        (whole[..whole.len() / 2].to_vec(), "truncated or damaged"),
        (whole[..whole.len() - 4].to_vec(), "truncated or damaged"),
        (b"<html>Not found</html>".to_vec(), "not a .unitypackage or a .zip"),
        (gzip(header.as_bytes()), "archive size limit"),
        (gzip(&empty.as_bytes().repeat(262_145)), "archive entries limit"),
        (
            zip(["a/b.asset", "a\\b.asset"].map(|name| (name.to_owned(), ""))),
            "two entries have the path",
        ),
    ];
    for (bytes, message) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("a.unitypackage", bytes).write("b.unitypackage", &whole);
        let run = sandbox.run("diff a.unitypackage b.unitypackage").exits(2).says(message);
        assert_eq!(run.stdout, "");
    }
}

fn replaced(bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    for at in memchr::memmem::find_iter(bytes, from) {
        changed[at..at + to.len()].copy_from_slice(to);
    }
    changed
}

fn inflated(packed: &[u8]) -> Vec<u8> {
    let mut decoder = flate2::write::GzDecoder::new(Vec::new());
    decoder.write_all(packed).unwrap();
    decoder.finish().unwrap()
}

#[test]
fn no_encoding_of_a_name_hides_a_program() {
    // Each ends in a character whose second byte is `\`: in Shift-JIS, and in Big5.
    for (name, shown) in [(b"\x8B\x40\x94\x5C", "機能.asset"), (b"\xA6\xA8\xA5\x5C", ".asset")] {
        let sandbox = Sandbox::new();
        let plain = zip([("Assets/QQQQ.asset".to_owned(), asset(HELLO))]);
        sandbox.write("a.zip", replaced(&plain, b"QQQQ", name));
        sandbox.run("info a.zip").exits(0).prints(shown).prints("Start");
    }
}

#[test]
fn only_a_folder_may_be_in_a_zip_twice() {
    let sandbox = Sandbox::new();
    let both = zip(["one.asset", "two.asset", "one/", "six/"].map(|name| (name.to_owned(), "")));
    sandbox.write("a.zip", replaced(&both, b"two.asset", b"one.asset"));
    sandbox.run("info a.zip").exits(2).says(r#"two entries have the path "one.asset""#);
    sandbox.write("a.zip", replaced(&both, b"six/", b"one/")).run("info a.zip").exits(0);
}

#[test]
fn every_gzip_member_of_a_package_is_read() {
    let (sandbox, whole) = (Sandbox::new(), package(&Project::new()));
    let tar = inflated(&whole);
    let cut = memchr::memmem::find(&tar, format!("{}/asset", "d".repeat(32)).as_bytes()).unwrap();
    let members = [gzip(&tar[..cut / 512 * 512]), gzip(&tar[cut / 512 * 512..])].concat();
    for bytes in [members, [&whole[..], &[0; 700]].concat()] {
        sandbox
            .write("a.unitypackage", bytes)
            .run("verify a.unitypackage")
            .exits(0)
            .says("2 identical");
    }
    sandbox.write("a.unitypackage", whole.repeat(2));
    sandbox.run("verify a.unitypackage").exits(2).says("more follows the end");
}

#[test]
fn an_entry_that_cant_be_unpacked_matters_only_if_it_is_needed() {
    for (name, status, message) in [("movie.mp4", 0, "1 identical"), ("b.asset", 2, "b.asset")] {
        let mut bytes =
            zip([("a.asset".to_owned(), asset(HELLO)), (name.to_owned(), String::new())]);
        // Deflate64 is method 9, in the entry's own header and in the directory.
        for (signature, offset) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
            let at = memchr::memmem::rfind(&bytes, signature).unwrap();
            bytes[at + offset] = 9;
        }
        Sandbox::new().write("a.zip", bytes).run("verify a.zip").exits(status).says(message);
    }
}

#[test]
fn an_archive_in_an_archive_is_named_only_if_it_differs() {
    let sandbox = Sandbox::new();
    for (name, inner) in [("a.zip", "one"), ("b.zip", "one"), ("c.zip", "two")] {
        let inner = zip([("x.txt".to_owned(), inner)]);
        sandbox.write(
            name,
            zip([("a.asset".to_owned(), asset(HELLO).into()), ("in.zip".to_owned(), inner)]),
        );
    }
    sandbox.run("diff a.zip b.zip").exits(0);
    sandbox.run("diff a.zip c.zip").exits(1).prints("in.zip");
}

#[test]
fn scenarios_and_includes_are_found_in_a_zip() {
    let scenario = "behaviours:\n  lamp: {program: ../src/lamp.uasm}\ntests:\n  starts:\n    - expect: {lamp.level: 3}\n";
    let files = [
        ("tests/lamp.udontest.yaml", scenario),
        ("src/lamp.uasm", ".include \"../lib/part.uasm\"\n.code_start .code_end"),
        ("lib/part.uasm", ".data_start level: %SystemInt32, 3 .data_end"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("a.zip", zip(files.map(|(path, text)| (path.to_owned(), text))));
    sandbox.run("test a.zip").exits(0).prints("1 passed");
    sandbox.run("check a.zip").exits(0).says("2 clean");
}

#[test]
fn outputs_from_an_archive_have_names_that_windows_can_hold() {
    let sandbox = Sandbox::new();
    let names = ["aux/con", "v1./why?", "v1./why*", "Door", "door"];
    sandbox.write("a.zip", zip(names.map(|name| (format!("{name}.asset"), asset(HELLO)))));
    sandbox.run("disasm a.zip -o out").exits(0).says("5 written");
    sandbox.run("decompile a.zip -o out").exits(0).says("5 written");
    let texts = ["aux_/con_", "v1._/why_", "v1._/why_.asset", "Door", "door.asset"];
    for name in texts {
        assert!(sandbox.read(&format!("out/{name}.uasm")).contains("Hello"));
    }
    for name in ["aux_/con_", "Door", "door2"] {
        assert!(sandbox.read(&format!("out/{name}.cs")).contains("Hello"));
    }
}
